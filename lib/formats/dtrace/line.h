/* What one line of DTrace's output is, seen by itself. */
#ifndef FORMATS_DTRACE_LINE_H
#define FORMATS_DTRACE_LINE_H

#include "base/weight.h"

/* Frames are indented this far unless stackindent or a printa() format says otherwise. */
#define DTRACE_USUAL_INDENT 14

enum dtrace_kind {
	DTRACE_END, /* there is no line */
	DTRACE_BLANK,
	DTRACE_ASIDE,      /* a message or a per-CPU count, which belongs to no record */
	DTRACE_BANNER,     /* the line of a probe that fired, or the heading above those */
	DTRACE_UNREADABLE, /* the mark of a layout that is not read */
	DTRACE_DUMP,       /* the heading of a hex dump */
	DTRACE_HISTOGRAM,  /* the heading of a quantize() table */
	DTRACE_FRAME,
	DTRACE_TEXT, /* keys, values, or what the script printed by itself */
};

struct dtrace_line {
	enum dtrace_kind kind;
	struct span whole, text; /* as it stands, and trimmed; for a banner, what follows it */
	size_t indent;           /* in columns */
};

/* Classifies a line of a file whose frames are indented by `frame_indent`. */
struct dtrace_line dtrace_line(struct span whole, size_t frame_indent);

/* True if text at the indent of frames, which starts like a name, is no heading and no dump. */
bool dtrace_is_plain_name(struct span text);

/* True for module`name, name+0xHEX and addresses. A helper's frames can be any other text. */
bool dtrace_is_symbol(struct span text);

/* True for name+0xHEX and addresses. */
bool dtrace_has_offset(struct span text);

/* True for a frame that cannot be a key or a title, as some can that are hardly indented. */
bool dtrace_is_sure_frame(const struct dtrace_line *line);

/* True for `[ text ]`, which a helper prints below a frame. */
bool dtrace_is_annotation(struct span text);

/* Reads the count of a row of a quantize() table. Returns false if this is no such row. */
MUST_CHECK bool dtrace_histogram_row(struct span text, weight *count);

/* Appends the next row of a hex dump to the bytes of those before. Returns false if this is not it.
 */
MUST_CHECK bool dtrace_dump_row(struct span text, struct buffer *bytes);

/* Returns false for an aside that a trace has when all goes well. */
bool dtrace_tells_of_failure(struct span aside);

/* How many records an aside says were dropped. */
uint64_t dtrace_drops(struct span aside);

#endif
