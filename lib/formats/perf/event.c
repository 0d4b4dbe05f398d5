#include "formats/perf/event.h"

struct event_name {
	struct span pmu, name, terms, modifiers;
};

static bool is_modifier(char c)
{
	return c && strchr("ukhIGHpPSDWebRX", c);
}

static struct span chop_modifiers(struct span *text)
{
	size_t count = span_trailing(*text, is_modifier);
	struct span rest = span_head(*text, text->size - count);
	struct span modifiers = span_after(*text, rest.size);

	if (!count || !span_chop(&rest, SPAN(":")))
		return SPAN("");
	*text = rest;
	return modifiers;
}

/* True for a term that says how to record an event, and so does not name one. */
static bool is_setting(struct span term)
{
	span_skip(&term, SPAN("no-"));
	return !term.size || span_has(term, '=') || span_equal(term, SPAN("inherit")) ||
	       span_equal(term, SPAN("overwrite")) || span_equal(term, SPAN("percore"));
}

/*
 * The first four are all `cycles`. The last has no name but its terms.
 *
 *     cycles:ppp    cycles/period=1000/    cpu_core/cycles/P    cpu_core/cycles:P/
 *     cpu/event=0xc4,umask=0x20/u
 */
static struct event_name parse_event(struct span text)
{
	struct event_name event = { .pmu = SPAN(""), .name = span_take_until(&text, '/') };
	struct span rest, first;

	event.terms = span_take_until(&text, '/');
	event.modifiers = chop_modifiers(event.terms.size ? &event.terms : &event.name);
	span_skip(&text, SPAN(":"));
	if (text.size)
		event.modifiers = text;
	rest = event.terms;
	first = span_take_until(&rest, ',');
	if (span_starts(first, SPAN("event=")) || span_starts(first, SPAN("config=")))
		return (struct event_name){ event.name, event.terms, SPAN(""), event.modifiers };
	return is_setting(first) ? event
	                         : (struct event_name){ event.name, first, rest, event.modifiers };
}

static unsigned rank_of(struct span name)
{
	static const char *const defaults[] = { "cycles", "task-clock", "cpu-clock" };

	for (unsigned i = 0; i < LENGTH(defaults); i++)
		if (span_equal(name, span_of(defaults[i])))
			return i + 1;
	return 0;
}

bool perf_select_event(struct parser *parser, const char *at, struct span event, bool has_periods)
{
	struct span name = parse_event(event).name;
	bool is_clock = span_equal(name, SPAN("cpu-clock")) || span_equal(name, SPAN("task-clock"));
	bool weighs_periods = has_periods && parser->sink.options->weight != WEIGH_SAMPLES;
	struct unit unit = { .sampling = sampling_of(is_clock ? SPAN("cpu") : name, 0) };

	if (weighs_periods && name.size)
		unit = is_clock ? unit_of(SPAN("cpu"), SPAN("nanoseconds"))
		                : unit_of(name, SPAN("count"));
	parser_select(parser, at, event, &unit)->rank = rank_of(name);
	return weighs_periods;
}

/* Only a clock keeps its period when perf is given a frequency. */
void perf_note_period(struct sink *sink, int64_t period)
{
	struct sampling *all = &sink->event->sampling, own;

	if (period == all->longest || strcmp(all->event, "cpu") != 0)
		return;
	own = sampling_of(SPAN("cpu"), period);
	own.may_vary = true;
	sampling_join(all, &own);
}

static bool is_precision(char c)
{
	return c == 'p' || c == 'P';
}

/* A bit for each modifier. Kinds of core differ in how precise they can be, so p, pp and P agree.
 */
static uint64_t modifier_set(struct span modifiers)
{
	uint64_t set = 0;

	for (size_t i = 0; i < modifiers.size; i++)
		set |= 1ULL << ((is_precision(modifiers.data[i]) ? 'p' : modifiers.data[i]) & 63);
	return set;
}

/* A CPU with two kinds of core counts one event on two PMUs. */
static bool is_same_event(struct span first, struct span second)
{
	struct event_name a = parse_event(first), b = parse_event(second);

	return a.pmu.size && b.pmu.size && !span_equal(a.pmu, b.pmu) &&
	       span_equal(a.name, b.name) && span_equal(a.terms, b.terms) &&
	       modifier_set(a.modifiers) == modifier_set(b.modifiers);
}

/* 2 if a part is as wanted, 1 if the user left it out, and 0 if it differs. */
static int part_closeness(struct span part, struct span wanted)
{
	return span_equal(part, wanted) ? 2 : !wanted.size;
}

static int event_closeness(struct span text, struct span wanted_text)
{
	struct event_name event = parse_event(text), wanted = parse_event(wanted_text);

	if (!span_equal(event.name, wanted.name))
		return event.pmu.size && !wanted.pmu.size && span_equal(event.pmu, wanted.name);
	return part_closeness(event.pmu, wanted.pmu) * part_closeness(event.terms, wanted.terms) *
	               part_closeness(event.modifiers, wanted.modifiers) +
	       span_equal(text, wanted_text);
}

const struct event_rules perf_events = { .noun = "event",
	                                 .closeness = event_closeness,
	                                 .is_same = is_same_event };
