#include "formats/stackprof/dump.h"

uint32_t dump_frame_index(struct dump *dump, int64_t id)
{
	uint32_t index = interner_add_bytes(&dump->ids, &id, sizeof id);

	if (index == dump->frames.count)
		ARRAY_PUSH(dump->frames, (struct dump_frame){ .id = id,
		                                              .name = SPAN("(unknown)"),
		                                              .file = SPAN(""),
		                                              .members = SPAN("") });
	return index;
}

void dump_release(struct dump *dump)
{
	buffer_release(&dump->mode);
	interner_release(&dump->ids);
	ARRAY_RELEASE(dump->frames);
	interner_release(&dump->sequences);
	ARRAY_RELEASE(dump->runs);
	ARRAY_RELEASE(dump->timestamps);
	ARRAY_RELEASE(dump->deltas);
	buffer_release(&dump->members);
	arena_release(&dump->arena);
	*dump = (struct dump){ 0 };
}
