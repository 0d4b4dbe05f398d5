#include "random_pprof.h"

#include "check.h"
#include "formats/pprof/encode.h"
#include "formats/pprof/from_folded.h"

#define LOCATIONS 12
#define MOST_LINES 40

static uint32_t text(struct pprof *pprof, const char *string)
{
	return pprof_add_text(pprof, span_of(string));
}

static uint32_t random_mapping(struct pprof *pprof)
{
	struct pprof_mapping mapping = { .start = 4096 * random_below(2),
		                         .file = text(pprof, "lib") };

	mapping.limit = mapping.start + 4096;
	return random_below(2) ? pprof_add_mapping(pprof, &mapping) : 0;
}

/* Different locations often have the same names, and some names need care as roots. */
static uint32_t random_location(struct pprof *pprof)
{
	static const char *const names[] = { "a",   "a",   "a.x",     "b", "b",
		                             "c;d", "new", "[other]", "#", "" };
	static const size_t counts[] = { 0, 1, 1, 1, 1, 2, 2, 3, 4, MOST_LINES };
	struct pprof_location location = { .address = 200 * random_below(3) };
	struct pprof_line lines[MOST_LINES] = { 0 };
	size_t count = PICK(counts);
	struct buffer scratch = { 0 };
	uint32_t id;

	location.mapping = random_mapping(pprof);
	for (size_t i = 0; i < count; i++) {
		struct pprof_function function = { .name = text(pprof, PICK(names)) };

		function.system_name = random_below(5) ? 0 : text(pprof, "lib");
		lines[i].function = pprof_add_function(pprof, function);
		lines[i].line = (int64_t)random_below(3);
	}
	id = pprof_add_location(pprof, &location, lines, count, &scratch);
	buffer_release(&scratch);
	return id;
}

static void add_random_sample(struct pprof *pprof, const uint32_t *locations, int64_t least)
{
	struct pprof_label label = { .key = text(pprof, "job"),
		                     .number = 1 + (int64_t)random_below(2) };
	uint32_t record[6] = { pprof_add_labels(pprof, &label, random_below(2)) };
	size_t depth = random_below(LENGTH(record));
	int64_t values[2];
	struct error error;

	for (size_t i = 0; i < depth; i++)
		record[depth - i] = locations[random_below(MIN(LOCATIONS, 3 + 3 * i))];
	for (size_t i = 0; i < LENGTH(values); i++)
		values[i] = least + (int64_t)random_below(6);
	CHECK(pprof_add_sample(pprof, (struct span){ (char *)record, (1 + depth) * sizeof *record },
	                       values, &error));
}

struct buffer *encoded(struct pprof *pprof)
{
	struct pprof_message message = { 0 };
	struct buffer *result = new_text();
	struct error error;

	CHECK(pprof_encode(pprof, 2, &message, &error));
	pprof_release(pprof);
	*result = message.bytes;
	return result;
}

struct buffer *random_pprof(void)
{
	int64_t least = random_below(4) ? 0 : -2;
	uint32_t locations[LOCATIONS];
	struct pprof pprof;

	pprof_init(&pprof);
	pprof.keeps_addresses = true;
	ARRAY_PUSH(pprof.types, (struct pprof_type){ .name = text(&pprof, "first") });
	ARRAY_PUSH(pprof.types, (struct pprof_type){ .name = text(&pprof, "last") });
	pprof.drop_frames = random_below(4) ? 0 : text(&pprof, "new|.other.");
	for (size_t i = 0; i < LOCATIONS; i++)
		locations[i] = random_location(&pprof);
	for (size_t count = random_below(50); count--;)
		add_random_sample(&pprof, locations, least);
	return encoded(&pprof);
}
