#include "formats/pprof/namer.h"

#include <inttypes.h>
#include <stdio.h>

/* Building a shorter name again takes less time than remembering it. */
#define LONG_NAME 256

/* All that a frame's name depends on. Strings are indexes, and 0 where they play no part. */
struct recipe {
	int64_t name, system_name, mapping_file, source_file;
	int64_t line;
	uint64_t address;
};

void namer_init(struct namer *namer, const Wire__Profile *wire, struct profile *profile,
                bool adds_lines)
{
	*namer = (struct namer){ .wire = wire,
		                 .profile = profile,
		                 .adds_lines = adds_lines,
		                 .plain = ids_new(wire->n_strings) };
}

void namer_release(struct namer *namer)
{
	free(namer->plain);
	interner_release(&namer->recipes);
	ARRAY_RELEASE(namer->long_frames);
	buffer_release(&namer->name);
}

static struct recipe recipe_of(const struct namer *namer, const Wire__Location *location,
                               const Wire__Line *line)
{
	const Wire__Profile *wire = namer->wire;
	const Wire__Function *function = wire_function(wire, line);
	int64_t file = location->mapping_id ? wire->mappings[location->mapping_id - 1]->file : 0;
	struct recipe recipe = { .name = wire_function_name(wire, function) };

	if (!wire_string(wire, recipe.name).size) {
		recipe.mapping_file = file;
		recipe.address = location->address;
	} else if (recipe.name == function->name &&
	           wire_string(wire, file).size == wire_string(wire, function->system_name).size) {
		recipe.mapping_file = file;
		recipe.system_name = function->system_name;
	}
	if (namer->adds_lines) {
		recipe.source_file = function->file;
		recipe.line = line->line;
	}
	return recipe;
}

static bool is_in_base_name(char c)
{
	return c != '/' && c != '\\';
}

/*
 *     parse            a function
 *     libc`read        one whose system name is its mapping's file, as folded2pprof writes it
 *     libc.so`0x1100   no function, in a mapping that has a file
 *     0x1100           no function and no file
 */
static uint32_t build_frame(struct namer *namer, const struct recipe *recipe)
{
	const Wire__Profile *wire = namer->wire;
	struct span module = wire_string(wire, recipe->mapping_file);
	struct frame frame = { .function = wire_string(wire, recipe->name),
		               .file = wire_string(wire, recipe->source_file),
		               .line = recipe->line };
	char address[sizeof "0x" + 16];

	if (frame.function.size) {
		if (span_equal(module, wire_string(wire, recipe->system_name)))
			frame.module = module;
	} else {
		frame.module =
			span_after(module, module.size - span_trailing(module, is_in_base_name));
		(void)snprintf(address, sizeof address, "0x%" PRIx64, recipe->address);
		if (frame.module.size || recipe->address)
			frame.function = span_of(address);
	}
	namer->found_lines |= frame.file.size || frame.line;
	return profile_frame_of(namer->profile, &frame, &namer->name);
}

static uint32_t frame_of(struct namer *namer, const Wire__Location *location,
                         const Wire__Line *line)
{
	const Wire__Profile *wire = namer->wire;
	struct recipe recipe = recipe_of(namer, location, line);
	struct span name = wire_string(wire, recipe.name);
	size_t added = wire_string(wire, recipe.mapping_file).size +
	               wire_string(wire, recipe.source_file).size;
	uint32_t id;

	if (!added && !recipe.line && !recipe.address) {
		if (namer->plain[recipe.name] == NO_ID)
			namer->plain[recipe.name] = profile_frame(namer->profile, name);
		return namer->plain[recipe.name];
	}
	if (name.size + added < LONG_NAME)
		return build_frame(namer, &recipe);
	id = interner_add_bytes(&namer->recipes, &recipe, sizeof recipe);
	if (id == namer->long_frames.count)
		ARRAY_PUSH(namer->long_frames, build_frame(namer, &recipe));
	return namer->long_frames.items[id];
}

void namer_add_frames(struct namer *namer, const Wire__Location *location, struct frames *frames)
{
	static const Wire__Line none = WIRE__LINE__INIT;

	if (!location->n_lines)
		ARRAY_PUSH(*frames, frame_of(namer, location, &none));
	for (size_t i = location->n_lines; i--;)
		ARRAY_PUSH(*frames, frame_of(namer, location, location->lines[i]));
}
