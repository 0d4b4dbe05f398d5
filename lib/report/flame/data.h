/*
 * The call tree as data for the page's script, in two elements. `names` has a colour and a name on
 * each line, numbered from 1. `stacks` is JSON, with a row for each stack from left to right:
 *
 *	main;load;parse 30    [0,1,2,3,30]
 *	main;save 25          [1,4,25]
 *
 * A row says how many frames it shares with the row before, and then has its other frames and its
 * weight. Frame 0 is a stub. If sizes differ from totals, the weights are total, before and size.
 */
#ifndef REPORT_FLAME_DATA_H
#define REPORT_FLAME_DATA_H

#include "io/output.h"
#include "report/flame/layout.h"

struct data {
	const struct tree *tree;
	struct reference *references; /* for each of the profile's names */
	struct frames names;          /* in order of first use, which does not depend on threads */
	struct buffer rows;
	bool is_in_row;
};

void data_init(struct data *data, const struct tree *tree);

/* Takes every piece of a layout, in order. */
void data_add(struct data *data, const struct piece *piece);

void data_write(const struct data *data, struct output *output);
void data_release(struct data *data);

#endif
