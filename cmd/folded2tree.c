/* folded2tree: write a profile's call tree. */
#include "cli/profiles.h"
#include "cli/tables.h"
#include "formats/pyroscope/pyroscope.h"
#include "report/arrow.h"
#include "report/tree_text.h"
#include "report/tree_write.h"

#define TWO_SCREENS 42

enum { AS_TEXT, AS_TABLE, AS_JSON, AS_PYROSCOPE, AS_ARROW };

/* A format for other programs. Only the binary ones have weights that they cannot hold. */
struct layout {
	void (*write)(const struct profile *, struct output *);
	bool (*check_binary)(const struct profile *, struct error *);
};

static const struct layout layouts[] = {
	[AS_TABLE] = { tree_write_table, NULL },
	[AS_JSON] = { tree_write_json, NULL },
	[AS_PYROSCOPE] = { pyroscope_write, pyroscope_check },
	[AS_ARROW] = { arrow_write, arrow_check },
};

static const struct about about = {
	.name = "folded2tree",
	.summary = "Write the call tree as indented text, or for Parca, d3 or Pyroscope.",
	.example = "folded2tree --format=text cpu.folded",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	unsigned format = AS_TABLE;
	uint64_t rows = TWO_SCREENS;
	const struct cli_option options[] = {
		CLI_CHOICE(0, "format", &format, "text|table|json|pyroscope|arrow",
		           "default: table"),
		CLI_COUNT('n', "rows", &rows, "N", "in text, show N rows (default: 42; 0: all)"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_SHOW, argc, argv);
	const struct layout *layout = &layouts[format];
	struct profile *profile;

	if (cli_given(cli, &rows) && format != AS_TEXT)
		cli_usage(cli, "-n is for --format=text; folded-trim makes any tree smaller");
	if (layout->check_binary)
		cli_refuse_terminal(cli);
	/* Only a unit line makes the input a diff: a wrong guess would change the weights. */
	profile = cli_sort(cli, format == AS_ARROW || format == AS_TEXT
	                                ? cli_read_columns(cli, plan, UNMARKED_GETS_NOTE)
	                                : cli_read(cli, &plan));
	if (layout->check_binary)
		cli_check(cli, layout->check_binary(profile, &cli->error) ||
		                       job_blame(&cli->job, &cli->error));
	if (format == AS_TEXT)
		tree_write_text(profile,
		                (struct table_style){ TABLE_TEXT, rows, cli_text_columns(cli) },
		                cli_output(cli));
	else
		layout->write(profile, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
