#include "report/flatbuffer.h"

/*
 * Every object starts with four bytes, a length or the offset of a table's vtable. What follows
 * them is aligned to 8, which suits any type.
 */
static size_t start_object(struct buffer *out, size_t link)
{
	while (out->size % 8 != 4)
		buffer_add_char(out, 0);
	for (size_t i = 0; i < 4; i++)
		out->data[link + i] = (char)((out->size - link) >> 8 * i);
	return out->size;
}

size_t flat_start(struct buffer *out)
{
	out->size = 0;
	buffer_add_little_endian(out, FLAT_LINK, 4);
	return 0;
}

/* Each field gets 8 bytes. Numbers are little-endian, so a narrower one is the start of those. */
size_t flat_table(struct buffer *out, size_t link, const int64_t *fields, size_t count)
{
	size_t layout, table;

	buffer_add_little_endian(out, 0, out->size % 2);
	layout = out->size;
	buffer_add_little_endian(out, (int64_t)(4 + 2 * count), 2);
	buffer_add_little_endian(out, (int64_t)flat_field(0, count), 2);
	for (size_t i = 0; i < count; i++)
		buffer_add_little_endian(
			out, fields[i] == FLAT_ABSENT ? 0 : (int64_t)flat_field(0, i), 2);
	table = start_object(out, link);
	buffer_add_little_endian(out, (int64_t)(table - layout), 4);
	for (size_t i = 0; i < count; i++)
		buffer_add_little_endian(out, fields[i] == FLAT_ABSENT ? 0 : fields[i], 8);
	return table;
}

size_t flat_vector(struct buffer *out, size_t link, size_t count)
{
	size_t vector = start_object(out, link);

	buffer_add_little_endian(out, (int64_t)count, 4);
	for (size_t i = 0; i < count; i++)
		buffer_add_little_endian(out, FLAT_LINK, 4);
	return vector;
}

void flat_structs(struct buffer *out, size_t link, struct span items, size_t size)
{
	start_object(out, link);
	buffer_add_little_endian(out, (int64_t)(items.size / size), 4);
	buffer_add(out, items);
}

void flat_string(struct buffer *out, size_t link, struct span text)
{
	flat_structs(out, link, text, 1);
	buffer_add_char(out, '\0');
}
