/* Turns `raw` and `raw_lines`, which repeat [depth, root..leaf, count], into runs as they stream
 * by. */
#ifndef FORMATS_STACKPROF_RAW_H
#define FORMATS_STACKPROF_RAW_H

#include "base/error.h"
#include "formats/stackprof/dump.h"

/* All zeros, with `is_lines` set for `raw_lines`. */
struct raw_array {
	bool is_lines;
	ARRAY(struct dump_run) runs;
	ARRAY(int64_t) last_ids; /* the last stack, which usually starts as the next does */
	ARRAY(uint32_t) last;
};

/* Uses the whole entries at the start of `numbers`, and says in `*used` how many numbers that is.
 */
MUST_CHECK bool raw_take(struct raw_array *raw, struct dump *dump, const int64_t *numbers,
                         size_t count, size_t *used, struct error *error);

/* Moves the runs to the dump, once all of it has been read, and checks them against its frames. */
MUST_CHECK bool raw_finish(struct raw_array *raw, const struct raw_array *lines, struct dump *dump,
                           struct error *error);

void raw_release(struct raw_array *raw);

#endif
