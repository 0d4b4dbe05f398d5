/* A timer signal draws the line, so that the work needs no thread or check for it. */
#include "cli/progress.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "io/input.h"

#define ERASE_LINE "\r\033[K"
#define REFRESH_MICROSECONDS 250000

static const char *name;
static uint64_t total;
static atomic_bool running, shown;
static atomic_uint_least64_t drawn;

/* printf() is not safe in a signal handler. These fill a line from its end. */
static char *put_text(char *start, const char *text)
{
	for (size_t size = strlen(text); size;)
		*--start = text[--size];
	return start;
}

static char *put_number(char *start, uint64_t number)
{
	do
		*--start = (char)('0' + number % 10);
	while (number /= 10);
	return start;
}

static void draw(int signal_number)
{
	uint64_t done = input_bytes_read;
	char line[128], *end = line + sizeof line, *start = end;
	int saved = errno;

	(void)signal_number;
	/* A line that is drawn only when it changes stays out of a pager's way. */
	if (!running || atomic_exchange(&drawn, done) == done)
		return;
	if (total >= done)
		start = put_text(put_number(put_text(start, "%)"), done / (total / 100 + 1)), " (");
	start = put_text(start, done < MIB ? " KiB read" : " MiB read");
	start = put_number(start, done / (done < MIB ? KIB : MIB));
	start = put_text(put_text(put_text(start, ": "), name), ERASE_LINE);
	shown = write(STDERR_FILENO, start, (size_t)(end - start)) > 0;
	errno = saved;
}

void progress_start(const char *program, uint64_t total_bytes)
{
	struct sigaction action = { .sa_handler = draw, .sa_flags = SA_RESTART };
	struct itimerval timer = { .it_value.tv_sec = 1,
		                   .it_interval.tv_usec = REFRESH_MICROSECONDS };

	if (!isatty(STDERR_FILENO))
		return;
	name = program;
	total = total_bytes;
	running =
		sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &timer, NULL) == 0;
}

void progress_stop(void)
{
	running = false;
	if (shown)
		shown = write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1) < 0;
}
