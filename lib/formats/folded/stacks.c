#include "formats/folded/stacks.h"

#include "formats/folded/line.h"

#define NAMES_PER_BATCH 100

void stack_reader_start(struct stack_reader *reader, struct sink *sink)
{
	reader->sink = sink;
	sink_lacks_times(sink);
	reader->frames.count = reader->ends.count = 0;
	buffer_reserve(&reader->last_of_chunk, SCAN_SLACK);
	reader->last = buffer_span(&reader->last_of_chunk);
}

/* As profile_frames(), but any byte is kept. */
static void find_tidied(struct profile *profile, const struct span *names, size_t count,
                        uint32_t *frames)
{
	interner_find_all(&profile->names, names, count, frames);
	for (size_t i = 0; i < count; i++)
		if (frames[i] == NO_ID)
			frames[i] = interner_add(&profile->names, folded_tidy_frame(names[i]));
}

static void add_waiting(struct stack_reader *reader)
{
	struct frames *frames = &reader->frames;
	uint32_t first_new_name = interner_count(&reader->sink->profile->names);
	const uint32_t *found;

	ARRAY_RESERVE(reader->found, reader->names.count);
	name_cache_find(&reader->cache, reader->sink->profile, reader->names.items,
	                reader->names.count, reader->found.items, find_tidied);
	found = reader->found.items;
	for (size_t i = 0; i < reader->waiting.count; i++) {
		const struct waiting_stack *stack = &reader->waiting.items[i];

		frames->count = stack->kept;
		ARRAY_RESERVE(*frames, stack->added);
		memcpy(frames->items + frames->count, found, stack->added * sizeof *found);
		frames->count += stack->added;
		found += stack->added;
		/* Where names never recur, neither do stacks, and their index would be wasted. */
		if (stack->stays_apart || (reader->sink->is_plain && (!reader->is_out_of_order ||
		                                                      found[-1] >= first_new_name)))
			sink_add_new(reader->sink, frames->items, frames->count, stack->value);
		else
			sink_add_frames(reader->sink, sample_of(stack->value), frames->items,
			                frames->count);
	}
	reader->waiting.count = reader->names.count = 0;
}

void stack_reader_add(struct stack_reader *reader, struct span stack, size_t matched, weight value,
                      bool stays_apart)
{
	size_t kept = reader->ends.count, start, found;
	struct span *names;
	uint32_t *ends;

	if (!reader->is_out_of_order)
		reader->is_out_of_order =
			matched == stack.size ||
			(matched < reader->last.size &&
		         (uint8_t)stack.data[matched] < (uint8_t)reader->last.data[matched]);
	while (kept && reader->ends.items[kept - 1] >= matched)
		kept--;
	start = kept ? reader->ends.items[kept - 1] + 1 : 0;
	reader->ends.count = kept;
	ARRAY_RESERVE(reader->ends, stack.size - start + SCAN_SLACK);
	ends = reader->ends.items + kept;
	found = scan.find_all(span_after(stack, start), ';', ends);
	ends[found] = (uint32_t)(stack.size - start);
	reader->ends.count += found;

	ARRAY_RESERVE(reader->names, found + 1);
	names = reader->names.items + reader->names.count;
	reader->names.count += found + 1;
	for (size_t i = 0, from = start; i <= found; from = ends[i++] + 1) {
		ends[i] += (uint32_t)start;
		names[i] = (struct span){ stack.data + from, ends[i] - from };
	}
	reader->last = stack;
	ARRAY_PUSH(reader->waiting, (struct waiting_stack){ value, (uint32_t)kept,
	                                                    (uint32_t)found + 1, stays_apart });
	if (reader->names.count >= NAMES_PER_BATCH)
		add_waiting(reader);
}

void stack_reader_finish(struct stack_reader *reader)
{
	add_waiting(reader);
	if (reader->last.data != reader->last_of_chunk.data)
		buffer_set(&reader->last_of_chunk,
		           reader->is_out_of_order ? SPAN("") : reader->last);
}

void stack_reader_release(struct stack_reader *reader)
{
	ARRAY_RELEASE(reader->ends);
	buffer_release(&reader->last_of_chunk);
	ARRAY_RELEASE(reader->waiting);
	ARRAY_RELEASE(reader->names);
	ARRAY_RELEASE(reader->found);
	ARRAY_RELEASE(reader->frames);
	name_cache_release(&reader->cache);
	*reader = (struct stack_reader){ 0 };
}
