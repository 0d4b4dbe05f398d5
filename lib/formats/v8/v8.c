/* V8's .cpuprofile and .heapprofile, as Node, Deno and Bun write them. */
#include "formats/table.h"
#include "formats/v8/parse.h"
#include "formats/v8/samples.h"
#include "io/json.h"

static bool load_v8(struct parser *parser, struct input *input, uint64_t *line)
{
	const struct json_path paths[] = { { JSON_DOCUMENT, JSON_ITEM, JSON_OBJECT, V8_PROFILE },
		                           V8_PATHS };
	const struct sample_options *options = parser->sink.options;
	struct v8_profile profile = { 0 };
	struct v8_builder builder;
	const struct json_reader reader = { .noun = "V8 profile",
		                            .paths = paths,
		                            .path_count = LENGTH(paths),
		                            .nesting_limit = V8_NESTING_LIMIT,
		                            .take = v8_take,
		                            .take_integers = v8_take_integers,
		                            .context = &builder,
		                            .error = &parser->error };
	bool ok;

	builder = (struct v8_builder){ .reader = &reader,
		                       .sink = &parser->sink,
		                       .profile = &profile,
		                       .most_times = v8_times_wanted(options) };
	ok = json_read(input, &reader, parser->job.threads, line) &&
	     (profile.has_tree ||
	      FAIL(&parser->error, "not a V8 profile: it has neither 'nodes' nor 'head'"));
	if (ok) {
		struct unit unit = v8_unit(&profile, options);

		sink_select(&parser->sink, profile.is_heap ? SPAN("heap") : SPAN("cpu"), &unit);
		ok = v8_add_samples(&profile, parser, 0, v8_start(&profile));
	}
	v8_builder_release(&builder);
	v8_release(&profile);
	return ok;
}

const struct format v8_format = {
	.probe = &v8_probe,
	.whole = &(const struct file_format){ .load = load_v8 },
	.knows = KNOWS_TIME | KNOWS_ORDER | KNOWS_LINE,
};
