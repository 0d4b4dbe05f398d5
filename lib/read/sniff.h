/* Tells a user who has given a file to the wrong tool which one reads it. */
#ifndef READ_SNIFF_H
#define READ_SNIFF_H

#include "io/paths.h"

#define LONE_CR_ADVICE "a lone CR (carriage return) ends a line; convert with tr '\\r' '\\n'"

enum format_kind {
	FORMAT_UNKNOWN,
	FORMAT_FOLDED,
	FORMAT_DTRACE,
	FORMAT_PERF,
	FORMAT_BPFTRACE,
	FORMAT_PPROF,
	FORMAT_STACKPROF,
	FORMAT_TREE,
	FORMAT_UNREADABLE, /* plainly something that no tool here reads */
};

/* True if the first bytes of an input are no text, for a tool that reads both pprof and folded. */
bool sniff_is_binary(struct span head);

/* After a reader of `kind` has failed: if the input is plainly of another, says that instead. */
void sniff_explain(struct span input, enum format_kind kind, struct error *error);

/*
 * Opens a file for a reader of `kind`. NULL if it cannot, or if the file is plainly of another, and
 * then `*line` is 1 and not 0.
 */
MUST_CHECK struct input *sniff_open(struct path *path, enum format_kind kind, uint64_t *line,
                                    struct error *error);

#endif
