#include "read/events.h"

#define MOST_LISTED 30

void chooser_init(struct event_chooser *chooser, const struct sample_options *options,
                  const struct event_rules *rules)
{
	static const struct event_rules only_one = { .noun = "type" };

	*chooser = (struct event_chooser){
		.options = options,
		.rules = rules ? rules : &only_one,
		.found = memory_zeroed(options->types.count, sizeof(bool)),
	};
}

void chooser_release(struct event_chooser *chooser)
{
	free(chooser->found);
	buffer_release(&chooser->lead_name);
}

static bool is_same(const struct event_chooser *chooser, const struct event *a,
                    const struct event *b)
{
	return span_equal(a->name, b->name) ||
	       (chooser->rules->is_same && chooser->rules->is_same(a->name, b->name));
}

static bool suits_weight(const struct event_chooser *chooser, const struct event *event)
{
	if (chooser->options->weight == WEIGH_TIME)
		return unit_measure(span_of(event->unit.name)).quantity == QUANTITY_TIME;
	return chooser->options->weight == WEIGH_AS_USUAL || !unit_is_known(&event->unit);
}

/* An event also goes by the type of its unit, or by what it samples, as `cpu` names cpu-clock. */
static int closeness(const struct event_chooser *chooser, const struct event *event,
                     const char *wanted)
{
	int score = chooser->rules->closeness
	                    ? chooser->rules->closeness(event->name, span_of(wanted))
	                    : span_equal(event->name, span_of(wanted));

	if (score)
		return 2 + score;
	if (unit_is_known(&event->unit))
		return 2 * (strcmp(event->unit.type, wanted) == 0);
	return strcmp(wanted, "samples") == 0 ||
	       (*wanted && strcmp(event->unit.sampling.event, wanted) == 0);
}

static bool choose_named(const struct event_chooser *chooser, struct events events,
                         const char *wanted)
{
	const struct event *best = NULL, *end = events.items + events.count;
	int best_score = 0;

	for (const struct event *event = events.items; event < end; event++) {
		int score = suits_weight(chooser, event) ? closeness(chooser, event, wanted) : 0;

		if (score > best_score ||
		    (score && score == best_score && event->rank > best->rank)) {
			best = event;
			best_score = score;
		}
	}
	for (struct event *event = events.items; best && event < end; event++)
		event->is_chosen |=
			is_same(chooser, event, best) && closeness(chooser, event, wanted);
	return best != NULL;
}

/* The file's own default, or NULL if nothing suits the weight. */
static const struct event *highest(const struct event_chooser *chooser, struct events events)
{
	const struct event *best = NULL;

	for (const struct event *event = events.items; event < events.items + events.count; event++)
		if (suits_weight(chooser, event) && (event->rank || !chooser->rules->needs_rank) &&
		    (!best || event->rank > best->rank))
			best = event;
	return best;
}

void chooser_preview(struct event_chooser *chooser, struct events events)
{
	const struct event *best = highest(chooser, events);

	if (!best || (chooser->has_lead && best->rank <= chooser->lead.rank))
		return;
	buffer_set(&chooser->lead_name, best->name);
	chooser->lead = *best;
	chooser->lead.name = buffer_span(&chooser->lead_name);
	chooser->has_lead = true;
}

/* A file that lacks the lead gives its own default. The rule for units then says if they fit. */
static bool choose_default(struct event_chooser *chooser, struct events events)
{
	const struct event *best = NULL, *end = events.items + events.count, *event;

	if (!chooser->has_lead)
		chooser_preview(chooser, events);
	if (!highest(chooser, events))
		return false;
	for (event = events.items; !best && event < end; event++)
		if (suits_weight(chooser, event) && is_same(chooser, event, &chooser->lead))
			best = event;
	for (event = events.items; !best && event < end; event++)
		if (unit_is_known(&event->unit) && unit_equal(&event->unit, &chooser->lead.unit))
			best = event;
	if (!best && chooser->rules->needs_lead)
		return false;
	best = best ? best : highest(chooser, events);
	for (struct event *it = events.items; it < end; it++)
		it->is_chosen = is_same(chooser, it, best);
	return true;
}

static void add_event(struct buffer *out, const struct event *event)
{
	bool names_type = span_equal(event->name, span_of(event->unit.type));

	if (event->name.size && !names_type)
		buffer_printf(out, "'%s'", EXCERPT(event->name));
	else if (unit_is_known(&event->unit))
		buffer_printf(out, "%s", UNIT_TEXT(&event->unit));
	else
		buffer_add(out, SPAN("plain counts, with no unit"));
	if (event->name.size && !names_type && unit_is_known(&event->unit))
		buffer_printf(out, " in %s", UNIT_TEXT(&event->unit));
}

bool chooser_fail(const struct event_chooser *chooser, struct events events, const char *wanted,
                  struct error *error)
{
	static const char *const weighed[] = { [WEIGH_AS_USUAL] = "",
		                               [WEIGH_SAMPLES] = " that counts samples",
		                               [WEIGH_TIME] = " that is weighed in time" };
	struct buffer text = { 0 };

	buffer_printf(&text, "there is no %s", chooser->rules->noun);
	if (wanted)
		buffer_printf(&text, " '%s'", wanted);
	else if (chooser->rules->needs_rank)
		buffer_add(&text, SPAN(" to take by default"));
	buffer_printf(&text, "%s; it has ", weighed[chooser->options->weight]);
	for (size_t i = 0; i < MIN(events.count, MOST_LISTED); i++) {
		if (i && span_equal(events.items[i].name, events.items[i - 1].name) &&
		    unit_equal(&events.items[i].unit, &events.items[i - 1].unit))
			continue;
		buffer_add(&text, i ? SPAN(", ") : SPAN(""));
		add_event(&text, &events.items[i]);
	}
	error_format(error, "%s%s%s", buffer_string(&text),
	             events.count > MOST_LISTED ? " and more" : "",
	             wanted && strchr(wanted, '/') && !chooser->rules->closeness
	                     ? "; name the type without its unit"
	                     : "");
	buffer_release(&text);
	return false;
}

bool chooser_choose(struct event_chooser *chooser, struct events events, struct error *error)
{
	const struct string_list *wanted = &chooser->options->types;
	bool has_choice = !wanted->count && choose_default(chooser, events);

	for (size_t i = 0; i < wanted->count; i++)
		if (choose_named(chooser, events, wanted->items[i]))
			has_choice = chooser->found[i] = true;
	if (!has_choice && !wanted->count && chooser->rules->needs_lead && chooser->has_lead)
		return chooser_fail(chooser, events, buffer_string(&chooser->lead_name), error);
	return has_choice ||
	       chooser_fail(chooser, events, wanted->count ? wanted->items[0] : NULL, error);
}
