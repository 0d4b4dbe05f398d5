/* Weighs the samples of a V8 profile, and gives them to a sink. */
#ifndef FORMATS_V8_SAMPLES_H
#define FORMATS_V8_SAMPLES_H

#include "formats/v8/model.h"
#include "read/parser.h"

/* How many of a profile's times the options need. A few are enough to measure the interval. */
size_t v8_times_wanted(const struct sample_options *options);

/* When the recording started, in nanoseconds on the clock of its samples. */
int64_t v8_start(const struct v8_profile *profile);

/* The unit of its weights under these options. */
struct unit v8_unit(const struct v8_profile *profile, const struct sample_options *options);

/*
 * Links the profile's nodes, and adds its samples to the selected event, as those of `thread`.
 * Their times count from `origin`.
 */
MUST_CHECK bool v8_add_samples(struct v8_profile *profile, struct parser *parser, uint32_t thread,
                               int64_t origin);

#endif
