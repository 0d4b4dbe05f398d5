#include "report/flame/palette.h"

#include "base/hash.h"

#define UNCHANGED 0xdcdad6U
#define GREW 0xf97b68U
#define SHRANK 0x74adf5U

/* Colours are taken from between `from` and `to`. */
struct ramp {
	uint32_t from, to;
};

static uint32_t blend(struct ramp ramp, double share)
{
	uint32_t colour = 0;

	for (int shift = 0; shift < 24; shift += 8) {
		double from = ramp.from >> shift & 0xff, to = ramp.to >> shift & 0xff;

		colour |= (uint32_t)(from + (to - from) * share) << shift;
	}
	return colour;
}

static struct ramp ramp_for(struct span name)
{
	if (span_ends(name, SPAN("_[k]")))
		return (struct ramp){ 0x8fb4ee, 0xbfb0f2 };
	if (span_ends(name, SPAN("_[j]")))
		return (struct ramp){ 0x86cf8a, 0xbfe081 };
	if (span_ends(name, SPAN("_[i]")))
		return (struct ramp){ 0x7fd0cb, 0xa5e0e6 };
	if ((span_starts(name, SPAN("[")) && span_last(name) == ']') ||
	    (span_starts(name, SPAN("(")) && span_last(name) == ')' && !span_has(name, ':')))
		return (struct ramp){ 0xbdb9b4, 0xd6d2cc };
	return (struct ramp){ 0xf5835c, 0xfcd265 };
}

uint32_t palette_for_name(struct span name)
{
	uint64_t hash = XXH3_64bits(name.data, name.size);
	uint32_t hue = blend(ramp_for(name), (double)(hash & 0xff) / 0xff);

	return blend((struct ramp){ hue, 0xffffff }, (double)(hash >> 8 & 0xff) / 0xff / 5);
}

uint32_t palette_for_change(double change)
{
	double size = MIN(change < 0 ? -change : change, 1);

	/* The curve makes small changes visible. */
	return blend((struct ramp){ UNCHANGED, change < 0 ? SHRANK : GREW }, size * (2 - size));
}
