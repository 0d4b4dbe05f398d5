#include "base/median.h"

#include "base/hash.h"

/* Quickselect. The pivots differ between runs, so that no input can be made slow. */
double select_rank(double *values, size_t count, size_t rank)
{
	for (size_t low = 0, high = count; low < high;) {
		double pivot =
			values[low + hash_words(hash_seed | 1, low << 32 | high) % (high - low)];
		size_t below = low, above = high;

		for (size_t at = low; at < above;) {
			double value = values[at];

			if (value > pivot) {
				values[at] = values[--above];
				values[above] = value;
				continue;
			}
			if (value < pivot) {
				values[at] = values[below];
				values[below++] = value;
			}
			at++;
		}
		if (rank >= below && rank < above)
			break;
		high = rank < below ? below : high;
		low = rank < below ? low : above;
	}
	return values[rank];
}
