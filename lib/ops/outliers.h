/* Finds runs that were cut short or stalled, whose spread would hide any change. */
#ifndef OPS_OUTLIERS_H
#define OPS_OUTLIERS_H

#include "ops/runs.h"

/* Moves each run whose total is far outside the others of its side to `set_aside`. */
void runs_set_outliers_aside(struct runs *runs);

#endif
