/*
 * Nothing separates DTrace's records, so what a line means depends on its neighbours and on the
 * shape of the file's records. The start of a file is therefore read twice by the same rules: once
 * to find that shape, and once for the weights.
 */
#include "formats/dtrace/dtrace.h"

#include "base/scan.h"
#include "formats/dtrace/shape.h"
#include "profile/names.h"
#include "read/record.h"

#define USUAL_INDENT 14
#define NO_STACK SIZE_MAX
/* The shape is sought in at least this much text. A file with no stack in the most has none. */
#define LEAST_TO_PROBE (64 * KIB)
#define MOST_TO_PROBE (RECORD_LIMIT / 4)

#define NOTE_DROPS                                                                                 \
	"records that DTrace dropped (the profile is incomplete; raise aggsize or bufsize)"
#define NOTE_OTHER_ROWS "rows of another aggregation skipped"
#define NOTE_TEXT "pieces of text between records skipped"

struct dtrace_file {
	bool settled, has_shape, has_histogram;
	struct shape shape;
};

/* The record being read. */
struct draft {
	struct shape shape;
	const char *start;   /* its first line that is not blank; NULL before that */
	bool follows_break;  /* a line has ended since the last record, so a stack may have begun */
	bool is_bad;         /* reported already, and skipped up to its end */
	bool ends_in_value;  /* its last keys could be a row of another aggregation instead */
	size_t stack_indent; /* NO_STACK outside a run of frames */
	bool is_stack;       /* that run is no title */
	bool stack_follows_break;
	bool in_histogram, histogram_closed;
	weight histogram;
};

struct drop {
	const char *at;
	uint64_t count;
};

struct dtrace_state {
	struct record record;
	struct lines lines;
};

struct dtrace {
	struct parser *parser;
	const struct dtrace_options *options;
	struct dtrace_file *file;
	struct record *record;
	struct lines *lines;
	struct draft draft;
	bool is_probing, stop;
	bool has_records, has_banner;
	const char *title;
	const char *used; /* the text before this needs no second look */
	ARRAY(struct drop) drops;
};

static void start_record(struct dtrace *dtrace, const char *at)
{
	dtrace->draft = (struct draft){ .stack_indent = NO_STACK };
	record_clear(dtrace->record);
	dtrace->used = at;
}

static void bad(struct dtrace *dtrace, const char *at, const char *cause, struct span text)
{
	if (!dtrace->is_probing && !dtrace->draft.is_bad)
		dtrace->stop = !parser_bad(dtrace->parser, at, "%s: '%s'", cause, EXCERPT(text));
	dtrace->draft.is_bad = true;
}

static void note(struct dtrace *dtrace, const char *at, const char *what, uint64_t count)
{
	if (!dtrace->is_probing)
		parser_note(dtrace->parser, at, what, count);
}

static void add_keys(struct dtrace *dtrace, struct keys *keys, const struct dtrace_line *line,
                     unsigned count)
{
	if (count)
		*keys = keys_with(*keys, line, count);
	for (unsigned i = 0; i < count; i++)
		ARRAY_PUSH(dtrace->record->keys, line->fields[i]);
}

/* A record with no frames has an empty stack only if there was a line break for it. */
static bool has_file_shape(const struct dtrace *dtrace)
{
	const struct shape *own = &dtrace->draft.shape, *file = &dtrace->file->shape;

	return keys_equal(own->before, file->before) && keys_equal(own->after, file->after) &&
	       own->values == file->values &&
	       (own->has_stack ? file->has_stack : !file->has_stack || dtrace->draft.follows_break);
}

static void probe_record(struct dtrace *dtrace)
{
	struct dtrace_file *file = dtrace->file;

	dtrace->stop = dtrace->draft.shape.has_stack;
	if (dtrace->stop || !file->has_shape) {
		struct keys guessed = file->shape.before;

		file->shape = dtrace->draft.shape;
		if (!dtrace->stop && guessed.count)
			file->shape.before = guessed;
	}
	file->has_shape = true;
}

static void add_record(struct dtrace *dtrace, weight value)
{
	struct record *record = dtrace->record;
	struct profile *profile = dtrace->parser->profile;

	if (dtrace->options->offsets && record->stacks) {
		unsigned inner = dtrace->options->user_first ? record->stacks - 1 : 0;
		struct span *leaf = &record->frames.items[record->starts[inner]];

		leaf += dtrace_is_annotation(*leaf) &&
		        leaf + 1 < record->frames.items + record->frames.count;
		*leaf = name_without_offset(*leaf);
	}
	record_join(record, profile, dtrace->options->user_first);
	profile_add(profile, record->joined.items, record->joined.count, value);
}

/* `value` is NULL if the record has none at the place asked for. */
static void use_record(struct dtrace *dtrace, const weight *value, struct span line)
{
	struct draft *draft = &dtrace->draft;

	draft->shape.has_stack = dtrace->record->stacks > 0;
	if (dtrace->is_probing)
		probe_record(dtrace);
	else if (draft->shape.has_stack && !dtrace->file->shape.has_stack)
		bad(dtrace, draft->start,
		    "the first stack comes after 16 MiB of other rows; split the file", line);
	else if (!has_file_shape(dtrace))
		note(dtrace, draft->start, NOTE_OTHER_ROWS, 1);
	else if (!value)
		bad(dtrace, line.data, "--value asks for a column that this record does not have",
		    line);
	else if (!weight_fits(*value))
		bad(dtrace, line.data, "the value overflows a 64-bit integer", line);
	else
		add_record(dtrace, *value);
}

static void end_record(struct dtrace *dtrace, const weight *value, struct span line,
                       const char *end)
{
	if (!dtrace->draft.is_bad)
		use_record(dtrace, value, line);
	dtrace->has_records = true;
	start_record(dtrace, end);
}

static void end_histogram(struct dtrace *dtrace, const struct dtrace_line *line)
{
	weight sum = dtrace->draft.histogram;

	if (line->kind != DTRACE_BLANK && !dtrace->draft.histogram_closed)
		bad(dtrace, line->whole.data, "the histogram is cut short or damaged", line->text);
	end_record(dtrace, dtrace->options->value == 1 ? &sum : NULL, line->text, line->whole.data);
}

/* A whole table ends with an empty bucket, or with the one for all larger values. */
static bool read_histogram_row(struct draft *draft, const struct dtrace_line *line)
{
	weight count;

	if (!dtrace_histogram_row(line->text, &count))
		return false;
	weight_add(&draft->histogram, count);
	draft->histogram_closed = !count || line->text.data[0] == '>';
	return true;
}

/* Ends a run of frames. One with no symbol in it was a title, unless its value follows. */
static void end_stack(struct dtrace *dtrace, bool value_follows)
{
	struct draft *draft = &dtrace->draft;
	struct record *record = dtrace->record;

	if (draft->stack_indent != NO_STACK && !draft->is_stack &&
	    !(value_follows && draft->stack_follows_break)) {
		const char *title = draft->start;

		if (dtrace->has_records || !dtrace->parser->chunk.is_first)
			note(dtrace, title, NOTE_TEXT, 1);
		dtrace->title = dtrace->title ? dtrace->title : title;
		record_clear(record);
		*draft = (struct draft){ 0 };
	}
	draft->stack_indent = NO_STACK;
}

static ALWAYS_INLINE void add_frame(struct dtrace *dtrace, struct span text)
{
	ARRAY_PUSH(dtrace->record->frames,
	           dtrace->options->offsets ? text : name_without_offset(text));
}

static void start_stack(struct dtrace *dtrace, const struct dtrace_line *line)
{
	struct draft *draft = &dtrace->draft;
	struct record *record = dtrace->record;

	if (!record_start_stack(record)) {
		bad(dtrace, line->whole.data,
		    "a third stack in one record; a value or a blank line is missing above",
		    line->text);
		record_clear(record);
		return;
	}
	draft->is_stack = record->stacks > 1 || record->keys.count ||
	                  line->indent == USUAL_INDENT ||
	                  (line->indent && line->indent == dtrace->file->shape.indent);
	draft->stack_follows_break = draft->follows_break;
	draft->shape.indent = draft->stack_indent = line->indent;
	draft->start = draft->start ? draft->start : line->whole.data;
}

static void read_frame(struct dtrace *dtrace, const struct dtrace_line *line)
{
	struct draft *draft = &dtrace->draft;
	struct spans *frames = &dtrace->record->frames;
	bool annotates = draft->stack_indent != NO_STACK && dtrace_is_annotation(line->text);

	if (!annotates && line->indent != draft->stack_indent && !draft->is_stack)
		end_stack(dtrace, false);
	if (draft->stack_indent == NO_STACK)
		start_stack(dtrace, line);
	else if (!annotates && line->indent != draft->stack_indent && !dtrace_is_symbol(line->text))
		bad(dtrace, line->whole.data,
		    "neither a frame nor a value; keep other output apart with dtrace -o",
		    line->text);
	draft->is_stack = draft->is_stack || dtrace_is_symbol(line->text);
	draft->follows_break = true;
	draft->ends_in_value = false;
	add_frame(dtrace, line->text);
	/* An annotation is printed below its frame, but is that frame's child. */
	if (annotates) {
		ARRAY_LAST(*frames) = frames->items[frames->count - 2];
		frames->items[frames->count - 2] = line->text;
	}
}

/* Decides whether the number that ends `line` is a value, or one more key. */
static bool ends_record(const struct dtrace *dtrace, const struct dtrace_line *line,
                        const struct dtrace_line *next)
{
	const struct draft *draft = &dtrace->draft;
	const struct shape *shape = &dtrace->file->shape;
	bool has_frames = dtrace->record->stacks > 0;
	bool is_awaited =
		shape->before.count &&
		keys_start(shape->before, keys_with(draft->shape.before, line, line->count));

	if (!line->ends_in_number || dtrace_is_frame(next) || next->kind == DTRACE_HISTOGRAM)
		return false;
	if (line->values)
		return !is_awaited || (has_frames && !next->ends_in_number && shape->values);
	/* A printa() format of the user's own may print narrow values. */
	if (is_awaited || next->values ||
	    (dtrace->file->has_histogram && next->kind != DTRACE_BLANK && next->kind != DTRACE_END))
		return false;
	return has_frames || (shape->has_narrow_value && draft->follows_break);
}

static void read_values(struct dtrace *dtrace, const struct dtrace_line *line)
{
	struct draft *draft = &dtrace->draft;
	unsigned values = MAX(line->values, 1);
	uint64_t wanted = dtrace->options->value;
	weight value;
	bool found;

	/* A row with neither a stack nor any other key can only start with a 64-bit one. */
	if (values > 1 && values == line->count && !dtrace->record->stacks &&
	    !draft->shape.before.count && !dtrace->file->shape.has_stack)
		values--;
	add_keys(dtrace, &draft->shape.after, line, line->count - values);
	draft->shape.values = values;
	draft->shape.has_narrow_value = !line->values;
	if (dtrace->parser->chunk.lacks_newline && !lines_rest(dtrace->lines).size &&
	    line->values && line->count == 1 && line->indent + line->text.size < 16)
		bad(dtrace, line->whole.data, "the input ends inside a value", line->text);
	found = wanted <= values &&
	        weight_parse(line->fields[line->count - values + wanted - 1], &value);
	end_record(dtrace, found ? &value : NULL, line->text, dtrace->lines->next);
}

static void read_fields(struct dtrace *dtrace, const struct dtrace_line *line,
                        const struct dtrace_line *next)
{
	struct draft *draft = &dtrace->draft;

	end_stack(dtrace, !line->strings && line->ends_in_number && !dtrace_is_frame(next));
	draft->start = draft->start ? draft->start : line->whole.data;
	if (line->count == DTRACE_MOST_FIELDS)
		bad(dtrace, line->whole.data, "more than the limit of 31 keys and values on a line",
		    line->text);
	if (ends_record(dtrace, line, next)) {
		/* Records of stacks each start with a line break; rows that have none do not. */
		if (!dtrace->file->shape.before.count && dtrace_are_rows(line, next) &&
		    line->count > line->values)
			draft->follows_break = false;
		read_values(dtrace, line);
		return;
	}
	add_keys(dtrace, &draft->shape.before, line, line->count);
	draft->follows_break = true;
	draft->ends_in_value = line->values && !dtrace->record->stacks;
}

/* Two blanks start a string key, which an editor may have trimmed, or a frame with that indent. */
static bool is_trimmed_key(const struct dtrace *dtrace, const struct dtrace_line *line,
                           const struct dtrace_line *next)
{
	const struct draft *draft = &dtrace->draft;
	bool is_at_top = !dtrace->has_records && dtrace->parser->chunk.is_first;
	bool is_symbol = dtrace_is_symbol(line->text);

	if (line->indent != 2 || draft->stack_indent == 2)
		return false;
	if (!is_at_top && !draft->follows_break)
		return true;
	if (dtrace_is_frame(next) && next->indent != 2)
		return !dtrace_is_annotation(next->text);
	if (!is_symbol && !draft->start && dtrace->file->shape.before.strings & 1)
		return true;
	if (is_symbol || (next->kind == DTRACE_TEXT && next->indent == 2 &&
	                  (dtrace_is_symbol(next->text) || dtrace->file->shape.indent == 2)))
		return draft->is_stack && draft->stack_indent != NO_STACK;
	return !is_at_top || draft->start || next->kind != DTRACE_BLANK;
}

/* A banner or the end of the input, where no record may be under way. */
static void read_break(struct dtrace *dtrace, const char *end)
{
	struct draft *draft = &dtrace->draft;

	end_stack(dtrace, false);
	if (draft->ends_in_value) {
		note(dtrace, draft->start, NOTE_OTHER_ROWS, 1);
	} else if (draft->start) {
		struct span rest = span_between(draft->start, end);

		bad(dtrace, draft->start,
		    "the input ends inside this record, before its value (--lenient skips it)",
		    span_trim(span_take_line(&rest)));
	}
	start_record(dtrace, end);
}

static void read_notice(struct dtrace *dtrace, const struct dtrace_line *line)
{
	uint64_t drops = dtrace_drops(line->text);

	dtrace->has_banner = true;
	if (drops)
		ARRAY_PUSH(dtrace->drops, (struct drop){ line->whole.data, drops });
	if (!dtrace->draft.start && !dtrace->draft.follows_break)
		dtrace->used = dtrace->lines->next;
}

static void read_line(struct dtrace *dtrace, struct span text)
{
	struct draft *draft = &dtrace->draft;
	struct dtrace_line line, next;

	dtrace_read_line(text, &line);
	if (line.kind == DTRACE_NOTICE) {
		if (span_find(text, SPAN("failed")) || span_find(text, SPAN("invalid")))
			parser_skip_line(dtrace->parser, text, true);
		read_notice(dtrace, &line);
		return;
	}
	if (draft->in_histogram && read_histogram_row(draft, &line))
		return;
	if (draft->in_histogram)
		end_histogram(dtrace, &line);
	if (line.kind == DTRACE_FIELDS || (line.kind == DTRACE_TEXT && line.indent == 2)) {
		dtrace_peek(lines_rest(dtrace->lines), dtrace->parser->is_open, &next);
		dtrace->stop |= next.kind == DTRACE_END && dtrace->parser->is_open;
		if (line.kind == DTRACE_TEXT && is_trimmed_key(dtrace, &line, &next))
			dtrace_read_fields(&line);
	}
	if (dtrace->stop)
		return;
	switch (line.kind) {
	case DTRACE_TEXT:
		read_frame(dtrace, &line);
		break;
	case DTRACE_FIELDS:
		read_fields(dtrace, &line, &next);
		break;
	case DTRACE_BANNER:
		dtrace->has_banner = true;
		read_break(dtrace, dtrace->lines->next);
		break;
	case DTRACE_HISTOGRAM:
		end_stack(dtrace, true);
		draft->start = draft->start ? draft->start : text.data;
		draft->in_histogram = true;
		break;
	default:
		end_stack(dtrace, false);
		draft->follows_break = true;
		if (!draft->start)
			dtrace->used = text.data;
	}
}

/* True for a line in a run of frames that needs no closer look, as nearly all are. */
static ALWAYS_INLINE bool continues_stack(const struct draft *draft, struct span line)
{
	static const char usual[USUAL_INDENT] = "              ";
	size_t indent = draft->stack_indent;
	char first;

	if (line.size <= indent || indent <= 2 || !draft->is_stack)
		return false;
	first = line.data[indent];
	if (!is_letter(first) && first != '_' && !(first == '0' && line.data[indent + 1] == 'x'))
		return false;
	return indent == USUAL_INDENT ? memcmp(line.data, usual, USUAL_INDENT) == 0
	                              : span_leading(line, is_blank) == indent;
}

static void read_lines(struct dtrace *dtrace)
{
	struct span text = dtrace->parser->chunk.text, line;

	start_record(dtrace, text.data);
	lines_start(dtrace->lines, text);
	while (!dtrace->stop && lines_next(dtrace->lines, &line)) {
		if (continues_stack(&dtrace->draft, line))
			add_frame(dtrace,
			          span_trim_end(span_after(line, dtrace->draft.stack_indent)));
		else
			read_line(dtrace, line);
	}
	if (dtrace->stop || dtrace->parser->is_open)
		return;
	if (dtrace->draft.in_histogram) {
		struct dtrace_line end = { .kind = DTRACE_END, .whole = { span_end(text) - 1, 0 } };

		end.text = end.whole;
		end_histogram(dtrace, &end);
	}
	read_break(dtrace, span_end(text));
}

/* Finds the file's shape. False if that needs more of it. */
static bool settle(struct dtrace dtrace)
{
	struct dtrace_file *file = dtrace.file;
	struct span text = dtrace.parser->chunk.text;
	bool is_open = dtrace.parser->is_open;

	if (is_open && text.size < LEAST_TO_PROBE)
		return false;
	*file = (struct dtrace_file){ .shape.before = dtrace_guess_leading_keys(text),
		                      .has_histogram = span_find(span_head(text, LEAST_TO_PROBE),
		                                                 DTRACE_HISTOGRAM_MARK) != NULL };
	dtrace.is_probing = true;
	read_lines(&dtrace);
	ARRAY_RELEASE(dtrace.drops);
	file->settled = file->shape.has_stack || !is_open ||
	                (file->has_shape && text.size >= MOST_TO_PROBE);
	return file->settled;
}

static size_t parse_dtrace(struct parser *parser)
{
	struct dtrace_state *state = parser->state;
	struct dtrace dtrace = {
		.parser = parser,
		.options = parser->options,
		.file = parser->file_state,
		.record = &state->record,
		.lines = &state->lines,
	};

	if (!dtrace.file->settled && !settle(dtrace))
		return 0;
	read_lines(&dtrace);
	/* Notices past the used text will be met again. */
	for (size_t i = 0; i < dtrace.drops.count && dtrace.drops.items[i].at < dtrace.used; i++)
		note(&dtrace, dtrace.drops.items[i].at, NOTE_DROPS, dtrace.drops.items[i].count);
	ARRAY_RELEASE(dtrace.drops);
	if (!dtrace.file->has_shape && dtrace.title && !dtrace.has_banner && !dtrace.stop) {
		struct span rest = span_between(dtrace.title, span_end(parser->chunk.text));

		bad(&dtrace, dtrace.title, "no DTrace record here, only text such as",
		    span_take_line(&rest));
	}
	return (size_t)(dtrace.used - parser->chunk.text.data);
}

static size_t cut_dtrace(const void *file_state, struct span text)
{
	const struct dtrace_file *file = file_state;

	return file->settled ? dtrace_cut(&file->shape, text) : 0;
}

static void release_dtrace(void *context)
{
	struct dtrace_state *state = context;

	record_release(&state->record);
}

static const struct text_format dtrace_lines = {
	.state_size = sizeof(struct dtrace_state),
	.file_state_size = sizeof(struct dtrace_file),
	.cut = cut_dtrace,
	.parse = parse_dtrace,
	.release_state = release_dtrace,
};

const struct format dtrace_format = {
	.probe = &dtrace_probe,
	.defaults = &(const struct dtrace_options){ .value = 1 },
	.lines = &dtrace_lines,
};
