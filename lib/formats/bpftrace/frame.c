#include "formats/bpftrace/frame.h"

#include "formats/perf/line.h"
#include "profile/frame.h"

#define BUILD_ID_DIGITS 40
#define SHORTEST_RAW_ADDRESS 6

static ALWAYS_INLINE struct span without_offset(struct span text)
{
	struct span rest = span_head(text, text.size - span_trailing_digits(text, false));

	return rest.size < text.size && span_chop(&rest, SPAN("+")) && rest.size ? rest : text;
}

/*
 * Drops `@file:line`. Both a symbol and a path may hold `@`, so it is the first one after an offset
 * or a library. An inlined frame has no offset, but has no symbol version either.
 *
 *     memcpy@@GLIBC_2.14+4@string/memcpy.c:7
 *     [inlined] main.f@x.io/y@v1.2.3/a.go:7
 */
static struct span without_source(struct span text)
{
	struct span rest = span_head(text, text.size - span_trailing(text, is_digit)), first;

	if (rest.size == text.size || !span_chop(&rest, SPAN(":")) || !span_has(rest, '@'))
		return text;
	first = span_take_until(&rest, '@');
	for (struct span name = first; rest.size;
	     name = span_between(text.data, span_end(span_take_until(&rest, '@'))))
		if (without_offset(name).size < name.size || span_last(name) == ')')
			return name;
	return first.size ? first : text;
}

/*
 * The `build_id` mode prints a file's build id and an offset in it:
 *
 *     3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f 0x1136
 */
static bool is_build_id(struct span text)
{
	return span_leading(text, is_hex) == BUILD_ID_DIGITS &&
	       span_starts(span_after(text, BUILD_ID_DIGITS), SPAN(" ")) &&
	       name_is_address(span_after(text, BUILD_ID_DIGITS + 1));
}

static struct span name_build_id(struct span text, struct profile *profile)
{
	struct buffer name = { 0 };
	uint32_t frame;

	buffer_set(&name, text);
	name.data[BUILD_ID_DIGITS] = '`';
	frame = profile_frame(profile, buffer_span(&name));
	buffer_release(&name);
	return profile_name(profile, frame);
}

/*
 * The `perf` mode adds an address and a library to what the default mode prints:
 *
 *     main+64
 *     401a2f main+64 (/opt/shop)
 */
struct span bpftrace_frame_name(struct span line, struct profile *profile)
{
	struct span text = span_trim(line), rest = span_after(text, span_leading(text, is_hex));
	struct perf_frame frame;

	if (span_starts(rest, SPAN(" "))) {
		if (is_build_id(text))
			return name_build_id(text, profile);
		if (perf_read_frame(text, &frame) && frame.symbol.size)
			text = frame.symbol;
	}
	span_skip(&text, SPAN("[inlined] "));
	rest = without_offset(text);
	return rest.size < text.size ? rest
	                             : name_without_offset(without_offset(without_source(text)));
}

bool bpftrace_is_frame(struct span line)
{
	struct span text = span_trim(line), name = without_source(text);
	struct perf_frame frame;

	if (is_build_id(text) || (text.size >= SHORTEST_RAW_ADDRESS && span_all(text, is_hex)))
		return true;
	return text.data > line.data &&
	       (name.size < text.size || without_offset(name).size < name.size ||
	        name_is_address(name) || (line.data[0] == '\t' && perf_read_frame(text, &frame)));
}
