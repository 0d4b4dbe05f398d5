# Everything that is made goes under $(BUILD). `make help` lists the targets.
VERSION := 0.2.0

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PROTOC_C ?= protoc-c

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE = -std=c11 -pthread $(WARNINGS) -Ilib -isystem $(BUILD)/generated \
	-D_GNU_SOURCE -D_DARWIN_C_SOURCE -D__EXTENSIONS__ -D_FILE_OFFSET_BITS=64 \
	-DFOLDUTILS_VERSION='"$(VERSION)"' $(if $(ISAL),-DHAVE_ISAL) $(if $(LIBDW),-DHAVE_LIBDW)
has_headers = $(shell $(CC) $(CPPFLAGS) -E $(1:%=-include %) -x c /dev/null >/dev/null 2>&1 && echo yes)
# Gzip is read with ISA-L if it is installed, and otherwise with zlib. `make ISAL=` forces zlib.
ISAL = $(eval ISAL := $$(call has_headers,isa-l/igzip_lib.h))$(ISAL)
# perf.data is read if these libraries are installed. `make LIBDW=` builds without them.
LIBDW = $(eval LIBDW := $$(call has_headers,elfutils/libdw.h libiberty/demangle.h lzma.h))$(LIBDW)
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)
DEPS = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PROTOC_C='$(PROTOC_C)' contrib/packaging/deps

PROGRAMS := $(basename $(notdir $(wildcard cmd/*.c)))
BINARIES := $(PROGRAMS:%=$(BUILD)/bin/%)
WRAPPERS := $(notdir $(wildcard contrib/bin/*))
LIBRARY := $(BUILD)/libfolded.a
NEEDS_LIBDW := lib/native/% lib/formats/perf/data/%
SOURCES := $(filter-out $(if $(LIBDW),,$(NEEDS_LIBDW)),$(wildcard lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/generated/profile.pb-c.o
PAGE_PARTS := $(notdir $(wildcard lib/report/flame/*.css lib/report/flame/*.js))
GENERATED := $(addprefix $(BUILD)/generated/,profile.pb-c.h $(PAGE_PARTS:%=%.inc))
WITH_PROGRAMS = PATH='$(abspath $(BUILD))/bin:$(CURDIR)/contrib/bin':"$$PATH"

.PHONY: all help deps demo clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BINARIES) ## build the programs

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 17

# Packages. `make deps X` installs what X needs too, and does so first even under -j.

GROUPS_lint := lint
GROUPS_fuzz := fuzz
GROUPS_check-fuzz := fuzz
GROUPS_check-browser := browser
GROUPS_check-webkit := webkit
GROUPS_check-arrow := arrow
GROUPS_check-record := record
GROUPS_bench := bench record
GROUPS_deb := deb

deps: ## install missing packages, on Debian or Ubuntu
	@$(DEPS) install build fast native manual check $(foreach goal,$(MAKECMDGOALS),$(GROUPS_$(goal)))

needs-%: FORCE | $(filter deps,$(MAKECMDGOALS))
	@$(DEPS) check $*

# Changes only when the flags do, and then everything is built again.
$(BUILD)/flags: FORCE | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(BUILD)/generated
	@flags='$(subst ','\'',$(COMPILE) $(LDFLAGS) $(LDLIBS) $(STATIC))'; \
	[ "$$flags" = "$$(cat $@ 2>/dev/null)" ] || { $(DEPS) check build && printf '%s\n' "$$flags" >$@; }

# The library and the programs

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: proto/%.proto | $(BUILD)/flags
	$(PROTOC_C) --proto_path=proto --c_out=$(@D) $<

$(BUILD)/generated/%.inc: lib/report/flame/% | $(BUILD)/flags
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c $(BUILD)/flags
	$(COMPILE) -w -c -o $@ $<

$(BUILD)/%.o: %.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -MD -MP -c -o $@ $<

$(LIBRARY): $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

# Each program loads only the libraries that it calls, since under xargs that is much of its time.
ONLY_NEEDED := $(if $(filter Darwin,$(shell uname -s)),-dead_strip_dylibs,--as-needed)
# Many programs call these, so they are linked in where there is an archive. `make STATIC=` never does.
STATIC ?= zstd deflate z protobuf-c pcre2-8 lzma
library = $(or $(if $(filter $(1),$(STATIC)),$(wildcard $(shell $(CC) -print-file-name=lib$(1).a))),-l$(1))
LIBRARIES = -Wl,$(ONLY_NEEDED) $(foreach name,$(if $(LIBDW),iberty lzma dl) protobuf-c deflate yajl expat pcre2-8 zstd $(if $(ISAL),isal) z m,$(call library,$(name)))

$(BUILD)/bin/%: $(BUILD)/cmd/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

demo: | $(filter deps,$(MAKECMDGOALS)) ## run the pipeline on a sample, and draw it
	@echo 'Building the programs in $(BUILD)/bin ...'
	@$(MAKE) -s --no-print-directory all
	@$(WITH_PROGRAMS) contrib/demo/run '$(BUILD)/demo'

clean: ## remove all that was made
	rm -rf $(BUILD)

include contrib/packaging/install.mk t/tests.mk
-include $(wildcard $(BUILD)/cmd/*.d $(OBJECTS:.o=.d) $(BUILD)/t/*/*.d)
