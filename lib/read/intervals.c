#include "read/intervals.h"

#include "read/slices.h"

#define MOST_PIECES 10000000

/* The first edge after `time`. */
static int64_t next_edge(const struct sample_options *options, int64_t time)
{
	const struct time_range *range = &options->during;
	int64_t edge = INT64_MAX, start, step = options->step > 0 ? options->step : 1000000;

	if (range->is_given && (time < range->from || time >= range->to))
		return time < range->from ? range->from : edge;
	if (range->is_given)
		edge = range->to;
	if (!options->step && !options->moments)
		return edge;
	for (start = slice_start(options, time);
	     start + step <= time || slice_start(options, start + step) == start;)
		step *= 10;
	return MIN(edge, start + step);
}

void sink_add_interval(struct sink *sink, struct sample sample, int64_t end)
{
	const weight rate = sample.value;

	sink->last_time = MAX(sink->last_time, end);
	for (size_t pieces = 0; sample.time < end && !sink->failure.message[0]; pieces++) {
		int64_t edge = MIN(next_edge(sink->options, sample.time), end);

		if (pieces == MOST_PIECES)
			error_format(
				&sink->failure,
				"a span passes the limit of 10,000,000 slices; give --by-time a longer step");
		sample.value = rate * (edge - sample.time);
		sink_add(sink, sample);
		sample.time = edge;
	}
}
