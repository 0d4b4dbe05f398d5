/* The median, in time proportional to the count. */
#ifndef BASE_MEDIAN_H
#define BASE_MEDIAN_H

#include <stddef.h>

/* Reorders the values so that the one of this rank, counted from 0, is in its place. */
double select_rank(double *values, size_t count, size_t rank);

/* The lower median, or 0 if there are no values. They are reordered. */
static inline double median_of(double *values, size_t count)
{
	return count ? select_rank(values, count, (count - 1) / 2) : 0;
}

#endif
