#include "formats/stackprof/stackprof.h"
#include "check.h"
#include "formats/stackprof/json_write.h"

static const char *const names[] = { "<main>",    "Cart#total",       "(garbage collection)",
	                             "(marking)", "Puma::Single#run", "Thread#join" };

/* Each sample's delta is 1, so that time and samples weigh the same. */
static struct buffer *random_dump(size_t *samples)
{
	struct buffer *json = new_text();

	*samples = 0;
	buffer_add(json, SPAN("{\"mode\":\"wall\",\"raw\":[0,0"));
	for (size_t runs = random_below(30); runs--;) {
		size_t depth = random_below(4), count = 1 + random_below(3);

		buffer_printf(json, ",%zu", depth);
		while (depth--)
			buffer_printf(json, ",%zu", 5 + random_below(LENGTH(names)));
		buffer_printf(json, ",%zu", count);
		*samples += count;
	}
	buffer_add(json, SPAN("],\"raw_timestamp_deltas\":["));
	for (size_t i = 0; i < *samples; i++)
		buffer_add(json, i ? SPAN(",1") : SPAN("1"));
	buffer_add(json, SPAN("],\"frames\":{"));
	for (size_t i = 0; i < LENGTH(names); i++)
		buffer_printf(json, "%s\"%zu\":{\"name\":\"%s\"}", i ? "," : "", 5 + i, names[i]);
	buffer_add(json, SPAN("}}"));
	return json;
}

static void read_dump(const struct buffer *json, struct stackprof_options options,
                      struct sample_options samples, struct profile *profile)
{
	const struct read_plan plan = { .format = &stackprof_format,
		                        .options = &options,
		                        .samples = samples };

	CHECK(read_bytes(buffer_span(json), plan, profile));
}

static struct buffer *fold(const struct buffer *json, struct clean_rules rules,
                           enum weighing weighing, weight *total)
{
	struct profile profile = { 0 };
	struct buffer *result = new_text();

	read_dump(json, (struct stackprof_options){ .rules = rules },
	          (struct sample_options){ .timeline = true, .weight = weighing }, &profile);
	*total = profile_total(&profile);
	profile.unit = (struct unit){ 0 };
	CHECK(take_folded(&profile, result));
	return result;
}

static struct buffer *clean_to_json(const struct buffer *json, const struct clean_rules *rules)
{
	struct output output = memory_output();
	struct buffer *result = new_text();
	struct profile nothing = { 0 };
	struct dump dump = { 0 };

	read_dump(json, (struct stackprof_options){ .rules = *rules, .kept = &dump },
	          (struct sample_options){ 0 }, &nothing);
	json_write(&dump, &output);
	dump_release(&dump);
	profile_release(&nothing);
	*result = output.pending;
	return result;
}

static void cleaning_conserves_samples(void)
{
	const struct clean_rules as_recorded = { .gc = CLEAN_KEEP, .io = CLEAN_KEEP };
	struct clean_rules rules = { .gc = (unsigned)random_below(CLEAN_DROP + 1) };
	size_t samples;
	struct buffer *json = random_dump(&samples), *folded;
	weight total;

	rules.io = (unsigned)random_below(CLEAN_DROP + 1);
	folded = fold(json, rules, WEIGH_SAMPLES, &total);
	CHECK(total == WEIGHT(samples) || rules.gc == CLEAN_DROP || rules.io == CLEAN_DROP);
	CHECK_SAME(*fold(clean_to_json(json, &rules), as_recorded, WEIGH_TIME, &total), *folded);
}

PROPERTY("cleaning-conserves-samples", cleaning_conserves_samples, 500)
