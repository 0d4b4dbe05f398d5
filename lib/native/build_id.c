#include "native/build_id.h"

#include <elf.h>

#define RECORDED_SIZE 20

struct build_id build_id_of(struct span bytes)
{
	struct build_id id = { .size = (uint8_t)MIN(bytes.size, sizeof id.bytes) };

	memcpy(id.bytes, bytes.data, id.size);
	return id;
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return memcmp(a->bytes, b->bytes, RECORDED_SIZE) == 0;
}

void build_id_add_path(struct buffer *out, const struct build_id *id)
{
	for (size_t i = 0; i < id->size; i++)
		buffer_printf(out, "%s%02x", i == 1 ? "/" : "", id->bytes[i]);
}

static struct span take_padded(struct span *notes, size_t size)
{
	struct span taken = span_head(*notes, size);

	*notes = span_after(*notes, (size + 3) & ~(size_t)3);
	return taken;
}

struct build_id build_id_in_notes(struct span notes)
{
	Elf32_Nhdr note;

	while (notes.size >= sizeof note) {
		struct span name, contents;

		memcpy(&note, take_padded(&notes, sizeof note).data, sizeof note);
		name = take_padded(&notes, note.n_namesz);
		contents = take_padded(&notes, note.n_descsz);
		if (note.n_type == NT_GNU_BUILD_ID && span_equal(name, SPAN("GNU\0")))
			return build_id_of(contents);
	}
	return (struct build_id){ 0 };
}
