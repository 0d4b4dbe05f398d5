#include "report/flame/data.h"

#include "base/text.h"
#include "report/flame/palette.h"

/* A comma and a name's number, ready to copy. Its size is 0 until the name is used. */
struct reference {
	char text[11];
	uint8_t size;
};

void data_init(struct data *data, const struct tree *tree)
{
	*data = (struct data){
		.tree = tree,
		.references = memory_zeroed(interner_count(&tree->profile->names),
		                            sizeof(struct reference)),
	};
}

static struct reference reference_to(uint32_t number)
{
	struct reference reference = { .text = "," };
	uint8_t size = 1;

	for (uint32_t rest = number; rest; rest /= 10)
		size++;
	for (reference.size = size; number; number /= 10)
		reference.text[--size] = (char)('0' + number % 10);
	return reference;
}

static void add_frames(struct data *data, const struct piece *piece)
{
	const uint32_t *path = tree_path(data->tree, &piece->node);

	for (uint32_t level = piece->base; level < piece->node.depth; level++) {
		struct reference *reference = &data->references[path[level]];

		if (!reference->size) {
			ARRAY_PUSH(data->names, path[level]);
			*reference = reference_to((uint32_t)data->names.count);
		}
		memcpy(buffer_reserve(&data->rows, sizeof *reference), reference,
		       sizeof *reference);
		data->rows.size += reference->size;
	}
}

static void add_weight(struct buffer *rows, weight value)
{
	buffer_add_char(rows, ',');
	buffer_add_weight(rows, value);
}

void data_add(struct data *data, const struct piece *piece)
{
	struct buffer *rows = &data->rows;

	if (!data->is_in_row) {
		buffer_add(rows, rows->size ? SPAN(",[") : SPAN("["));
		buffer_add_u64(rows, piece->base);
	}
	data->is_in_row = piece->kind == PIECE_FRAMES;
	if (data->is_in_row) {
		add_frames(data, piece);
		return;
	}
	if (piece->kind == PIECE_STUB)
		buffer_add(rows, SPAN(",0"));
	add_weight(rows, piece->node.total);
	if (data->tree->sizes) {
		add_weight(rows, piece->node.before);
		add_weight(rows, piece->node.size);
	}
	buffer_add_char(rows, ']');
}

void data_write(const struct data *data, struct output *output)
{
	struct buffer *out = &output->pending;

	buffer_add(out, SPAN("<metadata id=\"names\">"));
	for (size_t i = 0; i < data->names.count && output_drain(output); i++) {
		struct span name = profile_name(data->tree->profile, data->names.items[i]);

		buffer_add_char(out, '\n');
		palette_add(out, palette_for_name(name));
		text_add_xml(out, name);
	}
	buffer_add(out, SPAN("</metadata>\n<metadata id=\"stacks\">["));
	output_write(output, buffer_span(&data->rows));
	buffer_add(out, SPAN("]</metadata>\n"));
}

void data_release(struct data *data)
{
	free(data->references);
	ARRAY_RELEASE(data->names);
	buffer_release(&data->rows);
}
