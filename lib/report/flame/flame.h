/*
 * Draws a profile as one self-contained SVG. It has a picture of the wide frames, and the call tree
 * as data, from which a script draws the interactive page in the picture's place.
 */
#ifndef REPORT_FLAME_FLAME_H
#define REPORT_FLAME_FLAME_H

#include "io/output.h"
#include "profile/tree.h"
#include "read/moments.h"

#define FLAME_LEAST_WIDTH 320
#define FLAME_MOST_WIDTH 100000

struct flame_options {
	const char *title;      /* NULL for one that names the kind of graph */
	const char *count_name; /* NULL to go by the profile's unit */
	uint64_t width;         /* of the picture, in pixels */
	bool keeps_width;       /* the page has that width too, instead of the window's */
	double min_width;       /* of a frame in the picture, in pixels */
	uint64_t most_drawn;    /* frames in the picture; 0 for no limit */
	uint64_t most_frames;   /* frames in the data; 0 for no limit */
	bool inverted;
	bool is_reversed; /* the profile's stacks have been turned leaf first */
	enum sibling_order order;
	const struct moments *moments; /* settled ones, for a strip of time; or NULL */
	struct time_range during;      /* the samples that were kept */
};

/*
 * The profile must be sorted. One that compares is coloured by change, and one that keeps its order
 * is a flame chart.
 */
void flame_write(const struct profile *profile, const struct flame_options *options,
                 struct output *output);

#endif
