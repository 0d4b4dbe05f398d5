/* What the fuzz targets share. Each aborts if a result is wrong, as well as on a sanitizer's
 * report. */
#ifndef T_FUZZ_H
#define T_FUZZ_H

#include "scratch.h"

/* Each target defines this. */
void fuzz(struct span input);

void require(bool condition);
void require_same(struct buffer *a, struct buffer *b);

/* Requires that a profile, which is released, writes text that reads back the same. */
void fuzz_profile(struct profile *profile);

/* Some of the sample options that `format` can answer, chosen by the size of the input. */
struct sample_options fuzz_options(struct span input, const struct format *format);

/* Reads the input with those options, and requires that any result reads back. */
void fuzz_samples(struct span input, const struct format *format, const void *options);

/* Requires the same result from one chunk and from many, and survives a lenient reading too. */
void fuzz_text(struct span input, const struct format *format, const void *options);

/* Requires that an error is the same wherever the chunks are cut. */
void fuzz_messages(struct span input, const struct format *format, const void *options);

/* Reads a stackprof dump, and requires that its JSON reads back with every sample. */
void fuzz_dump(struct span input);

#endif
