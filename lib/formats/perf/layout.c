#include "formats/perf/layout.h"

#include "base/memory.h"
#include "formats/perf/tail.h"
#include "read/sink.h"

#define FIRST_SAMPLES 64
#define MOST_TO_PROBE (4 * MIB)
/* Text with no sample is held back up to this size, since it may go on to say why perf failed. */
#define LONGEST_FAILURE (256 * KIB)
/* The items of --header have their ` : ` within this many bytes. */
#define LONGEST_KEY 24

bool perf_has_own_fields(const struct perf_header *header)
{
	return header->is_certain || header->comm.size || header->tid.size || header->period.size;
}

/* True for a header with more fields than any other text has by chance. */
static bool is_plain_header(struct span line)
{
	struct perf_header header;

	if (span_starts(line, SPAN("\t")) || perf_is_extra(line))
		return false;
	perf_read_header(line, &header);
	return header.is_certain && (header.tid.size || header.period.size || header.frame.size);
}

/*
 * The first is a comment, and the second a sample of a thread called `# pool`:
 *
 *     # time of first sample : 88.100200
 *     # pool  4100    88.100200:     250000 cpu-clock:
 */
bool perf_is_comment(struct span line)
{
	return span_starts(line, SPAN("#")) && (line.size == 1 || is_blank(line.data[1])) &&
	       (span_find(span_head(line, LONGEST_KEY), SPAN(" : ")) || !is_plain_header(line));
}

/*
 * It goes on until the next item of the header, or the first sample:
 *
 *     # cmdline : /usr/bin/perf record -g -- sh -c for i in 1 2
 *     do ./shop; done
 *     # event : name = cycles
 */
bool perf_is_command_line(struct span line, bool was_in_one)
{
	if (!was_in_one)
		return span_starts(line, SPAN("# cmdline :"));
	return !span_starts(line, SPAN("# event ")) && !span_starts(line, SPAN("# ========")) &&
	       !perf_is_padded_frame(line) && !is_plain_header(line);
}

/* Takes the next line that could be part of a sample. */
static bool take_sample_line(struct span *text, struct span *line, struct perf_header *header)
{
	for (bool is_command = false; text->size;) {
		*line = span_take_line(text);
		is_command = perf_is_command_line(*line, is_command);
		perf_read_header(*line, header);
		if (!is_command && !perf_is_comment(*line) && !header->record.size)
			return true;
	}
	return false;
}

static bool has_sample(struct span text)
{
	struct perf_header header;
	struct span line;

	while (take_sample_line(&text, &line, &header))
		if (header.is_certain || header.frame.size || perf_is_padded_frame(line))
			return true;
	return false;
}

void perf_learn_layout(struct perf_layout *layout, struct span text, bool may_grow)
{
	struct span first, second = SPAN(""), rest = text;
	struct perf_header header, next;
	struct perf_frame frame;

	layout->is_known = !may_grow || text.size >= MOST_TO_PROBE;
	if (!take_sample_line(&rest, &first, &header))
		return;
	if (take_sample_line(&rest, &second, &next))
		layout->is_known |= text.size >= LONGEST_FAILURE || has_sample(text);
	else
		second = SPAN("");
	/* A call chain with no header follows an empty line, or at least a tab. */
	layout->is_bare = !span_starts(first, SPAN("\t")) && header.frame.size &&
	                  !perf_has_own_fields(&header);
	layout->has_chains = span_starts(second, SPAN("\t")) && !perf_is_extra(second) &&
	                     !perf_is_remark(second);
	layout->has_libraries =
		perf_read_frame(layout->has_chains ? second : header.frame, &frame) &&
		frame.library.size;
}

int64_t perf_time(const struct perf_header *header)
{
	weight nanoseconds;

	return weight_parse(header->time, &nanoseconds) ? time_of(nanoseconds) : NO_TIME;
}

/* Samples from different CPUs can be printed slightly out of order. */
void perf_learn_start(struct perf_layout *layout, struct span text)
{
	struct perf_header header;
	struct span line;
	size_t times = 0;

	while (times < FIRST_SAMPLES && take_sample_line(&text, &line, &header)) {
		int64_t time = span_starts(line, SPAN("\t")) ? NO_TIME : perf_time(&header);

		if (time != NO_TIME)
			layout->start = times++ ? MIN(layout->start, time) : time;
	}
	layout->seeks_start = !times;
}

static bool tells_of_failure(struct span line)
{
	static const char *const signs[] = { "rror",       "ailed",         "annot ",
		                             "an't ",      "ouldn't ",      "denied",
		                             "Invalid",    "WARNING",       "not found",
		                             "not owned ", "nothing to do", "incompatible",
		                             "Unknown",    "No such",       "no samples" };

	for (size_t i = 0; i < LENGTH(signs); i++)
		if (span_find(line, span_of(signs[i])))
			return true;
	return false;
}

/*
 * The cause may follow a heading:
 *
 *     Error:
 *     The perf.data data has no samples!
 */
struct span perf_find_failure(struct span text)
{
	struct perf_header header;
	struct span line;

	if (has_sample(text))
		return SPAN("");
	for (bool follows_heading = false; take_sample_line(&text, &line, &header);) {
		if (span_equal(span_trim(line), SPAN("Error:")))
			follows_heading = true;
		else if (span_trim(line).size && (follows_heading || tells_of_failure(line)))
			return line;
	}
	return SPAN("");
}

/* Cuts before a header, or before the empty line that ends a call chain. */
size_t perf_cut(const void *file_state, struct span text)
{
	const struct perf_layout *layout = file_state;

	while (layout->is_known && !layout->seeks_start && text.size) {
		struct span line = span_take_last_line(&text), before = text;

		span_skip(&line, UTF8_BOM);
		if (span_trim_start(line).size
		            ? line.data[0] != '#' && is_plain_header(line)
		            : before.size && perf_is_padded_frame(span_take_last_line(&before)))
			return text.size;
	}
	return 0;
}
