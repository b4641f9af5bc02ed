// SPDX-License-Identifier: GPL-2.0
/*
 * Served one at a time, references make the processor wait for memory and guess
 * between hit and miss. So a batch is first looked up with no branch at all. That
 * finds the plain references: reads whose page heads its chain. They need nothing
 * but the policy's hit(). The rest are doubtful, and are served in full. The policy
 * still sees every reference, in order.
 *
 * A built-in policy that cares only which pages are equal is given their hashes as
 * page numbers. Its own tables hash with a fixed multiplier, which some strides of
 * 64-bit ids would defeat. Any other policy sees the numbers that a replay uses.
 */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/sim/hashed.h"

#define BATCH		64	/* a set of references is the bits of a u64 */
#define CLASSES		4096
#define FEW_PAGES	8192	/* whose tables stay in the CPU's cache, and need no fetching ahead */
#define FIRST_CHAINED	(1U << 20)

/* Changes to large chains wait, while their links are fetched, until a lookup may need one. */
struct moves {
	u32 frame[BATCH];
	u32 head[BATCH];
	size_t count;
	bool waits_at[CLASSES];		/* a head of this class */
};

struct batch {
	const u64 *page;
	const u8 *op;
	size_t start, length;
	size_t next_length;	/* of the batch after this one */
	u64 hash[BATCH];
	u32 head[BATCH];
	u32 guess[BATCH];	/* the first frame of that chain */
	u64 doubtful;
	struct moves moves;

	/* Where a frame of each class was last guessed right. A stale entry only adds doubt. */
	u16 last_guessed[CLASSES];
};

/* A policy from outside may use page numbers without saying so. */
bool hashed_needs_numbers(const struct policy *policy)
{
	const struct pl_policy_ops *ops = policy->config.ops;

	return !policy_entry_of(ops) || ops->flags & PL_USES_PAGE_NUMBERS;
}

void hashed_cache_index(struct hashed_cache *cache)
{
	const struct pl_frames *frames = &cache->core.frames;

	for (u32 frame = 0; frame < frames->resident; frame++) {
		u64 page = frames->page[frame];
		u64 hash = cache->sees_numbers ? hash_key(page, cache->multiplier) : page;

		if (cache->direct_pages)
			cache->chains.word[page] = frame;
		else
			chains_move(&cache->chains, frame, chains_head(&cache->chains, hash));
	}
}

/* A cache may have far more frames than its trace has pages, so its chains grow as it fills. */
static void chain_frames(struct hashed_cache *cache, u32 wanted)
{
	u32 frames = cache->core.frames.setup.frames, count = min(wanted, frames);

	free(cache->chains.word);
	cache->chains = chains_in(table_alloc(chains_bytes(count), 1), count);
	cache->grows_at = count < frames ? count - BATCH : 0;
	hashed_cache_index(cache);
}

void hashed_cache_init(struct hashed_cache *cache, const struct run *run)
{
	const struct policy_entry *entry = policy_entry_of(run->policy->config.ops);

	sim_core_init(&cache->core, run->policy, run->frames, run->write_back);
	cache->chains.word = NULL;
	cache->direct_pages = 0;
	cache->multiplier = hash_multiplier();
	cache->expect = entry ? entry->expect : NULL;
	cache->sees_numbers = hashed_needs_numbers(run->policy);
	chain_frames(cache, FIRST_CHAINED);
}

void hashed_cache_free(struct hashed_cache *cache)
{
	sim_core_free(&cache->core);
	free(cache->chains.word);
}

static bool is_large(const struct hashed_cache *cache)
{
	return cache->core.frames.resident > FEW_PAGES;
}

/* A lookup is two trips to memory. The whole batch makes each together, and this is the first. */
static noinline void find_heads(const struct hashed_cache *cache, struct batch *batch, const u64 *id)
{
	const struct chains chains = cache->chains;
	const u64 multiplier = cache->multiplier;
	const u32 direct_pages = cache->direct_pages;
	const size_t length = batch->length;

	batch->page = cache->sees_numbers ? id : batch->hash;
	/* A flush has any id. */
	for (size_t i = 0; direct_pages && i < length; i++)
		batch->head[i] = id[i] & (direct_pages - 1);
	/* With no hash to work out, the next batch can start on its trip. */
	for (size_t i = 0; direct_pages && i < batch->next_length; i++)
		prefetch(&chains.word[id[length + i] & (direct_pages - 1)]);
	for (size_t i = 0; !direct_pages && i < length; i++) {
		batch->hash[i] = hash_key(id[i], multiplier);
		batch->head[i] = chains_head(&chains, batch->hash[i]);
		prefetch(&chains.word[batch->head[i]]);
	}
}

static u64 all_but_reads(const u8 *op, size_t length)
{
	static const u8 reads[BATCH] = { [0 ... BATCH - 1] = REF_READ };
	u64 set = 0;

	if (memcmp(op, reads, length) == 0)
		return 0;
	while (length--)
		set = 2 * set + (op[length] != REF_READ);
	return set;
}

static noinline void look_up(const struct hashed_cache *cache, struct batch *batch)
{
	const struct chains chains = cache->chains;
	const u64 *page_in = cache->core.frames.page, *page = batch->page;
	const size_t start = batch->start, length = batch->length;
	u64 wrong = 0, bit = 1;

	for (size_t i = 0; i < length; i++) {
		batch->guess[i] = chains.word[batch->head[i]];
		prefetch(&page_in[batch->guess[i]]);
	}
	for (size_t i = 0; i < length; i++, bit <<= 1) {
		u32 guess = batch->guess[i];
		u64 is_wrong = page_in[guess] != page[i];

		wrong |= bit & -is_wrong;
		/* To need no branch, a wrong guess counts for class 0. */
		batch->last_guessed[guess % CLASSES & (is_wrong - 1)] = start + i;
		if (chains.nr_chains)
			prefetch(chains_links(&chains, guess));
	}
	batch->doubtful = cache->core.frames.resident ? wrong | all_but_reads(batch->op, length) : bit - 1;
}

/* The references after the first @served that may have counted on the old page of @frame. */
static inline u64 doubts_after_miss(const struct batch *batch, size_t served, u32 frame)
{
	u16 distance = batch->last_guessed[frame % CLASSES] - (batch->start + served);

	return unlikely(distance < batch->length - served) ? ((2ULL << distance) - 1) << served : 0;
}

static noinline void let_policy_fetch(const struct hashed_cache *cache, const struct batch *batch)
{
	u64 page[BATCH];
	u32 count = 0;

	for (u64 left = batch->doubtful; left; left &= left - 1)
		page[count++] = batch->page[__builtin_ctzll(left)];
	cache->expect(cache->core.frames.state,
		      &(struct pl_coming){ batch->guess, page, batch->length, count });
}

static inline void put_off_move(const struct chains *chains, struct moves *moves, u32 frame, u32 head)
{
	prefetch(chains_links(chains, frame));
	moves->frame[moves->count] = frame;
	moves->head[moves->count++] = head;
	moves->waits_at[head % CLASSES] = true;
}

static noinline void make_moves(const struct chains chains, struct moves *moves)
{
	const size_t count = moves->count;

	for (size_t i = 0; i < count; i++) {
		prefetch(&chains.word[chains_links(&chains, moves->frame[i])[LINK_BACK]]);
		moves->waits_at[moves->head[i] % CLASSES] = false;
	}
	for (size_t i = 0; i < count; i++)
		chains_move(&chains, moves->frame[i], moves->head[i]);
	moves->count = 0;
}

static inline void serve_plain(const struct pl_frames *frames, const u32 *guess, size_t i, size_t end)
{
	for (; i < end; i++)
		frames->hit(frames->state, guess[i]);
}

enum table { DIRECT, SMALL, LARGE };

static inline int serve_batch(struct hashed_cache *cache, struct batch *batch, enum table table,
			      bool has_hit, struct pl_error *error)
{
	const struct chains *chains = &cache->chains;
	struct sim_core *core = &cache->core;
	struct pl_frames *frames = &core->frames;
	struct moves *moves = &batch->moves;
	u64 refs_before = core->refs;	/* less the flushes so far */
	size_t served = 0;

	for (u64 doubtful = batch->doubtful; doubtful; doubtful &= doubtful - 1) {
		size_t i = (unsigned int)__builtin_ctzll(doubtful);
		u32 frame;

		if (has_hit)
			serve_plain(frames, batch->guess, served, i);
		served = i + 1;
		if (unlikely(batch->op[i] == REF_FLUSH)) {
			sim_core_flush(core);
			refs_before--;
			continue;
		}
		if (table == DIRECT) {
			frame = chains->word[batch->head[i]];
			frame = frames->page[frame] == batch->page[i] ? frame : PL_NO_FRAME;
		} else {
			if (table == LARGE && unlikely(moves->waits_at[batch->head[i] % CLASSES]))
				make_moves(*chains, moves);
			frame = chains_find(chains, batch->head[i], frames->page, batch->page[i]);
		}
		if (frame < frames->resident) {
			pl_frames_hit(frames, frame);
		} else {
			core->refs = refs_before + served;
			frame = pl_frames_miss(frames, batch->page[i]).frame;
			if (unlikely(frames->failed))
				return sim_core_failure(core, error);
			doubtful |= doubts_after_miss(batch, served, frame);
		}
		if (table == DIRECT)
			chains->word[batch->head[i]] = frame;
		else if (table == SMALL)
			chains_move(chains, frame, batch->head[i]);
		else
			put_off_move(chains, moves, frame, batch->head[i]);
		sim_core_touch(core, frame, batch->op[i]);
	}
	if (has_hit)
		serve_plain(frames, batch->guess, served, batch->length);
	if (table == LARGE)
		make_moves(*chains, moves);
	core->refs = refs_before + batch->length;
	return 0;
}

static inline int serve_by_table(struct hashed_cache *cache, struct batch *batch, bool has_hit,
				 struct pl_error *error)
{
	if (cache->direct_pages)
		return serve_batch(cache, batch, DIRECT, has_hit, error);
	return is_large(cache) ? serve_batch(cache, batch, LARGE, has_hit, error) :
				 serve_batch(cache, batch, SMALL, has_hit, error);
}

/* The compiler makes a loop for each kind of cache and of policy. */
static __flatten noinline int serve(struct hashed_cache *cache, struct batch *batch,
				    struct pl_error *error)
{
	return cache->core.frames.hit ? serve_by_table(cache, batch, true, error) :
					serve_by_table(cache, batch, false, error);
}

int hashed_cache_serve(struct hashed_cache *cache, const u64 *id, const u8 *op, size_t length,
		       struct pl_error *error)
{
	struct batch batch = {};
	int err = 0;

	for (; batch.start < length && !err; batch.start += BATCH) {
		if (unlikely(cache->grows_at && cache->core.frames.resident >= cache->grows_at))
			chain_frames(cache, 8 * cache->grows_at);
		batch.op = op + batch.start;
		batch.length = min_t(size_t, length - batch.start, BATCH);
		batch.next_length = min_t(size_t, length - batch.start - batch.length, BATCH);
		find_heads(cache, &batch, id + batch.start);
		look_up(cache, &batch);
		if (cache->expect && is_large(cache))
			let_policy_fetch(cache, &batch);
		err = serve(cache, &batch, error);
	}
	return err;
}
