#include "profile/agreement.h"

bool agreement_add(struct agreement *agreement, const struct unit *unit, const char *name,
                   bool has_samples, struct error *error)
{
	struct conversion conversion;

	if (!unit_is_known(unit)) {
		if (has_samples && !agreement->unitless)
			agreement->unitless = name;
		return true;
	}
	if (!agreement->first) {
		agreement->first = name;
		agreement->unit = agreement->first_unit = *unit;
	}
	if (!units_convert(span_of(agreement->unit.name), span_of(unit->name), &conversion))
		return FAIL(
			error,
			"%s: it is in %s, but %s is in %s, and one does not convert to the other",
			name, UNIT_TEXT(unit), agreement->first, UNIT_TEXT(&agreement->first_unit));
	if (conversion.old_factor > 1)
		memcpy(agreement->unit.name, unit->name, sizeof unit->name);
	if (!agreement->other_type && strcmp(unit->type, agreement->first_unit.type) != 0) {
		agreement->other_type = name;
		agreement->other_unit = *unit;
		agreement->unit = unit_of(SPAN("mixed"), span_of(agreement->unit.name));
	}
	return true;
}

int64_t agreement_factor(const struct agreement *agreement, const struct unit *unit)
{
	struct conversion conversion;

	return units_convert(span_of(agreement->unit.name), span_of(unit->name), &conversion)
	               ? conversion.new_factor
	               : 1;
}

void agreement_convert(const struct agreement *agreement, struct profile *profile)
{
	int64_t factor = agreement_factor(agreement, &profile->unit);

	if (factor > 1)
		profile_scale(profile, factor, 1);
}
