/* Chooses the frames of a flame graph that are wide enough to draw, and places them. */
#ifndef REPORT_FLAME_LAYOUT_H
#define REPORT_FLAME_LAYOUT_H

#include "profile/tree.h"

struct box {
	struct node node;
	weight left; /* in the units of `node.size` */
};

struct layout {
	ARRAY(struct box) boxes; /* in preorder, the root first */
	uint32_t depth;          /* of the deepest */
	bool omits;              /* some frames are too narrow */
};

/* Places the nodes whose size is at least `least`, a fraction of the whole. */
void layout_init(struct layout *layout, const struct profile *profile, enum sibling_order order,
                 double least);

/* Leaves out the narrowest boxes, if there are more than `count`, but none as wide as `safe`. */
void layout_thin(struct layout *layout, size_t count, double safe);

void layout_release(struct layout *layout);

#endif
