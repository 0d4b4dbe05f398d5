/* A program with known call paths, for perf to record. Each ends in a call of spin(). */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

static volatile int sink;

/* Runs for 30 ms of CPU time, whatever the machine. */
KEEP static void spin(void)
{
	clock_t end = clock() + CLOCKS_PER_SEC * 3 / 100;

	while (clock() < end)
		for (volatile int i = 0; i < 100000; i++)
			;
}

__attribute__((always_inline)) static inline void wrap(void)
{
	spin();
	sink++;
}

KEEP static void pack(void)
{
	wrap();
}

static void on_bell(int number)
{
	spin();
	sink += number;
}

KEEP static void ring(void)
{
	if (sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_bell }, NULL) == 0)
		sink += raise(SIGUSR1);
}

static void *clerk(void *nothing)
{
	pack();
	return nothing;
}

KEEP static void branch(void)
{
	if (fork() == 0) {
		spin();
		_exit(0);
	}
	sink += wait(NULL);
}

int main(void)
{
	pthread_t thread;

	pack();
	ring();
	branch();
	return pthread_create(&thread, NULL, clerk, NULL) || pthread_join(thread, NULL);
}
