/* The fields that `perf script -F` can print around and after a sample's frames. */
#ifndef FORMATS_PERF_TAIL_H
#define FORMATS_PERF_TAIL_H

#include "base/span.h"

/* perf pads an address to this width. */
#define ADDRESS_WIDTH 16

/*
 * Finds `ADDRESS symbol (library)` in what follows the event's name on a header line; the result is
 * empty if it is not there. Sets `*is_ambiguous` if nothing shows where the symbol ends.
 */
struct span perf_find_frame(struct span tail, bool *is_ambiguous);

/* True for a word that has a colon as an event's name does, but starts a field after the frames. */
bool perf_is_label(struct span word);

/* True for a line that is neither a header nor a frame, wherever it stands. It ends a sample. */
bool perf_is_extra(struct span line);

/* True for a line of the fields that follow the frames, given that it is no sure header. */
bool perf_is_trailer(struct span line);

/* True for what `-F +srcline` prints below a frame. */
bool perf_is_source(struct span line);

/* The `file:line` of such a line, or whatever stands in its place. */
struct span perf_source_text(struct span line);

/* True for a line that names or remarks on the instructions of `-F +brstackinsn`. */
bool perf_is_remark(struct span line);

#endif
