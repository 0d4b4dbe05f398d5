#include "read/slices.h"

#include <inttypes.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

int64_t slice_round_down(int64_t time, int64_t step)
{
	return time - (time % step + step) % step;
}

int64_t slices_origin(const struct sample_options *options)
{
	return options->during.is_given ? MAX(options->during.from, 0) : 0;
}

int64_t slice_start(const struct sample_options *options, int64_t time)
{
	int64_t step = options->step;

	/* The final step is at least a 200th of any distance, so it is a multiple of this power. */
	if (step <= 0) {
		int64_t least = imaxabs(time - slices_origin(options)) / MOST_SLICES;

		for (step = MILLISECOND; 10 * step <= least;)
			step *= 10;
	}
	return slice_round_down(time, step);
}

void slice_add_name(struct buffer *out, int64_t start, int64_t step)
{
	int64_t size = imaxabs(start), place = SECOND;

	buffer_printf(out, "time=%s%" PRId64, start < 0 ? "-" : "", size / SECOND);
	step = step == STEP_AUTO ? MILLISECOND : step;
	if (step % SECOND)
		buffer_add_char(out, '.');
	while (step % place) {
		place /= 10;
		buffer_add_char(out, (char)('0' + size / place % 10));
	}
	buffer_add_char(out, 's');
}

bool slice_parse(struct span name, int64_t *start)
{
	weight nanoseconds;

	if (!span_skip(&name, SPAN("time=")) || !span_chop(&name, SPAN("s")) ||
	    !weight_parse(name, &nanoseconds) || weight_abs(nanoseconds) > 2 * (weight)TIME_LIMIT)
		return false;
	*start = (int64_t)nanoseconds;
	return true;
}

static int64_t start_of(const struct profile *profile, uint32_t frame)
{
	int64_t start = 0;

	return slice_parse(profile_name(profile, frame), &start) ? start : 0;
}

int64_t slices_auto_step(int64_t first, int64_t last)
{
	static const int64_t multiples[] = { 1, 2, 5 };

	for (int64_t power = MILLISECOND;; power *= 10) {
		for (size_t i = 0; i < LENGTH(multiples); i++) {
			int64_t step = multiples[i] * power;

			if ((slice_round_down(last, step) - slice_round_down(first, step)) / step <
			    MOST_SLICES)
				return step;
		}
	}
}

void slices_settle(struct profile *profile, const struct sample_options *options)
{
	uint32_t level = options->label_files, count = interner_count(&profile->names);
	uint32_t *settled = ids_new(count);
	int64_t first = slices_origin(options), last = first, step;
	struct buffer name = { 0 };

	for (size_t i = 0; i < profile_line_count(profile); i++)
		if (profile->order == ORDER_SORTED || timeline_weight(&profile->timeline, i))
			settled[profile_line(profile, i)->frames[level]] = 0;
	for (uint32_t frame = 0; frame < count; frame++) {
		if (settled[frame] != NO_ID) {
			first = MIN(first, start_of(profile, frame));
			last = MAX(last, start_of(profile, frame));
		}
	}
	step = slices_auto_step(first, last);
	for (uint32_t frame = 0; frame < count; frame++) {
		if (settled[frame] != NO_ID) {
			name.size = 0;
			slice_add_name(&name, slice_round_down(start_of(profile, frame), step),
			               step);
			settled[frame] = profile_frame(profile, buffer_span(&name));
		}
	}
	for (size_t i = 0; i < profile->stacks.count; i++) {
		uint32_t *frame = &profile_stack(profile, i)->frames[level];

		*frame = settled[*frame] == NO_ID ? *frame : settled[*frame];
	}
	buffer_release(&name);
	free(settled);
}
