#include "report/groups_verdict.h"

#include "base/text.h"

/* Other groups that stand out are named until their line is about this wide. */
#define LIST_COLUMNS 60

weight group_rounded_excess(const struct group *group)
{
	if (group->total % WEIGHT_ONE)
		return group->excess;
	return WEIGHT(weight_scale(group->excess, 1, WEIGHT_ONE, ROUND_NEAREST));
}

/* A time in nanoseconds is also its number of seconds as a weight. */
static void add_range(struct buffer *prose, int64_t from, int64_t to)
{
	if (from >= 0)
		buffer_add_weight(prose, from);
	buffer_add(prose, SPAN(".."));
	buffer_add_weight(prose, to);
}

static bool are_one_event(const struct groups *groups, const struct group *earlier)
{
	return earlier[0].stands_out && earlier[1].stands_out && groups->step &&
	       earlier[0].start + groups->step == earlier[1].start;
}

/* Most programs start and end with other work. Returns NULL if more than that stands out. */
static const char *name_edges(const struct groups *groups)
{
	static const char *const names[] = { NULL, "the start", "the end",
		                             "the start and the end" };
	const struct group *first = groups->list.items, *last = &ARRAY_LAST(groups->list);
	bool at_start = groups->step && !first->start && first->stands_out;
	bool at_end = groups->step && last->stands_out;

	while (at_start && first < last && are_one_event(groups, first))
		first++;
	while (at_end && first < last && are_one_event(groups, last - 1))
		last--;
	for (first += at_start; first + at_end <= last; first++)
		if (first->stands_out)
			return NULL;
	return names[at_start + 2 * at_end];
}

static void describe_group(const struct table *table, struct buffer *prose,
                           const struct group *group, const char *edges)
{
	if (edges)
		buffer_printf(prose, "Nothing stands out but %s.\n", edges);
	table_quote(table, prose, group->name);
	buffer_add(prose, edges ? SPAN(" differs most, in ") : SPAN(" stands out most, in "));
	table_quote(table, prose, group->function);
	buffer_printf(prose, ".\nThat has %.1f%% there and usually %.1f%%, an excess of ",
	              percent_of(group->value, group->total), 100 * group->usual_share);
	table_describe_amount(table, prose, group_rounded_excess(group));
	buffer_add_char(prose, '.');
}

/* Names the groups that stand out and are not from `first` to `last`. */
static void describe_others(const struct groups *groups, const struct table *table,
                            struct buffer *prose, const struct group *first,
                            const struct group *last)
{
	size_t start = prose->size, named = 0, more = 0;

	for (size_t i = 0; i < groups->list.count; i++) {
		const struct group *group = &groups->list.items[i];

		if (!group->stands_out || (group >= first && group <= last))
			continue;
		if (named && (more || prose->size - start + group->name.size > LIST_COLUMNS)) {
			more++;
			continue;
		}
		buffer_add(prose, named++ ? SPAN(", ") : SPAN("\nAlso standing out: "));
		table_quote(table, prose, group->name);
	}
	if (more)
		buffer_printf(prose, " and %zu more", more);
	if (named)
		buffer_add_char(prose, '.');
}

static void describe_outliers(const struct groups *groups, const struct table *table,
                              struct buffer *prose, const struct group *most)
{
	const struct group *first = most, *last = most;

	describe_group(table, prose, most, name_edges(groups));
	while (first > groups->list.items && are_one_event(groups, first - 1))
		first--;
	while (last < &ARRAY_LAST(groups->list) && are_one_event(groups, last))
		last++;
	if (groups->step) {
		buffer_add(prose, SPAN("\nTo see only that time, use --during "));
		add_range(prose, first->start, last->start + groups->step);
	}
	describe_others(groups, table, prose, first, last);
}

/* A program that waits leaves no samples, so a stall may be a gap and not a spike. */
static void describe_longest_gap(const struct groups *groups, struct buffer *prose)
{
	const struct group *before = NULL;
	int64_t longest = groups->step;

	for (size_t i = 1; groups->step && i < groups->list.count; i++) {
		const struct group *group = &groups->list.items[i - 1];

		if (group[1].start - group->start > longest) {
			longest = group[1].start - group->start;
			before = group;
		}
	}
	if (!before)
		return;
	buffer_add(prose, SPAN("\nThe longest time with no samples is "));
	add_range(prose, before->start + groups->step, before[1].start);
	buffer_add(prose, SPAN(" s."));
}

void groups_write_verdict(const struct groups *groups, struct table *table)
{
	size_t count = groups->list.count;
	const struct group *most = NULL;
	struct buffer prose = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct group *group = &groups->list.items[i];

		if (group->stands_out && (!most || group->excess > most->excess))
			most = group;
	}
	if (most) {
		describe_outliers(groups, table, &prose, most);
	} else if (groups->all_differ) {
		buffer_printf(&prose, "Nothing stands out, since most of the %zu groups differ.",
		              count);
	} else if (count > 1) {
		buffer_printf(&prose, "Nothing stands out among the %zu groups, which have ",
		              count);
		table_describe_amount(table, &prose, groups->total);
		buffer_add_char(&prose, '.');
	} else {
		buffer_printf(&prose, "There is %s group, so nothing stands out.\n%s",
		              count ? "only one" : "no",
		              "--by-time, --by-thread and --label-files make groups.");
	}
	describe_longest_gap(groups, &prose);
	table_write_prose(table, &prose);
}
