/*
 * Places the frames of a flame graph. It gives them in preorder, as pieces that cover the whole
 * width of their parent: frames, the parent's own weight, and stubs for frames that are left out.
 */
#ifndef REPORT_FLAME_LAYOUT_H
#define REPORT_FLAME_LAYOUT_H

#include "report/flame/frame_budget.h"

enum piece_kind { PIECE_FRAMES, PIECE_SELF, PIECE_STUB };

/* Frames of equal weight that stand on one another are one piece, and most frames are such. */
struct piece {
	struct node node; /* the topmost frame; of other kinds, only the weights are set */
	weight left;      /* in the units of `node.size` */
	uint32_t base;    /* the depth of the frame that it stands on */
	enum piece_kind kind;
};

typedef void piece_fn(void *context, const struct piece *piece);

/* Calls `take` for each piece but the root, in order. A timeline is laid out in its own order. */
void layout_run(struct tree *tree, enum sibling_order order, struct frame_budget budget,
                piece_fn *take, void *context);

#endif
