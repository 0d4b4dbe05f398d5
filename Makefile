# Everything that is built goes under $(BUILD). `make help` lists the targets.
VERSION := 0.1.0

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PROTOC_C ?= protoc-c
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
DEFINES := -D_GNU_SOURCE -D_DARWIN_C_SOURCE -D__EXTENSIONS__ -D_FILE_OFFSET_BITS=64 \
	-DFOLDUTILS_VERSION='"$(VERSION)"'
INCLUDES := -Ilib -isystem $(BUILD)/generated
COMPILE = $(CC) -std=c11 -pthread $(WARNINGS) $(DEFINES) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)

PROGRAMS := $(basename $(notdir $(wildcard cmd/*.c)))
LIBRARY := $(BUILD)/libfolded.a
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/*/*.c)) $(BUILD)/generated/profile.pb-c.o
GENERATED := $(addprefix $(BUILD)/generated/,profile.pb-c.h flame.css.inc flame.js.inc)

all: $(PROGRAMS:%=$(BUILD)/bin/%)

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: proto/%.proto
	@mkdir -p $(@D)
	$(PROTOC_C) --proto_path=proto --c_out=$(@D) $<

$(BUILD)/generated/%.inc: lib/svg/%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE) -w -c -o $@ $<

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -MD -MP -c -o $@ $<

$(LIBRARY): $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/bin/%: $(BUILD)/cmd/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed -lprotobuf-c -ldeflate -lyajl -lpcre2-8 -lz

.SECONDARY:
-include $(wildcard $(BUILD)/cmd/*.d $(BUILD)/lib/*/*.d)
