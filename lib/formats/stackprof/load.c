#include "formats/stackprof/load.h"

#include "base/text.h"
#include "formats/stackprof/marshal.h"
#include "formats/stackprof/raw.h"
#include "io/json.h"

enum path_id {
	DUMP = 1,
	MODE,
	INTERVAL,
	SAMPLES,
	GC_SAMPLES,
	FRAMES,
	RAW,
	RAW_LINES,
	TIMESTAMPS,
	DELTAS,
	OTHER_MEMBER,
	FRAME,
	NAME,
	FILE_NAME,
	LINE,
	FRAME_TOTAL, /* made anew when the dump is written */
	OTHER_FRAME_MEMBER,
	RAW_ITEM,
	LINE_ITEM,
	TIMESTAMP,
	DELTA,
};

struct loader {
	struct dump *dump;
	struct dump_wants wants;
	struct error *error;
	unsigned seen;  /* a bit for each id */
	uint32_t frame; /* the one being read; NO_ID for one that raw cannot name */
	struct buffer frame_members;
	ARRAY(int64_t) numbers; /* the start of an entry of `raw` or `raw_lines` */
	struct raw_array raw, lines;
};

static void copy_member(const struct loader *loader, struct buffer *members,
                        const struct json_value *value)
{
	if (!loader->wants.members)
		return;
	if (members->size)
		buffer_add_char(members, ',');
	text_add_json(members, value->key);
	buffer_add_char(members, ':');
	(value->token == JSON_TEXT ? text_add_json : buffer_add)(members, value->text);
}

static bool open_frame(struct loader *loader, struct span key)
{
	struct dump_frame *frame;
	int64_t id;

	loader->frame = json_integer(key, &id) ? dump_frame_index(loader->dump, id) : NO_ID;
	loader->frame_members.size = 0;
	if (loader->frame == NO_ID)
		return true;
	frame = &loader->dump->frames.items[loader->frame];
	if (frame->is_defined)
		return FAIL(loader->error, "the dump has frame %s twice", EXCERPT(key));
	return frame->is_defined = true;
}

static void take_frame_member(struct loader *loader, const struct json_value *value)
{
	struct dump_frame *frame = &loader->dump->frames.items[loader->frame];
	struct arena *arena = &loader->dump->arena;

	if (value->id == FRAME) {
		frame->members = arena_copy(arena, buffer_span(&loader->frame_members));
		return;
	}
	if (value->id == NAME && value->token == JSON_TEXT && value->text.size)
		frame->name = arena_copy(arena, value->text);
	if (value->id == FILE_NAME && value->token == JSON_TEXT)
		frame->file = arena_copy(arena, value->text);
	if (value->id == LINE && !json_integer(value->text, &frame->line))
		frame->line = 0;
	copy_member(loader, &loader->frame_members, value);
}

static bool take_member(struct loader *loader, const struct json_value *value)
{
	struct dump *dump = loader->dump;
	struct dump_total *totals[] = { [INTERVAL] = &dump->interval,
		                        [SAMPLES] = &dump->samples,
		                        [GC_SAMPLES] = &dump->gc_samples };

	if (value->token == JSON_CLOSE)
		return !loader->numbers.count ||
		       FAIL(loader->error,
		            "%s ends inside a stack: a depth overruns it; the dump is damaged",
		            value->key.data);
	if (value->id != OTHER_MEMBER && loader->seen & 1U << value->id)
		return FAIL(loader->error, "the dump has %s twice", value->key.data);
	loader->seen |= 1U << value->id;
	if (value->id == MODE && value->token == JSON_TEXT)
		buffer_set(&dump->mode, value->text);
	if (value->id >= INTERVAL && value->id <= GC_SAMPLES)
		totals[value->id]->is_present =
			json_integer(value->text, &totals[value->id]->value);
	if (value->id == MODE || value->id == INTERVAL || value->id == OTHER_MEMBER)
		copy_member(loader, &dump->members, value);
	return true;
}

static bool take(void *context, const struct json_value *value)
{
	struct loader *loader = context;

	if (value->id < FRAME)
		return take_member(loader, value);
	if (value->id == FRAME && value->token == JSON_OPEN)
		return open_frame(loader, value->key);
	if (loader->frame != NO_ID)
		take_frame_member(loader, value);
	return true;
}

static bool take_integers(void *context, uint8_t id, const int64_t *values, size_t count)
{
	struct loader *loader = context;
	struct dump *dump = loader->dump;
	size_t used;

	if (id == TIMESTAMP || id == DELTA) {
		ARRAY_APPEND(*(id == DELTA ? &dump->deltas : &dump->timestamps), values, count);
		return true;
	}
	ARRAY_APPEND(loader->numbers, values, count);
	if (!raw_take(id == RAW_ITEM ? &loader->raw : &loader->lines, dump, loader->numbers.items,
	              loader->numbers.count, &used, loader->error))
		return false;
	loader->numbers.count -= used;
	if (used)
		memmove(loader->numbers.items, loader->numbers.items + used,
		        loader->numbers.count * sizeof *values);
	return true;
}

/* Links lead backward, so Marshal is read from memory. */
static bool read_marshal(struct input *input, const struct json_reader *reader)
{
	struct buffer bytes = { 0 };
	bool ok = input_read_all(input, &bytes, SIZE_MAX, reader->error) &&
	          marshal_read(buffer_span(&bytes), reader);

	buffer_release(&bytes);
	return ok;
}

static bool read_values(struct loader *loader, struct input *input, unsigned threads,
                        uint64_t *line)
{
	/* clang-format off */
	const struct json_path paths[] = {
		{ JSON_DOCUMENT, JSON_ITEM,                     JSON_OBJECT,     DUMP },
		{ DUMP,          SPAN("mode"),                  JSON_ANY,        MODE },
		{ DUMP,          SPAN("interval"),              JSON_ANY,        INTERVAL },
		{ DUMP,          SPAN("samples"),               JSON_ANY,        SAMPLES },
		{ DUMP,          SPAN("gc_samples"),            JSON_ANY,        GC_SAMPLES },
		{ DUMP,          SPAN("frames"),                JSON_OBJECT,     FRAMES },
		{ DUMP,          SPAN("raw"),                   JSON_LONG_ARRAY, RAW },
		{ DUMP,          SPAN("raw_lines"),             JSON_LONG_ARRAY, RAW_LINES },
		{ DUMP,          SPAN("raw_sample_timestamps"), JSON_LONG_ARRAY, TIMESTAMPS },
		{ DUMP,          SPAN("raw_timestamp_deltas"),  JSON_LONG_ARRAY, DELTAS },
		{ DUMP,          JSON_ITEM,                     JSON_ANY,        OTHER_MEMBER },
		{ FRAMES,        JSON_ITEM,                     JSON_OBJECT,     FRAME },
		{ FRAME,         SPAN("name"),                  JSON_ANY,        NAME },
		{ FRAME,         SPAN("file"),                  JSON_ANY,        FILE_NAME },
		{ FRAME,         SPAN("line"),                  JSON_ANY,        LINE },
		{ FRAME,         SPAN("samples"),               JSON_ANY,        FRAME_TOTAL },
		{ FRAME,         SPAN("total_samples"),         JSON_ANY,        FRAME_TOTAL },
		{ FRAME,         SPAN("edges"),                 JSON_ANY,        FRAME_TOTAL },
		{ FRAME,         JSON_ITEM,                     JSON_ANY,        OTHER_FRAME_MEMBER },
		{ RAW,           JSON_ITEM,                     JSON_INTEGERS,   RAW_ITEM },
		{ RAW_LINES,     JSON_ITEM,                     JSON_INTEGERS,   LINE_ITEM },
		{ TIMESTAMPS,    JSON_ITEM,                     JSON_INTEGERS,   TIMESTAMP },
		{ DELTAS,        JSON_ITEM,                     JSON_INTEGERS,   DELTA },
	};
	/* clang-format on */
	const struct json_reader reader = {
		.noun = "stackprof dump",
		.paths = paths,
		.path_count = LENGTH(paths),
		.unwanted =
			1U << FRAME_TOTAL | (loader->wants.lines ? 0 : 1U << RAW_LINES) |
			(loader->wants.members ? 0 : 1U << OTHER_MEMBER | 1U << OTHER_FRAME_MEMBER),
		.nesting_limit = MARSHAL_NESTING_LIMIT,
		.take = take,
		.take_integers = take_integers,
		.context = loader,
		.error = loader->error,
	};

	return span_starts(input_head(input), MARSHAL_MAGIC)
	               ? read_marshal(input, &reader)
	               : json_read(input, &reader, threads, line);
}

static bool finish(struct loader *loader)
{
	struct dump *dump = loader->dump;

	dump->has_raw = loader->seen & 1U << RAW;
	dump->has_lines = loader->seen & 1U << RAW_LINES && loader->wants.lines;
	dump->timestamps.is_present = loader->seen & 1U << TIMESTAMPS;
	dump->deltas.is_present = loader->seen & 1U << DELTAS;
	if (loader->seen && !(loader->seen & 1U << FRAMES))
		return FAIL(
			loader->error,
			"not a profile that is read here: it has no 'frames', as stackprof's dumps do");
	if (!dump->has_raw && (dump->samples.value > 0 || dump->frames.count))
		return FAIL(loader->error,
		            "the dump has samples but no stacks; record it with raw: true");
	return raw_finish(&loader->raw, &loader->lines, dump, loader->error);
}

bool dump_load(struct dump *dump, struct input *input, struct dump_wants wants, unsigned threads,
               uint64_t *line, struct error *error)
{
	struct loader loader = {
		.dump = dump, .wants = wants, .error = error, .lines.is_lines = true
	};
	bool ok = read_values(&loader, input, threads, line) && finish(&loader);

	buffer_release(&loader.frame_members);
	ARRAY_RELEASE(loader.numbers);
	raw_release(&loader.raw);
	raw_release(&loader.lines);
	return ok;
}
