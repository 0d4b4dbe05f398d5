/* Gathers the lines of `perf script` into samples. */
#include "formats/perf/perf.h"

#include "base/scan.h"
#include "formats/perf/event.h"
#include "formats/perf/frame_cache.h"
#include "formats/perf/layout.h"
#include "formats/perf/name.h"
#include "formats/perf/tail.h"

/* With no indent and no library, fewer digits are more likely a word. */
#define SHORTEST_BARE_ADDRESS 3

#define NOTE_LOST "times that perf lost samples (the profile is incomplete; raise --mmap-pages)"
#define NOTE_TRACE "errors in the instruction trace (the profile is incomplete)"
#define NO_PID_WARNING                                                                             \
	"the input has thread ids only, so the process is '?'; use perf script -F +pid"

struct perf_state {
	struct frame_cache cache;
	struct frames frames;
	struct buffer name;
	struct lines lines;
};

struct perf {
	struct parser *parser;
	const struct perf_options *options;
	const struct perf_layout *layout;
	struct perf_state *state;

	const char *start; /* of the sample being read; NULL between samples */
	struct perf_header header;
	bool takes_frames; /* a frame that comes now is part of that sample */
	bool is_closed;    /* an empty line or a trailer has followed its header */
	bool is_bad;
	struct span own_source; /* the line of -F +srcline, if it came right after the header */
	struct span host; /* the library of the frames being read, if they were inlined into it */
	const char *host_line;

	struct span event; /* the one last selected in this chunk; its data is NULL until then */
	bool has_period, weighs_periods;
	bool is_in_command_line, stop;
	const char *used;
};

static uint32_t name_frame(const struct perf *perf, struct perf_frame frame)
{
	struct frame parts;

	frame.symbol = name_without_offset(frame.symbol);
	parts = perf_frame_parts(&frame, perf->options, &perf->state->name);
	return sink_frame(&perf->parser->sink, &parts);
}

/* Gives the last frame the position in a line of -F +srcline. */
static void add_source(struct perf *perf, struct span line)
{
	struct frames *frames = &perf->state->frames;
	struct span text = perf_source_text(line);
	struct span file = span_head(text, text.size - span_trailing(text, is_digit));
	struct frame parts;
	uint64_t number;

	if (!span_to_u64(span_after(text, file.size), &number) || !number || number > INT64_MAX ||
	    !span_chop(&file, SPAN(":")) || span_equal(file, SPAN("??")))
		return;
	parts = frame_split_mark(profile_name(perf->parser->profile, ARRAY_LAST(*frames)));
	parts.file = file;
	parts.line = (int64_t)number;
	ARRAY_LAST(*frames) = sink_frame(&perf->parser->sink, &parts);
}

static void read_source(struct perf *perf, struct span line)
{
	if (!perf->parser->sink.options->lines)
		return;
	parser_has_lines(perf->parser);
	if (perf->state->frames.count)
		add_source(perf, line);
	else
		perf->own_source = line;
}

static void add_root(const struct perf *perf)
{
	const struct perf_options *options = perf->options;
	const struct perf_header *header = &perf->header;
	struct perf_state *state = perf->state;

	if (!perf_wants_root(perf->parser) || !(header->comm.size || options->pid || options->tid))
		return;
	if (options->pid && !options->tid && !header->pid.size)
		parser_note(perf->parser, perf->start, NO_PID_WARNING, 0);
	perf_name_root(&state->name, header->comm, header->pid, header->tid, options);
	ARRAY_PUSH(state->frames, profile_frame(perf->parser->profile, buffer_span(&state->name)));
}

static void bad(struct perf *perf, struct span line, const char *cause)
{
	if (!perf->is_bad)
		perf->stop = !parser_bad(perf->parser, line.data, "%s: '%s'", cause,
		                         EXCERPT(span_trim(line)));
	perf->is_bad = true;
}

static void select_event(struct perf *perf)
{
	bool has_period = perf->header.period.size;

	if (perf->event.data && span_equal(perf->event, perf->header.event) &&
	    perf->has_period == has_period)
		return;
	perf->event = perf->header.event;
	perf->has_period = has_period;
	perf->weighs_periods =
		perf_select_event(perf->parser, perf->start, perf->event, has_period);
}

/*
 * A sample without a call chain has its one frame on its header. If the chain is merely empty, an
 * address there is that of `-F +addr` or the like. perf pads the command only in the first case.
 */
static void add_own_frame(struct perf *perf)
{
	struct span text = perf->header.frame;
	struct perf_frame own;
	uint32_t frame;

	if (!text.size || (perf->is_closed && !perf->header.is_indented &&
	                   (perf->layout->has_chains || span_last(text) != ')')))
		return;
	if ((frame = frame_cache_find(&perf->state->cache, text)) == NO_ID) {
		if (!perf_read_frame(text, &own))
			return;
		frame = name_frame(perf, own);
		frame_cache_add(&perf->state->cache, text, frame);
	}
	ARRAY_PUSH(perf->state->frames, frame);
	if (perf->own_source.size)
		add_source(perf, perf->own_source);
}

static struct sample describe_sample(const struct perf *perf, weight period)
{
	const struct perf_header *header = &perf->header;
	struct sink *sink = &perf->parser->sink;
	struct sample sample = sample_of(perf->weighs_periods ? period : WEIGHT(1));

	if (needs_times(sink->options) && (sample.time = perf_time(header)) != NO_TIME)
		sample.time -= perf->layout->start;
	if (sink_wants_threads(sink) && header->tid.size) {
		perf_name_thread(&perf->state->name, header->comm, header->tid);
		sample.thread = sink_thread(sink, 0, buffer_span(&perf->state->name));
	}
	if (perf->has_period && !perf->weighs_periods)
		perf_note_period(sink, (int64_t)(period / WEIGHT_ONE));
	return sample;
}

static void add_sample(struct perf *perf)
{
	const struct perf_header *header = &perf->header;
	struct frames *frames = &perf->state->frames;
	weight period = 0;

	if (header->period.size &&
	    !(weight_parse(header->period, &period) && weight_fits(period))) {
		bad(perf, header->period, "the period overflows a 64-bit integer");
		return;
	}
	/* A header that no call chain follows has been commented out. */
	if (!frames->count && !perf->is_closed && span_starts(header->comm, SPAN("# ")) &&
	    perf->start[0] == '#')
		return;
	if (!frames->count)
		add_own_frame(perf);
	add_root(perf);
	frames_reverse(frames->items, frames->count);
	select_event(perf);
	sink_add_frames(&perf->parser->sink, describe_sample(perf, period), frames->items,
	                frames->count);
}

static void end_sample(struct perf *perf, const char *end)
{
	if (perf->start && !perf->is_bad) {
		struct span record = perf->header.record;

		if (!record.size)
			add_sample(perf);
		else if (span_starts(record, SPAN("PERF_RECORD_LOST")))
			parser_note(perf->parser, perf->start, NOTE_LOST, 1);
		else if (span_starts(record, TRACE_ERROR))
			parser_note(perf->parser, perf->start, NOTE_TRACE, 1);
	}
	perf->start = NULL;
	perf->takes_frames = perf->is_closed = perf->is_bad = false;
	perf->state->frames.count = perf->own_source.size = 0;
	perf->used = end;
}

static void start_sample(struct perf *perf, struct span line, const struct perf_header *header)
{
	end_sample(perf, line.data);
	perf->start = line.data;
	perf->header = *header;
	perf->takes_frames = !perf->layout->is_bare;
}

/* Ends the sample with `line`, which is empty or has fields that say nothing about the stack. */
static void close_sample(struct perf *perf, struct span line)
{
	if (!perf->start && line.size)
		parser_skip_line(perf->parser, line, false);
	perf->is_closed = true;
	end_sample(perf, perf->state->lines.next);
}

/* A tracepoint's text may end in a line break, which puts an empty line before the call chain. */
static void read_empty_line(struct perf *perf)
{
	if (perf->start && perf->header.event.size && !perf->state->frames.count &&
	    !perf->is_closed) {
		perf->is_closed = true;
		perf->takes_frames = false;
	} else {
		close_sample(perf, SPAN(""));
	}
}

static bool ends_without_newline(const struct perf *perf)
{
	return perf->parser->chunk.lacks_newline && !lines_rest(&perf->state->lines).size;
}

/*
 * An inlined function is in the library of the next frame at its address that has one:
 *
 *         516d ~map+0x64e (inlined)
 *         516d book::match+0x64e (/opt/shop)
 */
static struct span host_library(struct perf *perf, struct span address)
{
	struct span rest = lines_rest(&perf->state->lines);

	if (perf->host_line && rest.data <= perf->host_line)
		return perf->host;
	for (perf->host = SPAN(""); rest.size && !perf->host.size;) {
		struct span line = span_take_line(&rest);
		struct perf_frame frame;

		perf->host_line = line.data;
		if (line.size && perf_is_source(line))
			continue;
		if (!perf_read_frame(line, &frame) || !span_equal(frame.address, address))
			break;
		perf->host = perf_has_library(&frame) ? frame.library : SPAN("");
	}
	return perf->host;
}

static void read_frame(struct perf *perf, struct span line, struct perf_frame frame)
{
	bool needs_host = perf->options->modules && !perf_has_library(&frame);
	uint32_t named;

	if (!perf->start || perf->layout->is_bare) {
		struct perf_header none;

		perf_read_header(span_head(line, 0), &none);
		start_sample(perf, line, &none);
	}
	if (ends_without_newline(perf) && perf->layout->has_libraries && !frame.library.size)
		bad(perf, line, "the input ends inside this frame");
	if (needs_host)
		frame.library = host_library(perf, frame.address);
	named = name_frame(perf, frame);
	/* What any other line means depends on the lines around it. */
	if (!needs_host && line.data[0] == '\t')
		frame_cache_add(&perf->state->cache, line, named);
	perf->takes_frames = !perf->layout->is_bare;
	perf->is_closed = false;
	ARRAY_PUSH(perf->state->frames, named);
}

/* A header with only a comm, or a comm and a pid, is believed if what follows bears it out. */
static bool is_header(const struct perf *perf, const struct perf_header *header)
{
	struct span rest = lines_rest(&perf->state->lines), line;
	struct perf_header next;
	struct perf_frame frame;

	if (header->is_certain || (header->frame.size && perf_has_own_fields(header)))
		return true;
	if ((perf->start && !perf->header.record.size) || !perf_has_own_fields(header))
		return false;
	line = span_take_line(&rest);
	span_skip(&line, UTF8_BOM);
	perf_read_header(line, &next);
	if (span_starts(line, SPAN("\t")) && perf_read_frame(line, &frame))
		return true;
	if (next.is_certain || perf_is_extra(line) || perf_is_trailer(line))
		return header->has_padded_pid || header->period.size;
	return header->has_padded_pid && perf_read_frame(line, &frame);
}

static void read_header(struct perf *perf, struct span line, const struct perf_header *header)
{
	const struct perf_layout *layout = perf->layout;

	start_sample(perf, line, header);
	if (span_starts(header->record, DEFERRED_CHAIN))
		bad(perf, line,
		    "a user stack apart from its sample; print with perf script --merge-callchains");
	else if (header->is_ambiguous)
		bad(perf, line, "a branch runs into the sample's symbol; add symoff or dso to -F");
	else if (ends_without_newline(perf) && !header->record.size &&
	         (layout->has_chains || (layout->has_libraries && span_last(header->frame) != ')')))
		bad(perf, line, "the input ends inside this sample");
}

/* Reads a line that starts with no tab. Returns false if it can only be a frame. */
static bool read_untabbed(struct perf *perf, struct span line)
{
	struct perf_header header;
	struct perf_frame frame;

	perf_read_header(line, &header);
	if (!header.is_certain && perf->start && !header.has_padded_pid && perf_is_source(line)) {
		read_source(perf, line);
		return true;
	}
	if (!header.is_certain && (perf->start || is_blank(line.data[0])) && perf_is_trailer(line))
		close_sample(perf, line);
	else if (!header.is_certain && perf->parser->is_open &&
	         !lines_rest(&perf->state->lines).size)
		perf->stop = true;
	else if (is_header(perf, &header))
		read_header(perf, line, &header);
	else if (perf->layout->is_bare && header.frame.size &&
	         perf_read_frame(header.frame, &frame))
		read_frame(perf, line, frame);
	else
		return false;
	return true;
}

static void read_line(struct perf *perf, struct span line)
{
	bool is_tabbed = line.data[0] == '\t';
	struct perf_frame frame;

	if (!is_tabbed && read_untabbed(perf, line))
		return;
	if (perf_read_frame(line, &frame) &&
	    (is_blank(line.data[0]) || frame.library.size ||
	     (perf->start && span_leading(line, is_hex) >= SHORTEST_BARE_ADDRESS)))
		read_frame(perf, line, frame);
	else if (perf_is_remark(line))
		parser_skip_line(perf->parser, line, false);
	else if (is_tabbed && perf->start && perf_is_source(line))
		read_source(perf, line);
	else
		bad(perf, line,
		    perf->start
		            ? "neither a frame nor the start of a sample; print with perf script, and keep ip in -F"
		            : "not the start of a sample; give the output of perf script, without its messages");
}

static void read_new_line(struct perf *perf, struct span line)
{
	bool was_in_command_line = perf->is_in_command_line;

	span_skip(&line, UTF8_BOM);
	perf->is_in_command_line = perf_is_command_line(line, was_in_command_line);
	if (perf->is_in_command_line) {
		if (!was_in_command_line)
			end_sample(perf, line.data);
		return;
	}
	if (!span_trim_start(line).size) {
		read_empty_line(perf);
		return;
	}
	if (perf->is_closed && line.data[0] != '\t')
		end_sample(perf, line.data);
	if (perf->stop)
		return;
	if (perf_is_extra(line))
		close_sample(perf, line);
	else if (!perf_is_comment(line))
		read_line(perf, line);
	else if (!perf->start)
		end_sample(perf, perf->state->lines.next);
}

/* Returns false if there is nothing to parse yet, or ever. */
static bool learn_layout(struct parser *parser)
{
	struct perf_layout *layout = parser->file_state;
	struct span text = parser->chunk.text, failure;

	perf_learn_layout(layout, text, parser->is_open);
	if (parser->is_open || !(failure = perf_find_failure(text)).size)
		return layout->is_known;
	parser_skip_line(parser, failure, true);
	return false;
}

static size_t parse_perf(struct parser *parser)
{
	struct perf_state *state = parser->state;
	struct span text = parser->chunk.text, line;
	struct perf perf = { .parser = parser,
		             .options = parser->options,
		             .layout = parser->file_state,
		             .state = state,
		             .used = text.data };

	if (!perf.layout->is_known && !learn_layout(parser))
		return 0;
	if (perf.layout->seeks_start)
		perf_learn_start(parser->file_state, text);
	state->frames.count = 0;
	for (lines_start(&state->lines, text); !perf.stop && lines_next(&state->lines, &line);) {
		uint32_t frame = perf.takes_frames && line.data[0] == '\t'
		                         ? frame_cache_find(&state->cache, line)
		                         : NO_ID;

		if (frame != NO_ID)
			ARRAY_PUSH(state->frames, frame);
		else
			read_new_line(&perf, line);
	}
	if (!perf.stop && parser->chunk.lacks_newline && parser_reads_pipe(parser))
		bad(&perf, span_take_last_line(&(struct span){ text.data, text.size }),
		    "the input ends inside this line; an earlier command may have been killed");
	if (!perf.stop && !parser->is_open)
		end_sample(&perf, span_end(text));
	return (size_t)(perf.used - text.data);
}

static void start_perf(struct parser *parser)
{
	struct perf_layout *layout = parser->file_state;

	layout->seeks_start = needs_times(parser->sink.options);
}

static void release_perf(void *context)
{
	struct perf_state *state = context;

	frame_cache_release(&state->cache);
	ARRAY_RELEASE(state->frames);
	buffer_release(&state->name);
}

static const struct chunked_format perf_chunks = {
	.state_size = sizeof(struct perf_state),
	.file_state_size = sizeof(struct perf_layout),
	.start_file = start_perf,
	.cut = perf_cut,
	.parse = parse_perf,
	.release_state = release_perf,
};

const struct format perf_format = {
	.probe = &perf_probe,
	.defaults = &(const struct perf_options){ 0 },
	.chunked = &perf_chunks,
	.twin = &perf_data_format,
	.events = &perf_events,
	.knows = KNOWS_ALL,
	.remedy = "print it with perf script -F +time,+tid,+srcline",
};
