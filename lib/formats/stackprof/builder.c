#include "formats/stackprof/builder.h"

#include "io/json.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "io/input.h"

#define NUMBERS_PER_BATCH 4096
#define NOT_A_DUMP "this is not a stackprof dump: "

/* How many containers are open around each thing. */
enum { DEPTH_OF_MEMBER = 1, DEPTH_OF_FRAME, DEPTH_OF_FRAME_MEMBER };

static const char *const member_names[] = {
	[MEMBER_MODE] = "mode",
	[MEMBER_INTERVAL] = "interval",
	[MEMBER_SAMPLES] = "samples",
	[MEMBER_GC_SAMPLES] = "gc_samples",
	[MEMBER_FRAMES] = "frames",
	[MEMBER_RAW] = "raw",
	[MEMBER_RAW_LINES] = "raw_lines",
	[MEMBER_TIMESTAMPS] = "raw_sample_timestamps",
	[MEMBER_DELTAS] = "raw_timestamp_deltas",
	[MEMBER_NAME] = "name",
	[MEMBER_FILE] = "file",
	[MEMBER_LINE] = "line",
};

static enum member find_member(struct span key, enum member first, enum member last)
{
	for (enum member member = first; member <= last; member++)
		if (span_equal(key, span_of(member_names[member])))
			return member;
	return MEMBER_OTHER;
}

static bool is_array(enum member member)
{
	return member >= MEMBER_RAW && member <= MEMBER_DELTAS;
}

static bool fail_shape(const struct builder *builder)
{
	if (!builder->depth)
		return FAIL(builder->error, NOT_A_DUMP "it is no hash");
	if (is_array(builder->top))
		return FAIL(builder->error, NOT_A_DUMP "%s is no array of integers",
		            member_names[builder->top]);
	return FAIL(builder->error, NOT_A_DUMP "frames is no hash of hashes");
}

/* Starts a key or a value in the copy, if there is one. */
static struct buffer *next_in_copy(const struct builder *builder)
{
	char last = span_last(builder->copy ? buffer_span(builder->copy) : SPAN(""));

	if (last && last != '{' && last != '[' && last != ':')
		buffer_add_char(builder->copy, ',');
	return builder->copy;
}

void builder_init(struct builder *builder, struct dump *dump, struct dump_wants wants,
                  struct error *error)
{
	*builder = (struct builder){
		.dump = dump, .wants = wants, .error = error, .lines.is_lines = true
	};
}

bool builder_ignores(const struct builder *builder)
{
	if (builder->copy || !builder->depth)
		return false;
	if (builder->top == MEMBER_FRAMES && builder->depth >= DEPTH_OF_FRAME_MEMBER)
		return builder->inner == MEMBER_OTHER || builder->inner == MEMBER_FRAME_TOTAL;
	return builder->top == MEMBER_OTHER ||
	       (builder->collects && builder->top == MEMBER_RAW_LINES && !builder->wants.lines);
}

static bool take_member_key(struct builder *builder, struct span key)
{
	enum member member = find_member(key, MEMBER_MODE, MEMBER_DELTAS);

	if (member && builder->seen & 1U << member)
		return FAIL(builder->error, "the dump has %s twice", member_names[member]);
	builder->seen |= 1U << member;
	builder->top = member;
	builder->copy = builder->wants.members && member <= MEMBER_INTERVAL
	                        ? &builder->dump->members
	                        : NULL;
	return true;
}

static bool take_frame_key(struct builder *builder, struct span key)
{
	struct dump_frame *frame;
	int64_t id;

	builder->frame = json_integer(key, &id) ? dump_frame_index(builder->dump, id) : NO_ID;
	builder->frame_members.size = 0;
	builder->copy = NULL;
	if (builder->frame == NO_ID)
		return true;
	frame = &builder->dump->frames.items[builder->frame];
	if (frame->is_defined)
		return FAIL(builder->error, "the dump has frame %s twice", EXCERPT(key));
	frame->is_defined = true;
	return true;
}

static void take_frame_member_key(struct builder *builder, struct span key)
{
	bool is_total = span_equal(key, SPAN("samples")) ||
	                span_equal(key, SPAN("total_samples")) || span_equal(key, SPAN("edges"));

	builder->inner = is_total ? MEMBER_FRAME_TOTAL : find_member(key, MEMBER_NAME, MEMBER_LINE);
	builder->copy = builder->wants.members && !is_total ? &builder->frame_members : NULL;
}

bool builder_key(struct builder *builder, struct span key)
{
	bool in_frames = builder->top == MEMBER_FRAMES;

	if (key.size > RECORD_LIMIT)
		return FAIL(builder->error, STRING_ADVICE);
	if (builder->depth == DEPTH_OF_MEMBER && !take_member_key(builder, key))
		return false;
	if (in_frames && builder->depth == DEPTH_OF_FRAME)
		return take_frame_key(builder, key);
	if (in_frames && builder->depth == DEPTH_OF_FRAME_MEMBER)
		take_frame_member_key(builder, key);
	if (next_in_copy(builder)) {
		text_add_json(builder->copy, key);
		buffer_add_char(builder->copy, ':');
	}
	return true;
}

static bool use_numbers(struct builder *builder)
{
	struct dump *dump = builder->dump;
	size_t used = builder->numbers.count;

	if (builder->top == MEMBER_RAW || builder->top == MEMBER_RAW_LINES) {
		if (!raw_take(builder->top == MEMBER_RAW ? &builder->raw : &builder->lines, dump,
		              builder->numbers.items, builder->numbers.count, &used,
		              builder->error))
			return false;
	} else {
		for (size_t i = 0; i < used; i++)
			ARRAY_PUSH(*(builder->top == MEMBER_DELTAS ? &dump->deltas
			                                           : &dump->timestamps),
			           builder->numbers.items[i]);
	}
	builder->numbers.count -= used;
	if (used)
		memmove(builder->numbers.items, builder->numbers.items + used,
		        builder->numbers.count * sizeof(int64_t));
	return true;
}

static void start_collecting(struct builder *builder)
{
	struct dump *dump = builder->dump;

	builder->collects = true;
	ARRAY_RESERVE(builder->numbers, NUMBERS_PER_BATCH);
	dump->has_raw |= builder->top == MEMBER_RAW;
	dump->has_lines |= builder->top == MEMBER_RAW_LINES && builder->wants.lines;
	dump->timestamps.is_present |= builder->top == MEMBER_TIMESTAMPS;
	dump->deltas.is_present |= builder->top == MEMBER_DELTAS;
}

/* True where only a hash may stand. */
static bool needs_hash(const struct builder *builder)
{
	return !builder->depth ||
	       (builder->top == MEMBER_FRAMES && builder->depth <= DEPTH_OF_FRAME);
}

bool builder_open(struct builder *builder, char bracket)
{
	if (builder->depth == NESTING_LIMIT)
		return FAIL(builder->error, NESTING_ADVICE);
	if (needs_hash(builder) ? bracket != '{'
	                        : is_array(builder->top) && (builder->collects || bracket != '['))
		return fail_shape(builder);
	if (builder->depth && is_array(builder->top))
		start_collecting(builder);
	if (next_in_copy(builder))
		buffer_add_char(builder->copy, bracket);
	builder->depth++;
	builder->has_started = true;
	return true;
}

bool builder_close(struct builder *builder, char bracket)
{
	builder->depth--;
	if (builder->collects) {
		builder->collects = false;
		return use_numbers(builder) &&
		       (!builder->numbers.count ||
		        FAIL(builder->error,
		             "%s ends inside a stack: a depth overruns it; the dump is damaged",
		             member_names[builder->top]));
	}
	if (needs_hash(builder))
		builder->copy = NULL;
	if (builder->copy)
		buffer_add_char(builder->copy, bracket);
	if (builder->top == MEMBER_FRAMES && builder->depth == DEPTH_OF_FRAME &&
	    builder->frame != NO_ID)
		builder->dump->frames.items[builder->frame].members =
			arena_copy(&builder->dump->arena, buffer_span(&builder->frame_members));
	return true;
}

static void set_member(struct builder *builder, enum scalar kind, struct span text)
{
	struct dump *dump = builder->dump;
	struct dump_total *totals[] = { [MEMBER_INTERVAL] = &dump->interval,
		                        [MEMBER_SAMPLES] = &dump->samples,
		                        [MEMBER_GC_SAMPLES] = &dump->gc_samples };

	if (builder->top == MEMBER_MODE && kind == SCALAR_STRING)
		buffer_set(&dump->mode, text);
	if (builder->top >= MEMBER_INTERVAL && builder->top <= MEMBER_GC_SAMPLES)
		totals[builder->top]->is_present = json_integer(text, &totals[builder->top]->value);
}

static void set_frame_member(struct builder *builder, enum scalar kind, struct span text)
{
	struct dump_frame *frame = &builder->dump->frames.items[builder->frame];

	if (builder->inner == MEMBER_NAME && kind == SCALAR_STRING && text.size)
		frame->name = arena_copy(&builder->dump->arena, text);
	if (builder->inner == MEMBER_FILE && kind == SCALAR_STRING)
		frame->file = arena_copy(&builder->dump->arena, text);
	if (builder->inner == MEMBER_LINE && !json_integer(text, &frame->line))
		frame->line = 0;
}

bool builder_scalar(struct builder *builder, enum scalar kind, struct span text)
{
	bool is_absent = builder->depth == DEPTH_OF_MEMBER && kind == SCALAR_LITERAL &&
	                 span_equal(text, SPAN("null"));

	if (text.size > RECORD_LIMIT)
		return FAIL(builder->error, STRING_ADVICE);
	if (!is_absent && (needs_hash(builder) || is_array(builder->top)))
		return fail_shape(builder);
	if (builder->depth == DEPTH_OF_MEMBER)
		set_member(builder, kind, text);
	if (builder->top == MEMBER_FRAMES && builder->depth == DEPTH_OF_FRAME_MEMBER &&
	    builder->frame != NO_ID)
		set_frame_member(builder, kind, text);
	if (next_in_copy(builder))
		(kind == SCALAR_STRING ? text_add_json : buffer_add)(builder->copy, text);
	return true;
}

bool builder_take_integer(struct builder *builder, int64_t value)
{
	char text[sizeof "-9223372036854775808"];

	if (builder_ignores(builder))
		return true;
	if (!builder->collects)
		return builder_scalar(builder, SCALAR_LITERAL,
		                      (struct span){ text, (size_t)snprintf(text, sizeof text,
		                                                            "%" PRId64, value) });
	if (!use_numbers(builder))
		return false;
	/* Doubles the room if one stack fills most of it. */
	ARRAY_RESERVE(builder->numbers, builder->numbers.capacity / 2);
	builder->numbers.items[builder->numbers.count++] = value;
	return true;
}

bool builder_integers(struct builder *builder, const int64_t *values, size_t count)
{
	ARRAY_RESERVE(builder->numbers, count);
	memcpy(builder->numbers.items + builder->numbers.count, values, count * sizeof *values);
	builder->numbers.count += count;
	return use_numbers(builder);
}

bool builder_finish(struct builder *builder)
{
	struct dump *dump = builder->dump;

	if (builder->has_started && !(builder->seen & 1U << MEMBER_FRAMES))
		return FAIL(builder->error, NOT_A_DUMP "it has no frames");
	if (!dump->has_raw && (dump->samples.value > 0 || dump->frames.count))
		return FAIL(builder->error,
		            "the dump has samples but no stacks; record it with raw: true");
	return raw_finish(&builder->raw, &builder->lines, dump, builder->error);
}

void builder_release(struct builder *builder)
{
	buffer_release(&builder->frame_members);
	ARRAY_RELEASE(builder->numbers);
	raw_release(&builder->raw);
	raw_release(&builder->lines);
}
