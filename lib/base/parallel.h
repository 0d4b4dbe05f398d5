/*
 * Three ways to share work between threads. The caller is always worker 0, and the work is done
 * even if no other thread can be started.
 */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* Each worker may hold a file open, and everything must work under `ulimit -n 64`. */
#define MAX_THREADS 32U

/* Runs `work` once on each of up to `threads` workers, and waits for them. */
void parallel_run(unsigned threads, void (*work)(void *context, unsigned worker), void *context);

/* Calls `work` on ranges of at most `grain` that together cover 0 to `count`. */
void parallel_for(unsigned threads, size_t count, size_t grain,
                  void (*work)(void *context, size_t first, size_t end), void *context);

/*
 * Items are prepared side by side and delivered one at a time, in order, each by the worker that
 * prepared it. A worker holds one item at a time.
 */
struct pipeline {
	size_t count;
	size_t alone; /* this many items come before any thread is started */
	void (*prepare)(void *context, unsigned worker, size_t item);
	bool (*deliver)(void *context, unsigned worker, size_t item); /* false stops all */
	void *context;
};

/* Returns false if deliver() failed for any item. */
bool parallel_pipeline(unsigned threads, const struct pipeline *pipeline);

/* Lets threads do one step each, in the order of their numbers. All zeros awaits number 0. */
struct turns {
	atomic_uint_least64_t next;
};

void turns_await(struct turns *turns, uint64_t number);
void turns_pass(struct turns *turns);

/* Locks a mutex that is held for less time than it takes to sleep and wake. */
void parallel_lock(pthread_mutex_t *mutex);

#endif
