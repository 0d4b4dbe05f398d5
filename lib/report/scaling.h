/* Shows weights that may have been scaled, which folded text does not say, and so have fractions.
 */
#ifndef REPORT_SCALING_H
#define REPORT_SCALING_H

#include "profile/profile.h"

/* Rounds to four significant digits, but keeps every digit before the point. */
weight weight_for_people(weight value);

/* `now` minus `before`, or 0 if they differ only by the rounding of a scaled profile. */
weight change_without_noise(weight before, weight now);

/* What to say after the total of the first column: nothing, or a blank and words in parentheses. */
const char *scaling_note(const struct profile *profile);

#endif
