/* A series is interned as the file that owns it, its unit, a space and its event. */
#include "read/contents.h"

void contents_init(struct contents *contents, const struct job *job)
{
	*contents = (struct contents){
		.job = job,
		.files = memory_zeroed(job->files.count, sizeof *contents->files),
		.mutex = PTHREAD_MUTEX_INITIALIZER,
	};
}

void contents_release(struct contents *contents)
{
	free(contents->files);
	interner_release(&contents->series);
	ARRAY_RELEASE(contents->events);
	interner_release(&contents->threads);
}

static void set_key(struct buffer *key, size_t owner, struct span event, const struct unit *unit)
{
	key->size = 0;
	buffer_add_bytes(key, &owner, sizeof owner);
	buffer_add(key, span_of(unit->type));
	buffer_add_char(key, '/');
	buffer_add(key, span_of(unit->name));
	buffer_add_char(key, ' ');
	buffer_add(key, event);
}

static uint32_t add_series(struct contents *contents, const struct buffer *key)
{
	uint32_t series;

	pthread_mutex_lock(&contents->mutex);
	series = interner_add(&contents->series, buffer_span(key));
	pthread_mutex_unlock(&contents->mutex);
	return series;
}

struct file_event *contents_select(struct worker_contents *part, size_t file, bool shares_series,
                                   struct span event, const struct unit *unit)
{
	struct file_event *entry = NULL;
	uint32_t key;

	set_key(&part->key, shares_series ? SHARED_SERIES : file, event, unit);
	key = interner_add(&part->keys, buffer_span(&part->key));
	if (key < part->latest.count)
		entry = &part->events.items[part->latest.items[key]];
	else
		ARRAY_PUSH(part->latest, 0);
	if (!entry || entry->file != file) {
		uint32_t series = entry ? entry->series : add_series(part->all, &part->key);

		part->latest.items[key] = part->events.count;
		ARRAY_PUSH(part->events, (struct file_event){ .file = file,
		                                              .order = part->events.count,
		                                              .series = series });
		entry = &ARRAY_LAST(part->events);
	}
	sampling_join(&entry->sampling, &unit->sampling);
	return entry;
}

void contents_declare(struct contents *contents, size_t file, const struct unit *unit,
                      enum columns columns)
{
	struct buffer key = { 0 };

	contents->files[file].columns = columns;
	if (!unit)
		return;
	set_key(&key, SHARED_SERIES, SPAN(""), unit);
	contents->files[file].declared = add_series(contents, &key) + 1;
	buffer_release(&key);
}

void contents_absorb(struct worker_contents *part)
{
	for (size_t i = 0; i < part->events.count; i++)
		ARRAY_PUSH(part->all->events, part->events.items[i]);
	buffer_release(&part->key);
	interner_release(&part->keys);
	ARRAY_RELEASE(part->latest);
	ARRAY_RELEASE(part->events);
}

static int by_position(const void *first, const void *second)
{
	const struct file_event *a = first, *b = second;

	if (a->file != b->file)
		return COMPARE(a->file, b->file);
	return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->order, b->order);
}

static void add_entry(struct file_event *sum, const struct file_event *entry)
{
	sum->samples += entry->samples;
	sum->left_out += entry->left_out;
	sum->rank = MAX(sum->rank, entry->rank);
	sampling_join(&sum->sampling, &entry->sampling);
	if (entry->fault && (!sum->fault || entry->fault_line < sum->fault_line)) {
		sum->fault = entry->fault;
		sum->fault_line = entry->fault_line;
	}
}

/* The driver selects no event and no unit for a reader, which may then go on to select another. */
static bool is_unused(const struct contents *contents, const struct file_event *entry)
{
	return !entry->samples && !contents->files[entry->file].declared &&
	       span_equal(
		       span_after(interner_get(&contents->series, entry->series), sizeof(size_t)),
		       SPAN("/ "));
}

void contents_sort(struct contents *contents)
{
	struct file_event *entries = contents->events.items;
	/* For each series, one more than the index of its latest entry. */
	size_t *latest = memory_zeroed(interner_count(&contents->series), sizeof *latest), kept = 0;

	ARRAY_SORT(contents->events, by_position);
	for (size_t i = 0; i < contents->events.count; i++) {
		size_t *at = &latest[entries[i].series];

		if (!contents->files[entries[i].file].is_good || is_unused(contents, &entries[i]))
			continue;
		if (*at && entries[*at - 1].file == entries[i].file) {
			add_entry(&entries[*at - 1], &entries[i]);
		} else {
			entries[kept] = entries[i];
			*at = ++kept;
		}
	}
	contents->events.count = kept;
	free(latest);
}

static struct event event_of_series(const struct contents *contents, uint32_t series)
{
	struct span rest = span_after(interner_get(&contents->series, series), sizeof(size_t));
	struct span type = span_take_until(&rest, '/'), unit = span_take_until(&rest, ' ');

	return (struct event){ .name = rest, .unit = unit_of(type, unit) };
}

struct unit contents_declared_unit(const struct contents *contents, size_t file)
{
	uint32_t declared = contents->files[file].declared;

	return declared ? event_of_series(contents, declared - 1).unit : (struct unit){ 0 };
}

struct event contents_event(const struct contents *contents, const struct file_event *entry)
{
	uint32_t declared = contents->files[entry->file].declared;
	struct event event = event_of_series(contents, declared ? declared - 1 : entry->series);
	struct sampling *sampling = &event.unit.sampling;

	event.rank = entry->rank;
	*sampling = entry->sampling;
	if (sampling->may_vary && sampling->shortest != sampling->longest)
		sampling->shortest = sampling->longest = 0;
	return event;
}

size_t contents_owner(const struct contents *contents, uint32_t series)
{
	size_t owner;

	memcpy(&owner, interner_get(&contents->series, series).data, sizeof owner);
	return owner;
}

bool contents_have_good_file(const struct contents *contents)
{
	for (size_t file = 0; file < contents->job->files.count; file++)
		if (contents->files[file].is_good)
			return true;
	return false;
}
