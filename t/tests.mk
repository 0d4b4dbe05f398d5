# Tests, linters, fuzzers and the benchmark. Included by the top Makefile.

SUITES ?= $(wildcard t/*.bats)
FUZZ_SECONDS ?= 300
FUZZ_TARGETS := $(basename $(notdir $(wildcard t/fuzz/*.c)))
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all
BATS = BUILD='$(abspath $(BUILD))' $(WITH_PROGRAMS) bats
# With GNU parallel, bats runs several suites at once.
SIDE_BY_SIDE = $(if $(shell parallel --version 2>/dev/null | grep GNU),--no-parallelize-within-files \
	--jobs $(shell expr "$$(getconf _NPROCESSORS_ONLN)" + 1))

C_FILES = $(wildcard cmd/*.c lib/*/*.[ch] lib/*/*/*.[ch] lib/*/*/*/*.[ch] t/*/*.[ch])
SHELL_FILES = $(shell grep -rlE '^.!(/bin/sh|/usr/bin/env (bash|bats))' .ci contrib t) $(wildcard t/*.bash t/*/*.bash)
PYTHON_FILES = $(wildcard contrib/*/*.py t/*/*.py)

.PHONY: check check-install check-asan check-tsan check-zlib check-arrow check-fuzz check-record check-libdw check-browser check-webkit check-spark fuzz lint format bench

$(BUILD)/t/properties: $(patsubst %.c,$(BUILD)/%.o,$(wildcard t/unit/*.c) t/support/scratch.c) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

# Without CFLAGS, since a sanitizer must not be built into what is preloaded.
$(BUILD)/t/fail.so: t/fault/fail.c | $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -O1 -fPIC -shared -o $@ $<

TEST_PROGRAMS := $(BUILD)/t/properties $(if $(filter Linux,$(shell uname -s)),$(BUILD)/t/fail.so)

check: all $(TEST_PROGRAMS) needs-native needs-check needs-manual ## run the tests
	@$(BATS) $(SIDE_BY_SIDE) $(SUITES)

check-install: all needs-check needs-manual ## test installing, the packages, the demo and the benchmark
	@$(BATS) t/install

check-asan: ## run them under AddressSanitizer and UndefinedBehaviorSanitizer
	SANITIZED=1 $(MAKE) check BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE) -fsanitize=address,undefined'

check-tsan: ## run the threaded ones under ThreadSanitizer
	SANITIZED=1 $(MAKE) check BUILD=$(BUILD)/tsan CFLAGS='$(SANITIZE) -fsanitize=thread' \
		SUITES='t/threads.bats t/properties.bats'

check-zlib: ## run those about compressed input without ISA-L
	$(MAKE) check BUILD=$(BUILD)/zlib ISAL= CFLAGS=-O1 SUITES='t/contract.bats t/properties.bats'

check-record: all needs-check needs-record ## record a program with perf, and check its stacks
	@$(BATS) t/record

check-libdw: ## check that the programs build without libdw, and say so
	$(MAKE) $(BUILD)/libdw/bin/any2folded BUILD=$(BUILD)/libdw LIBDW= CFLAGS=-O0
	$(BUILD)/libdw/bin/any2folded t/data/perf_data/fp.data.gz 2>&1 | grep -q 'built without libdw'

check-browser: all needs-check needs-browser ## test flame graphs in headless Chromium
	@$(BATS) t/browser

check-webkit: all needs-check needs-webkit ## the same in WebKitGTK, which stands in for Safari
	@FLAME_BROWSER=webkit xvfb-run -a -s '-screen 0 2400x1400x24' env $(BATS) t/browser

$(BUILD)/npm/node_modules/apache-arrow: | needs-arrow
	npm install --silent --no-save --ignore-scripts --prefix $(BUILD)/npm apache-arrow@21

check-arrow: all needs-check $(BUILD)/npm/node_modules/apache-arrow ## read Arrow files with Apache's library, from npm
	@NODE_PATH='$(abspath $(BUILD))/npm/node_modules' $(BATS) t/arrow

check-spark: all needs-check ## test the Spark job; needs spark-submit on PATH
	@$(BATS) t/spark

$(BUILD)/fuzzers/%: $(addprefix $(BUILD)/t/,fuzz/%.o support/fuzz.o support/scratch.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES) $(LDLIBS)

fuzz-%: $(BUILD)/fuzzers/% FORCE
	@t/fuzz/run $< $(FUZZ_SECONDS)

fuzz: needs-fuzz ## fuzz each parser for FUZZ_SECONDS
	$(MAKE) $(FUZZ_TARGETS:%=fuzz-%) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link,address,undefined'

check-fuzz: ## run the fuzz targets on their seeds only
	$(MAKE) fuzz FUZZ_SECONDS=0

$(BUILD)/lint/%.ok: %.c .clang-tidy $(wildcard lib/*/*.h lib/*/*/*.h lib/*/*/*/*.h t/*/*.h) | $(GENERATED) needs-lint
	@mkdir -p $(@D)
	@echo 'lint $<'
	@$(COMPILE) -Werror -c -o $@ $<
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@ 2>&1 || { cat $@; exit 1; }

lint: $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES))) needs-lint ## check style, warnings and types
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	flake8 $(PYTHON_FILES)
	mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/lint/mypy $(wildcard contrib/*/*.py t/bench/*.py)
	NODE_PATH=/usr/share/nodejs eslint --format unix lib/report/flame

format: ## lay the C out as lint wants it
	clang-format -i $(C_FILES)

bench: all needs-bench ## time the programs beside their peers; BENCH='--help' has more
	@$(WITH_PROGRAMS) python3 -B t/bench/bench.py --work '$(BUILD)/bench' $(BENCH)
