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

/* Few threads wait at a time, so one lock serves all turns. */
static pthread_mutex_t turn_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_passed = PTHREAD_COND_INITIALIZER;

void turns_await(struct turns *turns, uint64_t number)
{
	for (int i = 0; i < PATIENCE && turns->next != number; i++)
		sched_yield();
	pthread_mutex_lock(&turn_mutex);
	while (turns->next != number)
		pthread_cond_wait(&turn_passed, &turn_mutex);
	pthread_mutex_unlock(&turn_mutex);
}

void turns_pass(struct turns *turns)
{
	pthread_mutex_lock(&turn_mutex);
	turns->next++;
	pthread_cond_broadcast(&turn_passed);
	pthread_mutex_unlock(&turn_mutex);
}

struct flow {
	const struct pipeline *pipeline;
	atomic_size_t next;
	struct turns turns;
	atomic_bool stopped;
};

/* Takes the next item through both stages. Returns false if there is none. */
static bool run_item(struct flow *flow, unsigned worker)
{
	const struct pipeline *pipeline = flow->pipeline;
	size_t item;

	if (flow->stopped || (item = atomic_fetch_add(&flow->next, 1)) >= pipeline->count)
		return false;
	pipeline->prepare(pipeline->context, worker, item);
	turns_await(&flow->turns, item);
	if (!flow->stopped && !pipeline->deliver(pipeline->context, worker, item))
		flow->stopped = true;
	turns_pass(&flow->turns);
	return true;
}

static void run_items(void *context, unsigned worker)
{
	while (run_item(context, worker))
		;
}

bool parallel_pipeline(unsigned threads, const struct pipeline *pipeline)
{
	struct flow flow = { .pipeline = pipeline };
	size_t alone = MIN(pipeline->alone, pipeline->count);

	for (size_t i = 0; i < alone && run_item(&flow, 0); i++)
		;
	parallel_run((unsigned)MIN(threads, pipeline->count - alone), run_items, &flow);
	return !flow.stopped;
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
