#include "read/choice.h"

#define MOST_NAMED 10

/* Goes through the files that hold anything. */
struct file_cursor {
	const struct contents *contents;
	size_t next;
	const struct format *format;
	struct file_event *entries;
	struct events events; /* one for each of the entries */
};

static struct position position_of(const struct contents *contents, const struct file_event *entry)
{
	return job_position(contents->job, entry->file, entry->line);
}

static bool next_file(struct file_cursor *file)
{
	const struct file_events *all = &file->contents->events;

	for (bool is_empty = true; is_empty;) {
		if (file->next == all->count) {
			ARRAY_RELEASE(file->events);
			return false;
		}
		file->entries = &all->items[file->next];
		file->format = file->contents->files[file->entries->file].format;
		for (file->events.count = 0;
		     file->next < all->count && all->items[file->next].file == file->entries->file;
		     file->next++) {
			const struct file_event *entry = &all->items[file->next];

			ARRAY_PUSH(file->events, contents_event(file->contents, entry));
			is_empty &=
				!entry->samples && !unit_is_known(&ARRAY_LAST(file->events).unit);
		}
	}
	return true;
}

struct choosers {
	const struct read_plan *plan;
	ARRAY(const struct format *) formats;
	ARRAY(struct event_chooser) list; /* for each of those */
};

static struct event_chooser *chooser_of(struct choosers *choosers, const struct format *format)
{
	for (size_t i = 0; i < choosers->formats.count; i++)
		if (choosers->formats.items[i] == format)
			return &choosers->list.items[i];
	ARRAY_PUSH(choosers->formats, format);
	ARRAY_PUSH(choosers->list, (struct event_chooser){ 0 });
	chooser_init(&ARRAY_LAST(choosers->list), &choosers->plan->samples, format->events);
	return &ARRAY_LAST(choosers->list);
}

static bool choose_in_file(struct choosers *choosers, struct file_cursor *file,
                           struct agreement *agreement, struct error *error)
{
	struct event_chooser *chooser = chooser_of(choosers, file->format);
	struct position position = job_position(file->contents->job, file->entries->file, 0);

	for (size_t i = 0; unit_is_known(&choosers->plan->unit) && i < file->events.count; i++)
		file->events.items[i].unit = choosers->plan->unit;
	if (!chooser_choose(chooser, file->events, error))
		return position_blame(position, error);
	for (size_t i = 0; i < file->events.count; i++) {
		struct file_event *entry = &file->entries[i];
		const struct event *event = &file->events.items[i];

		if (!(entry->is_chosen = event->is_chosen))
			continue;
		if (entry->fault) {
			position.line = entry->fault_line;
			error_format(error, "%s '%s' %s", chooser->rules->noun,
			             EXCERPT(event->name), entry->fault);
			return position_blame(position, error);
		}
		if (!agreement_add(agreement, &event->unit, position.name, entry->samples != 0,
		                   error))
			return false;
	}
	return true;
}

/* Each file has one of the types that the user named, but some type may be in none of them. */
static bool check_found(struct choosers *choosers, const struct contents *contents,
                        struct error *error)
{
	const struct string_list *wanted = &choosers->plan->samples.types;
	struct file_cursor file = { .contents = contents };

	for (size_t type = 0; type < wanted->count; type++) {
		bool is_found = false;

		for (size_t i = 0; i < choosers->list.count; i++)
			is_found |= choosers->list.items[i].found[type];
		if (is_found || !next_file(&file))
			continue;
		chooser_fail(&choosers->list.items[0], file.events, wanted->items[type], error);
		ARRAY_RELEASE(file.events);
		return position_blame(job_position(contents->job, file.entries->file, 0), error);
	}
	return true;
}

bool choose_events(struct contents *contents, const struct read_plan *plan,
                   struct agreement *agreement, struct error *error)
{
	struct choosers choosers = { .plan = plan };
	struct file_cursor file = { .contents = contents };
	bool ok = true;

	*agreement = (struct agreement){ .mixing = plan->samples.types.count > 1 ? MIX_ALL
		                                                                 : MIX_AMOUNTS };
	while (next_file(&file))
		chooser_preview(chooser_of(&choosers, file.format), file.events);
	for (file.next = 0; ok && next_file(&file);)
		ok = choose_in_file(&choosers, &file, agreement, error);
	ok = ok && check_found(&choosers, contents, error);
	for (size_t i = 0; ok && i < contents->events.count; i++) {
		struct file_event *entry = &contents->events.items[i];
		struct event event = contents_event(contents, entry);

		entry->factor = entry->is_chosen ? agreement_factor(agreement, &event.unit) : 0;
	}
	for (size_t i = 0; i < choosers.list.count; i++)
		chooser_release(&choosers.list.items[i]);
	ARRAY_RELEASE(choosers.formats);
	ARRAY_RELEASE(choosers.list);
	ARRAY_RELEASE(file.events);
	return ok;
}

static void note_in_file(const struct file_cursor *file, const char *option, struct interner *named,
                         struct interner *unranked)
{
	const char *noun = file->format->events->noun;
	struct buffer text = { 0 };
	size_t kept = 0;

	while (!file->entries[kept].is_chosen)
		kept++;
	for (size_t i = 0; i < file->events.count; i++) {
		const struct file_event *entry = &file->entries[i];
		struct span name = file->events.items[i].name;

		if (entry->is_chosen)
			continue;
		if (!entry->rank && file->format->events->needs_rank) {
			interner_add(unranked, name);
			continue;
		}
		text.size = 0;
		if (interner_add(named, name) < MOST_NAMED)
			buffer_printf(&text, "samples of %s '%s' left out", noun, EXCERPT(name));
		else
			buffer_printf(&text, "samples of further %ss left out", noun);
		buffer_printf(&text, " (this is '%s'; --%s chooses)",
		              EXCERPT(file->events.items[kept].name), option ? option : noun);
		job_count(file->contents->job, position_of(file->contents, entry),
		          buffer_string(&text), entry->samples);
	}
	buffer_release(&text);
}

void note_other_events(const struct contents *contents, const struct read_plan *plan)
{
	const char *option = plan->others ? "type" : NULL;
	struct file_cursor file = { .contents = contents };
	struct interner named = { 0 }, unranked = { 0 };
	struct buffer list = { 0 };

	while (!plan->samples.types.count && next_file(&file))
		if (file.format->events)
			note_in_file(&file, option, &named, &unranked);
	add_sorted_list(&list, "", &unranked);
	if (list.size)
		job_warn(contents->job, NO_POSITION,
		         "other events with stacks, which --%s takes: %s",
		         option ? option : "event", buffer_string(&list));
	interner_release(&named);
	interner_release(&unranked);
	buffer_release(&list);
}

bool check_kept(const struct contents *contents, const struct sample_options *options,
                struct error *error)
{
	uint64_t samples = 0, left_out = 0;
	struct buffer text = { 0 };

	for (size_t i = 0; i < contents->events.count; i++) {
		const struct file_event *entry = &contents->events.items[i];

		samples += entry->is_chosen ? entry->samples : 0;
		left_out += entry->is_chosen ? entry->left_out : 0;
	}
	if (!samples || left_out < samples)
		return true;
	buffer_add(&text, SPAN("no sample is"));
	if (options->only_thread.source)
		buffer_printf(&text, " of a thread that matches '%s'", options->only_thread.source);
	if (options->during.is_given)
		buffer_printf(&text, " in the range of --during; the %srecording lasts %.3f s",
		              contents->job->files.count > 1 ? "longest " : "",
		              (double)contents->last_time / 1e9);
	add_sorted_list(&text, "; the threads are ", &contents->threads);
	error_format(error, "%s", buffer_string(&text));
	buffer_release(&text);
	return job_blame(contents->job, error);
}

bool choose_columns(const struct contents *contents, bool *is_diff, struct error *error)
{
	struct position first[LOOKS_LIKE_TWO + 1] = { 0 };

	for (size_t i = contents->events.count; i--;) {
		const struct file_event *entry = &contents->events.items[i];
		enum columns columns = contents->files[entry->file].columns;

		if (entry->samples || columns == TWO_COLUMNS)
			first[columns] = job_position(contents->job, entry->file, 0);
	}
	if (first[ONE_COLUMN].name && first[TWO_COLUMNS].name)
		return FAIL(error, "%s: it is a diff, with two columns, but %s has only one",
		            first[TWO_COLUMNS].name, first[ONE_COLUMN].name);
	*is_diff =
		!first[ONE_COLUMN].name && (first[TWO_COLUMNS].name || first[LOOKS_LIKE_TWO].name);
	if (*is_diff && first[LOOKS_LIKE_TWO].name)
		job_warn(
			contents->job, first[LOOKS_LIKE_TWO],
			"every line ends in two numbers, so it is taken as a diff; --no-diff takes only the last as the weight");
	return true;
}
