# SPDX-License-Identifier: GPL-2.0
# make bench [CACHESIM=PATH] [THREADS="1 2 4"] [TRACES="FILE..."]: every figure in docs/performance.md.
# make plots: the pictures in docs/experiments.md.

THREADS ?= 1 2

BENCH_PROGRAMS := $(patsubst selftests/%.c,$(BUILD)/%,$(wildcard selftests/bench/*.c))

$(BENCH_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/selftests/%.o
	@mkdir -p $(@D)
	@echo '  LD      $@' >&2
	@$(CC) $(USER_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(USER_LIBS)

$(BUILD)/bench/hit_threads: $(call plain_objects,$(LIBRARY_SOURCES))

test-programs: $(BENCH_PROGRAMS)

.PHONY: bench bench-setup bench-kernel bench-faults bench-disk bench-simulator bench-threads bench-grading bench-web \
	bench-linux plots

# One at a time, even under -j: they need the machine to themselves.
bench:
	@$(foreach part,kernel faults disk simulator threads grading web linux,$(MAKE) -s bench-$(part) && echo &&) true

bench-setup:
	@scripts/setup user vm bench

bench-kernel: bench-setup $(BUILD)/bench/request_cost
	@scripts/vm --icount --memory 4096 -- selftests/bench/kernel $(BUILD)/bench/request_cost $(PARTS)

bench-faults: bench-setup $(BUILD)/bench/fault_cost
	@scripts/vm --icount -- selftests/bench/faults $(BUILD)/bench/fault_cost

bench-disk: bench-setup $(BUILD)/bench/disk_time
	@scripts/vm --icount -- selftests/bench/disk $(BUILD)/bench/disk_time $(PARTS)

bench-simulator: bench-setup $(BUILD)/pagelab
	@PAGELAB=$(BUILD)/pagelab selftests/bench/simulator

bench-threads: bench-setup $(BUILD)/bench/hit_threads
	@echo 'Millions of references a second on the policy code alone, all hits:'
	@$(BUILD)/bench/hit_threads --threads $$(echo $(THREADS) | tr ' ' ,)
	@echo 'The same with 5% misses:'
	@$(BUILD)/bench/hit_threads --threads $$(echo $(THREADS) | tr ' ' ,) --misses 5
	@echo 'Thousands of read hits a second in a guest:'
	@scripts/vm --parallel --cpus $(lastword $(THREADS)) -- selftests/bench/guest_threads $(THREADS)

bench-grading: $(BUILD)/pagelab
	@PAGELAB=$(BUILD)/pagelab selftests/bench/grading
	@PAGELAB=$(BUILD)/pagelab selftests/bench/fairness

bench-linux: bench-setup
	@scripts/vm -- selftests/bench/linux $(TRACES)

bench-web: web
	@scripts/setup test
	@NODE_PATH=$(BUILD)/npm/node_modules node selftests/bench/web.js

# With all eight policies the lines would hide each other.
PLOT_OPTIONS_shift := -p lru,lfu,lfu:admit=min,lfuda

plots: $(BUILD)/pagelab
	@$(MAKE) -s $$($< experiment | sed 's| .*|.png|; s|^|docs/plots/|')

docs/plots/%.png: $(BUILD)/pagelab FORCE
	@mkdir -p $(@D)
	@echo '  PLOT    $@' >&2
	@$< experiment $* $(PLOT_OPTIONS_$*) --plot $@ >/dev/null
