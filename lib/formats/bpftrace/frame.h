/* A line of a stack, in any of bpftrace's modes. */
#ifndef FORMATS_BPFTRACE_FRAME_H
#define FORMATS_BPFTRACE_FRAME_H

#include "profile/profile.h"

/* The name of the line's frame. It is part of the line, or else one of the profile's names. */
struct span bpftrace_frame_name(struct span line, struct profile *profile);

/* True for a line that has the look of a frame, for where any text may stand. */
bool bpftrace_is_frame(struct span line);

#endif
