/* Weights and shares as a flame graph shows them. text.js follows the same rules. */
#ifndef REPORT_FLAME_FIGURES_H
#define REPORT_FLAME_FIGURES_H

#include "profile/tree.h"

struct figures {
	struct unit unit;
	struct measure measure;
	const char *noun; /* what follows a number, unless it is a time or a size */
	bool compares;
	weight whole, whole_before; /* what shares are of: the sums of the absolute weights */
};

/* `count_name` may be NULL. Otherwise weights are plain numbers of that, whatever their unit. */
void figures_init(struct figures *figures, const struct tree *tree, const char *count_name);

/* Appends XML text such as "2.5 s" or "1,200 samples". */
void figures_add_amount(struct buffer *out, const struct figures *figures, weight value);

/* Appends XML text such as "3 s, 25.00%", and in a comparison "; was 2 s, +1 s, +50.0%". */
void figures_add_node(struct buffer *out, const struct figures *figures, const struct node *node);

#endif
