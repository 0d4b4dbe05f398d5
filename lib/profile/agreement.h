/* The one rule for the units of inputs that are added or compared. */
#ifndef PROFILE_AGREEMENT_H
#define PROFILE_AGREEMENT_H

#include "profile/profile.h"

/* All zeros has no inputs yet. The names are borrowed, and each is NULL until there is such an
 * input. */
struct agreement {
	struct unit unit;       /* the finest so far; its type is "mixed" if the types differ */
	const char *first;      /* the first input that has a unit */
	const char *other_type; /* the first whose type differs from that one's */
	const char *unitless;   /* the first that has samples but no unit */
	struct unit first_unit, other_unit;
};

/* Adds the input called `name`. Fails, naming it and the first, if their units do not convert. */
MUST_CHECK bool agreement_add(struct agreement *agreement, const struct unit *unit,
                              const char *name, bool has_samples, struct error *error);

/* What weights in `unit`, which has been added, must be multiplied by to be in the finest. */
int64_t agreement_factor(const struct agreement *agreement, const struct unit *unit);

/* Multiplies the weights of a profile by that factor. */
void agreement_convert(const struct agreement *agreement, struct profile *profile);

#endif
