/* A stack trace has frames, leaf first. A frame has a method, and that has a class and a name. */
#include "formats/jfr/stacks.h"

#define UNKNOWN SPAN("[unknown]")

static bool has_text(struct jfr_namer *namer, struct jfr_place place, struct span text)
{
	namer->name.size = 0;
	jfr_add_text(namer->chunk, place, &namer->name);
	return span_equal(buffer_span(&namer->name), text);
}

/* To the JDK, Native is a Java method. Only async-profiler has the frame type Kernel. */
void jfr_namer_init(struct jfr_namer *namer, const struct jfr_chunk *chunk,
                    const struct jfr_options *options, struct profile *profile)
{
	const struct jfr_type *kinds = jfr_type_named(&chunk->metadata, "jdk.types.FrameType");

	*namer = (struct jfr_namer){ .chunk = chunk, .options = options, .profile = profile };
	for (size_t i = 0; kinds && i < kinds->pool.capacity; i++) {
		uint32_t offset = kinds->pool.slots[i].value;

		if (offset != NO_ID &&
		    has_text(namer, (struct jfr_place){ kinds, offset }, SPAN("Kernel")))
			namer->has_c_frames = true;
	}
}

/* The class of such a frame is its library, or nothing. */
static bool is_native_code(struct jfr_namer *namer, const struct jfr_record *frame)
{
	struct jfr_place kind = jfr_follow(frame, JFR_TYPE);

	return namer->has_c_frames &&
	       (has_text(namer, kind, SPAN("Native")) || has_text(namer, kind, SPAN("C++")) ||
	        has_text(namer, kind, SPAN("Kernel")));
}

/* Removes one of `separators` and a number from the end. No part of a Java name starts so. */
static bool chop_number(struct span *name, const char *separators)
{
	struct span rest = { name->data, name->size - span_trailing(*name, is_hex) };

	if (rest.size == name->size || !span_chop(&rest, SPAN("0x")))
		rest.size = name->size - span_trailing(*name, is_digit);
	if (rest.size == name->size || rest.size < 2 ||
	    !span_has(span_of(separators), span_last(rest)))
		return false;
	name->size = rest.size - 1;
	return true;
}

/*
 * A hidden class has a suffix that differs with each run, and with each writer:
 *
 *     demo.App$$Lambda$93+0x00007f576c008880/299644693
 *     demo.App$$Lambda/0x0000000084046a28
 *     java/lang/invoke/LambdaForm$MH.0x00007f3700003000
 */
static struct span without_suffix(struct span name)
{
	struct span lambda;

	while (chop_number(&name, "/.+"))
		;
	lambda = name;
	return chop_number(&lambda, "$") && span_ends(lambda, SPAN("$$Lambda")) ? lambda : name;
}

static void add_class(struct jfr_namer *namer, struct jfr_place place)
{
	struct buffer *name = &namer->name;
	struct jfr_record class;

	jfr_record_at(namer->chunk, place, &class);
	jfr_add_text(namer->chunk, jfr_follow(&class, JFR_NAME), name);
	name->size = without_suffix(buffer_span(name)).size;
	for (size_t i = 0; i < name->size; i++)
		if (name->data[i] == '/')
			name->data[i] = '.';
}

static uint32_t finish_name(struct jfr_namer *namer)
{
	return profile_frame(namer->profile,
	                     namer->name.size ? buffer_span(&namer->name) : UNKNOWN);
}

static uint32_t name_method(struct jfr_namer *namer, const struct jfr_record *frame)
{
	bool has_class = !is_native_code(namer, frame);
	struct buffer *name = &namer->name;
	struct jfr_record method;
	size_t start;

	jfr_record_at(namer->chunk, jfr_follow(frame, JFR_METHOD), &method);
	name->size = 0;
	if (has_class)
		add_class(namer, jfr_follow(&method, JFR_TYPE));
	if (name->size)
		buffer_add_char(name, '.');
	start = name->size;
	jfr_add_text(namer->chunk, jfr_follow(&method, JFR_NAME), name);
	if (start && name->size == start)
		name->size--;
	return finish_name(namer);
}

static uint32_t name_site(struct jfr_namer *namer, uint32_t method, uint64_t line)
{
	uint64_t key = line << 32 | method;
	uint32_t site;

	/* An unknown line is 0, or -1 in 32 bits. */
	if (!line || line > INT32_MAX)
		return method;
	if ((site = id_map_get(&namer->sites, key)) != NO_ID)
		return site;
	buffer_set(&namer->name, profile_name(namer->profile, method));
	buffer_add_char(&namer->name, ':');
	buffer_add_u64(&namer->name, line);
	return id_map_add(&namer->sites, key, finish_name(namer));
}

static uint32_t name_frame(struct jfr_namer *namer, const struct jfr_record *frame)
{
	uint64_t key = frame->type->roles[JFR_METHOD] ? frame->values[JFR_METHOD] : 0;
	uint32_t method = id_map_get(&namer->methods, key);

	if (UNLIKELY(method == NO_ID))
		method = id_map_add(&namer->methods, key, name_method(namer, frame));
	return namer->options->lines ? name_site(namer, method, jfr_number(frame, JFR_LINE))
	                             : method;
}

static uint32_t name_thread(struct jfr_namer *namer, struct jfr_place place)
{
	struct jfr_record thread;

	jfr_record_at(namer->chunk, place, &thread);
	namer->name.size = 0;
	jfr_add_text(namer->chunk, jfr_follow(&thread, JFR_NAME), &namer->name);
	if (!namer->name.size)
		jfr_add_text(namer->chunk, jfr_follow(&thread, JFR_OS_NAME), &namer->name);
	return finish_name(namer);
}

/*
 * Takes frames for as long as their methods have been named, and returns how many. It serves the
 * usual layout, which is all varints with the method first, and most of the time goes here.
 */
static size_t add_known_frames(struct jfr_namer *namer, struct cursor *frames, size_t count,
                               size_t varints)
{
	const struct id_map methods = namer->methods;
	uint32_t *next = namer->stack.items + namer->stack.count;
	struct cursor cursor = *frames;
	size_t taken = 0;

	for (; taken < count; taken++) {
		frames->at = cursor.at;
		if ((next[taken] = id_map_get(&methods, cursor_varint(&cursor))) == NO_ID)
			break;
		cursor_skip_few_varints(&cursor, varints - 1);
	}
	namer->stack.count += taken;
	return taken;
}

static void add_frames(struct jfr_namer *namer, const struct jfr_field *frames, uint64_t offset)
{
	struct cursor cursor = jfr_cursor_at(namer->chunk, offset);
	size_t count = cursor_count(&cursor);
	bool is_usual = !namer->options->lines && !frames->is_key && frames->type->varints &&
	                frames->type->roles[JFR_METHOD] &&
	                frames->type->roles[JFR_METHOD] == frames->type->fields;
	struct jfr_record frame;

	ARRAY_RESERVE(namer->stack, count);
	for (; count; count--) {
		if (is_usual &&
		    !(count -= add_known_frames(namer, &cursor, count, frames->type->varints)))
			break;
		if (frames->is_key)
			jfr_record_at(namer->chunk,
			              jfr_constant(frames->type, cursor_varint(&cursor)), &frame);
		else
			jfr_take_record(namer->chunk, &cursor, frames->type, &frame);
		ARRAY_PUSH(namer->stack, name_frame(namer, &frame));
	}
}

bool jfr_add_stack(struct jfr_namer *namer, struct jfr_place trace, struct jfr_place thread,
                   weight value)
{
	struct frames *stack = &namer->stack;
	const struct jfr_field *frames;
	struct jfr_record record;

	stack->count = 0;
	jfr_record_at(namer->chunk, trace, &record);
	if ((frames = record.type->roles[JFR_FRAMES]) && frames->is_array)
		add_frames(namer, frames, record.values[JFR_FRAMES]);
	if (namer->options->by_thread)
		ARRAY_PUSH(*stack, name_thread(namer, thread));
	frames_reverse(stack->items, stack->count);
	profile_add(namer->profile, stack->items, stack->count, value);
	return jfr_number(&record, JFR_TRUNCATED) != 0;
}

void jfr_namer_release(struct jfr_namer *namer)
{
	id_map_release(&namer->methods);
	id_map_release(&namer->sites);
	ARRAY_RELEASE(namer->stack);
	buffer_release(&namer->name);
}
