#include "cli/pprof_output.h"

#include "formats/pprof/encode.h"
#include "io/gzip.h"

/* Level 10 takes five times as long as 8 on samples. On tables it is no slower, and gains more. */
#define THOROUGH_LEVEL 10
#define MANY_SAMPLE_BYTES (256 * KIB)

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

void cli_finish_pprof(struct cli *cli, const struct pprof *pprof, uint64_t level,
                      enum sample_level sample_level)
{
	struct pprof_message message = { 0 };
	struct gzip_part parts[2];
	struct span bytes;
	size_t count = 0;

	cli_check(cli, pprof_encode(pprof, cli->job.threads, &message, &cli->error));
	bytes = buffer_span(&message.bytes);
	if (level == PPROF_DEFAULT_LEVEL && message.samples_end > MANY_SAMPLE_BYTES) {
		parts[count++] = (struct gzip_part){ span_head(bytes, message.samples_end),
			                             (int)sample_level };
		bytes = span_after(bytes, message.samples_end);
	}
	parts[count++] = (struct gzip_part){ bytes, level == PPROF_DEFAULT_LEVEL ? THOROUGH_LEVEL
		                                                                 : (int)level };
	if (level)
		gzip_write(parts, count, cli->job.threads, cli_output(cli));
	else
		output_write(cli_output(cli), bytes);
	buffer_release(&message.bytes);
	cli_finish(cli, EXIT_SUCCESS);
}
