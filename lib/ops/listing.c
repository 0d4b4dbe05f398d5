#include "ops/listing.h"

#include "profile/order.h"

/* Where a name is: 0 and NO_ID if it has no position. */
struct place {
	int64_t line;
	uint32_t function;
};

/* A function's key is its name, a line feed, which no name has, and its file. */
static uint32_t function_of(struct listing *listing, struct frame frame, struct buffer *key)
{
	struct span file = frame.file;
	size_t name_size;
	uint32_t id;

	key->size = 0;
	frame_add_name(key,
	               &(struct frame){ frame.module, frame.function, SPAN(""), .mark = SPAN("") });
	name_size = key->size;
	buffer_add_char(key, '\n');
	if (frame.has_bare_line)
		frame_add_java_file(key, frame.function);
	buffer_add(key, file);
	id = interner_add(&listing->keys, buffer_span(key));
	if (id == listing->functions.count) {
		struct span stored = interner_get(&listing->keys, id);

		ARRAY_PUSH(listing->functions,
		           (struct listed_function){ .name = span_head(stored, name_size),
		                                     .file = span_after(stored, name_size + 1) });
	}
	return id;
}

static struct place *find_places(struct listing *listing, const struct profile *profile)
{
	struct place *places = memory_alloc(interner_count(&profile->names), sizeof *places);
	struct buffer key = { 0 };

	for (uint32_t name = 0; name < interner_count(&profile->names); name++) {
		struct frame frame = frame_parse(profile_name(profile, name));

		places[name] =
			(struct place){ frame.line,
			                frame.line ? function_of(listing, frame, &key) : NO_ID };
	}
	buffer_release(&key);
	return places;
}

/*
 * Ranks the profile with one name standing for all that have the same function, and if `by_line`
 * the same line. Names may differ in a mark alone, as compiled and interpreted Java does.
 */
static void rank_places(struct ranking *ranking, struct profile *profile,
                        const struct place *places, bool by_line)
{
	uint32_t count = interner_count(&profile->names), *stand_ins = ids_new(count);
	uint32_t *firsts = ids_new(count);
	struct interner seen = { 0 };

	for (uint32_t name = 0; name < count; name++) {
		const int64_t key[] = { places[name].function, by_line ? places[name].line : 0 };
		uint32_t id = interner_add_bytes(&seen, key, sizeof key);

		stand_ins[name] = firsts[id] = MIN(firsts[id], name);
	}
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		for (uint32_t level = 0; level < stack->depth; level++)
			stack->frames[level] = stand_ins[stack->frames[level]];
	}
	ranking_init(ranking, profile, RANK_ALL, NULL);
	interner_release(&seen);
	free(firsts);
	free(stand_ins);
}

static int compare_lines(const void *first, const void *second)
{
	const struct listed_line *a = first, *b = second;

	return a->function != b->function ? COMPARE(a->function, b->function)
	                                  : COMPARE(a->number, b->number);
}

static void weigh_places(struct listing *listing, struct profile *profile,
                         const struct place *places, bool by_line)
{
	struct ranking ranking;

	rank_places(&ranking, profile, places, by_line);
	for (size_t i = 0; i < ranking.rows.count; i++) {
		const struct ranked *row = &ranking.rows.items[i];
		struct place place = places[interner_find(&profile->names, row->name)];

		if (place.line && by_line)
			ARRAY_PUSH(listing->lines,
			           (struct listed_line){ row->now, place.line, place.function });
		else if (place.line)
			listing->functions.items[place.function].weights = row->now;
	}
	ranking_release(&ranking);
}

static int compare_names(const void *first, const void *second)
{
	const struct listed_function *a = first, *b = second;
	int order = span_compare(a->name, b->name);

	return order ? order : span_compare(a->file, b->file);
}

static int compare_weights(const void *first, const void *second)
{
	const struct function_weights *a = &((const struct listed_function *)first)->weights;
	const struct function_weights *b = &((const struct listed_function *)second)->weights;

	if (weight_abs(a->self) != weight_abs(b->self))
		return COMPARE(weight_abs(b->self), weight_abs(a->self));
	if (weight_abs(a->total) != weight_abs(b->total))
		return COMPARE(weight_abs(b->total), weight_abs(a->total));
	return compare_names(first, second);
}

static bool select_functions(struct listing *listing, struct pattern *pattern, struct error *error)
{
	size_t kept = 0;

	for (size_t i = 0; i < listing->functions.count; i++) {
		struct listed_function function = listing->functions.items[i];
		bool matches = function.line_count > 0;

		listing->placed += function.weights.self;
		if (matches && pattern && !pattern_test(pattern, function.name, &matches, error))
			return false;
		if (matches)
			listing->functions.items[kept++] = function;
	}
	listing->functions.count = kept;
	ARRAY_SORT(listing->functions, compare_weights);
	return true;
}

/* Shares are of the sum of absolute weights, for which equal stacks must be summed first. */
static void weigh_whole(struct ranked_profile *whole, struct profile *profile)
{
	bool has_negative = false;

	for (size_t i = 0; i < profile->stacks.count; i++)
		has_negative |= profile_stack(profile, i)->value < 0;
	if (has_negative)
		profile_sort_partial(profile);
	*whole = (struct ranked_profile){ .total = profile_total(profile), .unit = profile->unit };
	for (size_t i = 0; i < profile->stacks.count; i++)
		weight_add(&whole->size, weight_abs(profile_stack(profile, i)->value));
}

bool listing_init(struct listing *listing, struct profile *profile, struct pattern *pattern,
                  struct error *error)
{
	struct place *places;

	*listing = (struct listing){ 0 };
	weigh_whole(&listing->whole, profile);
	places = find_places(listing, profile);
	weigh_places(listing, profile, places, true);
	weigh_places(listing, profile, places, false);
	free(places);
	ARRAY_SORT(listing->lines, compare_lines);
	for (size_t i = 0; i < listing->lines.count; i++) {
		const struct listed_line *line = &listing->lines.items[i];
		struct listed_function *function = &listing->functions.items[line->function];

		if (!weight_fits(line->weights.self) || !weight_fits(line->weights.total))
			return FAIL(error, "the weight of '%s' " SUM_TOO_LARGE,
			            EXCERPT(function->name));
		if (!function->line_count++)
			function->lines = line;
	}
	listing->has_positions = listing->lines.count > 0;
	return select_functions(listing, pattern, error);
}

void listing_sort_by_name(struct listing *listing, size_t count)
{
	listing->functions.count = count;
	ARRAY_SORT(listing->functions, compare_names);
}
