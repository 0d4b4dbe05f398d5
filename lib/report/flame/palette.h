/* Colours for frames, as 0xRRGGBB. All but PALETTE_GONE are light enough for dark text. */
#ifndef REPORT_FLAME_PALETTE_H
#define REPORT_FLAME_PALETTE_H

#include "base/buffer.h"

#define PALETTE_UNCHANGED 0xdcdad6U
#define PALETTE_GREW 0xf97b68U
#define PALETTE_SHRANK 0x82b8f7U /* and negative weights */
#define PALETTE_GONE 0x4a55c2U

/* The same for a name in every graph: warm for code, cool for marked kinds, grey for gaps. */
uint32_t palette_for_name(struct span name);

/* From blue at -1, through grey, to red at 1. graph.js follows the same rule. */
uint32_t palette_for_change(double change);

/* Appends #rrggbb. */
void palette_add(struct buffer *out, uint32_t colour);

#endif
