/* A series is interned as the file that owns it, or ANY_FILE; its unit; a space; and its event. */
#include "read/ledger.h"

#define ANY_FILE SIZE_MAX

void ledger_init(struct ledger *ledger, const struct job *job)
{
	*ledger = (struct ledger){ .job = job,
		                   .files = memory_zeroed(job->files.count, sizeof *ledger->files),
		                   .mutex = PTHREAD_MUTEX_INITIALIZER };
}

void ledger_release(struct ledger *ledger)
{
	free(ledger->files);
	interner_release(&ledger->series);
	ARRAY_RELEASE(ledger->uses);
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

static uint32_t add_series(struct ledger *ledger, const struct buffer *key)
{
	uint32_t series;

	pthread_mutex_lock(&ledger->mutex);
	series = interner_add(&ledger->series, buffer_span(key));
	pthread_mutex_unlock(&ledger->mutex);
	return series;
}

void ledger_count(struct ledger_page *page, const struct profile *profile)
{
	uint64_t added = profile->added - page->counted;

	if (page->selected)
		page->uses.items[page->selected - 1].samples += added;
	page->counted = profile->added;
}

struct series_use *ledger_select(struct ledger_page *page, struct profile *profile, size_t file,
                                 struct span event, const struct unit *unit)
{
	struct ledger *ledger = page->ledger;
	/* Only a file that can be read again can be taken back out of a shared series. */
	bool shares = !ledger->keeps_files_apart && ledger->job->files.paths[file].size;
	struct series_use *use = NULL;
	uint32_t key;

	ledger_count(page, profile);
	set_key(&page->key, shares ? ANY_FILE : file, event, unit);
	key = interner_add(&page->keys, buffer_span(&page->key));
	if (key < page->last_uses.count)
		use = &page->uses.items[page->last_uses.items[key]];
	else
		ARRAY_PUSH(page->last_uses, 0);
	if (!use || use->file != file) {
		struct series_use added = { .file = file,
			                    .order = page->uses.count,
			                    .series = use ? use->series
			                                  : add_series(ledger, &page->key) };

		page->last_uses.items[key] = page->uses.count;
		ARRAY_PUSH(page->uses, added);
		use = &ARRAY_LAST(page->uses);
	}
	page->selected = page->last_uses.items[key] + 1;
	if (profile->series != use->series)
		profile_flush(profile);
	profile->series = use->series;
	return use;
}

void ledger_declare(struct ledger *ledger, size_t file, const struct unit *unit,
                    enum columns columns)
{
	struct buffer key = { 0 };

	ledger->files[file].columns = columns;
	if (!unit)
		return;
	set_key(&key, ANY_FILE, SPAN(""), unit);
	ledger->files[file].declared = add_series(ledger, &key) + 1;
	buffer_release(&key);
}

void ledger_close_page(struct ledger_page *page)
{
	for (size_t i = 0; i < page->uses.count; i++)
		ARRAY_PUSH(page->ledger->uses, page->uses.items[i]);
	buffer_release(&page->key);
	interner_release(&page->keys);
	ARRAY_RELEASE(page->last_uses);
	ARRAY_RELEASE(page->uses);
}

static int by_position(const void *first, const void *second)
{
	const struct series_use *a = first, *b = second;

	if (a->file != b->file)
		return COMPARE(a->file, b->file);
	return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->order, b->order);
}

void ledger_sort(struct ledger *ledger)
{
	struct series_use *uses = ledger->uses.items;
	/* For each series, one more than the index of its latest use. */
	size_t *latest = memory_zeroed(interner_count(&ledger->series), sizeof *latest), kept = 0;

	ARRAY_SORT(ledger->uses, by_position);
	for (size_t i = 0; i < ledger->uses.count; i++) {
		size_t *at = &latest[uses[i].series];

		if (!ledger->files[uses[i].file].is_good)
			continue;
		if (*at && uses[*at - 1].file == uses[i].file) {
			struct series_use *sum = &uses[*at - 1];

			sum->samples += uses[i].samples;
			sum->flags |= uses[i].flags;
			sum->fault = sum->fault ? sum->fault : uses[i].fault;
		} else {
			uses[kept] = uses[i];
			*at = ++kept;
		}
	}
	ledger->uses.count = kept;
	free(latest);
}

static struct span unit_and_event(const struct ledger *ledger, uint32_t series)
{
	return span_after(interner_get(&ledger->series, series), sizeof(size_t));
}

struct span ledger_event(const struct ledger *ledger, const struct series_use *use)
{
	struct span rest = unit_and_event(ledger, use->series);

	span_take_until(&rest, ' ');
	return rest;
}

static struct unit unit_of_series(const struct ledger *ledger, uint32_t series)
{
	struct span rest = unit_and_event(ledger, series), type = span_take_until(&rest, '/');

	return unit_of(type, span_take_until(&rest, ' '));
}

struct unit ledger_declared_unit(const struct ledger *ledger, size_t file)
{
	uint32_t declared = ledger->files[file].declared;

	return declared ? unit_of_series(ledger, declared - 1) : (struct unit){ 0 };
}

struct unit ledger_unit(const struct ledger *ledger, const struct series_use *use)
{
	uint32_t declared = ledger->files[use->file].declared;

	return unit_of_series(ledger, declared ? declared - 1 : use->series);
}

bool ledger_has_good_file(const struct ledger *ledger)
{
	for (size_t file = 0; file < ledger->job->files.count; file++)
		if (ledger->files[file].is_good)
			return true;
	return false;
}
