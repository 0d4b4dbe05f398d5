/*
 * One worker's table of the places in code that its samples have been at. A location is a module
 * and an offset, so that processes share it. Each is unwound and named once.
 */
#ifndef FORMATS_PERF_DATA_LOCATIONS_H
#define FORMATS_PERF_DATA_LOCATIONS_H

#include "formats/perf/data/machine.h"
#include "formats/perf/perf.h"

/* The location of every address that nothing is mapped at. */
#define NOWHERE 0

#define RECENT_ADDRESSES (1 << 14)

struct location {
	struct module *module;
	uint64_t offset;
	bool has_rule;
	struct unwind_rule rule;
};

struct location_name {
	uint32_t first, count; /* of its frames, root first */
	struct module *flawed; /* its module, if that is why it has no name */
};

struct recent_address {
	uint64_t address;
	uint32_t version, location;
};

struct locations {
	const struct modules *modules;
	struct recent_address *recent;
	ARRAY(struct id_map) by_module; /* from offsets to locations */
	ARRAY(struct location) list;

	ARRAY(struct location_name) names; /* for each location, once it is named */
	struct frames frames, unnamed;
	struct source_frames found;
	struct buffer room;
};

void locations_init(struct locations *locations, const struct modules *modules);

/* The slow path of locations_at(). */
uint32_t locations_find(struct locations *locations, const struct address_space *memory,
                        uint64_t address);

static ALWAYS_INLINE uint32_t locations_at(struct locations *locations,
                                           const struct address_space *memory, uint64_t address)
{
	const uint64_t odd = 0x9e3779b97f4a7c15U;
	struct recent_address *recent =
		&locations->recent[((address + memory->version) * odd >> 32) % RECENT_ADDRESSES];

	if (UNLIKELY(recent->address != address || recent->version != memory->version))
		*recent = (struct recent_address){ address, memory->version,
			                           locations_find(locations, memory, address) };
	return recent->location;
}

/* Valid until another location is added. */
static ALWAYS_INLINE const struct unwind_rule *locations_rule(struct locations *locations,
                                                              uint32_t index)
{
	struct location *location = &locations->list.items[index];

	if (UNLIKELY(!location->has_rule)) {
		location->rule =
			module_unwind_rule(locations->modules, location->module, location->offset);
		location->has_rule = true;
	}
	return &location->rule;
}

/*
 * Names the new locations. Unless it `must_finish`, it leaves those whose modules another worker is
 * busy with. Returns true if none is left.
 */
bool locations_name(struct locations *locations, struct sink *sink,
                    const struct perf_options *options, bool must_finish);

void locations_release(struct locations *locations);

#endif
