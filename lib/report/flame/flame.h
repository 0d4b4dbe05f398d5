/* Draws a profile as one self-contained, interactive SVG. */
#ifndef REPORT_FLAME_FLAME_H
#define REPORT_FLAME_FLAME_H

#include "io/output.h"
#include "profile/tree.h"

#define FLAME_LEAST_WIDTH 320
#define FLAME_MOST_WIDTH 100000

struct flame_options {
	const char *title; /* NULL for one that names the kind of graph */
	const char *count_name;
	uint64_t width;
	double min_width; /* in pixels, like the width */
	bool may_thin;    /* more may be left out, up to a pixel, to keep the file quick to open */
	bool inverted;
	enum sibling_order order;
};

/* The profile must be sorted. One that compares is coloured by change; one in time order is a
 * chart. */
void flame_write(const struct profile *profile, const struct flame_options *options,
                 struct output *output);

#endif
