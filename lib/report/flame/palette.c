#include "report/flame/palette.h"

#include "base/hash.h"

/* No more of a name is looked at, since one name may be on many frames. */
#define LONGEST_READ KIB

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

/* The frames that stackprof and V8 put where the collector ran. */
static bool is_collection(struct span name)
{
	return span_starts(name, SPAN("(garbage collect")) || span_equal(name, SPAN("(marking)")) ||
	       span_equal(name, SPAN("(sweeping)"));
}

static struct ramp ramp_for(struct span name)
{
	if (is_collection(name))
		return (struct ramp){ 0x5fc99a, 0x8ad9a8 };
	if (span_equal(name, SPAN("(io wait)")))
		return (struct ramp){ 0x7cc0f0, 0x7cc0f0 };
	if (span_ends(name, SPAN("_[k]")))
		return (struct ramp){ 0x8fb4ee, 0xbfb0f2 };
	if (span_ends(name, SPAN("_[j]")))
		return (struct ramp){ 0x86cf8a, 0xbfe081 };
	if (span_ends(name, SPAN("_[i]")))
		return (struct ramp){ 0x7fd0cb, 0xa5e0e6 };
	if ((span_starts(name, SPAN("[")) && span_last(name) == ']') ||
	    (span_starts(name, SPAN("(")) && span_last(name) == ')' && name.size < LONGEST_READ &&
	     !span_has(name, ':')))
		return (struct ramp){ 0xbdb9b4, 0xd6d2cc };
	return (struct ramp){ 0xf5835c, 0xfcd265 };
}

uint32_t palette_for_name(struct span name)
{
	uint64_t hash = XXH3_64bits(name.data, MIN(name.size, LONGEST_READ));
	uint32_t hue = blend(ramp_for(name), (double)(hash & 0xff) / 0xff);

	return blend((struct ramp){ hue, 0xffffff }, (double)(hash >> 8 & 0xff) / 0xff / 5);
}

uint32_t palette_for_change(double change)
{
	double size = MIN(change < 0 ? -change : change, 1);

	/* The curve makes small changes visible. */
	return blend((struct ramp){ PALETTE_UNCHANGED, change < 0 ? PALETTE_SHRANK : PALETTE_GREW },
	             size * (2 - size));
}

void palette_add(struct buffer *out, uint32_t colour)
{
	char text[7] = "#";

	for (int i = 6; i; i--, colour >>= 4)
		text[i] = "0123456789abcdef"[colour & 0xf];
	buffer_add_bytes(out, text, sizeof text);
}
