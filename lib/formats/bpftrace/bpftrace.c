/*
 * A record is `@name[KEY, KEY]: VALUE`. A stack among its keys is a line break and then a line for
 * each frame, so the keys go on in the next line that starts with `,` or `]`.
 */
#include "formats/bpftrace/bpftrace.h"

#include "base/scan.h"
#include "formats/perf/line.h"
#include "profile/names.h"
#include "read/record.h"

#define NOTE_LOST "events that bpftrace lost (the profile is incomplete)"
#define NOTE_TEXT "lines of other output skipped"

enum place { BETWEEN_RECORDS, BEFORE_FRAMES, AMONG_FRAMES, BEFORE_HISTOGRAM, IN_HISTOGRAM };

struct bpftrace_state {
	struct record record;
	struct lines lines;
};

struct bpftrace {
	struct parser *parser;
	struct record *record;
	enum place place;
	struct span start, map; /* of the record being read */
	weight histogram;
	bool stop;
};

static void bad(struct bpftrace *bpftrace, struct span line, const char *cause)
{
	bpftrace->stop = !parser_bad(bpftrace->parser, line.data, "%s: '%s'", cause,
	                             EXCERPT(span_trim(line)));
	bpftrace->place = BETWEEN_RECORDS;
}

/* `value` is NULL for one that is no number, which matters only if this map is chosen. */
static void end_record(struct bpftrace *bpftrace, const weight *value)
{
	const struct bpftrace_options *options = bpftrace->parser->options;
	struct profile *profile = bpftrace->parser->profile;
	struct record *record = bpftrace->record;
	static const struct unit no_unit;
	struct series_use *map;

	if (value && !weight_fits(*value)) {
		bad(bpftrace, bpftrace->start,
		    "the value of this record overflows a 64-bit integer");
		return;
	}
	map = parser_select(bpftrace->parser, bpftrace->start.data, bpftrace->map, &no_unit);
	if (!value)
		map->fault = "holds values that are not numbers; use count(), sum() or hist()";
	map->flags |= (record->stacks ? EVENT_PREFERRED : 0) | (value ? 0 : EVENT_NO_WEIGHTS);
	record_join(record, profile, options->user_first);
	profile_add(profile, record->joined.items, record->joined.count, value ? *value : 0);
	bpftrace->place = BETWEEN_RECORDS;
}

static void read_value(struct bpftrace *bpftrace, struct span text)
{
	weight value;

	text = span_trim(text);
	bpftrace->histogram = 0;
	if (text.size)
		end_record(bpftrace, weight_parse(text, &value) ? &value : NULL);
	else
		bpftrace->place = BEFORE_HISTOGRAM;
}

/* Keys are parted by ", ", but not inside a tuple's parentheses. An empty one is an empty stack. */
static void add_keys(struct bpftrace *bpftrace, struct span text)
{
	size_t start = 0, open = 0;

	for (size_t i = 0; i <= text.size; i++) {
		struct span key = span_trim((struct span){ text.data + start, i - start });
		char c = (char)(i < text.size ? text.data[i] : '\0');

		open += c == '(' && (open || (!key.size && span_has(span_after(text, i), ')')));
		open -= c == ')' && open;
		if (i < text.size &&
		    (open || c != ',' || (i + 1 < text.size && text.data[i + 1] != ' ')))
			continue;
		if (key.size)
			ARRAY_PUSH(bpftrace->record->keys, key);
		start = i + 1;
	}
}

/* Reads keys up to the end of the line, where a stack starts, or up to `]:` and the value. */
static void read_keys(struct bpftrace *bpftrace, struct span line, struct span text)
{
	struct span keys = span_trim_end(text);
	const char *close;

	if (!keys.size || span_last(keys) == ',') {
		add_keys(bpftrace, keys);
		bpftrace->place = BEFORE_FRAMES;
		return;
	}
	while ((close = span_find_last(keys, ']')) && close[1] != ':')
		keys = span_between(keys.data, close);
	if (!close) {
		bad(bpftrace, line,
		    "the keys are not closed by ']: VALUE'; the input may be cut short");
		return;
	}
	add_keys(bpftrace, span_between(text.data, close));
	read_value(bpftrace, span_between(close + 2, span_end(text)));
}

static bool is_in_map_name(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

/* The `@name` that starts a record, or nothing. */
static struct span map_name(struct span line)
{
	size_t size = 1 + span_leading(span_after(line, 1), is_in_map_name);

	if (size < line.size && line.data[0] == '@' &&
	    (line.data[size] == '[' || line.data[size] == ':'))
		return span_head(line, size);
	return SPAN("");
}

static void read_between_records(struct bpftrace *bpftrace, struct span line)
{
	struct span rest = line;
	uint64_t lost;

	bpftrace->map = map_name(line);
	if (bpftrace->map.size || span_starts(line, SPAN("Attach"))) {
		/* Neither needs a note. */
	} else if (span_skip(&rest, SPAN("Lost ")) && span_to_u64(span_take_word(&rest), &lost)) {
		parser_note(bpftrace->parser, line.data, NOTE_LOST, lost);
	} else if (span_starts(line, SPAN("]:")) && !bpftrace->parser->job.lenient) {
		bad(bpftrace, line, "the end of a record whose start is missing");
	} else if (span_trim(line).size) {
		parser_skip_line(bpftrace->parser, line, span_find(line, SPAN("ERROR")) != NULL);
		parser_note(bpftrace->parser, line.data, NOTE_TEXT, 1);
	}
	if (!bpftrace->map.size)
		return;
	record_clear(bpftrace->record);
	bpftrace->start = line;
	rest = span_after(line, bpftrace->map.size + 1);
	if (line.data[bpftrace->map.size] == '[')
		read_keys(bpftrace, line, rest);
	else
		read_value(bpftrace, rest);
}

/* Drops `@file:line`, which follows the offset or, in an inlined frame, the bare name. */
static struct span without_source(struct span text)
{
	struct span rest = span_head(text, text.size - span_trailing(text, is_digit));
	const char *at;

	if (rest.size == text.size || !span_chop(&rest, SPAN(":")))
		return text;
	at = span_find(rest, SPAN("@/"));
	at = at ? at : span_find_last(rest, '@');
	return at && at > text.data ? span_between(text.data, at) : text;
}

static ALWAYS_INLINE struct span without_offset(struct span text)
{
	struct span rest = span_head(text, text.size - span_trailing_digits(text, false));

	return rest.size < text.size && span_chop(&rest, SPAN("+")) && rest.size ? rest : text;
}

static struct span function_of(struct span line)
{
	struct span text = span_trim(line), rest = span_after(text, span_leading(text, is_hex));
	struct perf_frame frame;

	/* In perf mode, frames have an address before them and may have a library after. */
	if (span_starts(rest, SPAN(" ")) && perf_read_frame(text, &frame) && frame.symbol.size)
		text = frame.symbol;
	span_skip(&text, SPAN("[inlined] "));
	rest = without_offset(text);
	return rest.size < text.size ? rest
	                             : name_without_offset(without_offset(without_source(text)));
}

static void read_in_stack(struct bpftrace *bpftrace, struct span line)
{
	if (line.size && (line.data[0] == ',' || line.data[0] == ']')) {
		read_keys(bpftrace, line, line);
	} else if (map_name(line).size) {
		bad(bpftrace, bpftrace->start,
		    "this record has no ']: VALUE' before the next one starts");
		if (!bpftrace->stop)
			read_between_records(bpftrace, line);
	} else if (span_starts(line, SPAN("Lost ")) || !span_trim_start(line).size) {
		return;
	} else if (bpftrace->place == BEFORE_FRAMES && !record_start_stack(bpftrace->record)) {
		bad(bpftrace, line, "a third stack in one record");
	} else {
		bpftrace->place = AMONG_FRAMES;
		ARRAY_PUSH(bpftrace->record->frames, function_of(line));
	}
}

/* A row of hist() or lhist() is `[2, 4)   12 |@@@   |`. */
static bool read_histogram_row(struct bpftrace *bpftrace, struct span line)
{
	struct span rest = line, before = span_trim_end(span_take_until(&rest, '|'));
	weight count;

	if (!span_has(rest, '|') || (line.data[0] != '[' && line.data[0] != '(') ||
	    !weight_parse(span_after(before, before.size - span_trailing(before, is_digit)),
	                  &count))
		return false;
	weight_add(&bpftrace->histogram, count);
	bpftrace->place = IN_HISTOGRAM;
	return true;
}

static void end_histogram(struct bpftrace *bpftrace, struct span line)
{
	if (bpftrace->place == BEFORE_HISTOGRAM || span_starts(line, SPAN("[")))
		bad(bpftrace, bpftrace->start, "this record's value is missing or cut short");
	else
		end_record(bpftrace, &bpftrace->histogram);
}

static void read_line(struct bpftrace *bpftrace, struct span line)
{
	if (bpftrace->place == BEFORE_FRAMES || bpftrace->place == AMONG_FRAMES) {
		read_in_stack(bpftrace, line);
		return;
	}
	if (bpftrace->place != BETWEEN_RECORDS && read_histogram_row(bpftrace, line))
		return;
	if (bpftrace->place != BETWEEN_RECORDS)
		end_histogram(bpftrace, line);
	span_skip(&line, UTF8_BOM);
	span_skip(&line, SPAN("^C"));
	if (!bpftrace->stop)
		read_between_records(bpftrace, line);
}

static size_t parse_bpftrace(struct parser *parser)
{
	struct bpftrace_state *state = parser->state;
	struct bpftrace bpftrace = { .parser = parser, .record = &state->record };
	struct span text = parser->chunk.text, line;

	for (lines_start(&state->lines, text); !bpftrace.stop && lines_next(&state->lines, &line);)
		read_line(&bpftrace, line);
	if (bpftrace.stop || bpftrace.place == BETWEEN_RECORDS)
		return text.size;
	if (parser->is_open)
		return (size_t)(bpftrace.start.data - text.data);
	if (bpftrace.place == BEFORE_HISTOGRAM || bpftrace.place == IN_HISTOGRAM)
		end_histogram(&bpftrace, SPAN(""));
	else
		bad(&bpftrace, bpftrace.start,
		    "the input ends inside this record, before its value (--lenient skips it)");
	return text.size;
}

/* Cuts before a line that starts a record. */
static size_t cut_bpftrace(const void *file_state, struct span text)
{
	(void)file_state;
	while (text.size && !map_name(span_take_last_line(&text)).size)
		;
	return text.size;
}

static void release_bpftrace(void *context)
{
	struct bpftrace_state *state = context;

	record_release(&state->record);
}

static const struct text_format bpftrace_lines = {
	.state_size = sizeof(struct bpftrace_state),
	.cut = cut_bpftrace,
	.parse = parse_bpftrace,
	.release_state = release_bpftrace,
};

/* A map may be named without its @. */
static int map_closeness(struct span map, struct span wanted)
{
	return span_equal(map, wanted) || span_equal(span_after(map, 1), wanted);
}

static const struct event_rules bpftrace_maps = { .noun = "map", .closeness = map_closeness };

const struct format bpftrace_format = {
	.probe = &bpftrace_probe,
	.defaults = &(const struct bpftrace_options){ 0 },
	.lines = &bpftrace_lines,
	.events = &bpftrace_maps,
};
