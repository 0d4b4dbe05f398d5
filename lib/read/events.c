#include "read/events.h"

#define MOST_NAMED 10

/* The uses of one file. */
struct file_uses {
	struct series_use *first, *end;
	const struct format *format;
};

struct chooser {
	struct ledger *ledger;
	const struct string_list *wanted;
	const char *option; /* that names them; NULL if it is called as the events are */
	bool *found;        /* for each wanted name */
	ARRAY(const struct series_use *) leads; /* for each format, the event taken by default */
	struct interner named;                  /* the events that notes have named */
	struct error *error;
};

static const struct format *format_of(const struct ledger *ledger, const struct series_use *use)
{
	return ledger->files[use->file].format;
}

static struct position position_of(const struct ledger *ledger, const struct series_use *use)
{
	return job_position(ledger->job, use->file, use->line);
}

static bool is_same_event(const struct ledger *ledger, const struct series_use *a,
                          const struct series_use *b)
{
	const struct event_rules *rules = format_of(ledger, a)->events;
	struct span first = ledger_event(ledger, a), second = ledger_event(ledger, b);

	return span_equal(first, second) || (rules->is_same && rules->is_same(first, second));
}

static bool has_type(const struct ledger *ledger, const struct series_use *use, const char *type)
{
	struct unit unit = ledger_unit(ledger, use);

	return unit_is_known(&unit) && strcmp(unit.type, type) == 0;
}

/* An event may also be named by the type of its unit, as `cpu` names cpu-clock. */
static int closeness(const struct ledger *ledger, const struct series_use *use, const char *wanted)
{
	int score = format_of(ledger, use)
	                    ->events->closeness(ledger_event(ledger, use), span_of(wanted));

	return score ? 1 + score : has_type(ledger, use, wanted);
}

static bool choose_named(const struct ledger *ledger, struct file_uses file, const char *wanted)
{
	const struct series_use *best = NULL;
	int best_score = 0;

	for (const struct series_use *use = file.first; use < file.end; use++) {
		int score = closeness(ledger, use, wanted);

		if (score > best_score) {
			best = use;
			best_score = score;
		}
	}
	for (struct series_use *use = file.first; best && use < file.end; use++)
		use->is_chosen |=
			is_same_event(ledger, use, best) && closeness(ledger, use, wanted);
	return best != NULL;
}

/* The first preferred event among the uses of `format`, else the first. */
static const struct series_use *first_event(const struct ledger *ledger, struct file_uses uses)
{
	const struct series_use *first = NULL;

	for (const struct series_use *use = uses.first; use < uses.end; use++) {
		if (format_of(ledger, use) != uses.format)
			continue;
		if (use->flags & EVENT_PREFERRED)
			return use;
		first = first ? first : use;
	}
	return first;
}

static const struct series_use *lead_of(struct chooser *chooser, const struct format *format)
{
	struct series_uses all = chooser->ledger->uses;

	for (size_t i = 0; i < chooser->leads.count; i++)
		if (format_of(chooser->ledger, chooser->leads.items[i]) == format)
			return chooser->leads.items[i];
	ARRAY_PUSH(chooser->leads,
	           first_event(chooser->ledger,
	                       (struct file_uses){ all.items, all.items + all.count, format }));
	return ARRAY_LAST(chooser->leads);
}

/*
 * Takes the input's first event from this file too. A file that lacks it gives its own first event
 * if both have units, since the rule for units then says whether they can be added.
 */
static const struct series_use *choose_default(struct chooser *chooser, struct file_uses file)
{
	const struct ledger *ledger = chooser->ledger;
	const struct series_use *lead = lead_of(chooser, file.format), *best = NULL;
	struct unit lead_unit = ledger_unit(ledger, lead), unit;

	for (const struct series_use *use = file.first; !best && use < file.end; use++)
		best = is_same_event(ledger, use, lead) ? use : NULL;
	for (const struct series_use *use = file.first; !best && use < file.end; use++)
		best = has_type(ledger, use, lead_unit.type) ? use : NULL;
	if (!best) {
		best = first_event(ledger, file);
		unit = ledger_unit(ledger, best);
		best = unit_is_known(&unit) && unit_is_known(&lead_unit) ? best : lead;
	}
	for (struct series_use *use = file.first; use < file.end; use++)
		use->is_chosen = is_same_event(ledger, use, best);
	return lead;
}

static void note_left_out(struct chooser *chooser, const struct series_use *use, struct span kept)
{
	const struct ledger *ledger = chooser->ledger;
	const char *noun = format_of(ledger, use)->events->noun;
	struct span event = ledger_event(ledger, use);
	struct buffer note = { 0 };

	if (interner_add(&chooser->named, event) < MOST_NAMED)
		buffer_printf(&note, "samples of %s '%s' left out", noun, EXCERPT(event));
	else
		buffer_printf(&note, "samples of further %ss left out", noun);
	buffer_printf(&note, " (this is '%s'; --%s chooses)", EXCERPT(kept),
	              chooser->option ? chooser->option : noun);
	tally_add(tallies_get(ledger->job->notes, buffer_span(&note)), use->samples,
	          position_of(ledger, use), SPAN(""));
	buffer_release(&note);
}

static bool choose_events(struct chooser *chooser, struct file_uses file)
{
	const struct ledger *ledger = chooser->ledger;
	const struct string_list *wanted = chooser->wanted;
	struct span kept = wanted->count ? span_of(wanted->items[0])
	                                 : ledger_event(ledger, choose_default(chooser, file));
	bool has_wanted = false;

	for (size_t i = 0; i < wanted->count; i++)
		if (choose_named(ledger, file, wanted->items[i]))
			has_wanted = chooser->found[i] = true;
	for (const struct series_use *use = file.first; use < file.end; use++) {
		if (!use->is_chosen && !has_wanted)
			note_left_out(chooser, use, kept);
		if (!use->is_chosen || !(use->flags & EVENT_NO_WEIGHTS))
			continue;
		error_format(chooser->error, "%s '%s' %s", file.format->events->noun,
		             EXCERPT(ledger_event(ledger, use)),
		             use->fault ? use->fault : "holds values that are not numbers");
		return position_blame(position_of(ledger, use), chooser->error);
	}
	return true;
}

/* A format without events has nothing to choose from, but must not be of another type than wanted.
 */
static bool choose_all(struct chooser *chooser, struct file_uses file)
{
	const struct string_list *wanted = chooser->wanted;

	for (struct series_use *use = file.first; use < file.end; use++) {
		struct unit unit;

		use->is_chosen = true;
		if (!wanted->count)
			continue;
		unit = ledger_unit(chooser->ledger, use);
		if (!file.format->chooses_type && unit_is_known(&unit) &&
		    !has_type(chooser->ledger, use, wanted->items[0]))
			return FAIL(chooser->error, "%s: there is no type '%s'; it has only %s%s",
			            position_of(chooser->ledger, use).name, wanted->items[0],
			            UNIT_TEXT(&unit), type_advice(wanted->items[0]));
	}
	return true;
}

static bool fail_to_find(const struct chooser *chooser, const struct series_use *first,
                         const char *wanted)
{
	const struct ledger *ledger = chooser->ledger;
	const struct series_use *end = ledger->uses.items + ledger->uses.count;
	struct interner events = { 0 };
	struct buffer names = { 0 };

	for (const struct series_use *use = first; use < end; use++)
		if (format_of(ledger, use)->events && interner_count(&events) < MOST_NAMED)
			interner_add(&events, ledger_event(ledger, use));
	for (uint32_t i = 0; i < interner_count(&events); i++)
		buffer_printf(&names, "%s'%s'", i ? ", " : "", EXCERPT(interner_get(&events, i)));
	error_format(chooser->error, "%s: there is no %s '%s'; the input has %s",
	             position_of(ledger, first).name, format_of(ledger, first)->events->noun,
	             wanted, buffer_string(&names));
	interner_release(&events);
	buffer_release(&names);
	return false;
}

bool events_choose(struct ledger *ledger, const struct read_plan *plan, struct error *error)
{
	const struct string_list *wanted = &plan->wanted;
	struct chooser chooser = { .ledger = ledger,
		                   .option = plan->others ? "type" : NULL,
		                   .wanted = wanted,
		                   .found = memory_zeroed(wanted->count, sizeof(bool)),
		                   .error = error };
	const struct series_use *first_with_events = NULL;
	bool ok = true;

	for (size_t first = 0, end = 0; ok && first < ledger->uses.count; first = end) {
		struct series_use *uses = ledger->uses.items;
		struct file_uses file = { &uses[first], NULL, format_of(ledger, &uses[first]) };

		while (end < ledger->uses.count && uses[end].file == uses[first].file)
			end++;
		file.end = uses + end;
		if (file.format->events && !first_with_events)
			first_with_events = file.first;
		ok = (file.format->events ? choose_events : choose_all)(&chooser, file);
	}
	for (size_t i = 0; ok && first_with_events && i < wanted->count; i++)
		ok = chooser.found[i] ||
		     fail_to_find(&chooser, first_with_events, wanted->items[i]);
	free(chooser.found);
	ARRAY_RELEASE(chooser.leads);
	interner_release(&chooser.named);
	return ok;
}
