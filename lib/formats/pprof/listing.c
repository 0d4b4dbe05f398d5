#include "formats/pprof/listing.h"

#include "base/text.h"
#include "formats/pprof/reader.h"
#include "formats/pprof/types.h"
#include "profile/tree.h"

static bool list_types(void *context, Wire__Profile *wire, struct position position,
                       struct error *error)
{
	struct buffer line = { 0 };
	size_t chosen = wire_default_column(wire);

	(void)position;
	(void)error;
	for (size_t i = 0; i < wire->n_types; i++) {
		line.size = 0;
		text_add_printable(&line, wire_string(wire, wire->types[i]->name));
		buffer_add_char(&line, '/');
		text_add_printable(&line, wire_string(wire, wire->types[i]->unit));
		buffer_add(&line, i == chosen ? SPAN("\tdefault\n") : SPAN("\n"));
		interner_add(context, buffer_span(&line));
	}
	buffer_release(&line);
	return true;
}

bool pprof_list_types(const struct job *job, struct buffer *out, struct error *error)
{
	struct interner lines = { 0 };
	bool ok = pprof_read(job, list_types, &lines, error);

	for (uint32_t i = 0; i < interner_count(&lines); i++)
		buffer_add(out, interner_get(&lines, i));
	interner_release(&lines);
	return ok;
}

void pprof_list_labels(const struct profile *profile, struct output *output)
{
	struct buffer *out = &output->pending;
	struct nodes keys = { 0 }, values = { 0 };
	struct tree tree;

	tree_init(&tree, profile);
	tree_children(&tree, tree_root(&tree), BY_NAME, &keys);
	for (size_t i = 0; i < keys.count; i++)
		tree_children(&tree, keys.items[i], BY_SIZE, &values);
	for (size_t i = 0; i < values.count && output_drain(output); i++) {
		text_add_tsv(out, profile_name(profile, values.items[i].frame));
		buffer_add_char(out, '\t');
		buffer_add_weight(out, values.items[i].total);
		buffer_add_char(out, '\n');
	}
	ARRAY_RELEASE(keys);
	ARRAY_RELEASE(values);
	tree_release(&tree);
}
