#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"

static struct buffer pending_path;
static atomic_bool pending;

const char *temporary_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory && *directory ? directory : "/tmp";
}

void temporary_discard(void)
{
	if (pending)
		(void)unlink(pending_path.data);
	pending = false;
}

static void die_tidily(int number)
{
	temporary_discard();
	(void)signal(number, SIG_DFL);
	(void)raise(number);
}

static void catch_deadly_signals(void)
{
	static const int deadly[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
		                      SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT };

	for (size_t i = 0; i < LENGTH(deadly); i++) {
		struct sigaction action;

		/* What the caller ignores, as nohup does, stays ignored. */
		if (sigaction(deadly[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
			continue;
		action.sa_handler = die_tidily;
		sigfillset(&action.sa_mask);
		(void)sigaction(deadly[i], &action, NULL);
	}
}

/* Signals wait while the file has a name that nothing would remove. */
static int create(struct buffer *template, bool keep_name)
{
	sigset_t all, before;
	int fd, cause;

	buffer_add(template, SPAN(".foldutils-XXXXXX"));
	buffer_string(template);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	fd = mkstemp(template->data);
	cause = errno;
	if (fd >= 0 && keep_name)
		pending = true;
	else if (fd >= 0)
		(void)unlink(template->data);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = cause;
	return fd;
}

int temporary_open_unnamed(void)
{
	struct buffer template = { 0 };
	int fd = -1;

#ifdef O_TMPFILE
	/* This never has a name, so even a signal that lands on another thread leaves nothing. */
	fd = open(temporary_directory(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
#endif
	if (fd >= 0)
		return fd;
	buffer_printf(&template, "%s/", temporary_directory());
	fd = create(&template, false);
	buffer_release(&template);
	return fd;
}

int temporary_open_beside(const char *target)
{
	const char *slash = strrchr(target, '/');

	catch_deadly_signals();
	buffer_set(&pending_path, span_between(target, slash ? slash + 1 : target));
	return create(&pending_path, true);
}

bool temporary_commit(const char *target)
{
	if (rename(pending_path.data, target) != 0)
		return false;
	pending = false;
	return true;
}
