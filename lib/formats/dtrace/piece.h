/*
 * DTrace's output is read piece by piece. Whatever matches the file's layout is a record. Only
 * where nothing does is there any guessing, to tell another aggregation from text or damage.
 */
#ifndef FORMATS_DTRACE_PIECE_H
#define FORMATS_DTRACE_PIECE_H

#include "formats/dtrace/cursor.h"

enum piece_kind {
	PIECE_END,
	PIECE_BREAK,  /* a blank line or a banner */
	PIECE_RECORD, /* of the file's layout; its keys and frames are in the cursor */
	PIECE_OTHER,  /* a record of another shape */
	PIECE_TEXT,   /* what the script or the traced program printed */
	PIECE_FAULT,
};

struct piece {
	enum piece_kind kind;
	size_t first; /* line */

	/* For a record. Without values, its weight is the sum of its histogram. */
	struct span fields[MOST_FIELDS]; /* of the last line */
	weight histogram;
	size_t doubt; /* how many of its lines are no evidence for the layout */

	struct shape shape; /* of another record */

	const char *cause; /* of a fault */
	size_t fault_line;
};

/* Reads the next piece. After a fault, piece_skip_fault() must come before the next call. */
void piece_read(struct cursor *cursor, struct piece *piece);

/* Moves past the record in which the fault lies. */
void piece_skip_fault(struct cursor *cursor, const struct piece *piece);

/* Takes a record of the cursor's layout, whose first line is `line`. Returns false if there is
 * none. */
MUST_CHECK bool piece_match(struct cursor *cursor, struct dtrace_line line, struct piece *piece);

/*
 * Takes a piece by its looks alone. With `expects_key`, a line above a blank line is taken for a
 * key above an empty stack, instead of a title or a whole row.
 */
void piece_guess(struct cursor *cursor, bool expects_key, struct piece *piece);

/*
 * Finds the layout from `head`, the start of a file, in whole lines. `is_cut` says that more
 * follows. Returns false if all of it is one unfinished piece.
 */
bool layout_learn(struct layout *layout, struct cursor *cursor, struct span head, bool is_cut);

#endif
