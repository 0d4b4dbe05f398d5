#include "formats/perf/perf.h"

#include "base/scan.h"
#include "formats/perf/line.h"
#include "profile/names.h"

/* Past this, the lines remembered are mostly ones that will not come again. */
#define MOST_REMEMBERED (16 * MIB)

#define MOST_TO_PROBE (4 * MIB)

/* With no indent and no library, fewer digits are more likely a word. */
#define SHORTEST_BARE_ADDRESS 3

#define UNKNOWN SPAN("[unknown]")
#define NOTE_LOST "times that perf lost samples (the profile is incomplete; raise --mmap-pages)"
#define NO_PID_WARNING                                                                             \
	"the input has thread ids only, so the process is '?'; use perf script -F +pid"

struct perf_file {
	bool settled;
	bool has_chains, has_libraries;
	bool is_bare; /* there are no headers and no call chains: each line is a sample */
};

struct perf_state {
	/* Return addresses recur, so each distinct line of a call chain is parsed once. */
	struct interner known_lines;
	struct frames known_frames;
	struct frames frames;
	struct buffer name;
	struct lines lines;
};

struct perf {
	struct parser *parser;
	const struct perf_options *options;
	struct perf_file *file;
	struct perf_state *state;
	const char *start; /* of the sample being read; NULL between samples */
	struct perf_header header;
	struct span event; /* the one last selected in this chunk; its data is NULL until then */
	bool has_period;
	bool is_bad, stop;
	const char *used;
};

static struct span base_name(struct span path)
{
	const char *slash = span_find_last(path, '/');

	return slash ? span_between(slash + 1, span_end(path)) : path;
}

static bool is_kernel(struct span library)
{
	static const char *const user_regions[] = { "[unknown", "[vdso", "[vsyscall", "[heap",
		                                    "[stack",   "[anon", "[JIT" };
	struct span base = base_name(library);

	for (size_t i = 0; i < LENGTH(user_regions); i++)
		if (span_starts(library, span_of(user_regions[i])))
			return false;
	return span_starts(library, SPAN("[")) || span_starts(base, SPAN("vmlinux")) ||
	       span_ends(base, SPAN(".ko")) || span_find(base, SPAN(".ko."));
}

static bool is_jit(struct span library)
{
	return (span_find(library, SPAN("/perf-")) && span_ends(library, SPAN(".map"))) ||
	       span_find(library, SPAN("/jitted-")) || span_starts(library, SPAN("[JIT]"));
}

static void add_library_name(struct buffer *name, struct span library)
{
	span_chop(&library, SPAN(" (deleted)"));
	library = !library.size || span_equal(library, SPAN("inlined")) ? UNKNOWN
	                                                                : base_name(library);
	if (span_starts(library, SPAN("["))) {
		buffer_add(name, library);
		return;
	}
	buffer_add_char(name, '[');
	buffer_add(name, library);
	buffer_add_char(name, ']');
}

static uint32_t name_frame(const struct perf *perf, const struct perf_frame *frame)
{
	struct buffer *name = &perf->state->name;
	struct span symbol = name_without_offset(frame->symbol);

	name->size = 0;
	if (symbol.size && !span_equal(symbol, UNKNOWN))
		buffer_add(name, symbol);
	else
		add_library_name(name, frame->library);
	if (perf->options->kernel && is_kernel(frame->library))
		buffer_add(name, SPAN("_[k]"));
	if (perf->options->jit && is_jit(frame->library))
		buffer_add(name, SPAN("_[j]"));
	return profile_frame(perf->parser->profile, buffer_span(name));
}

static uint32_t name_root(const struct perf *perf)
{
	const struct perf_header *header = &perf->header;
	struct buffer *name = &perf->state->name;

	buffer_set(name, header->comm);
	for (size_t i = 0; i < name->size; i++)
		if (is_blank(name->data[i]))
			name->data[i] = '_';
	if (perf->options->pid || perf->options->tid) {
		buffer_add_char(name, '-');
		buffer_add(name, header->pid.size ? header->pid : SPAN("?"));
	}
	if (perf->options->tid) {
		buffer_add_char(name, '/');
		buffer_add(name, header->tid.size ? header->tid : SPAN("?"));
	} else if (perf->options->pid && !header->pid.size) {
		parser_note(perf->parser, perf->start, NO_PID_WARNING, 0);
	}
	return profile_frame(perf->parser->profile, buffer_span(name));
}

static void bad(struct perf *perf, struct span line, const char *cause)
{
	if (!perf->is_bad)
		perf->stop = !parser_bad(perf->parser, line.data, "%s: '%s'", cause,
		                         EXCERPT(span_trim(line)));
	perf->is_bad = true;
}

static bool is_modifier(char c)
{
	return c && strchr("ukhIGHpPSDWebR", c);
}

/*
 * The unit of an event's period. It is named without PMU or modifiers, so these are all `cycles`:
 *
 *     cycles:ppp    cpu_core/cycles/P    cycles/period=1000/
 */
static struct unit unit_of_event(struct span event)
{
	struct span terms = event, name = span_take_until(&terms, '/'), inner;
	const char *colon;

	inner = span_take_until(&terms, '/');
	inner = span_take_until(&inner, ',');
	if (inner.size && !span_has(inner, '='))
		name = inner;
	colon = span_find_last(name, ':');
	if (colon && span_all(span_between(colon + 1, span_end(name)), is_modifier))
		name = span_between(name.data, colon);
	if (span_equal(name, SPAN("cpu-clock")) || span_equal(name, SPAN("task-clock")))
		return unit_of(SPAN("cpu"), SPAN("nanoseconds"));
	return unit_of(name, name.size ? SPAN("count") : name);
}

static void select_event(struct perf *perf)
{
	bool has_period = !perf->options->samples && perf->header.period.size;
	struct unit unit;

	if (perf->event.data && span_equal(perf->event, perf->header.event) &&
	    perf->has_period == has_period)
		return;
	perf->event = perf->header.event;
	perf->has_period = has_period;
	unit = unit_of_event(has_period ? perf->event : SPAN(""));
	parser_select(perf->parser, perf->start, perf->event, &unit);
}

static void add_sample(struct perf *perf)
{
	const struct perf_header *header = &perf->header;
	struct profile *profile = perf->parser->profile;
	struct frames *frames = &perf->state->frames;
	struct perf_frame own;
	weight value = WEIGHT(1);

	if (!perf->options->samples && header->period.size &&
	    !(weight_parse(header->period, &value) && weight_fits(value))) {
		bad(perf, header->period, "the period overflows a 64-bit integer");
		return;
	}
	if (!frames->count && header->frame.size && perf_read_frame(header->frame, &own))
		ARRAY_PUSH(*frames, name_frame(perf, &own));
	if (!perf->options->no_comm &&
	    (header->comm.size || perf->options->pid || perf->options->tid))
		ARRAY_PUSH(*frames, name_root(perf));
	frames_reverse(frames->items, frames->count);
	select_event(perf);
	profile_add(profile, frames->items, frames->count, value);
}

static void end_sample(struct perf *perf, const char *end)
{
	if (perf->start && !perf->is_bad &&
	    span_starts(perf->header.record, SPAN("PERF_RECORD_LOST")))
		parser_note(perf->parser, perf->start, NOTE_LOST, 1);
	if (perf->start && !perf->is_bad && !perf->header.record.size)
		add_sample(perf);
	perf->start = NULL;
	perf->is_bad = false;
	perf->state->frames.count = 0;
	perf->used = end;
}

static void start_sample(struct perf *perf, struct span line, const struct perf_header *header)
{
	end_sample(perf, line.data);
	perf->start = line.data;
	perf->header = *header;
}

static void remember(struct perf_state *state, struct span line, uint32_t frame)
{
	if (state->known_lines.arena.size > MOST_REMEMBERED) {
		interner_release(&state->known_lines);
		state->known_frames.count = 0;
	}
	if (interner_add(&state->known_lines, line) == state->known_frames.count)
		ARRAY_PUSH(state->known_frames, frame);
}

static bool ends_without_newline(const struct perf *perf)
{
	return perf->parser->chunk.lacks_newline && !lines_rest(&perf->state->lines).size;
}

static void read_frame(struct perf *perf, struct span line, const struct perf_frame *frame)
{
	uint32_t named = name_frame(perf, frame);

	if (perf->start && !perf->file->is_bare) {
		remember(perf->state, line, named);
	} else {
		struct perf_header none;

		perf_read_header(span_head(line, 0), &none);
		start_sample(perf, line, &none);
	}
	if (ends_without_newline(perf) && perf->file->has_libraries && !frame->library.size)
		bad(perf, line, "the input ends inside this frame");
	ARRAY_PUSH(perf->state->frames, named);
}

static bool is_comment(struct span line)
{
	return line.data[0] == '#' && (line.size == 1 || is_blank(line.data[1]));
}

/* True for an empty line, and for one that is sure to be a header: no sample goes on past either.
 */
static bool is_boundary(struct span line)
{
	struct perf_header header;

	span_skip(&line, UTF8_BOM);
	if (!span_trim_start(line).size)
		return true;
	if (line.data[0] == '\t' || is_comment(line))
		return false;
	perf_read_header(line, &header);
	return header.is_certain;
}

/* False for a line that may be only a frame. */
static bool has_own_fields(const struct perf_header *header)
{
	return header->is_certain || header->comm.size || header->tid.size || header->period.size;
}

/* A header with only a comm, or a comm and a pid, is believed if what follows bears it out. */
static bool is_header(const struct perf *perf, const struct perf_header *header)
{
	struct span rest = lines_rest(&perf->state->lines), next = span_take_line(&rest);
	struct perf_frame frame;

	if (header->is_certain || (header->frame.size && has_own_fields(header)))
		return true;
	if (perf->start || !has_own_fields(header))
		return false;
	if (is_boundary(next))
		return header->has_padded_pid || header->period.size;
	return (header->has_padded_pid || next.data[0] == '\t') && perf_read_frame(next, &frame);
}

static bool is_header_cut(const struct perf_file *file, struct span line)
{
	return file->has_chains || (file->has_libraries && span_last(span_trim_end(line)) != ')');
}

static void read_line(struct perf *perf, struct span line)
{
	struct perf_header header;
	struct perf_frame frame;
	bool is_tabbed = line.data[0] == '\t';

	if (!is_tabbed) {
		perf_read_header(line, &header);
		if (!header.is_certain && perf->start && perf_is_source(line))
			return;
		if (!header.is_certain && !lines_rest(&perf->state->lines).size &&
		    perf->parser->is_open) {
			perf->stop = true;
			return;
		}
		if (is_header(perf, &header)) {
			start_sample(perf, line, &header);
			if (ends_without_newline(perf) && !header.record.size &&
			    is_header_cut(perf->file, line))
				bad(perf, line, "the input ends inside this sample");
			return;
		}
	}
	if (perf_read_frame(line, &frame) &&
	    (is_blank(line.data[0]) || frame.library.size ||
	     (perf->start && span_leading(line, is_hex) >= SHORTEST_BARE_ADDRESS)))
		read_frame(perf, line, &frame);
	else if (!is_tabbed || !perf->start || !perf_is_source(line))
		bad(perf, line,
		    perf->start
		            ? "neither a frame nor the start of a sample; print with perf script, and keep ip in -F"
		            : "not the start of a sample; give the output of perf script, without its messages");
}

/* Takes the next line that is no comment and no record of something else than a sample. */
static bool take_sample_line(struct span *text, struct span *line, struct perf_header *header)
{
	do {
		if (!text->size)
			return false;
		*line = span_take_line(text);
		perf_read_header(*line, header);
	} while ((line->size && is_comment(*line)) || header->record.size);
	return true;
}

/* Learns what to expect from the first two lines. False if the file has not yet shown them. */
static bool settle(struct perf_file *file, struct span text, bool is_open)
{
	struct span first, second = SPAN("");
	struct perf_header header, next;
	struct perf_frame frame;

	file->settled = !is_open || text.size >= MOST_TO_PROBE;
	if (!take_sample_line(&text, &first, &header) ||
	    (!take_sample_line(&text, &second, &next) && !file->settled))
		return file->settled;
	file->settled = true;
	/* A call chain with no header follows an empty line, or at least a tab. */
	file->is_bare =
		!span_starts(first, SPAN("\t")) && header.frame.size && !has_own_fields(&header);
	file->has_chains = span_starts(second, SPAN("\t"));
	file->has_libraries = perf_read_frame(file->has_chains ? second : header.frame, &frame) &&
	                      frame.library.size;
	return true;
}

static size_t parse_perf(struct parser *parser)
{
	struct perf_state *state = parser->state;
	struct span text = parser->chunk.text, line;
	struct perf perf = { .parser = parser,
		             .options = parser->options,
		             .file = parser->file_state,
		             .state = state,
		             .used = text.data };

	if (!perf.file->settled && !settle(perf.file, text, parser->is_open))
		return 0;
	state->frames.count = 0;
	for (lines_start(&state->lines, text); !perf.stop && lines_next(&state->lines, &line);) {
		uint32_t known = perf.start && !perf.file->is_bare
		                         ? interner_find(&state->known_lines, line)
		                         : NO_ID;

		if (known != NO_ID) {
			ARRAY_PUSH(state->frames, state->known_frames.items[known]);
			continue;
		}
		span_skip(&line, UTF8_BOM);
		if (!span_trim_start(line).size || (!perf.start && is_comment(line)))
			end_sample(&perf, state->lines.next);
		else if (!is_comment(line))
			read_line(&perf, line);
	}
	if (!perf.stop && !parser->is_open)
		end_sample(&perf, span_end(text));
	return (size_t)(perf.used - text.data);
}

static size_t cut_perf(const void *file_state, struct span text)
{
	const struct perf_file *file = file_state;

	while (file->settled && text.size)
		if (is_boundary(span_take_last_line(&text)))
			return text.size;
	return 0;
}

static void release_perf(void *context)
{
	struct perf_state *state = context;

	interner_release(&state->known_lines);
	ARRAY_RELEASE(state->known_frames);
	ARRAY_RELEASE(state->frames);
	buffer_release(&state->name);
}

static const struct text_format perf_lines = {
	.state_size = sizeof(struct perf_state),
	.file_state_size = sizeof(struct perf_file),
	.cut = cut_perf,
	.parse = parse_perf,
	.release_state = release_perf,
};

/* 2 for the very name, and 1 for the same with modifiers, as `cycles:u` is to `cycles`. */
static int event_closeness(struct span event, struct span wanted)
{
	if (!span_skip(&event, wanted))
		return 0;
	if (!event.size)
		return 2;
	return event.data[0] == '/' || (event.size <= sizeof ":ukppp" &&
	                                span_skip(&event, SPAN(":")) && span_all(event, is_letter));
}

static const struct event_rules perf_events = { .noun = "event", .closeness = event_closeness };

const struct format perf_format = {
	.probe = &perf_probe,
	.defaults = &(const struct perf_options){ 0 },
	.lines = &perf_lines,
	.events = &perf_events,
};
