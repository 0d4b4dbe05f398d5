#include "formats/speedscope/file.h"

#include "io/json.h"

enum {
	FILE_OBJECT = 1,
	EXPORTER,
	SHARED,
	FRAMES,
	FRAME,
	NAME,
	SOURCE,
	LINE,
	PROFILES,
	PROFILE,
	TITLE,
	TYPE,
	UNIT,
	START,
	SAMPLES,
	SAMPLE,
	INDEX,
	WEIGHTS,
	AMOUNT,
	EVENTS,
	EVENT,
	ACTION,
	EVENT_FRAME,
	AT,
};

/* clang-format off */
static const struct json_path paths[] = {
	{ JSON_DOCUMENT, JSON_ITEM,          JSON_OBJECT,     FILE_OBJECT },
	{ FILE_OBJECT,   SPAN("exporter"),   JSON_STRING,     EXPORTER },
	{ FILE_OBJECT,   SPAN("shared"),     JSON_OBJECT,     SHARED },
	{ FILE_OBJECT,   SPAN("profiles"),   JSON_ARRAY,      PROFILES },
	{ SHARED,        SPAN("frames"),     JSON_LONG_ARRAY, FRAMES },
	{ FRAMES,        JSON_ITEM,          JSON_OBJECT,     FRAME },
	{ FRAME,         SPAN("name"),       JSON_STRING,     NAME },
	{ FRAME,         SPAN("file"),       JSON_STRING,     SOURCE },
	{ FRAME,         SPAN("line"),       JSON_INTEGER,    LINE },
	{ PROFILES,      JSON_ITEM,          JSON_OBJECT,     PROFILE },
	{ PROFILE,       SPAN("name"),       JSON_STRING,     TITLE },
	{ PROFILE,       SPAN("type"),       JSON_STRING,     TYPE },
	{ PROFILE,       SPAN("unit"),       JSON_STRING,     UNIT },
	{ PROFILE,       SPAN("startValue"), JSON_ANY,        START },
	{ PROFILE,       SPAN("samples"),    JSON_LONG_ARRAY, SAMPLES },
	{ PROFILE,       SPAN("weights"),    JSON_LONG_ARRAY, WEIGHTS },
	{ PROFILE,       SPAN("events"),     JSON_LONG_ARRAY, EVENTS },
	{ SAMPLES,       JSON_ITEM,          JSON_ARRAY,      SAMPLE },
	{ SAMPLE,        JSON_ITEM,          JSON_INTEGERS,   INDEX },
	{ WEIGHTS,       JSON_ITEM,          JSON_ANY,        AMOUNT },
	{ EVENTS,        JSON_ITEM,          JSON_OBJECT,     EVENT },
	{ EVENT,         SPAN("type"),       JSON_STRING,     ACTION },
	{ EVENT,         SPAN("frame"),      JSON_INTEGER,    EVENT_FRAME },
	{ EVENT,         SPAN("at"),         JSON_ANY,        AT },
};
/* clang-format on */

struct builder {
	const struct json_reader *reader;
	struct speedscope_file *file;
	struct frames stack;
	uint32_t event;        /* the one being read */
	unsigned event_fields; /* a bit for each id that it has had */
	bool has_profiles;
};

static bool is_index(int64_t value)
{
	return value >= 0 && value < SPEEDSCOPE_CLOSE;
}

/* These return false if the value is not as it should be. */

static bool take_number(struct speedscope_profile *profile, const struct json_value *value)
{
	weight number;

	if (!weight_parse(value->text, &number) || !weight_fits(number))
		return false;
	if (value->id == START)
		profile->start = number;
	else
		ARRAY_PUSH(profile->numbers, number);
	return value->id != AMOUNT || number >= 0;
}

static bool take_event(struct builder *builder, struct speedscope_profile *profile,
                       const struct json_value *value)
{
	const unsigned all = 1U << EVENT | 1U << ACTION | 1U << EVENT_FRAME | 1U << AT;

	builder->event_fields |= 1U << value->id;
	if (value->id == AT)
		return take_number(profile, value);
	if (value->id == EVENT_FRAME) {
		builder->event |= (uint32_t)value->integer;
		return is_index(value->integer);
	}
	if (value->id == ACTION) {
		builder->event |= span_equal(value->text, SPAN("C")) ? SPEEDSCOPE_CLOSE : 0;
		return span_equal(value->text, SPAN("C")) || span_equal(value->text, SPAN("O"));
	}
	if (value->token == JSON_OPEN) {
		builder->event = 0;
		builder->event_fields = 1U << EVENT;
		return true;
	}
	ARRAY_PUSH(profile->items, builder->event);
	return builder->event_fields == all;
}

static bool take_in_profile(struct builder *builder, const struct json_value *value)
{
	struct speedscope_file *file = builder->file;
	struct speedscope_profile *profile = &ARRAY_LAST(file->profiles);
	struct frames *stack = &builder->stack;

	if (value->id >= EVENT)
		return take_event(builder, profile, value);
	if (value->id == START || value->id == AMOUNT)
		return take_number(profile, value);
	if (value->id == SAMPLE && value->token == JSON_CLOSE)
		ARRAY_PUSH(profile->items, interner_add_bytes(&file->stacks, stack->items,
		                                              stack->count * sizeof *stack->items));
	else if (value->id <= UNIT)
		*(value->id == TITLE  ? &profile->name
		  : value->id == TYPE ? &profile->type
		                      : &profile->unit) = interner_add(&file->texts, value->text);
	stack->count = 0;
	return true;
}

static bool take(void *context, const struct json_value *value)
{
	struct builder *builder = context;
	struct speedscope_file *file = builder->file;

	if (value->id > PROFILE)
		return take_in_profile(builder, value) ||
		       json_fail_value(builder->reader, value->id);
	builder->has_profiles |= value->id == PROFILES;
	if (value->id == PROFILE && value->token == JSON_OPEN)
		ARRAY_PUSH(file->profiles, (struct speedscope_profile){ 0 });
	else if (value->id == FRAME && value->token == JSON_OPEN)
		ARRAY_PUSH(file->frames, (struct speedscope_frame){ 0 });
	else if (value->id == NAME)
		ARRAY_LAST(file->frames).name = interner_add(&file->texts, value->text);
	else if (value->id == SOURCE)
		ARRAY_LAST(file->frames).file = interner_add(&file->texts, value->text);
	else if (value->id == LINE)
		ARRAY_LAST(file->frames).line = value->integer;
	else if (value->id == EXPORTER)
		file->exporter = interner_add(&file->texts, value->text);
	return true;
}

static bool take_indexes(void *context, uint8_t id, const int64_t *values, size_t count)
{
	struct builder *builder = context;

	ARRAY_RESERVE(builder->stack, count);
	for (size_t i = 0; i < count; i++) {
		if (!is_index(values[i]))
			return json_fail_value(builder->reader, id);
		builder->stack.items[builder->stack.count++] = (uint32_t)values[i];
	}
	return true;
}

bool speedscope_parse(struct speedscope_file *file, struct input *input, unsigned threads,
                      uint64_t *line, struct error *error)
{
	struct builder builder = { .file = file };
	const struct json_reader reader = { .noun = "speedscope file",
		                            .paths = paths,
		                            .path_count = LENGTH(paths),
		                            .nesting_limit = JSON_USUAL_NESTING_LIMIT,
		                            .take = take,
		                            .take_integers = take_indexes,
		                            .context = &builder,
		                            .error = error };
	bool ok;

	builder.reader = &reader;
	interner_add(&file->texts, SPAN(""));
	ok = json_read(input, &reader, threads, line) &&
	     (builder.has_profiles || FAIL(error, "not a speedscope file: it has no 'profiles'"));
	ARRAY_RELEASE(builder.stack);
	return ok;
}

void speedscope_release(struct speedscope_file *file)
{
	for (size_t i = 0; i < file->profiles.count; i++) {
		ARRAY_RELEASE(file->profiles.items[i].items);
		ARRAY_RELEASE(file->profiles.items[i].numbers);
	}
	ARRAY_RELEASE(file->profiles);
	ARRAY_RELEASE(file->frames);
	interner_release(&file->texts);
	interner_release(&file->stacks);
}
