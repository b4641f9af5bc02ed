# SPDX-License-Identifier: GPL-2.0
# The demonstration, the tests and the linters. Each installs what it needs.

export PAGELAB_BUILD := $(abspath $(BUILD))

TEST_SOURCES := $(wildcard selftests/unit/*_test.c)
TEST_SUPPORT_SOURCES := $(filter-out $(TEST_SOURCES),$(wildcard selftests/unit/*.c))
UNIT_TESTS := $(TEST_SOURCES:selftests/unit/%.c=$(BUILD)/asan/tests/%)

BATS_FILES := $(sort $(wildcard selftests/cli/*.bats))
bats_files_with = $(shell grep -lE '$(1)' $(BATS_FILES))
# One run of bats takes these, so that they share a guest. live.bats spoils it, and comes last.
SHARING_BATS_FILES = $(filter-out %/live.bats,$(call bats_files_with,in_guest)) selftests/cli/live.bats
# These need a guest of their own, a browser, or the kernel's source.
HEAVY_BATS_FILES = $(filter-out $(SHARING_BATS_FILES),$(call bats_files_with,scripts/vm|scripts/lint|NODE_PATH))
# Started late, these would end alone on one core.
LONG_BATS_FILES := $(addprefix selftests/cli/,labs_code.bats policy_file.bats fuzz.bats labs.bats)
HOST_TESTS = $(LONG_BATS_FILES) \
	$(filter-out $(SHARING_BATS_FILES) $(HEAVY_BATS_FILES) $(LONG_BATS_FILES),$(BATS_FILES)) $(UNIT_TESTS)
LINTERS = $(notdir $(wildcard scripts/lint.d/*))

.PHONY: demo check test test-programs lint lint-flags lint-shared-sources stress portability fuzz

demo:
	@scripts/demo

check:
	@scripts/setup user manual test
	@$(MAKE) -s -j"$$(nproc)" test-programs
	@scripts/run-tests $(HOST_TESTS)

# The longest jobs start first.
test:
	@scripts/setup user manual vm qemu test web cross-i386
	@$(MAKE) -s -j"$$(nproc)" test-programs $(BUILD)/npm/node_modules
	@scripts/run-tests $(foreach kernel,6.12 6.1,'scripts/selftests --tap --kernel $(kernel)') \
		'bats --tap --print-output-on-failure $(SHARING_BATS_FILES)' \
		$(HEAVY_BATS_FILES) $(LINTERS:%='scripts/lint --only %') $(HOST_TESTS)

test-programs: $(BUILD)/pagelab $(BUILD)/asan/pagelab $(UNIT_TESTS) $(BUILD)/fuzz/trace_fuzz

$(BUILD)/npm/node_modules: scripts/npm/package.json scripts/npm/package-lock.json
	@command -v npm >/dev/null || scripts/setup npm
	@mkdir -p $(@D) && cp $^ $(@D)
	@cd $(@D) && npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2

lint:
	@scripts/setup user vm qemu test
	@scripts/lint

lint-flags: $(BEFORE_COMPILING)
	@printf '%s\n' $(USER_CPPFLAGS) $(filter-out -Werror,$(USER_CFLAGS))

lint-shared-sources:
	@echo $(SHARED_SOURCES)

stress:
	@scripts/selftests --kernel debug --stress

portability:
	@scripts/portability $(if $(PARTS),--only '$(PARTS)')

# The tests' short run, made long and given a fresh seed.
FUZZ_RUNS ?= 100000
fuzz:
	@scripts/setup user test
	@$(MAKE) -s $(BUILD)/fuzz/trace_fuzz
	@FUZZ_RUNS=$(FUZZ_RUNS) FUZZ_SEED=0 bats selftests/cli/fuzz.bats

# The tool and the unit tests, under ASan and UBSan.

# A report needs only line numbers, and full -g makes compiling a third slower.
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	    -fno-omit-frame-pointer
asan_objects = $(1:%.c=$(BUILD)/asan/obj/%.o)

$(BUILD)/asan/obj/%.o: %.c | $(BEFORE_COMPILING)
	@mkdir -p $(@D)
	@echo '  CC asan $<' >&2
	@$(CC) $(USER_CPPFLAGS) $(USER_CFLAGS) -Werror $(SANITIZE) -MMD -MP -c -o $@ $<

$(call asan_objects,user/cmd/main.c): Makefile

$(BUILD)/asan/libpagelab.a: $(call asan_objects,$(LIBRARY_SOURCES))
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/asan/pagelab: $(call asan_objects,user/cmd/main.c $(COMMAND_SOURCES)) \
		       $(BUILD)/asan/libpagelab.a
	@echo '  LD      $@' >&2
	@$(CC) $(USER_CFLAGS) $(SANITIZE) -o $@ $^ $(USER_LIBS)

$(UNIT_TESTS): $(BUILD)/asan/tests/%: $(BUILD)/asan/obj/selftests/unit/%.o \
		$(call asan_objects,$(TEST_SUPPORT_SOURCES)) $(BUILD)/asan/libpagelab.a
	@mkdir -p $(@D)
	@echo '  LD      $@' >&2
	@$(CC) $(USER_CFLAGS) $(SANITIZE) -o $@ $^ $(USER_LIBS) -lcmocka

# This test supplies its own source of references.
$(BUILD)/asan/tests/stream_test: USER_LIBS += -Wl,--wrap=trace_read,--wrap=trace_info,--wrap=trace_preload
# And this one a new built-in policy.
$(BUILD)/asan/tests/lab_test: USER_LIBS += -Wl,--wrap=policy_at

# The trace parsers, under libFuzzer.

FUZZ_SOURCES := selftests/unit/fuzz/trace_fuzz.c kmod/error.c \
		$(filter-out %/loaded.c %/write.c,$(wildcard user/trace/*.c)) \
		$(wildcard user/trace/formats/*.c user/trace/typed/*.c) \
		$(addprefix user/base/,alloc.c gunzip.c hash.c memory.c progress.c row.c span.c \
			text.c typed.c typed_list.c unpack.c)
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/fuzz/obj/%.o)
FUZZ_FLAGS := -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

$(BUILD)/fuzz/obj/%.o: %.c | user-libraries
	@mkdir -p $(@D)
	@echo '  CC fuzz $<' >&2
	@clang $(USER_CPPFLAGS) $(USER_CFLAGS) $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/fuzz/trace_fuzz: $(FUZZ_OBJECTS)
	@echo '  LD      $@' >&2
	@clang $(FUZZ_FLAGS) -o $@ $^ $(USER_LIBS)
