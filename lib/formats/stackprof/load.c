#include "formats/stackprof/load.h"

#include "formats/stackprof/json_read.h"
#include "formats/stackprof/marshal.h"

/* Links lead backward, so Marshal is read from memory. */
static bool load_marshal(struct input *input, struct builder *builder)
{
	struct buffer bytes = { 0 };
	bool ok = input_read_all(input, &bytes, SIZE_MAX, builder->error) &&
	          marshal_read(buffer_span(&bytes), builder);

	buffer_release(&bytes);
	return ok;
}

static bool load_input(struct input *input, struct builder *builder, unsigned threads,
                       uint64_t *line)
{
	if (span_starts(input_head(input), MARSHAL_MAGIC)
	            ? !load_marshal(input, builder)
	            : !json_read(input, builder, threads, line))
		return false;
	*line = 0;
	return builder_finish(builder);
}

bool dump_load(struct dump *dump, struct input *input, struct dump_wants wants, unsigned threads,
               uint64_t *line, struct error *error)
{
	struct builder builder;
	bool ok;

	builder_init(&builder, dump, wants, error);
	ok = load_input(input, &builder, threads, line);
	builder_release(&builder);
	return ok;
}
