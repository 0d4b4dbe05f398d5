/* Gives the profiles of a speedscope file to the sink, each as a thread. */
#include "formats/python.h"
#include "formats/speedscope/file.h"
#include "formats/table.h"
#include "read/call_stack.h"
#include "read/intervals.h"

/* One profile, with what its type and unit mean. */
struct thread_profile {
	const struct speedscope_profile *stored;
	struct span name;
	struct measure measure;
	bool is_evented;
	int64_t first_time; /* of its first event, or its start if it has none */
};

struct player {
	const struct speedscope_file *file;
	struct sink *sink;
	struct error *error;
	uint32_t *frames; /* the sink's, for each of the file's; NO_ID until it is needed */
	uint32_t *stacks; /* likewise */
	int64_t origin;

	/* The profile being played. */
	const struct thread_profile *profile;
	uint32_t thread;
	bool is_dotnet;
	struct frames open; /* indexes of frames */
	struct call_stack calls;
	size_t hidden; /* how many of those, from the root, only say which thread it is */
};

static struct span text_of(const struct player *player, uint32_t id)
{
	return interner_get(&player->file->texts, id);
}

static uint32_t name_frame(const struct player *player, const struct speedscope_frame *stored)
{
	struct frame frame = { .function = stored->name ? text_of(player, stored->name)
		                                        : SPAN("[unknown]"),
		               .file = text_of(player, stored->line > 0 ? stored->file : 0),
		               .line = stored->file ? MAX(stored->line, 0) : 0 };

	if (span_starts(text_of(player, player->file->exporter), SPAN("py-spy")))
		return python_frame(player->sink, frame.function, text_of(player, stored->file),
		                    stored->line);
	return sink_frame(player->sink, &frame);
}

static bool open_frame(struct player *player, uint32_t index)
{
	const struct speedscope_file *file = player->file;

	if (index >= file->frames.count)
		return FAIL(player->error, "there is no frame %u", index);
	if (player->frames[index] == NO_ID)
		player->frames[index] = name_frame(player, &file->frames.items[index]);
	ARRAY_PUSH(player->open, index);
	call_stack_push(&player->calls, player->frames[index]);
	if (player->is_dotnet && !player->hidden &&
	    file->frames.items[index].name == player->profile->stored->name)
		player->hidden = player->open.count;
	return true;
}

static void close_frames(struct player *player, size_t depth)
{
	call_stack_cut(&player->calls, player->open.count = depth);
	player->hidden = depth < player->hidden ? 0 : player->hidden;
}

/* dotnet-trace ends each running stack in CPU_TIME, which would take all self time. */
static uint32_t open_stack(struct player *player)
{
	size_t end = player->open.count;

	if (player->is_dotnet && end > player->hidden &&
	    span_equal(text_of(player, player->file->frames.items[ARRAY_LAST(player->open)].name),
	               SPAN("CPU_TIME")))
		end--;
	return call_stack_id(&player->calls, player->sink, player->hidden, end);
}

static int64_t nanoseconds(struct measure measure, weight number)
{
	return time_of(weight_scale(number, measure.size, WEIGHT_ONE, ROUND_NEAREST));
}

static bool find_stack(struct player *player, uint32_t id, uint32_t *stack)
{
	struct span stored = interner_get(&player->file->stacks, id);
	const uint32_t *indexes = (const void *)stored.data;

	/* What is hidden depends on the profile. */
	if ((*stack = player->stacks[id]) != NO_ID && !player->is_dotnet)
		return true;
	for (size_t i = 0; i < stored.size / sizeof *indexes; i++)
		if (!open_frame(player, indexes[i]))
			return false;
	*stack = open_stack(player);
	player->stacks[id] = player->is_dotnet ? NO_ID : *stack;
	close_frames(player, 0);
	return true;
}

static bool counts_samples(const struct player *player, const struct thread_profile *profile)
{
	return player->sink->options->weight == WEIGH_SAMPLES && !profile->is_evented &&
	       profile->measure.quantity == QUANTITY_TIME;
}

static bool play_samples(struct player *player)
{
	const struct thread_profile *profile = player->profile;
	const struct speedscope_profile *stored = profile->stored;
	struct sample sample = { .thread = player->thread, .time = NO_TIME, .value = WEIGHT(1) };

	for (size_t i = 0; i < stored->items.count; i++) {
		if (stored->items.items[i] >= interner_count(&player->file->stacks))
			return FAIL(player->error, "it is sampled, but has events");
		if (!find_stack(player, stored->items.items[i], &sample.stack))
			return false;
		if (profile->measure.quantity != QUANTITY_TIME)
			sample.value = stored->numbers.items[i];
		else if (!counts_samples(player, profile))
			sample.value =
				WEIGHT(nanoseconds(profile->measure, stored->numbers.items[i]));
		sink_add(player->sink, sample);
	}
	return true;
}

static void add_between(struct player *player, weight from, weight to)
{
	struct measure measure = player->profile->measure;
	struct sample sample = { open_stack(player), player->thread, NO_TIME, to - from };

	if (measure.quantity != QUANTITY_TIME) {
		sink_add(player->sink, sample);
		return;
	}
	sample.time = nanoseconds(measure, from) - player->origin;
	sample.value = WEIGHT(1);
	sink_add_interval(player->sink, sample, nanoseconds(measure, to) - player->origin);
}

static bool play_events(struct player *player)
{
	const struct speedscope_profile *stored = player->profile->stored;
	const weight *times = stored->numbers.items;

	for (size_t i = 0; i < stored->items.count; i++) {
		uint32_t event = stored->items.items[i];

		if (i && times[i] < times[i - 1])
			return FAIL(player->error, "event %zu is earlier than the one before it",
			            i + 1);
		if (player->open.count && times[i] > times[i - 1])
			add_between(player, times[i - 1], times[i]);
		if (!(event & SPEEDSCOPE_CLOSE) && !open_frame(player, event))
			return false;
		if (!(event & SPEEDSCOPE_CLOSE))
			continue;
		if (!player->open.count || ARRAY_LAST(player->open) != (event & ~SPEEDSCOPE_CLOSE))
			return FAIL(player->error,
			            "event %zu closes a frame that is not the innermost", i + 1);
		close_frames(player, player->open.count - 1);
	}
	return !player->open.count || FAIL(player->error, "it ends with a frame still open");
}

static bool describe(struct player *player, struct thread_profile *profile)
{
	const struct speedscope_profile *stored = profile->stored;
	struct span type = text_of(player, stored->type), unit = text_of(player, stored->unit);

	profile->name = stored->name ? text_of(player, stored->name) : SPAN("[unknown]");
	profile->measure = unit_measure(unit);
	profile->is_evented = span_equal(type, SPAN("evented"));
	if (!profile->is_evented && !span_equal(type, SPAN("sampled")))
		return FAIL(player->error, "its type '%s' is neither sampled nor evented",
		            EXCERPT(type));
	if (profile->measure.quantity != QUANTITY_TIME && !span_equal(unit, SPAN("bytes")) &&
	    !span_equal(unit, SPAN("none")))
		return FAIL(player->error, "its unit '%s' is not known", EXCERPT(unit));
	if (stored->items.count != stored->numbers.count)
		return FAIL(player->error, "it has %zu samples but %zu weights",
		            stored->items.count, stored->numbers.count);
	if (profile->is_evented && profile->measure.quantity == QUANTITY_TIME) {
		profile->first_time =
			nanoseconds(profile->measure,
		                    stored->numbers.count ? *stored->numbers.items : stored->start);
		player->origin = MIN(player->origin, nanoseconds(profile->measure, stored->start));
	}
	return true;
}

static struct unit unit_for(const struct player *player, const struct thread_profile *profile)
{
	if (profile->measure.quantity == QUANTITY_SIZE)
		return unit_of(SPAN("space"), SPAN("bytes"));
	if (profile->measure.quantity == QUANTITY_TIME && !counts_samples(player, profile))
		return unit_of(SPAN("wall"), SPAN("nanoseconds"));
	return (struct unit){ 0 };
}

/* Those that the options leave out need not be in the same unit. */
static bool select_unit(struct player *player, const struct thread_profile *profiles, size_t count)
{
	const struct thread_profile *first = NULL;
	struct unit unit = count ? unit_for(player, profiles) : (struct unit){ 0 };

	for (size_t i = 0; i < count; i++) {
		struct unit own = unit_for(player, &profiles[i]);

		if (!profiles[i].stored->items.count ||
		    !sink_keeps_thread(player->sink,
		                       sink_thread(player->sink, i, profiles[i].name)))
			continue;
		if (first && (first->measure.quantity != profiles[i].measure.quantity ||
		              !unit_equal(&own, &unit)))
			return FAIL(
				player->error,
				"its profiles '%s' and '%s' do not measure the same thing; choose with --only-thread",
				EXCERPT(first->name), EXCERPT(profiles[i].name));
		first = first ? first : &profiles[i];
		unit = own;
	}
	sink_select(player->sink, SPAN(""), &unit);
	return true;
}

static int by_first_time(const void *first, const void *second)
{
	const struct thread_profile *a = first, *b = second;

	return a->first_time != b->first_time ? COMPARE(a->first_time, b->first_time)
	                                      : COMPARE(a->stored, b->stored);
}

static bool play_all(struct player *player, struct thread_profile *profiles, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		profiles[i].stored = &player->file->profiles.items[i];
		if (!describe(player, &profiles[i]))
			return FAIL_IN(player->error, "profile '%s'", EXCERPT(profiles[i].name));
	}
	memory_sort(profiles, count, sizeof *profiles, by_first_time);
	if (!select_unit(player, profiles, count))
		return false;
	for (size_t i = 0; i < count; i++) {
		player->profile = &profiles[i];
		player->thread = sink_thread(player->sink, i, profiles[i].name);
		player->is_dotnet = span_starts(profiles[i].name, SPAN("Thread ("));
		if (!(profiles[i].is_evented ? play_events : play_samples)(player))
			return FAIL_IN(player->error, "profile '%s'", EXCERPT(profiles[i].name));
	}
	return true;
}

static bool load_speedscope(struct parser *parser, struct input *input, uint64_t *line)
{
	struct speedscope_file file = { 0 };
	struct player player = {
		.file = &file, .sink = &parser->sink, .error = &parser->error, .origin = TIME_LIMIT
	};
	bool ok = speedscope_parse(&file, input, parser->job.threads, line, &parser->error);
	struct thread_profile *profiles = memory_zeroed(file.profiles.count, sizeof *profiles);

	player.frames = ids_new(file.frames.count);
	player.stacks = ids_new(interner_count(&file.stacks));
	ok = ok && play_all(&player, profiles, file.profiles.count);
	free(profiles);
	free(player.frames);
	free(player.stacks);
	ARRAY_RELEASE(player.open);
	call_stack_release(&player.calls);
	speedscope_release(&file);
	return ok;
}

const struct format speedscope_format = {
	.probe = &speedscope_probe,
	.whole = &(const struct file_format){ .load = load_speedscope },
	.knows = KNOWS_ALL,
};
