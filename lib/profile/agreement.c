#include "profile/agreement.h"

/* Intervals that are measured agree if they are within this factor. */
#define MEASURED_SPREAD 4

static void add_intervals(struct buffer *out, const struct sampling *sampling)
{
	struct unit unit = unit_of(SPAN("time"), SPAN("nanoseconds"));

	if (!sampling->is_time)
		unit = (struct unit){ 0 };
	unit_add_amount(out, &unit, WEIGHT(sampling->shortest));
	if (sampling->longest == sampling->shortest)
		return;
	buffer_add(out, SPAN(" to "));
	unit_add_amount(out, &unit, WEIGHT(sampling->longest));
}

static bool fail_intervals(const struct agreement *agreement, const struct sampling *own,
                           const char *name, struct error *error)
{
	struct buffer text = { 0 };

	add_intervals(&text, own);
	if (agreement->first_sampled != name) {
		buffer_printf(&text, ", but that of %s is ", agreement->first_sampled);
		add_intervals(&text, &agreement->unit.sampling);
	}
	error_format(error, "%s: its interval is %s, so their counts do not fit each other; %s",
	             name, buffer_string(&text),
	             own->is_time ? "use --weight=time" : "weigh by the period, or record alike");
	buffer_release(&text);
	return false;
}

static bool agree_on_sampling(struct agreement *agreement, const struct sampling *own,
                              const char *name, struct error *error)
{
	struct sampling *all = &agreement->unit.sampling, joined;

	if (!own->event[0])
		return true;
	if (!agreement->first_sampled) {
		agreement->first_sampled = name;
		*all = *own;
	}
	if (strcmp(own->event, all->event) != 0)
		return agreement->mixing == MIX_ALL ||
		       FAIL(error,
		            "%s: it counts '%s', but %s counts '%s'; take the same event from both, or read each by itself",
		            name, own->event, agreement->first_sampled, all->event);
	joined = *all;
	sampling_join(&joined, own);
	if (joined.is_measured ? joined.longest / MEASURED_SPREAD >= MAX(joined.shortest, 1)
	                       : joined.longest != joined.shortest)
		return fail_intervals(agreement, own, name, error);
	*all = joined;
	return true;
}

static bool fail_unitless(const char *name, const char *other, const struct unit *other_unit,
                          struct error *error)
{
	return FAIL(
		error,
		"%s: it has no unit, but %s is in %s; weigh both alike with --weight, or declare the unit with folded-filter --type",
		name, other, UNIT_TEXT(other_unit));
}

static bool mix_types(struct agreement *agreement, const struct unit *unit, const char *name,
                      struct error *error)
{
	bool is_count = unit_measure(span_of(unit->name)).quantity == QUANTITY_COUNT;

	if (agreement->mixing == MIX_NOTHING || (agreement->mixing == MIX_AMOUNTS && is_count))
		return FAIL(
			error, "%s: it is in %s, but %s is in %s; both must measure the same thing",
			name, UNIT_TEXT(unit), agreement->first, UNIT_TEXT(&agreement->first_unit));
	if (!agreement->other) {
		agreement->other = name;
		agreement->other_unit = *unit;
		agreement->unit = unit_of(SPAN("mixed"), span_of(agreement->unit.name));
	}
	return true;
}

bool agreement_add(struct agreement *agreement, const struct unit *unit, const char *name,
                   bool has_samples, struct error *error)
{
	struct conversion conversion;

	if (!unit_is_known(unit) && !has_samples)
		return true;
	if (!agreement->first) {
		agreement->first = name;
		agreement->unit = agreement->first_unit = *unit;
	}
	if (unit_is_known(unit) != unit_is_known(&agreement->unit))
		return unit_is_known(unit) ? fail_unitless(agreement->first, name, unit, error)
		                           : fail_unitless(name, agreement->first,
		                                           &agreement->first_unit, error);
	if (!unit_is_known(unit))
		return agree_on_sampling(agreement, &unit->sampling, name, error);
	if (!units_convert(span_of(agreement->unit.name), span_of(unit->name), &conversion))
		return FAIL(
			error,
			"%s: it is in %s, but %s is in %s, and one does not convert to the other",
			name, UNIT_TEXT(unit), agreement->first, UNIT_TEXT(&agreement->first_unit));
	if (conversion.old_factor > 1)
		memcpy(agreement->unit.name, unit->name, sizeof unit->name);
	return strcmp(unit->type, agreement->first_unit.type) == 0 ||
	       mix_types(agreement, unit, name, error);
}

int64_t agreement_factor(const struct agreement *agreement, const struct unit *unit)
{
	struct conversion conversion;

	return units_convert(span_of(agreement->unit.name), span_of(unit->name), &conversion)
	               ? conversion.new_factor
	               : 1;
}
