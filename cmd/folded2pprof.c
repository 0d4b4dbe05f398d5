/* folded2pprof: write any profile as a pprof profile. */
#include "cli/pprof_output.h"
#include "cli/profiles.h"
#include "formats/pprof/from_folded.h"

static const struct about about = {
	.name = "folded2pprof",
	.summary = "Write a profile of any format as a gzipped pprof profile.",
	.example = "folded2pprof --type cpu/nanoseconds --label host=web1 cpu.folded -o cpu.pb.gz",
};

struct comment {
	const char *text;
	bool is_file;
};

/* Static, since they last as long as the program. */
static ARRAY(struct comment) comments;
static struct export_options export;
static struct buffer rules;
static struct read_plan plan = { .others = all_formats };

/* Both kinds of comment go in one list, to keep their order. */
static bool add_comment(const struct cli_option *option, const char *value, struct error *error)
{
	(void)option;
	(void)error;
	ARRAY_PUSH(comments, (struct comment){ .text = value });
	return true;
}

static bool add_comment_file(const struct cli_option *option, const char *value,
                             struct error *error)
{
	add_comment(option, value, error);
	ARRAY_LAST(comments).is_file = true;
	return true;
}

static bool split_pair(const char *text, char separator, struct key_value *pair)
{
	pair->value = span_of(text);
	pair->key = span_take_until(&pair->value, separator);
	return pair->key.size && pair->value.size;
}

static bool add_label(const struct cli_option *option, const char *value, struct error *error)
{
	ARRAY_PUSH(export.labels, (struct key_value){ 0 });
	return split_pair(value, '=', &ARRAY_LAST(export.labels)) ||
	       FAIL(error, "%s", option->value);
}

/* A name alone chooses among the types of the input. */
static bool set_type(const struct cli_option *option, const char *value, struct error *error)
{
	if (!strchr(value, '/'))
		return option_type(&(struct cli_option){ .target = &plan.samples.types }, value,
		                   error);
	return split_pair(value, '/', option->target) ||
	       FAIL(error, "TYPE/UNIT, as in cpu/nanoseconds");
}

static void read_comments(struct cli *cli, struct pprof *pprof)
{
	for (size_t i = 0; i < comments.count; i++) {
		struct span text = span_of(comments.items[i].text);
		struct buffer file = { 0 };

		if (comments.items[i].is_file) {
			cli_check(cli,
			          input_read_file(text.data, RECORD_LIMIT, &file, &cli->error));
			text = buffer_span(&file);
			span_skip(&text, UTF8_BOM);
		}
		ARRAY_PUSH(pprof->comments, pprof_add_text(pprof, text));
		buffer_release(&file);
	}
}

/* A weight counts billionths, so seconds are nanoseconds as they stand. */
static int64_t to_int64(struct cli *cli, const char *option, weight value)
{
	if (value > INT64_MAX)
		cli_usage(cli, "--%s is too large for pprof", option);
	return (int64_t)value;
}

static void add_type(struct pprof *pprof, struct key_value type)
{
	uint32_t name = pprof_add_text(pprof, type.key);

	ARRAY_PUSH(pprof->types, (struct pprof_type){ name, pprof_add_text(pprof, type.value) });
	if (pprof->period)
		pprof->period_type = pprof->types.items[0];
}

int main(int argc, char **argv)
{
	struct key_value type = { 0 };
	uint64_t period = 0, level = PPROF_DEFAULT_LEVEL;
	weight time = 0, duration = 0;
	const char *signatures = NULL;
	const struct cli_option options[] = {
		{ 0, "type", set_type, &type, "TYPE/UNIT",
		  "say what the weights are; or name a type to take" },
		CLI_RATIO(0, "scale", &export.scale, "F", "multiply weights by F, and round them"),
		CLI_COUNT(0, "period", &period, "N", "the sampling period, in that unit"),
		CLI_POSITIVE(0, "time", &time, "SECONDS",
		             "when it was recorded, counted from 1970"),
		CLI_POSITIVE(0, "duration", &duration, "SECONDS", "how long that took"),
		{ 0, "comment", add_comment, NULL, "TEXT", "add a comment" },
		{ 0, "comment-file", add_comment_file, NULL, "FILE",
		  "add the whole of FILE as a comment" },
		{ 0, "label", add_label, NULL, "KEY=VALUE", "label every sample" },
		CLI_TEXT(0, "signatures", &signatures, "FILE",
		         "label samples by the rules in FILE"),
		CLI_LEVEL_OPTION(&level),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_SHOW, argc, argv);
	struct pprof *pprof = cli_new_pprof(cli);
	struct profile *profile;

	if (cli_given(cli, &export.scale) && export.scale.numerator <= 0)
		cli_usage(cli, "--scale needs a number above 0");
	pprof->period = to_int64(cli, "period", period);
	pprof->time_nanos = to_int64(cli, "time", time);
	pprof->duration_nanos = to_int64(cli, "duration", duration);
	read_comments(cli, pprof);
	if (signatures)
		cli_check(cli, input_read_file(signatures, RECORD_LIMIT, &rules, &cli->error) &&
		                       signatures_parse(&export.signatures, buffer_span(&rules),
		                                        signatures, &cli->error));
	export.stores_lines = plan.samples.lines;
	profile = cli_sort(cli, cli_read(cli, &plan));
	if (!type.key.size && unit_is_known(&profile->unit) && !cli_given(cli, &export.scale))
		type = (struct key_value){ span_of(profile->unit.type),
			                   span_of(profile->unit.name) };
	else if (!type.key.size)
		type = (struct key_value){ SPAN("samples"), SPAN("count") };
	add_type(pprof, type);
	cli_check(cli, pprof_from_folded(pprof, profile, &export, &cli->error) ||
	                       job_blame(&cli->job, &cli->error));
	cli_finish_pprof(cli, pprof, level, AS_SMALL_AS_GZIP_9);
}
