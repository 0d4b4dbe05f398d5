#include "profile/unit.h"

#include <stdio.h>
#include <strings.h>

struct known_unit {
	const char *symbol;    /* shown to people; NULL if amounts are never shown in it */
	const char *spellings; /* separated by `|`; each may also take an s */
	struct measure measure;
};

/* Each size divides the later ones of its quantity. */
static const struct known_unit known_units[] = {
	{ "ns", "nanosecond|ns", { QUANTITY_TIME, 1 } },
	{ "\xc2\xb5s", "microsecond|us|\xc2\xb5s|\xce\xbcs", { QUANTITY_TIME, 1000 } },
	{ "ms", "millisecond|ms", { QUANTITY_TIME, 1000000 } },
	{ "s", "second|sec|s", { QUANTITY_TIME, 1000000000 } },
	{ NULL, "minute|min", { QUANTITY_TIME, 60000000000 } },
	{ "h", "hour|hr", { QUANTITY_TIME, 3600000000000 } },
	{ "B", "byte|b", { QUANTITY_SIZE, 1 } },
	{ "KiB", "kilobyte|kbyte|kb|kib", { QUANTITY_SIZE, (int64_t)1 << 10 } },
	{ "MiB", "megabyte|mbyte|mb|mib", { QUANTITY_SIZE, (int64_t)1 << 20 } },
	{ "GiB", "gigabyte|gbyte|gb|gib", { QUANTITY_SIZE, (int64_t)1 << 30 } },
	{ "TiB", "terabyte|tbyte|tb|tib", { QUANTITY_SIZE, (int64_t)1 << 40 } },
	{ NULL, "count", { QUANTITY_COUNT, 1 } },
};

static bool fits_unit_line(char c)
{
	return (uint8_t)c > ' ' && c != ';';
}

static void copy_part(char *into, struct span part, char forbidden)
{
	for (size_t i = 0; i < MIN(part.size, UNIT_LIMIT); i++)
		into[i] = (char)(fits_unit_line(part.data[i]) && part.data[i] != forbidden
		                         ? part.data[i]
		                         : '_');
}

struct unit unit_of(struct span type, struct span name)
{
	struct unit unit = { 0 };

	if (!name.size || (span_equal(type, SPAN("samples")) && span_equal(name, SPAN("count"))))
		return unit;
	copy_part(unit.type, type.size ? type : SPAN("unknown"), '/');
	copy_part(unit.name, name, '\0');
	return unit;
}

struct sampling sampling_of(struct span event, int64_t nanoseconds)
{
	struct sampling sampling = { .shortest = nanoseconds,
		                     .longest = nanoseconds,
		                     .is_time = nanoseconds != 0 };

	memcpy(sampling.event, event.data, MIN(event.size, sizeof sampling.event - 1));
	return sampling;
}

void sampling_join(struct sampling *all, const struct sampling *other)
{
	if (!all->event[0] || (other->longest && !all->longest)) {
		*all = *other;
	} else if (other->longest) {
		all->shortest = MIN(all->shortest, other->shortest);
		all->longest = MAX(all->longest, other->longest);
		all->is_measured |= other->is_measured;
	}
}

bool unit_parse(struct span text, struct unit *unit)
{
	struct span name = text, type = span_take_until(&name, '/');

	if (!type.size || !name.size || !span_all(text, fits_unit_line))
		return false;
	*unit = unit_of(type, name);
	return true;
}

struct unit_text unit_text(const struct unit *unit)
{
	struct unit_text result = { "samples/count" };

	if (unit_is_known(unit))
		(void)snprintf(result.text, sizeof result.text, "%s/%s", unit->type, unit->name);
	return result;
}

struct measure unit_measure(struct span name)
{
	for (size_t i = 0; i < LENGTH(known_units); i++) {
		for (struct span rest = span_of(known_units[i].spellings); rest.size;) {
			struct span spelling = span_take_until(&rest, '|');
			bool is_plural = name.size == spelling.size + 1 && span_last(name) == 's';

			if ((is_plural || name.size == spelling.size) &&
			    strncasecmp(name.data, spelling.data, spelling.size) == 0)
				return known_units[i].measure;
		}
	}
	return (struct measure){ QUANTITY_OTHER, 1 };
}

bool units_convert(struct span old_name, struct span new_name, struct conversion *conversion)
{
	struct measure a, b;

	*conversion = (struct conversion){ 1, 1 };
	if (span_equal(old_name, new_name))
		return true;
	a = unit_measure(old_name);
	b = unit_measure(new_name);
	if (a.quantity == QUANTITY_OTHER || a.quantity != b.quantity)
		return false;
	*conversion =
		(struct conversion){ a.size / MIN(a.size, b.size), b.size / MIN(a.size, b.size) };
	return true;
}

/* Rounds to three significant digits, but keeps every digit before the point. */
static weight round_for_reading(weight value)
{
	weight step = WEIGHT(1);

	while (step > 1 && weight_abs(value) < 100 * step)
		step /= 10;
	return weight_scale(value, 1, step, ROUND_NEAREST) * step;
}

void unit_add_amount(struct buffer *out, const struct unit *unit, weight value)
{
	struct measure measure = unit_measure(span_of(unit->name));
	const char *symbol = NULL;
	weight amount = value;

	/* The largest unit that leaves at least 1, else the smallest. */
	for (size_t i = 0; value && i < LENGTH(known_units); i++) {
		const struct known_unit *known = &known_units[i];
		weight converted;

		if (!known->symbol || known->measure.quantity != measure.quantity)
			continue;
		converted = round_for_reading(
			weight_scale(value, measure.size, known->measure.size, ROUND_NEAREST));
		if (!symbol || weight_abs(converted) >= WEIGHT(1)) {
			symbol = known->symbol;
			amount = converted;
		}
	}
	buffer_add_grouped(out, amount);
	if (symbol)
		buffer_printf(out, " %s", symbol);
}
