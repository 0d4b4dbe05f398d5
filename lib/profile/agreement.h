/* The one rule for the units of inputs that are added or compared. */
#ifndef PROFILE_AGREEMENT_H
#define PROFILE_AGREEMENT_H

#include "profile/profile.h"

/* Which types may meet, given that their units convert. The result is then of the type `mixed`. */
enum mixing {
	MIX_AMOUNTS, /* times or sizes, but not counts of different events */
	MIX_NOTHING,
	MIX_ALL, /* the user has named the events */
};

/* Zeros, with `mixing` set, have no inputs yet. The names of inputs are borrowed. */
struct agreement {
	enum mixing mixing;
	struct unit unit;  /* the finest so far */
	const char *first; /* the first input that has a unit or samples; NULL until then */
	const char *other; /* the first whose type differs from that one's, if any */
	struct unit first_unit, other_unit;
	const char *first_sampled; /* the first that says what its counts stand for, if any */
};

/* Adds the input called `name`. Fails, naming it and an earlier one, if they do not fit. */
MUST_CHECK bool agreement_add(struct agreement *agreement, const struct unit *unit,
                              const char *name, bool has_samples, struct error *error);

/* What weights in `unit`, which has been added, must be multiplied by to be in the finest. */
int64_t agreement_factor(const struct agreement *agreement, const struct unit *unit);

#endif
