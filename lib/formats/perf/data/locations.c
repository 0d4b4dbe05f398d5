#include "formats/perf/data/locations.h"

#include "formats/perf/name.h"

static void add_location(struct locations *locations, struct module *module, uint64_t offset)
{
	ARRAY_PUSH(locations->unnamed, (uint32_t)locations->list.count);
	ARRAY_PUSH(locations->list,
	           (struct location){ .module = module, .offset = offset, .has_rule = !module });
	ARRAY_PUSH(locations->names, (struct location_name){ 0 });
}

void locations_init(struct locations *locations, const struct modules *modules)
{
	*locations = (struct locations){
		.modules = modules,
		.recent = memory_zeroed(RECENT_ADDRESSES, sizeof *locations->recent),
	};
	add_location(locations, NULL, 0);
}

uint32_t locations_find(struct locations *locations, const struct address_space *memory,
                        uint64_t address)
{
	const struct range *range = range_map_find(memory->ranges, address);
	struct module *module = range ? range->owner : memory->elsewhere;
	uint64_t offset = range ? address - range->start + range->offset : 0;
	uint32_t index;

	if (!module)
		return NOWHERE;
	while (locations->by_module.count <= module->index)
		ARRAY_PUSH(locations->by_module, (struct id_map){ 0 });
	index = id_map_add(&locations->by_module.items[module->index], offset,
	                   (uint32_t)locations->list.count);
	if (index == locations->list.count)
		add_location(locations, module, offset);
	return index;
}

/* The caller holds the lock of the location's module. */
static void name_location(struct locations *locations, uint32_t index, struct sink *sink,
                          const struct perf_options *options)
{
	const struct location *location = &locations->list.items[index];
	struct location_name *name = &locations->names.items[index];
	struct source_frames *found = &locations->found;
	struct module *module = location->module;

	found->count = 0;
	if (!module)
		ARRAY_PUSH(*found, (struct frame){ .function = SPAN("") });
	else if (module_name(locations->modules, module, location->offset, found))
		name->flawed = module;
	name->first = (uint32_t)locations->frames.count;
	name->count = (uint32_t)found->count;
	for (size_t i = 0; i < found->count; i++) {
		struct perf_frame as_printed = { .symbol = found->items[i].function,
			                         .library =
			                                 module ? module->key.library : SPAN("") };
		struct frame frame = perf_frame_parts(&as_printed, options, &locations->room);

		frame.file = found->items[i].file;
		frame.line = found->items[i].line;
		ARRAY_PUSH(locations->frames, sink_frame(sink, &frame));
	}
}

/* Waits for at most one lock, so that the worker turns to what else has become free meanwhile. */
static void name_some(struct locations *locations, struct sink *sink,
                      const struct perf_options *options, bool waits)
{
	const struct module *last = NULL;
	pthread_mutex_t *lock = NULL;
	bool has_lock = true;
	size_t left = 0;

	for (size_t i = 0; i < locations->unnamed.count; i++) {
		uint32_t index = locations->unnamed.items[i];
		struct module *module = locations->list.items[index].module;

		if (module != last) {
			if (lock && has_lock)
				pthread_mutex_unlock(lock);
			lock = module_names_lock(locations->modules, module);
			has_lock = (waits ? pthread_mutex_lock : pthread_mutex_trylock)(lock) == 0;
			waits = false;
			last = module;
		}
		if (has_lock)
			name_location(locations, index, sink, options);
		else
			locations->unnamed.items[left++] = index;
	}
	if (lock && has_lock)
		pthread_mutex_unlock(lock);
	locations->unnamed.count = left;
}

bool locations_name(struct locations *locations, struct sink *sink,
                    const struct perf_options *options, bool must_finish)
{
	name_some(locations, sink, options, false);
	while (must_finish && locations->unnamed.count)
		name_some(locations, sink, options, true);
	return !locations->unnamed.count;
}

void locations_release(struct locations *locations)
{
	for (size_t i = 0; i < locations->by_module.count; i++)
		id_map_release(&locations->by_module.items[i]);
	free(locations->recent);
	ARRAY_RELEASE(locations->by_module);
	ARRAY_RELEASE(locations->list);
	ARRAY_RELEASE(locations->names);
	ARRAY_RELEASE(locations->frames);
	ARRAY_RELEASE(locations->unnamed);
	ARRAY_RELEASE(locations->found);
	buffer_release(&locations->room);
}
