/*
 * A profile: weighted stacks of interned names. Readers add to it in any order; profile_sort()
 * puts it in the one order that every writer, and the call tree, rely on.
 */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "base/error.h"
#include "base/interner.h"
#include "profile/frame.h"
#include "profile/timeline.h"
#include "profile/unit.h"

#define EMPTY_STACK_NAME "[empty]"
/* Stands for frames that the profiler left out. */
#define TRUNCATED_NAME "[truncated]"

struct stack {
	weight value;
	weight before;   /* the first column of a comparison; else 0 */
	uint32_t series; /* see `series` in struct profile */
	uint32_t depth;
	uint32_t frames[]; /* ids of names, root first; there is always room for one */
};

/* Frames being gathered for one stack. */
struct frames {
	uint32_t *items;
	size_t count, capacity;
};

/* A stack that has been added, but not yet looked up. */
struct queued_stack {
	weight value;
	uint32_t hash, depth;
};

enum order {
	ORDER_SORTED,
	ORDER_OF_TIME,
	ORDER_OF_INPUT, /* folded text, which may or may not be in time order */
};

/* All zeros is an empty profile. */
struct profile {
	struct interner names; /* none holds `;` or LF, or has blanks at its ends */
	ARRAY(struct stack *) stacks;
	struct arena arena;
	struct hash_index index; /* only saves memory: sorting sums equal stacks anyway */
	ARRAY(struct queued_stack) queue;
	struct frames queued_frames;
	struct unit unit; /* of the weights */
	/* Marks the stacks being added. Those of different series stay apart until they are sorted.
	 */
	uint32_t series;
	size_t longest_name; /* of those that profile_frame() added, in bytes */
	unsigned threads;    /* for work on this profile */
	enum order order;
	struct timeline
		timeline;  /* has the weights, instead of the stacks, unless it is ORDER_SORTED */
	bool compares;     /* the stacks have a `before` */
	bool had_no_input; /* it stands for input of no bytes, and so is written as none */

	/* Set by profile_sort(), and out of date after any change. */
	uint32_t *shared; /* for each stack or run, the prefix it shares with the previous one */
	uint32_t (*ranks)[2]; /* for each name, its place in byte order: [0] bare, [1] with `;` */
};

static inline struct span profile_name(const struct profile *profile, uint32_t frame)
{
	return interner_get(&profile->names, frame);
}

/* Adds a new name, made fit for folded text; for profile_frame() alone. */
uint32_t profile_clean_name(struct profile *profile, struct span name);

/* The frame for `name`. A new name is trimmed; `;` becomes `:`, and tab, CR, LF and NUL a space. */
static inline uint32_t profile_frame(struct profile *profile, struct span name)
{
	uint32_t frame = interner_find(&profile->names, name);

	return UNLIKELY(frame == NO_ID) ? profile_clean_name(profile, name) : frame;
}

/* Sets `frames` to profile_frame() of each name. The names must have slack for scanning. */
void profile_frames(struct profile *profile, const struct span *names, size_t count,
                    uint32_t *frames);

/* The same for a frame's parts. `room` is overwritten. */
uint32_t profile_frame_of(struct profile *profile, const struct frame *frame, struct buffer *room);

/* Adds to the weight of the stack of these frames. It may not show before profile_flush(). */
void profile_add(struct profile *profile, const uint32_t *frames, size_t depth, weight value);

/* Adds a stack without looking for an equal one, and returns its index. */
uint32_t profile_add_new(struct profile *profile, const uint32_t *frames, size_t depth,
                         weight value);

/* Whoever adds stacks calls this before anything else is done with the profile. */
void profile_flush(struct profile *profile);

/* Appends a stack of no weight, with room for `depth` frames for the caller to fill. */
struct stack *profile_append(struct profile *profile, size_t depth);

/* Moves all of `other` in, and leaves it empty. */
void profile_absorb(struct profile *profile, struct profile *other);

/* Adds all of `other`, which stays as it is. */
void profile_add_all(struct profile *profile, const struct profile *other);

/* Multiplies each stack by the factor of its series, and drops it if that is 0. */
void profile_weigh_series(struct profile *profile, const int64_t *factors);

/* Multiplies every value by numerator / denominator, to nine places. */
void profile_scale(struct profile *profile, weight numerator, weight denominator);

/* Scales a sorted profile to a total of `total`. Fails if it has stacks but they sum to zero. */
MUST_CHECK bool profile_normalize(struct profile *profile, weight total, struct error *error);

/* That error. Returns false. */
bool fail_zero_total(struct error *error);

/* Turns every stack round, leaf first. */
void profile_reverse(struct profile *profile);

/* Moves both into one of them, as the two columns of a comparison, and returns that one. */
struct profile *profile_compare(struct profile *before, struct profile *after);

weight profile_total(const struct profile *profile);

/* Bytes in use, and those that sorting would need. */
size_t profile_memory(const struct profile *profile);

/* Appends the names of `frames`, joined by `;`. */
void profile_add_names(const struct profile *profile, const uint32_t *frames, size_t depth,
                       struct buffer *out);

/* True if no stack of this depth can pass the limit for a line of folded text. */
bool profile_surely_fits(const struct profile *profile, size_t depth);

/* Fails if a stack of these frames does pass it. */
MUST_CHECK bool profile_check_size(const struct profile *profile, const uint32_t *frames,
                                   size_t depth, struct error *error);

/* That error. Returns false. */
bool fail_long_stack(struct error *error);

/* Says that the weight of `stack` has this `fault`. Returns false. */
bool fail_at_stack(const struct profile *profile, const struct stack *stack, struct error *error,
                   const char *fault);

/* Empties the profile, which keeps its `threads` and `series`. */
void profile_release(struct profile *profile);

void frames_reverse(uint32_t *frames, size_t count);

/* How far ahead a loop over stacks should fetch them, since they lie all over memory. */
#define STACKS_AHEAD 8

static ALWAYS_INLINE void stack_prefetch(const struct stack *stack)
{
	PREFETCH(stack);
	PREFETCH((const char *)stack + 64);
}

/* The stack at `index`, for loops that go through them in order. */
static inline struct stack *profile_stack(const struct profile *profile, size_t index)
{
	if (index + STACKS_AHEAD < profile->stacks.count)
		stack_prefetch(profile->stacks.items[index + STACKS_AHEAD]);
	return profile->stacks.items[index];
}

/* The lines of a sorted profile's folded text are its stacks, or else the runs of its timeline. */
static inline size_t profile_line_count(const struct profile *profile)
{
	return profile->order == ORDER_SORTED ? profile->stacks.count : profile->timeline.count;
}

static inline struct stack *profile_line(const struct profile *profile, size_t index)
{
	return profile->stacks
	        .items[profile->order == ORDER_SORTED ? index : profile->timeline.stacks[index]];
}

/* Stacks that make a piece of work worth giving to a thread. */
#define STACKS_GRAIN 4096

#endif
