#include "cli/pprof_output.h"

#include "io/gzip.h"
#include "pprof/encode.h"

bool option_level(const struct cli_option *option, const char *value, struct error *error)
{
	return (option_count(option, value, error) &&
	        *(uint64_t *)option->target <= GZIP_BEST_LEVEL) ||
	       FAIL(error, "a level from 0 to %d", GZIP_BEST_LEVEL);
}

struct pprof *cli_new_pprof(struct cli *cli)
{
	struct pprof *pprof = cli_own(cli, memory_alloc(1, sizeof *pprof));

	cli_refuse_terminal(cli);
	pprof_init(pprof);
	return pprof;
}

void cli_finish_pprof(struct cli *cli, const struct pprof *pprof, uint64_t level)
{
	struct buffer message = { 0 };

	cli_check(cli, pprof_encode(pprof, cli->job.threads, &message, &cli->error));
	if (level)
		gzip_write(buffer_span(&message), (int)level, cli->job.threads, cli_output(cli));
	else
		output_write(cli_output(cli), buffer_span(&message));
	buffer_release(&message);
	cli_finish(cli, EXIT_SUCCESS);
}
