#include "stackprof/load.h"

#include "format/sniff.h"
#include "stackprof/json_read.h"
#include "stackprof/marshal.h"

/* Links lead backward, so Marshal is read from memory. */
static bool load_marshal(struct input *input, struct builder *builder)
{
	struct buffer bytes = { 0 };
	bool ok = input_read_all(input, &bytes, SIZE_MAX, builder->error) &&
	          marshal_read(buffer_span(&bytes), builder);

	buffer_release(&bytes);
	return ok;
}

static bool load_input(struct input *input, struct builder *builder, uint64_t *line)
{
	char room[INPUT_HEAD];

	if (span_starts(input_peek(input, room), MARSHAL_MAGIC) ? !load_marshal(input, builder)
	                                                        : !json_read(input, builder, line))
		return false;
	*line = 0;
	return builder_finish(builder);
}

bool dump_load(struct dump *dump, struct path *path, struct dump_wants wants, uint64_t *line,
               struct error *error)
{
	struct input *input = sniff_open(path, FORMAT_STACKPROF, line, error);
	struct builder builder;
	bool ok;

	builder_init(&builder, dump, wants, error);
	ok = input && load_input(input, &builder, line);
	builder_release(&builder);
	input_close(input);
	return ok;
}
