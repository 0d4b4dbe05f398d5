/* Colours for frames, as 0xRRGGBB. All are light enough for dark text, on either background. */
#ifndef REPORT_FLAME_PALETTE_H
#define REPORT_FLAME_PALETTE_H

#include "base/span.h"

/* The same for a name in every graph: warm for code, cool for marked kinds, grey for gaps. */
uint32_t palette_for_name(struct span name);

/* From blue at -1 (gone), through grey, to red at 1 (new). */
uint32_t palette_for_change(double change);

#endif
