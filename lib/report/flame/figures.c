#include "report/flame/figures.h"

#include "base/text.h"
#include "report/scaling.h"

static const char *noun_of(const struct unit *unit, enum quantity quantity)
{
	if (!unit_is_known(unit))
		return "samples";
	return quantity == QUANTITY_COUNT ? unit->type : unit->name;
}

void figures_init(struct figures *figures, const struct tree *tree, const char *count_name)
{
	const struct profile *profile = tree->profile;

	*figures = (struct figures){ .compares = profile->compares };
	if (!count_name)
		figures->unit = profile->unit;
	figures->measure = unit_measure(span_of(figures->unit.name));
	figures->noun =
		count_name ? count_name : noun_of(&profile->unit, figures->measure.quantity);
	if (!profile->compares)
		figures->whole = tree_root(tree).size;
	for (size_t i = 0; profile->compares && i < profile->stacks.count; i++) {
		figures->whole += weight_abs(tree->totals[i + 1] - tree->totals[i]);
		figures->whole_before += weight_abs(tree->befores[i + 1] - tree->befores[i]);
	}
}

void figures_add_amount(struct buffer *out, const struct figures *figures, weight value)
{
	enum quantity quantity = figures->measure.quantity;

	if (quantity == QUANTITY_TIME || quantity == QUANTITY_SIZE) {
		unit_add_amount(out, &figures->unit, value);
		return;
	}
	buffer_add_grouped(out, weight_for_people(value));
	buffer_add_char(out, ' ');
	text_add_xml(out, span_of(figures->noun));
}

/* printf() is slow at this. */
static void add_share(struct buffer *out, weight part, weight whole)
{
	uint64_t hundredths =
		whole ? (uint64_t)weight_scale(weight_abs(part), 10000, whole, ROUND_NEAREST) : 0;

	if (part < 0)
		buffer_add_char(out, '-');
	buffer_add_u64(out, hundredths / 100);
	buffer_add_char(out, '.');
	buffer_add_char(out, (char)('0' + hundredths / 10 % 10));
	buffer_add_char(out, (char)('0' + hundredths % 10));
	buffer_add_char(out, '%');
}

static void add_change(struct buffer *out, const struct figures *figures, const struct node *node)
{
	weight change = change_without_noise(node->before, node->total);

	if (!change) {
		buffer_add(out, SPAN("; unchanged"));
		return;
	}
	if (!node->before) {
		buffer_add(out, SPAN("; new"));
		return;
	}
	buffer_add(out, node->total ? SPAN("; was ") : SPAN("; gone, was "));
	figures_add_amount(out, figures, node->before);
	if (!node->total)
		return;
	buffer_add(out, change > 0 ? SPAN(", +") : SPAN(", "));
	figures_add_amount(out, figures, change);
	buffer_printf(out, ", %+.1f%%", percent_of(change, weight_abs(node->before)));
}

void figures_add_node(struct buffer *out, const struct figures *figures, const struct node *node)
{
	figures_add_amount(out, figures, node->total);
	buffer_add(out, SPAN(", "));
	add_share(out, node->total, figures->whole);
	if (figures->compares)
		add_change(out, figures, node);
}
