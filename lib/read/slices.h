/* The slices of time that --by-time makes, and their frames, such as `time=6.2s`. */
#ifndef READ_SLICES_H
#define READ_SLICES_H

#include "profile/profile.h"
#include "read/sample_options.h"

/* The most slices that STEP_AUTO makes. */
#define MOST_SLICES 200

int64_t slice_round_down(int64_t time, int64_t step);

/* The slices reach back to here, even if the first ones are empty. */
int64_t slices_origin(const struct sample_options *options);

/* What STEP_AUTO stands for, when the slices must cover these two times. */
int64_t slices_auto_step(int64_t first, int64_t last);

/*
 * The start of the slice that holds `time`. STEP_AUTO, and no step, depend on the length, which is
 * not known yet, so they give finer slices, each of which lies within one of the final ones.
 */
int64_t slice_start(const struct sample_options *options, int64_t time);

/* Appends the name of a slice, with as many decimals as `step` needs. */
void slice_add_name(struct buffer *out, int64_t start, int64_t step);

/* Reads such a name. Returns false for any other. */
MUST_CHECK bool slice_parse(struct span name, int64_t *start);

/* Chooses the step for a profile that was read with STEP_AUTO, and gives it its final slices. */
void slices_settle(struct profile *profile, const struct sample_options *options);

#endif
