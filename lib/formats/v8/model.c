#include "formats/v8/model.h"

#include <inttypes.h>

#include "base/id_map.h"

#define DAMAGED "; the profile is damaged, so record it again"

struct linker {
	struct v8_profile *profile;
	struct error *error;
	/* V8 numbers nodes from 1, so only the ids of other writers need the map. */
	uint32_t *dense;
	struct id_map sparse;
};

static uint32_t index_of(const struct linker *linker, uint32_t id)
{
	return id <= linker->profile->nodes.count ? linker->dense[id]
	                                          : id_map_get(&linker->sparse, id);
}

static bool index_nodes(struct linker *linker)
{
	const struct v8_profile *profile = linker->profile;

	for (uint32_t i = 0; i < profile->nodes.count; i++) {
		uint32_t id = profile->nodes.items[i].id;

		if (id == NO_ID)
			continue;
		if (index_of(linker, id) != NO_ID)
			return FAIL(linker->error, "two nodes have the id %" PRIu32 DAMAGED, id);
		if (id <= profile->nodes.count)
			linker->dense[id] = i;
		else
			id_map_set(&linker->sparse, id, i);
	}
	return true;
}

/* Replaces an id, which `user` names, with its node's index. */
static bool resolve(const struct linker *linker, uint32_t *id, const char *user)
{
	uint32_t index = index_of(linker, *id);

	if (index == NO_ID)
		return FAIL(linker->error, "%s has the unknown node id %" PRIu32 DAMAGED, user,
		            *id);
	*id = index;
	return true;
}

static bool adopt(const struct linker *linker, uint32_t parent, uint32_t child)
{
	struct v8_node *node = &linker->profile->nodes.items[child];

	if (node->parent != NO_ID && node->parent != parent)
		return FAIL(linker->error,
		            "node %" PRIu32 " has two parents, or is part of a cycle" DAMAGED,
		            node->id);
	node->parent = parent;
	return true;
}

static bool resolve_all(const struct linker *linker)
{
	struct v8_profile *profile = linker->profile;
	bool ok = true;

	for (size_t i = 0; ok && i < profile->children.count; i++) {
		struct v8_link link = profile->children.items[i];

		ok = resolve(linker, &link.other, "a child") &&
		     adopt(linker, link.node, link.other);
	}
	for (size_t i = 0; ok && i < profile->parents.count; i++) {
		struct v8_link link = profile->parents.items[i];

		ok = resolve(linker, &link.other, "a parent") &&
		     adopt(linker, link.other, link.node);
	}
	for (size_t i = 0; ok && i < profile->samples.count; i++)
		ok = resolve(linker, &profile->samples.items[i], "a sample");
	return ok;
}

/* Climbs from each node to one that has been met. If this same climb met it, that is a cycle. */
static bool check_cycles(const struct v8_profile *profile, struct error *error)
{
	const struct v8_node *nodes = profile->nodes.items;
	uint32_t *met_from = ids_new(profile->nodes.count);
	bool ok = true;

	for (uint32_t first = 0; ok && first < profile->nodes.count; first++) {
		uint32_t at = first;

		for (; at != NO_ID && met_from[at] == NO_ID; at = nodes[at].parent)
			met_from[at] = first;
		if (at != NO_ID && met_from[at] == first)
			ok = FAIL(error, "node %" PRIu32 " is part of a cycle" DAMAGED,
			          nodes[at].id);
	}
	free(met_from);
	return ok;
}

bool v8_link_nodes(struct v8_profile *profile, struct error *error)
{
	struct linker linker = { profile, error, ids_new(profile->nodes.count + 1), { 0 } };
	bool ok = index_nodes(&linker) && resolve_all(&linker) && check_cycles(profile, error);

	free(linker.dense);
	id_map_release(&linker.sparse);
	return ok;
}

static void append_links(struct v8_links *links, const struct v8_links *added, uint32_t first_node)
{
	for (size_t i = 0; i < added->count; i++)
		ARRAY_PUSH(*links, (struct v8_link){ first_node + added->items[i].node,
		                                     added->items[i].other });
}

void v8_append(struct v8_profile *profile, const struct v8_profile *part)
{
	uint32_t first_node = (uint32_t)profile->nodes.count;

	append_links(&profile->children, &part->children, first_node);
	append_links(&profile->parents, &part->parents, first_node);
	ARRAY_APPEND(profile->nodes, part->nodes.items, part->nodes.count);
	for (size_t i = first_node; i < profile->nodes.count; i++)
		profile->nodes.items[i].parent +=
			profile->nodes.items[i].parent == NO_ID ? 0 : first_node;
	ARRAY_APPEND(profile->samples, part->samples.items, part->samples.count);
	ARRAY_APPEND(profile->times, part->times.items, part->times.count);
	profile->time_count += part->time_count;
	profile->end = MAX(profile->end, part->end);
	profile->has_deltas |= part->has_deltas;
	profile->has_samples |= part->has_samples;
}

void v8_release(struct v8_profile *profile)
{
	ARRAY_RELEASE(profile->nodes);
	ARRAY_RELEASE(profile->children);
	ARRAY_RELEASE(profile->parents);
	ARRAY_RELEASE(profile->samples);
	ARRAY_RELEASE(profile->times);
}
