/* Puts bytes in files for the library to read, in property tests and fuzz targets. */
#ifndef T_SCRATCH_H
#define T_SCRATCH_H

#include "io/output.h"
#include "read/reader.h"

#define SCRATCH_FILES 4

struct scratch {
	struct job job;
	struct path paths[SCRATCH_FILES];
	struct notes notes;
	struct error error;
};

/* Makes a job of `count` files. They are the same files each time, so there is one job at once. */
void scratch_init(struct scratch *scratch, const struct span *contents, size_t count);
void scratch_release(struct scratch *scratch);

/* An output that stays in `pending`. */
struct output memory_output(void);

/* Sorts and releases the profile, and sets `text` to its folded form. Returns false if a sum
 * overflows. */
bool take_folded(struct profile *profile, struct buffer *text);

/* Reads `input` as the programs do, and sets `result` to the folded text, or to the error. */
bool collapse(struct span input, struct read_plan plan, unsigned threads, struct buffer *result);

/* Reads `input` into an empty profile. Returns false if it is refused. */
bool read_bytes(struct span input, struct read_plan plan, struct profile *profile);

#endif
