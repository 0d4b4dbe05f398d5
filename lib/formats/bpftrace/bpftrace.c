/*
 * A record is `@name[KEY, KEY]: VALUE`. A stack among its keys is a line break and then a line for
 * each frame, so the keys go on in the next line that starts with `,` or `]`:
 *
 *     @cpu[shop,
 *         price+28
 *         main+64
 *     ]: 3
 */
#include "formats/bpftrace/bpftrace.h"

#include "base/scan.h"
#include "formats/bpftrace/frame.h"
#include "formats/bpftrace/keys.h"
#include "read/batch.h"
#include "read/source.h"

#define NOTE_LOST "events that bpftrace lost (the profile is incomplete)"
#define NOTE_TEXT "lines of other output skipped"
#define OR_CHOOSE ", or choose another map with --map"

/* What keeps a record from being used. Each text follows "map '@name'". */
struct fault {
	const char *text;
	bool is_of_type; /* all of its map is so, and skipping the record would not help */
};

static const struct fault
	not_numbers = { "holds values that are not numbers; use count(), sum() or hist()" OR_CHOOSE,
	                true },
	stack_values = { "has stacks as its values; make them keys, as in @[ustack] = count()" OR_CHOOSE,
	                 true },
	overflow = { "has a value that overflows a 64-bit integer", false },
	no_value = { "has a record whose value is missing or cut short", false },
	broken_key = { "has a line break in a key, or a stack inside a tuple; use plain keys",
	               false },
	third_stack = { "has a third stack in one record; use at most two", false },
	unclosed = { "has a record with no ']: VALUE' before the next one starts", false },
	cut_short = { "is cut short: the input ends inside this record (--lenient skips it)",
	              false };

enum place {
	BETWEEN_RECORDS,
	BEFORE_FRAMES,
	AMONG_FRAMES,
	IN_KEY,       /* a string that has a line break */
	BEFORE_VALUE, /* which has lines of its own, or is empty */
	IN_HISTOGRAM,
	IN_OTHER_VALUE
};

struct bpftrace_file {
	atomic_bool has_printed_stacks;
};

struct bpftrace_state {
	struct record record;
	struct batch batch;
	struct lines lines;
};

struct bpftrace {
	struct parser *parser;
	struct record *record;
	struct batch *batch;
	enum place place;
	bool stop;
	struct span selected; /* the map last selected in this chunk */

	/* About the record being read. */
	struct span start, map;
	size_t braces;
	weight value;
	const struct fault *fault;
	uint64_t lost;
};

static void set_fault(struct bpftrace *bpftrace, const struct fault *fault)
{
	bpftrace->fault = bpftrace->fault ? bpftrace->fault : fault;
}

static struct file_event *select_map(struct bpftrace *bpftrace)
{
	struct parser *parser = bpftrace->parser;

	if (!span_equal(bpftrace->map, bpftrace->selected)) {
		static const struct unit unit;

		batch_flush(bpftrace->batch, &parser->sink);
		parser_select(parser, bpftrace->start.data, bpftrace->map, &unit);
		bpftrace->selected = bpftrace->map;
	}
	return parser->sink.event;
}

/* A fault matters only if its map is chosen, which is not known yet. */
static void report_fault(struct bpftrace *bpftrace, bool has_stack)
{
	const struct fault *fault = bpftrace->fault;
	struct parser *parser = bpftrace->parser;
	struct file_event *map;

	if (parser->job.lenient && !fault->is_of_type) {
		bpftrace->stop = !parser_bad(parser, bpftrace->start.data, "map '%s' %s",
		                             EXCERPT(bpftrace->map), fault->text);
		return;
	}
	map = select_map(bpftrace);
	map->samples++;
	map->rank |= has_stack && !fault->is_of_type;
	if (!map->fault) {
		map->fault = fault->text;
		map->fault_line = chunk_line(&parser->chunk, bpftrace->start.data);
	}
}

static void add_record(struct bpftrace *bpftrace, bool has_stack)
{
	struct parser *parser = bpftrace->parser;
	const struct bpftrace_options *options = parser->options;

	select_map(bpftrace)->rank |= has_stack;
	batch_add_record(bpftrace->batch, &parser->sink, bpftrace->record, options->user_first,
	                 bpftrace->value);
}

static void end_record(struct bpftrace *bpftrace)
{
	bool has_stack = bpftrace->record->stacks || bpftrace->place == BEFORE_FRAMES;

	if (bpftrace->lost)
		parser_note(bpftrace->parser, bpftrace->start.data, NOTE_LOST, bpftrace->lost);
	if (!weight_fits(bpftrace->value))
		set_fault(bpftrace, &overflow);
	(bpftrace->fault ? report_fault : add_record)(bpftrace, has_stack);
	bpftrace->place = BETWEEN_RECORDS;
}

static void read_value(struct bpftrace *bpftrace, struct span text)
{
	text = span_trim(text);
	if (!text.size) {
		bpftrace->place = BEFORE_VALUE;
	} else if (weight_parse(text, &bpftrace->value)) {
		end_record(bpftrace);
	} else {
		bpftrace->value = 0;
		set_fault(bpftrace, &not_numbers);
		bpftrace->place = IN_OTHER_VALUE;
	}
}

/* The last `]:` in `text`, or NULL. */
static const char *find_close(struct span text)
{
	const char *close;

	for (struct span rest = text; (close = span_find_last(rest, ']'));
	     rest = span_between(rest.data, close))
		if (close + 1 < span_end(text) && close[1] == ':')
			break;
	return close;
}

static bool has_open_bracket(struct span text)
{
	return scan.count(text, '[') > scan.count(text, ']');
}

/* Reads keys up to the end of the line, where a stack starts, or up to `]:` and the value. */
static void read_keys(struct bpftrace *bpftrace, struct span text)
{
	struct span keys = span_trim_end(text);
	const char *close = find_close(keys);
	bool is_before_stack = !keys.size || span_last(keys) == ',' ||
	                       (span_ends(keys, SPAN(" =")) && span_has(keys, '.'));

	/* Such an end may also be that of a value, unless `]:` belongs to a key: `@[job[1]: a,`. */
	if (close && is_before_stack && has_open_bracket(span_between(keys.data, close)))
		close = NULL;
	bpftrace_add_keys(&bpftrace->record->keys, close ? span_between(text.data, close) : keys,
	                  &bpftrace->braces);
	if (close)
		read_value(bpftrace, span_between(close + 2, span_end(text)));
	else
		bpftrace->place = is_before_stack ? BEFORE_FRAMES : IN_KEY;
}

static void start_record(struct bpftrace *bpftrace, struct span line, struct span map)
{
	struct span rest = span_after(line, map.size + 1);

	record_clear(bpftrace->record);
	bpftrace->start = line;
	bpftrace->map = map;
	bpftrace->braces = bpftrace->lost = 0;
	bpftrace->value = 0;
	bpftrace->fault = NULL;
	(line.data[map.size] == '[' ? read_keys : read_value)(bpftrace, rest);
}

/* Reads `Lost 12 events`. */
static bool read_lost(struct span line, uint64_t *lost)
{
	return span_skip(&line, SPAN("Lost ")) && span_to_u64(span_take_word(&line), lost);
}

static void read_between_records(struct bpftrace *bpftrace, struct span line)
{
	struct parser *parser = bpftrace->parser;
	struct bpftrace_file *file = parser->file_state;
	uint64_t lost;

	if (!span_trim(line).size || span_starts(line, SPAN("Attach")))
		return;
	if (read_lost(line, &lost)) {
		parser_note(parser, line.data, NOTE_LOST, lost);
	} else if (span_starts(line, SPAN("]:")) && !parser->job.lenient) {
		bpftrace->stop = !parser_bad(parser, line.data,
		                             "the end of a record whose start is missing: '%s'",
		                             EXCERPT(line));
	} else {
		if (!file->has_printed_stacks && bpftrace_is_frame(line))
			file->has_printed_stacks = true;
		parser_skip_line(parser, line, span_find(line, SPAN("ERROR")) != NULL);
		parser_note(parser, line.data, NOTE_TEXT, 1);
	}
}

static void add_frame(struct bpftrace *bpftrace, struct span line)
{
	if (bpftrace->place == BEFORE_FRAMES && !record_start_stack(bpftrace->record))
		set_fault(bpftrace, &third_stack);
	bpftrace->place = AMONG_FRAMES;
	ARRAY_PUSH(bpftrace->record->frames, bpftrace_frame_name(line, bpftrace->parser->profile));
}

/* Reads a line between a record's first and its `]:`. */
static void read_in_keys(struct bpftrace *bpftrace, struct span line)
{
	struct span text = span_trim_start(line);
	const char *close;
	uint64_t lost;

	if (!text.size)
		return;
	if (line.data[0] == ',' || line.data[0] == ']' ||
	    (bpftrace->braces && text.data[0] == '}')) {
		read_keys(bpftrace, line);
	} else if (read_lost(line, &lost)) {
		bpftrace->lost += lost;
	} else if ((bpftrace->place == IN_KEY || text.size == line.size) &&
	           (close = find_close(line))) {
		set_fault(bpftrace, &broken_key);
		read_value(bpftrace, span_between(close + 2, span_end(line)));
	} else if (bpftrace->place == IN_KEY) {
		set_fault(bpftrace, &broken_key);
	} else {
		add_frame(bpftrace, line);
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
	weight_add(&bpftrace->value, count);
	bpftrace->place = IN_HISTOGRAM;
	return true;
}

/* Reads a line after `]:`. An empty one ends any value, and is all of an empty histogram. */
static void read_in_value(struct bpftrace *bpftrace, struct span line)
{
	uint64_t lost;

	if (!span_trim_start(line).size) {
		end_record(bpftrace);
	} else if (read_lost(line, &lost)) {
		bpftrace->lost += lost;
	} else if (bpftrace->place == IN_OTHER_VALUE || read_histogram_row(bpftrace, line)) {
		return;
	} else if (bpftrace->place == IN_HISTOGRAM && line.data[0] != '[') {
		end_record(bpftrace);
		read_between_records(bpftrace, line);
	} else {
		set_fault(bpftrace, line.data[0] == '['       ? &no_value
		                    : bpftrace_is_frame(line) ? &stack_values
		                                              : &not_numbers);
		bpftrace->place = IN_OTHER_VALUE;
	}
}

/* Ends the record being read because another starts, or because the input ends. */
static void interrupt_record(struct bpftrace *bpftrace, bool is_at_end)
{
	if (bpftrace->place == BETWEEN_RECORDS)
		return;
	if (bpftrace->place == BEFORE_VALUE)
		set_fault(bpftrace, is_at_end ? &no_value : &not_numbers);
	else if (bpftrace->place <= IN_KEY)
		bpftrace->fault = is_at_end ? &cut_short : &unclosed;
	end_record(bpftrace);
}

static void read_line(struct bpftrace *bpftrace, struct span line)
{
	struct span map;

	span_skip(&line, UTF8_BOM);
	span_skip(&line, SPAN("^C"));
	if ((map = bpftrace_map_name(line)).size) {
		interrupt_record(bpftrace, false);
		start_record(bpftrace, line, map);
	} else if (bpftrace->place == BETWEEN_RECORDS) {
		read_between_records(bpftrace, line);
	} else if (bpftrace->place <= IN_KEY) {
		read_in_keys(bpftrace, line);
	} else {
		read_in_value(bpftrace, line);
	}
}

static size_t parse_bpftrace(struct parser *parser)
{
	struct bpftrace_state *state = parser->state;
	struct bpftrace bpftrace = { .parser = parser,
		                     .record = &state->record,
		                     .batch = &state->batch,
		                     .selected = SPAN("") };
	struct span text = parser->chunk.text, line;

	for (lines_start(&state->lines, text); !bpftrace.stop && lines_next(&state->lines, &line);)
		read_line(&bpftrace, line);
	if (!bpftrace.stop && !parser->is_open)
		interrupt_record(&bpftrace, parser->chunk.is_last);
	batch_flush(&state->batch, &parser->sink);
	return bpftrace.stop || bpftrace.place == BETWEEN_RECORDS
	               ? text.size
	               : (size_t)(bpftrace.start.data - text.data);
}

/* Cuts before a line that starts a record. */
static size_t cut_bpftrace(const void *file_state, struct span text)
{
	(void)file_state;
	while (text.size && !bpftrace_map_name(span_take_last_line(&text)).size)
		;
	return text.size;
}

static void finish_bpftrace(struct parser *parser)
{
	const struct bpftrace_file *file = parser->file_state;

	if (!file->has_printed_stacks || parser->source->has_records || parser->job.lenient)
		return;
	error_format(
		&parser->error,
		"no map here, only stacks printed one by one; count them instead, as in @[ustack] = count()");
	parser_fail(parser, 0);
}

static void release_bpftrace(void *context)
{
	struct bpftrace_state *state = context;

	record_release(&state->record);
	batch_release(&state->batch);
}

static const struct chunked_format bpftrace_chunks = {
	.state_size = sizeof(struct bpftrace_state),
	.file_state_size = sizeof(struct bpftrace_file),
	.cut = cut_bpftrace,
	.parse = parse_bpftrace,
	.finish_file = finish_bpftrace,
	.release_state = release_bpftrace,
};

/* A map may be named without its @. */
static int map_closeness(struct span map, struct span wanted)
{
	return span_equal(map, wanted) || span_equal(span_after(map, 1), wanted);
}

static const struct event_rules bpftrace_maps = { .noun = "map",
	                                          .closeness = map_closeness,
	                                          .needs_lead = true };

const struct format bpftrace_format = {
	.probe = &bpftrace_probe,
	.defaults = &(const struct bpftrace_options){ 0 },
	.chunked = &bpftrace_chunks,
	.events = &bpftrace_maps,
};
