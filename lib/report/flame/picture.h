/* The frames that are drawn in the file itself, for wherever scripts do not run. */
#ifndef REPORT_FLAME_PICTURE_H
#define REPORT_FLAME_PICTURE_H

#include "io/output.h"
#include "report/flame/figures.h"
#include "report/flame/layout.h"

/* In pixels. */
#define PICTURE_MARGIN 10
#define ROW_HEIGHT 18
#define CHARACTER_WIDTH 7.25
#define AXIS_HEIGHT 20

/* The caller sets the fields down to `inverted`, and zeroes the rest. */
struct picture {
	const struct tree *tree;
	const struct figures *figures;
	struct frame_budget budget;
	double width; /* of the root, in pixels */
	double top;   /* of the highest row */
	bool inverted;

	ARRAY(struct piece) pieces; /* frames, and stubs for those that are not drawn */
	uint32_t drawn;             /* the depth to which the latest stack is drawn */
	uint32_t depth;             /* of the deepest row */
};

/* Takes every piece of a layout, in order. */
void picture_add(struct picture *picture, const struct piece *piece);

void picture_write(const struct picture *picture, struct output *output);

/* Appends a scale for a flame chart, which ends at `picture->top`. */
void picture_add_axis(const struct picture *picture, struct buffer *out);

void picture_release(struct picture *picture);

#endif
