#include "formats/stackprof/raw.h"

#include <inttypes.h>

#define DAMAGED "; the dump is damaged, so record it again"

static void number_frames(struct raw_array *raw, struct dump *dump, const int64_t *ids,
                          size_t depth)
{
	size_t same = 0;

	while (same < MIN(depth, raw->last.count) && raw->last_ids.items[same] == ids[same])
		same++;
	raw->last.count = raw->last_ids.count = same;
	for (; same < depth; same++) {
		ARRAY_PUSH(raw->last_ids, ids[same]);
		ARRAY_PUSH(raw->last, dump_frame_index(dump, ids[same]));
	}
}

static void copy_lines(struct raw_array *raw, const int64_t *lines, size_t depth)
{
	raw->last.count = 0;
	ARRAY_RESERVE(raw->last, depth);
	for (size_t i = 0; i < depth; i++)
		raw->last.items[i] = (uint32_t)lines[i];
	raw->last.count = depth;
}

bool raw_take(struct raw_array *raw, struct dump *dump, const int64_t *numbers, size_t count,
              size_t *used, struct error *error)
{
	for (*used = 0; count - *used >= 2;) {
		const int64_t *entry = numbers + *used;
		size_t depth = (size_t)entry[0];

		if (entry[0] < 0)
			return FAIL(error, "raw has a negative depth" DAMAGED);
		if (depth > count - *used - 2)
			break;
		if (entry[1 + depth] < 0)
			return FAIL(error, "raw has a negative count" DAMAGED);
		if (raw->is_lines)
			copy_lines(raw, entry + 1, depth);
		else
			number_frames(raw, dump, entry + 1, depth);
		ARRAY_PUSH(raw->runs,
		           (struct dump_run){ interner_add_bytes(&dump->sequences, raw->last.items,
		                                                 depth * sizeof(uint32_t)),
		                              NO_ID, entry[1 + depth] });
		*used += depth + 2;
	}
	return true;
}

static bool lines_fit(const struct raw_array *raw, const struct raw_array *lines,
                      const struct dump *dump)
{
	bool fit = raw->runs.count == lines->runs.count;

	for (size_t i = 0; fit && i < raw->runs.count; i++)
		fit = dump_sequence(dump, raw->runs.items[i].stack).count ==
		      dump_sequence(dump, lines->runs.items[i].stack).count;
	return fit;
}

bool raw_finish(struct raw_array *raw, const struct raw_array *lines, struct dump *dump,
                struct error *error)
{
	for (size_t i = 0; i < dump->frames.count; i++)
		if (!dump->frames.items[i].is_defined)
			return FAIL(error,
			            "raw names the unknown frame %" PRId64
			            ", which is not in frames" DAMAGED,
			            dump->frames.items[i].id);
	if (dump->has_lines && !lines_fit(raw, lines, dump))
		return FAIL(error, "raw_lines does not have the shape of raw" DAMAGED);
	for (size_t i = 0; i < raw->runs.count; i++) {
		struct dump_run run = raw->runs.items[i];

		run.lines = dump->has_lines ? lines->runs.items[i].stack : NO_ID;
		if (__builtin_add_overflow(dump->recorded, run.count, &dump->recorded))
			return FAIL(error, "the counts in raw overflow a 64-bit integer" DAMAGED);
		if (run.count)
			ARRAY_PUSH(dump->runs, run);
	}
	return true;
}

void raw_release(struct raw_array *raw)
{
	ARRAY_RELEASE(raw->runs);
	ARRAY_RELEASE(raw->last_ids);
	ARRAY_RELEASE(raw->last);
}
