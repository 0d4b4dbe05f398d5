#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>

#include "base/memory.h"

/* Nothing on a worker recurses deeply, and small stacks matter under `ulimit -v`. */
#define STACK_SIZE (512 * KIB)
/* Yields before sleeping. More would take the core from the other stages of a pipeline. */
#define PATIENCE 30

struct thread {
	pthread_t id;
	unsigned worker;
	void (*work)(void *context, unsigned worker);
	void *context;
};

static void *run_thread(void *argument)
{
	const struct thread *thread = argument;

	thread->work(thread->context, thread->worker);
	return NULL;
}

static bool start_thread(struct thread *thread)
{
	pthread_attr_t attributes;
	bool started;

	if (pthread_attr_init(&attributes) != 0)
		return false;
	(void)pthread_attr_setstacksize(&attributes, STACK_SIZE);
	started = pthread_create(&thread->id, &attributes, run_thread, thread) == 0;
	pthread_attr_destroy(&attributes);
	return started;
}

void parallel_run(unsigned threads, void (*work)(void *context, unsigned worker), void *context)
{
	struct thread others[MAX_THREADS];
	unsigned running = 1;

	for (; running < MIN(threads, MAX_THREADS); running++) {
		others[running] =
			(struct thread){ .worker = running, .work = work, .context = context };
		if (!start_thread(&others[running]))
			break;
	}
	work(context, 0);
	while (--running)
		pthread_join(others[running].id, NULL);
}

struct ranges {
	atomic_size_t next;
	size_t count, grain;
	void (*work)(void *context, size_t first, size_t end);
	void *context;
};

static void run_ranges(void *context, unsigned worker)
{
	struct ranges *ranges = context;
	size_t first;

	(void)worker;
	while ((first = atomic_fetch_add(&ranges->next, ranges->grain)) < ranges->count)
		ranges->work(ranges->context, first, MIN(first + ranges->grain, ranges->count));
}

void parallel_for(unsigned threads, size_t count, size_t grain,
                  void (*work)(void *context, size_t first, size_t end), void *context)
{
	struct ranges ranges = { 0, count, grain, work, context };

	parallel_run((unsigned)MIN(threads, (count + grain - 1) / grain), run_ranges, &ranges);
}

struct turns {
	const struct pipeline *pipeline;
	atomic_size_t next, turn;
	atomic_bool stopped;
	pthread_mutex_t mutex;
	pthread_cond_t turned;
};

static void await_turn(struct turns *turns, size_t item)
{
	for (int i = 0; i < PATIENCE && turns->turn != item; i++)
		sched_yield();
	pthread_mutex_lock(&turns->mutex);
	while (turns->turn != item)
		pthread_cond_wait(&turns->turned, &turns->mutex);
	pthread_mutex_unlock(&turns->mutex);
}

/* Takes the next item through both stages. Returns false if there is none. */
static bool run_item(struct turns *turns, unsigned worker)
{
	const struct pipeline *pipeline = turns->pipeline;
	size_t item;

	if (turns->stopped || (item = atomic_fetch_add(&turns->next, 1)) >= pipeline->count)
		return false;
	pipeline->prepare(pipeline->context, worker, item);
	await_turn(turns, item);
	if (!turns->stopped && !pipeline->deliver(pipeline->context, worker, item))
		turns->stopped = true;
	pthread_mutex_lock(&turns->mutex);
	turns->turn = item + 1;
	pthread_cond_broadcast(&turns->turned);
	pthread_mutex_unlock(&turns->mutex);
	return true;
}

static void run_items(void *context, unsigned worker)
{
	while (run_item(context, worker))
		;
}

bool parallel_pipeline(unsigned threads, const struct pipeline *pipeline)
{
	struct turns turns = {
		.pipeline = pipeline,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.turned = PTHREAD_COND_INITIALIZER,
	};
	size_t alone = MIN(pipeline->alone, pipeline->count);

	for (size_t i = 0; i < alone && run_item(&turns, 0); i++)
		;
	parallel_run((unsigned)MIN(threads, pipeline->count - alone), run_items, &turns);
	return !turns.stopped;
}

void parallel_lock(pthread_mutex_t *mutex)
{
	for (int i = 0; i < PATIENCE; i++) {
		if (pthread_mutex_trylock(mutex) == 0)
			return;
		sched_yield();
	}
	pthread_mutex_lock(mutex);
}
