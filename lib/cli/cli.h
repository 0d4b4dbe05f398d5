/*
 * What every program shares: options, inputs, output, diagnostics and exit status. This is the only
 * part of the library that prints or exits.
 */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/help.h"
#include "io/output.h"
#include "read/job.h"

enum { EXIT_NEGATIVE = 1, EXIT_TROUBLE = 2 };

struct operand {
	const char *name;
	size_t end; /* of its files, among all inputs */
};

struct cli {
	struct job job;                 /* over all inputs */
	struct error error;             /* for library calls to fill; see cli_check() */
	ARRAY(struct operand) operands; /* with those from --files0-from; "-" if there were none */

	const struct about *about;
	struct command_line line;
	struct paths paths;
	struct buffer listed_names;
	const char *output_path;
	struct output output;
	struct notes notes;
	ARRAY(void *) owned;
};

/* Parses the command line and lists the inputs. Exits after --help or a mistake. */
struct cli *cli_start(const struct about *about, const struct cli_option *options, int argc,
                      char **argv);

/* The same with up to two `shared` groups of options, which end with one of zeros. */
struct cli *cli_start_with(const struct about *about, const struct cli_option *options,
                           const struct option_group *shared, int argc, char **argv);

/* Returns `block`, which now lasts until the program ends: freeing it first would waste time. */
void *cli_own(struct cli *cli, void *block);

/* True if the option that stores its value in `target` was used. */
bool cli_given(const struct cli *cli, const void *target);

/* The job for one operand: a file, or all that a directory holds. */
struct job cli_operand_job(const struct cli *cli, size_t index);

/* Adds an operand after the others. */
void cli_add_operand(struct cli *cli, const char *operand);

/* The width of the terminal that the output goes to; 0 if it goes to none. */
size_t cli_terminal_columns(const struct cli *cli);

/* Exits if the output is a terminal, before any work is done for binary output. */
void cli_refuse_terminal(struct cli *cli);

/* The output, opened by the first call. Call it late, when bad input can no longer turn up. */
struct output *cli_output(struct cli *cli);

/* Prints a line on stderr, after the program's name. Control bytes are shown, not sent. */
void cli_say(const struct cli *cli, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both print a message and exit with EXIT_TROUBLE. The second is for mistakes in the command. */
_Noreturn void cli_die(struct cli *cli, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void cli_usage(struct cli *cli, const char *format, ...) PRINTF_LIKE(2, 3);

/* Dies with `cli->error` unless `ok`. */
static inline void cli_check(struct cli *cli, bool ok)
{
	if (!ok)
		cli_die(cli, "%s", cli->error.message);
}

/* Closes the output, prints the notes and exits. */
_Noreturn void cli_finish(struct cli *cli, int status);

#endif
