/* pprof2folded: print pprof profiles as folded stacks. */
#include "cli/profiles.h"
#include "formats/pprof/listing.h"
#include "formats/pprof/to_folded.h"

static const struct about about = {
	.name = "pprof2folded",
	.summary = "Print one sample type of pprof profiles as folded stacks.",
	.example = "pprof2folded --type alloc_space heap.pb.gz | folded-top",
};

int main(int argc, char **argv)
{
	static struct import_options import;
	static struct read_plan plan = { .format = &pprof_format, .options = &import };
	bool list_types = false;
	const struct cli_option options[] = {
		CLI_FLAG(0, "list-types", &list_types, "list the sample types instead"),
		CLI_FLAG(0, "list-labels", &import.labels.lists,
		         "list the labels and their weights instead"),
		CLI_LIST(0, "label-root", &import.labels.roots, "KEY",
		         "make this label a root frame, KEY=VALUE"),
		CLI_LIST(0, "where", &import.labels.where, "KEY=VALUE",
		         "take only samples with this label"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_CONVERT, argc, argv);
	struct profile *profile;

	for (size_t i = 0; i < import.labels.where.count; i++)
		if (!strchr(import.labels.where.items[i], '='))
			cli_usage(cli, "--where needs KEY=VALUE, not '%s'",
			          import.labels.where.items[i]);
	if (list_types && import.labels.lists)
		cli_usage(cli, "--list-types and --list-labels cannot both be used");
	if ((list_types || import.labels.lists) &&
	    (plan.samples.label_files || plan.samples.lines || name_options_are_used(&plan.names)))
		cli_usage(cli,
		          "a list has no frames for --label-files, --lines or the name options");
	if (list_types) {
		cli_check(cli, pprof_list_types(&cli->job, &cli_output(cli)->pending, &cli->error));
		cli_finish(cli, EXIT_SUCCESS);
	}
	profile = cli_read(cli, &plan);
	if (!import.labels.lists)
		cli_finish_folded(cli, profile);
	cli_sort(cli, profile);
	pprof_list_labels(profile, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
