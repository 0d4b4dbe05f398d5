#include "read/events.h"

#include <inttypes.h>

#define MOST_NAMED 10

/* 2 for the very name; 1 for the same without a map's @ or an event's modifiers; else 0. */
static int closeness(struct span event, struct span wanted)
{
	if (span_equal(event, wanted))
		return 2;
	span_skip(&event, SPAN("@"));
	if (!span_skip(&event, wanted))
		return 0;
	return !event.size || event.data[0] == '/' ||
	       (event.size <= sizeof ":ukppp" && span_skip(&event, SPAN(":")) &&
	        span_all(event, is_letter));
}

static const struct tally *choose(const struct tallies *events, const char *wanted)
{
	const struct tally *best = NULL;
	int best_score = 0;

	for (size_t i = 0; i < events->list.count; i++) {
		const struct tally *event = &events->list.items[i];
		int score = wanted ? closeness(event->what, span_of(wanted))
		                   : 1 + !!(event->flags & EVENT_PREFERRED);

		if (score > best_score) {
			best = event;
			best_score = score;
		}
	}
	return best;
}

static bool fail_to_find(const struct tallies *events, struct event_choice choice,
                         struct error *error)
{
	struct buffer names = { 0 };

	for (size_t i = 0; i < MIN(events->list.count, MOST_NAMED); i++)
		buffer_printf(&names, "%s'%s'", i ? ", " : "", EXCERPT(events->list.items[i].what));
	error_format(error, "%s: there is no %s '%s'; the input has %s",
	             events->list.items[0].first.name, choice.noun, choice.wanted,
	             buffer_string(&names));
	buffer_release(&names);
	return false;
}

static void note_others(const struct job *job, const struct tallies *events,
                        const struct tally *kept, const char *noun)
{
	struct buffer note = { 0 };

	for (size_t i = 0; i < events->list.count; i++) {
		const struct tally *event = &events->list.items[i];

		note.size = 0;
		if (i < MOST_NAMED)
			buffer_printf(&note, "samples of %s '%s' left out", noun,
			              EXCERPT(event->what));
		else
			buffer_printf(&note, "samples of further %ss left out", noun);
		buffer_printf(&note, " (this is '%s'; --%s chooses)", EXCERPT(kept->what), noun);
		if (event != kept)
			tally_add(tallies_get(job->notes, buffer_span(&note)), event->count,
			          event->first, SPAN(""));
	}
	buffer_release(&note);
}

static void keep_event(struct profile *profile, struct span event)
{
	uint32_t frame = profile_frame(profile, event);
	size_t kept = 0;

	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		if (stack->frames[--stack->depth] == frame)
			profile->stacks.items[kept++] = stack;
	}
	profile->stacks.count = kept;
}

static bool select_event(const struct job *job, struct tallies *events, struct event_choice choice,
                         struct profile *profile, struct error *error)
{
	const struct tally *event;

	tallies_sort(events);
	event = choose(events, choice.wanted);
	if (!event)
		return fail_to_find(events, choice, error);
	if (event->flags & EVENT_NO_WEIGHTS)
		return FAIL(
			error,
			"%s:%" PRIu64
			": %s '%s' holds values that are not numbers; use count(), sum() or hist()",
			event->first.name, event->first.line, choice.noun, EXCERPT(event->what));
	if (!choice.wanted)
		note_others(job, events, event, choice.noun);
	keep_event(profile, event->what);
	return true;
}

bool read_one_event(const struct job *job, struct read_plan plan, struct event_choice choice,
                    struct profile *profile, struct error *error)
{
	struct tallies events = { 0 };
	bool ok;

	plan.events = &events;
	ok = read_text(job, &plan, profile, error) &&
	     (!events.list.count || select_event(job, &events, choice, profile, error));
	tallies_release(&events);
	return ok;
}
