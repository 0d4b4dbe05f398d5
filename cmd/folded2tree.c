/* folded2tree: write a profile's call tree. */
#include "cli/profiles.h"
#include "formats/pyroscope/pyroscope.h"
#include "report/tree_write.h"

enum { AS_TABLE, AS_JSON, AS_PYROSCOPE };

static const struct about about = {
	.name = "folded2tree",
	.summary = "Write the call tree as Parca's table, d3's JSON or Pyroscope's bytes.",
	.example = "folded-trim cpu.folded | folded2tree --format=json -o cpu.json",
};

int main(int argc, char **argv)
{
	static void (*const writers[])(const struct profile *, struct output *) = {
		[AS_TABLE] = tree_write_table,
		[AS_JSON] = tree_write_json,
		[AS_PYROSCOPE] = pyroscope_write,
	};
	unsigned format = AS_TABLE;
	const struct cli_option options[] = {
		CLI_CHOICE(0, "format", &format, "table|json|pyroscope",
		           "the layout (default: table)"),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile;

	if (format == AS_PYROSCOPE)
		cli_refuse_terminal(cli);
	profile = cli_read_folded(cli);
	if (format == AS_PYROSCOPE)
		cli_check(cli, pyroscope_check(profile, &cli->error) ||
		                       job_blame(&cli->job, &cli->error));
	writers[format](profile, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
