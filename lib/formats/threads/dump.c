#include "formats/threads/dump.h"

void thread_start(struct thread_dump *dump, const struct thread_header *header)
{
	bool is_java = header->kind == JSTACK || header->kind == JCMD;

	dump->kind = header->kind;
	dump->count = 1;
	dump->frames.count = dump->carrier_frames = dump->pending.size = dump->next_number = 0;
	buffer_set(&dump->state, header->state);
	buffer_set(&dump->name, header->name);
	if (header->name.size || is_java)
		return;
	buffer_add(&dump->name, header->kind == GOROUTINE ? SPAN("goroutine-") : SPAN("thread-"));
	buffer_add(&dump->name, header->id);
}

static bool test_state(struct thread_dump *dump, bool *is_wanted)
{
	const struct thread_filter *filter =
		&((const struct threads_options *)dump->parser->options)->state;
	struct states *states = dump->states;
	uint32_t id;

	if (!filter->source)
		return *is_wanted = true;
	id = interner_add(&states->names, buffer_span(&dump->state));
	if (id == states->are_wanted.count) {
		if (!filter->test(filter->pattern, buffer_span(&dump->state), is_wanted,
		                  &dump->parser->error))
			return false;
		ARRAY_PUSH(states->are_wanted, *is_wanted);
	}
	states->kept += *is_wanted = states->are_wanted.items[id];
	return true;
}

bool thread_end(struct thread_dump *dump)
{
	struct frames *frames = &dump->frames;
	struct sample sample = sample_of(WEIGHT(dump->count));
	bool has_name = dump->kind != GO_RECORD, is_wanted;

	if (!dump->kind)
		return true;
	dump->kind = NO_DUMP;
	dump->threads++;
	if (!test_state(dump, &is_wanted))
		return false;
	if (!is_wanted)
		return true;
	ARRAY_RESERVE(*frames, 1);
	frames_reverse(frames->items, dump->carrier_frames);
	frames_reverse(frames->items + dump->carrier_frames, frames->count - dump->carrier_frames);
	sample.stack = sink_stack(dump->sink, frames->items, frames->count);
	if (has_name && sink_wants_threads(dump->sink))
		sample.thread =
			sink_thread(dump->sink, 0,
		                    dump->name.size ? buffer_span(&dump->name) : SPAN("[virtual]"));
	sink_add(dump->sink, sample);
	return true;
}

void thread_add_frame(struct thread_dump *dump, struct span function)
{
	ARRAY_PUSH(dump->frames, profile_frame(dump->sink->profile,
	                                       function.size ? function : SPAN("[unknown]")));
}

void thread_set_position(struct thread_dump *dump, struct span position)
{
	struct frame frame = { .file = position };

	if (!dump->sink->options->lines || !dump->frames.count ||
	    !(frame.line = position_chop_line(&frame.file)))
		return;
	frame.function = profile_name(dump->sink->profile, ARRAY_LAST(dump->frames));
	ARRAY_LAST(dump->frames) = sink_frame(dump->sink, &frame);
}

void thread_dump_release(struct thread_dump *dump)
{
	buffer_release(&dump->name);
	buffer_release(&dump->state);
	ARRAY_RELEASE(dump->frames);
	buffer_release(&dump->pending);
	interner_release(&dump->java_lines);
	ARRAY_RELEASE(dump->java_frames);
	buffer_release(&dump->text);
}
