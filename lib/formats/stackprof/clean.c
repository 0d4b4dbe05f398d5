#include "formats/stackprof/clean.h"

#include "profile/profile.h"

/* Stackprof's own made-up frames have the ids 1, 3 and 5. */
#define FIRST_FREE_ID 7
#define IO_WAIT SPAN("(io wait)")

/* IO-wait samples for each ordinary one, past which working threads were surely or likely missed.
 */
#define SURELY_MISSED 1000
#define LIKELY_MISSED 10

enum role { ROLE_NONE, ROLE_GC, ROLE_IDLE, ROLE_JOIN };
enum kind { KIND_UNKNOWN, KIND_ORDINARY, KIND_GC, KIND_IO, KIND_TORN, KINDS };

struct cleaner {
	struct dump *dump;
	uint8_t *roles;          /* by frame */
	uint8_t *kinds;          /* by sequence, for those that were recorded */
	struct dump_run io_wait; /* of count 0 until it is needed */
	struct frames joined;
	struct interner pairs; /* of a base and a tail that have been joined */
	struct frames joins;   /* the sequence that each of them made */
};

static enum role role_of(struct span name, const struct clean_rules *rules)
{
	for (size_t i = 0; i < rules->io_frames.count; i++)
		if (span_equal(name, span_of(rules->io_frames.items[i])))
			return ROLE_IDLE;
	if (span_equal(name, SPAN("Puma::Single#run")) ||
	    span_equal(name, SPAN("Puma::Cluster::Worker#run")))
		return ROLE_IDLE;
	if (span_equal(name, SPAN("(garbage collection)")))
		return ROLE_GC;
	return span_equal(name, SPAN("Thread#join")) ? ROLE_JOIN : ROLE_NONE;
}

static enum kind kind_of(const uint8_t *roles, struct sequence stack)
{
	enum role leaf;

	if (!stack.count)
		return KIND_ORDINARY;
	if (roles[stack.items[0]] == ROLE_GC)
		return KIND_GC;
	/* Since Ruby 3, the C function that an idle frame waits in is recorded too. */
	leaf = roles[stack.items[stack.count - 1]];
	if (leaf == ROLE_IDLE || (leaf == ROLE_JOIN && stack.count > 1 &&
	                          roles[stack.items[stack.count - 2]] == ROLE_IDLE))
		return KIND_IO;
	for (size_t i = 1; i < stack.count; i++)
		if (roles[stack.items[i]] == ROLE_GC)
			return KIND_TORN;
	return KIND_ORDINARY;
}

static enum kind kind_of_run(struct cleaner *cleaner, struct dump_run run)
{
	uint8_t *kind = &cleaner->kinds[run.stack];

	if (!*kind)
		*kind = (uint8_t)kind_of(cleaner->roles, dump_sequence(cleaner->dump, run.stack));
	return *kind;
}

struct totals {
	weight samples[KINDS];
	size_t collections, collections_after_io;
};

static struct totals count_kinds(struct cleaner *cleaner)
{
	struct totals totals = { 0 };
	enum kind last = KIND_UNKNOWN;

	for (size_t i = 0; i < cleaner->dump->runs.count; i++) {
		struct dump_run run = cleaner->dump->runs.items[i];
		enum kind kind = kind_of_run(cleaner, run);

		totals.samples[kind] += run.count;
		totals.collections += kind == KIND_GC && last != KIND_GC;
		totals.collections_after_io += kind == KIND_GC && last == KIND_IO;
		last = kind;
	}
	return totals;
}

/* Ruby collects only while a thread is running, so a collection out of IO wait shows a missed one.
 */
static bool missed_workers(const struct totals *totals)
{
	weight io = totals->samples[KIND_IO], ordinary = totals->samples[KIND_ORDINARY];

	return io > SURELY_MISSED * ordinary ||
	       (io > LIKELY_MISSED * ordinary &&
	        2 * totals->collections_after_io > totals->collections);
}

/* Replaces CLEAN_AUTO in `rules`. Returns false if that leaves samples as they were recorded. */
static bool decide(struct cleaner *cleaner, struct clean_rules *rules)
{
	struct totals totals = count_kinds(cleaner);
	unsigned action = missed_workers(&totals) ? CLEAN_KEEP : CLEAN_ATTACH;
	bool matters = rules->io == CLEAN_AUTO || (rules->gc == CLEAN_AUTO && totals.collections);

	rules->gc = rules->gc == CLEAN_AUTO ? action : rules->gc;
	rules->io = rules->io == CLEAN_AUTO ? action : rules->io;
	return action == CLEAN_ATTACH || !matters;
}

static struct dump_run io_wait(struct cleaner *cleaner)
{
	struct dump *dump = cleaner->dump;
	const uint32_t no_line = 0;
	int64_t id = FIRST_FREE_ID;
	uint32_t index;

	if (cleaner->io_wait.count)
		return cleaner->io_wait;
	for (;; id++) {
		index = dump_frame_index(dump, id);
		if (!dump->frames.items[index].is_defined ||
		    span_equal(dump->frames.items[index].name, IO_WAIT))
			break;
	}
	dump->frames.items[index] =
		(struct dump_frame){ id,       true, IO_WAIT,
		                     SPAN(""), 0,    SPAN("\"name\":\"(io wait)\",\"file\":\"\"") };
	cleaner->io_wait.stack = interner_add_bytes(&dump->sequences, &index, sizeof index);
	cleaner->io_wait.lines = interner_add_bytes(&dump->sequences, &no_line, sizeof no_line);
	cleaner->io_wait.count = 1;
	return cleaner->io_wait;
}

static uint32_t join(struct cleaner *cleaner, uint32_t base, uint32_t tail)
{
	const struct sequence parts[] = { dump_sequence(cleaner->dump, base),
		                          dump_sequence(cleaner->dump, tail) };
	const uint32_t pair[] = { base, tail };
	uint32_t id = interner_add_bytes(&cleaner->pairs, pair, sizeof pair);

	/* Many collections may follow one deep stack, which is then copied only once for each kind.
	 */
	if (id < cleaner->joins.count)
		return cleaner->joins.items[id];
	cleaner->joined.count = 0;
	for (size_t part = 0; part < LENGTH(parts); part++)
		for (size_t i = 0; i < parts[part].count; i++)
			ARRAY_PUSH(cleaner->joined, parts[part].items[i]);
	ARRAY_PUSH(cleaner->joins,
	           interner_add_bytes(&cleaner->dump->sequences, cleaner->joined.items,
	                              cleaner->joined.count * sizeof(uint32_t)));
	return ARRAY_LAST(cleaner->joins);
}

static void attach(struct cleaner *cleaner, struct dump_run base, struct dump_run tail,
                   struct dump_run *run)
{
	run->stack = join(cleaner, base.stack, tail.stack);
	if (cleaner->dump->has_lines)
		run->lines = join(cleaner, base.lines, tail.lines);
}

/* Keeps the times of the samples from `first` to `end`, as far as there are any. */
static void keep_times(struct dump_times *times, size_t first, size_t end, size_t *kept)
{
	for (; first < MIN(end, times->count); first++)
		times->items[(*kept)++] = times->items[first];
}

static void append_run(struct dump *dump, struct dump_run run)
{
	dump->recorded += run.count;
	if (dump->runs.count && ARRAY_LAST(dump->runs).stack == run.stack &&
	    ARRAY_LAST(dump->runs).lines == run.lines)
		ARRAY_LAST(dump->runs).count += run.count;
	else
		dump->runs.items[dump->runs.count++] = run;
}

static void reduce(struct dump_total *total, int64_t dropped)
{
	total->value = total->value > dropped ? total->value - dropped : 0;
}

static void apply_rules(struct cleaner *cleaner, const struct clean_rules *rules)
{
	struct dump *dump = cleaner->dump;
	struct dump_run base = { NO_ID, NO_ID, 0 };
	size_t count = dump->runs.count, kept_times[2] = { 0 };
	struct dump_times *times[] = { &dump->timestamps, &dump->deltas };
	int64_t read = 0;

	dump->runs.count = 0;
	dump->recorded = 0;
	for (size_t i = 0; i < count; i++) {
		struct dump_run run = dump->runs.items[i];
		enum kind kind = kind_of_run(cleaner, run);
		unsigned action = kind == KIND_GC   ? rules->gc
		                  : kind == KIND_IO ? rules->io
		                                    : CLEAN_KEEP;

		read += run.count;
		if (action == CLEAN_DROP) {
			reduce(&dump->samples, run.count);
			reduce(&dump->gc_samples, kind == KIND_GC ? run.count : 0);
			continue;
		}
		if (kind == KIND_ORDINARY)
			base = run;
		if (action == CLEAN_ATTACH)
			attach(cleaner, base, kind == KIND_GC ? run : io_wait(cleaner), &run);
		for (size_t which = 0; which < LENGTH(times); which++)
			keep_times(times[which], (size_t)(read - run.count), (size_t)read,
			           &kept_times[which]);
		append_run(dump, run);
	}
	for (size_t which = 0; which < LENGTH(times); which++)
		times[which]->count = kept_times[which];
}

bool dump_clean(struct dump *dump, const struct clean_rules *rules)
{
	struct cleaner cleaner = {
		.dump = dump,
		.roles = memory_alloc(dump->frames.count, 1),
		.kinds = memory_zeroed(interner_count(&dump->sequences), 1),
	};
	struct clean_rules decided = *rules;
	bool is_cleaned;

	for (size_t i = 0; i < dump->frames.count; i++)
		cleaner.roles[i] = (uint8_t)role_of(dump->frames.items[i].name, rules);
	is_cleaned = decide(&cleaner, &decided);
	apply_rules(&cleaner, &decided);
	free(cleaner.roles);
	free(cleaner.kinds);
	ARRAY_RELEASE(cleaner.joined);
	interner_release(&cleaner.pairs);
	ARRAY_RELEASE(cleaner.joins);
	return is_cleaned;
}
