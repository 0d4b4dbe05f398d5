/* Tells whether the first column of a comparison has been scaled, which folded text does not say. */
#ifndef REPORT_SCALING_H
#define REPORT_SCALING_H

#include "profile/profile.h"

/* `now` minus `before`, or 0 if they differ only by the rounding of a scaled profile. */
weight change_without_noise(weight before, weight now);

/* What to say after the total of the first column: nothing, or a blank and words in parentheses. */
const char *scaling_note(const struct profile *profile);

#endif
