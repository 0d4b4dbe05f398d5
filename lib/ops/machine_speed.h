/*
 * How fast the machine was in each run. A busy machine slows all functions alike, so the weight of
 * the functions that did not change measures it. The total would not do: it has the change in it.
 */
#ifndef OPS_MACHINE_SPEED_H
#define OPS_MACHINE_SPEED_H

#include "ops/runs.h"

/*
 * Sets `weights`, for each run, to the self weight of the functions that moved as the median one
 * did. Those not in `functions` are judged together, as one. Returns false if some run has none.
 */
bool measure_steady_work(const struct runs *runs, const uint32_t *functions, size_t count,
                         double *weights);

#endif
