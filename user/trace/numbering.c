// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "base/alloc.h"
#include "base/memory.h"
#include "trace/loaded.h"
#include "trace/numbering.h"

#define MAX_TABLE_SIZE	(1U << 22)
#define TABLE_BATCH	256
#define TABLE_LOOKAHEAD	128	/* its loop is several times as quick as others */

static void build_index(struct numbering *numbering)
{
	struct index *index = &numbering->index;

	index_init(index, numbering->capacity);
	for (u32 page = 0; page < numbering->count; page++) {
		if (page + LOOKAHEAD < numbering->count)
			index_prefetch(index, numbering->id[page + LOOKAHEAD]);
		index_add(index, index_hash(index, numbering->id[page]), page);
	}
}

int numbering_reserve(struct numbering *numbering, size_t more, struct pl_error *error)
{
	struct index *index = &numbering->index;
	u64 needed = (u64)numbering->count + more;
	u64 capacity = min_t(u64, 2 * needed, LOADED_MAX_LENGTH);
	int err;

	if (needed <= numbering->capacity)
		return 0;
	if (needed > capacity)
		return pl_fail(error, -E2BIG, "the trace has more than %u different pages",
			       LOADED_MAX_LENGTH);
	index_free(index);
	err = memory_check(index_bytes(capacity) + (capacity - numbering->count) * sizeof(u64),
			   error, "numbering the trace's pages");
	if (err)
		return err;

	numbering->capacity = capacity;
	numbering->id = xreallocarray(numbering->id, capacity, sizeof(u64));
	if (numbering->indexed)
		build_index(numbering);
	return 0;
}

static void number_batch(struct numbering *numbering, u64 *page, const u8 *op, size_t length)
{
	const struct index index = numbering->index;
	struct probes probes;

	index_probe(&numbering->index, numbering->id, page, length, &probes);
	for (size_t i = 0; i < length; i++) {
		u32 number;

		if (unlikely(op[i] == REF_FLUSH)) {
			page[i] = NO_PAGE;
			continue;
		}
		number = probes.guess[i];
		if (number >= numbering->count || numbering->id[number] != page[i])
			number = index_find(&index, numbering->id, page[i], probes.hash[i]);
		if (number == INDEX_NONE) {
			number = numbering->count++;
			numbering->id[number] = page[i];
			index_add(&index, probes.hash[i], number);
		}
		page[i] = number;
	}
}

/* Make the table hold every id up to @bits, and those so far. Returns false if it may not. */
static bool widen_table(struct numbering *numbering, u64 bits)
{
	for (u32 page = 0; !numbering->table && page < numbering->count; page++)
		bits |= numbering->id[page];
	if (bits >= MAX_TABLE_SIZE)
		return false;
	free(numbering->table);
	numbering->table_size = 2UL << (63 - __builtin_clzll(bits | 1));
	numbering->table = table_alloc(numbering->table_size, sizeof(u32));
	for (u32 page = 0; page < numbering->count; page++)
		numbering->table[numbering->id[page]] = page + 1;
	return true;
}

/*
 * No processor can guess which page is new, and a store to the table would hold up the
 * loads after it. So the first loop has neither: it only lists what is left to do.
 */
static void number_table_batch(struct numbering *numbering, u64 *page, const u8 *op, size_t length)
{
	u32 *table = numbering->table, left[TABLE_BATCH], left_id[TABLE_BATCH];
	size_t nr_left = 0;

	for (size_t i = 0; i < min_t(size_t, length, TABLE_BATCH); i++) {
		u32 id = page[i], after = table[id];

		if (i + TABLE_LOOKAHEAD < length)
			__builtin_prefetch(&table[page[i + TABLE_LOOKAHEAD]]);
		left[nr_left] = i;
		left_id[nr_left] = id;
		nr_left += !after | (op[i] == REF_FLUSH);
		page[i] = after - 1;
	}
	for (size_t n = 0; n < nr_left; n++) {
		u32 i = left[n], id = left_id[n];

		if (op[i] != REF_FLUSH && !table[id]) {
			numbering->id[numbering->count++] = id;
			table[id] = numbering->count;
		}
		page[i] = op[i] == REF_FLUSH ? NO_PAGE : table[id] - 1;
	}
}

/* Returns false, having numbered nothing, if an id is too large. */
static bool number_by_table(struct numbering *numbering, u64 *page, const u8 *op, size_t length)
{
	u64 bits = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < length; i++)
		bits |= page[i];
	if (bits >= numbering->table_size && !widen_table(numbering, bits))
		return false;
	for (size_t done = 0; done < length; done += TABLE_BATCH)
		number_table_batch(numbering, page + done, op + done, length - done);
	return true;
}

void numbering_apply(struct numbering *numbering, u64 *page, const u8 *op, size_t length)
{
	if (!numbering->indexed) {
		if (number_by_table(numbering, page, op, length))
			return;
		free(numbering->table);
		numbering->table = NULL;
		numbering->indexed = true;
		build_index(numbering);
	}
	for (size_t done = 0; done < length; done += PROBE_BATCH)
		number_batch(numbering, page + done, op + done,
			     min_t(size_t, length - done, PROBE_BATCH));
}

int numbering_store(struct numbering *numbering, struct pl_error *error)
{
	int err;

	if (numbering->id)
		return 0;
	err = numbering_reserve(numbering, 1, error);
	for (u32 page = 0; !err && page < numbering->count; page++)
		numbering->id[page] = numbering->first_id + page;
	return err;
}

int numbering_stream(struct numbering *numbering, u64 *page, const u8 *op, size_t length,
		     struct pl_error *error)
{
	size_t done = 0;
	int err;

	for (; !numbering->id && done < length; done++) {
		if (op[done] == REF_FLUSH)
			continue;
		if (!numbering->count)
			numbering->first_id = page[done];
		if (page[done] - numbering->first_id > min(numbering->count, LOADED_MAX_LENGTH - 1))
			break;
		page[done] -= numbering->first_id;
		numbering->count += page[done] == numbering->count;
	}
	if (done == length)
		return 0;
	err = numbering_store(numbering, error) ?: numbering_reserve(numbering, length - done, error);
	if (!err)
		numbering_apply(numbering, page + done, op + done, length - done);
	return err;
}

void numbering_free(struct numbering *numbering)
{
	index_free(&numbering->index);
	free(numbering->table);
	free(numbering->id);
	*numbering = (struct numbering){};
}
