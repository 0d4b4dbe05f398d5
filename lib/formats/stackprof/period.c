/*
 * The CPU timer fires only on a kernel tick, and once at most. The gaps between samples are wall
 * time, so they are whole numbers of ticks: one if the process kept running, and more if it waited.
 * Their mean or median would count that waiting.
 *
 *     3955 8011 3971 7950 3983 11999 3908
 */
#include "formats/stackprof/period.h"

/* In microseconds, with room for jitter. No kernel ticks more slowly than 100 times a second. */
#define LONGEST_TICK 11000
/* A gap is a multiple of a tick if it is within this part of a tick from one. */
#define JITTER_PARTS 20

struct gaps {
	int64_t *items;
	size_t count, capacity;
};

/* Stackprof makes up the times of collections, whose frames have names in parentheses. */
static bool is_timed(const struct dump *dump, struct dump_run run)
{
	struct sequence stack = dump_sequence(dump, run.stack);

	return !stack.count ||
	       !span_starts(dump->frames.items[stack.items[stack.count - 1]].name, SPAN("("));
}

/* The time from the last sample to this one, or 0 if it is not known. */
static int64_t gap_before(const struct dump *dump, size_t sample)
{
	const int64_t *times = dump->timestamps.items;
	int64_t gap;

	if (sample < dump->deltas.count)
		return dump->deltas.items[sample];
	return sample && !__builtin_sub_overflow(times[sample], times[sample - 1], &gap) ? gap : 0;
}

static void gather_gaps(const struct dump *dump, struct gaps *gaps)
{
	size_t known = MAX(dump->deltas.count, dump->timestamps.count), first = 0;
	bool was_timed = true;

	for (size_t i = 0; i < dump->runs.count && first < known; i++) {
		struct dump_run run = dump->runs.items[i];
		size_t end = first + MIN((size_t)run.count, known - first);
		bool timed = is_timed(dump, run);

		for (size_t sample = first + !was_timed; timed && sample < end; sample++)
			if (gap_before(dump, sample) > 0)
				ARRAY_PUSH(*gaps, gap_before(dump, sample));
		was_timed = timed;
		first = end;
	}
}

static bool are_mostly_multiples(const struct gaps *gaps, int64_t tick)
{
	size_t fitting = 0;

	for (size_t i = 0; i < gaps->count; i++) {
		int64_t over = gaps->items[i] % tick;

		fitting +=
			gaps->items[i] > tick / 2 && MIN(over, tick - over) <= tick / JITTER_PARTS;
	}
	return 2 * fitting > gaps->count;
}

static int by_size(const void *first, const void *second)
{
	return COMPARE(*(const int64_t *)first, *(const int64_t *)second);
}

/* Returns 0 if the gaps show no tick. */
static int64_t find_tick(struct gaps *gaps)
{
	/* Linux at 100, 250 and 300 Hz. These are found even if no gap is a single tick. */
	static const int64_t usual_ticks[] = { 10000, 4000, 3333 };
	int64_t short_gap;

	if (!gaps->count)
		return 0;
	for (size_t i = 0; i < LENGTH(usual_ticks); i++)
		if (are_mostly_multiples(gaps, usual_ticks[i]))
			return usual_ticks[i];
	ARRAY_SORT(*gaps, by_size);
	short_gap = gaps->items[gaps->count / 4];
	return short_gap <= LONGEST_TICK && are_mostly_multiples(gaps, short_gap) ? short_gap : 0;
}

int64_t dump_cpu_period(const struct dump *dump)
{
	struct gaps gaps = { 0 };
	int64_t tick;

	gather_gaps(dump, &gaps);
	tick = find_tick(&gaps);
	ARRAY_RELEASE(gaps);
	/* A longer interval is kept on average, since the timer carries the remainder over. */
	return MAX(tick, dump->interval.value);
}
