/* Finds where samples start in `perf script` output, and what the first one says of the rest. */
#ifndef FORMATS_PERF_LAYOUT_H
#define FORMATS_PERF_LAYOUT_H

#include "formats/perf/line.h"

struct perf_layout {
	bool is_known;
	bool has_chains, has_libraries;
	bool is_bare;     /* there are no headers and no call chains: each line is a sample */
	bool seeks_start; /* chunks stay open until `start` is known */
	int64_t start;    /* the time of the earliest of the first samples, in nanoseconds */
};

/* Learns the layout from the start of a file. It stays unknown if `may_grow` and more is needed. */
void perf_learn_layout(struct perf_layout *layout, struct span text, bool may_grow);

/* The time in a header, in nanoseconds; NO_TIME if it has none. */
int64_t perf_time(const struct perf_header *header);

/* Sets `start`, if `text` has samples with times. */
void perf_learn_start(struct perf_layout *layout, struct span text);

/* The line in which perf says why it failed, if `text` has one and no sample; else nothing. */
struct span perf_find_failure(struct span text);

/* The `cut` of struct chunked_format. Its file state is a struct perf_layout. */
size_t perf_cut(const void *file_state, struct span text);

/* Returns false for a line that may be only a frame. */
bool perf_has_own_fields(const struct perf_header *header);

/* True for `#` and a blank, unless that starts the name of a command in a header. */
bool perf_is_comment(struct span line);

/*
 * `--header` prints the command line as it was, line breaks included. This is true for each line of
 * it, given whether the last line was one.
 */
bool perf_is_command_line(struct span line, bool was_in_one);

#endif
