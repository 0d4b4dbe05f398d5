#include "report/flame/picture.h"

#include "base/text.h"
#include "report/flame/palette.h"
#include "report/shorten.h"

/* In pixels. */
#define TEXT_INSET 3
#define BASELINE 12.5
#define STUB_HEIGHT 5
#define LEAST_STUB_WIDTH 0.2

#define LEAST_LABEL_COLUMNS 4
#define LEAST_TICK_COLUMNS 12

/* Only the two ends of a longer name are used, since one name may be on many frames. */
#define NAME_END_BYTES 200

static void add_stub(struct picture *picture, const struct piece *piece)
{
	struct piece *last = picture->pieces.count ? &ARRAY_LAST(picture->pieces) : NULL;

	if (last && last->kind == PIECE_STUB && last->base == picture->drawn &&
	    last->left + last->node.size == piece->left) {
		last->node.size += piece->node.size;
		return;
	}
	ARRAY_PUSH(picture->pieces,
	           (struct piece){ piece->node, piece->left, picture->drawn, PIECE_STUB });
	picture->depth = MAX(picture->depth, picture->drawn + 1);
}

void picture_add(struct picture *picture, const struct piece *piece)
{
	if (piece->base > picture->drawn || piece->kind == PIECE_SELF)
		return;
	picture->drawn = piece->base;
	if (piece->kind == PIECE_FRAMES)
		picture->drawn += frame_budget_take(&picture->budget, piece->node.size,
		                                    piece->node.depth - piece->base);
	if (picture->drawn > piece->base) {
		ARRAY_PUSH(picture->pieces, *piece);
		ARRAY_LAST(picture->pieces).node.depth = picture->drawn;
		picture->depth = MAX(picture->depth, picture->drawn);
	}
	if (piece->kind == PIECE_STUB || picture->drawn < piece->node.depth)
		add_stub(picture, piece);
}

/* Appends `start` and a length to two places. printf() is slow at this. */
static void add_pixels(struct buffer *out, struct span start, double pixels)
{
	uint64_t hundredths = (uint64_t)(pixels * 200 + 1) / 2;

	buffer_add(out, start);
	buffer_add_u64(out, hundredths / 100);
	if (hundredths % 100) {
		buffer_add_char(out, '.');
		buffer_add_char(out, (char)('0' + hundredths / 10 % 10));
	}
	if (hundredths % 10)
		buffer_add_char(out, (char)('0' + hundredths % 10));
}

struct pen {
	const struct picture *picture;
	struct buffer *out;
	double scale;    /* pixels for a unit of size */
	double x, width; /* of the piece being drawn */
	struct buffer figures, name, label;
};

static void move_to(struct pen *pen, const struct piece *piece)
{
	pen->x = PICTURE_MARGIN + pen->scale * (double)piece->left;
	pen->width = pen->scale * (double)piece->node.size;
}

static double row_top(const struct picture *picture, uint32_t depth)
{
	return picture->top +
	       (double)ROW_HEIGHT * (picture->inverted ? depth : picture->depth - depth);
}

static bool is_gone(const struct node *node)
{
	return node->before && !node->total;
}

static uint32_t colour_of(const struct pen *pen, const struct node *node, struct span name)
{
	weight larger = MAX(weight_abs(node->total), weight_abs(node->before));

	if (!pen->picture->figures->compares)
		return node->total < 0 ? PALETTE_SHRANK
		       : node->depth   ? palette_for_name(name)
		                       : PALETTE_UNCHANGED;
	if (is_gone(node))
		return PALETTE_GONE;
	return palette_for_change(larger ? (double)(node->total - node->before) / (double)larger
	                                 : 0);
}

static bool continues_character(char c)
{
	return ((uint8_t)c & 0xc0) == 0x80;
}

static struct span without_middle(struct buffer *scratch, struct span name)
{
	struct span head, tail;

	if (name.size <= 3 * (size_t)NAME_END_BYTES)
		return name;
	head = span_head(name, NAME_END_BYTES + 1);
	tail = span_after(name, name.size - NAME_END_BYTES);
	buffer_set(
		scratch,
		span_head(head, MAX(head.size - span_trailing(head, continues_character), 1) - 1));
	buffer_add(scratch, TEXT_ELLIPSIS);
	buffer_add(scratch, span_after(tail, span_leading(tail, continues_character)));
	return buffer_span(scratch);
}

static void add_label(struct pen *pen, struct span name, double y)
{
	size_t columns = (size_t)MAX((pen->width - 2 * TEXT_INSET) / CHARACTER_WIDTH, 0);

	if (columns < LEAST_LABEL_COLUMNS && name.size > columns)
		return;
	pen->label.size = 0;
	shorten_name(&pen->label, name, columns);
	add_pixels(pen->out, SPAN("<text x=\""), pen->x + TEXT_INSET);
	add_pixels(pen->out, SPAN("\" y=\""), y + BASELINE);
	buffer_add(pen->out, SPAN("\">"));
	text_add_xml(pen->out, buffer_span(&pen->label));
	buffer_add(pen->out, SPAN("</text>"));
}

static void add_frame(struct pen *pen, const struct node *node, uint32_t depth, struct span name)
{
	struct buffer *out = pen->out;
	struct span shown = without_middle(&pen->name, name);
	double y = row_top(pen->picture, depth);

	buffer_add(out, is_gone(node) ? SPAN("<g class=\"gone\"><title>") : SPAN("<g><title>"));
	text_add_xml(out, shown);
	buffer_add(out, SPAN(" ("));
	buffer_add(out, buffer_span(&pen->figures));
	add_pixels(out, SPAN(")</title><rect x=\""), pen->x);
	add_pixels(out, SPAN("\" y=\""), y);
	add_pixels(out, SPAN("\" width=\""), pen->width);
	add_pixels(out, SPAN("\" height=\""), ROW_HEIGHT - 1);
	buffer_add(out, SPAN("\" fill=\""));
	palette_add(out, colour_of(pen, node, name));
	buffer_add(out, SPAN("\"/>"));
	add_label(pen, shown, y);
	buffer_add(out, SPAN("</g>\n"));
}

static void add_frames(struct pen *pen, const struct piece *piece)
{
	const struct tree *tree = pen->picture->tree;
	const struct node *node = &piece->node;

	move_to(pen, piece);
	pen->figures.size = 0;
	figures_add_node(&pen->figures, pen->picture->figures, node);
	if (!node->depth)
		add_frame(pen, node, 0, SPAN("all"));
	for (uint32_t level = piece->base; level < node->depth; level++)
		add_frame(pen, node, level + 1,
		          profile_name(tree->profile, tree_path(tree, node)[level]));
}

/* A stub is a low bar on its parent, so that what is not drawn does not pass for self time. */
static void add_stub_outline(struct pen *pen, const struct piece *piece)
{
	double y = row_top(pen->picture, piece->base + 1);

	move_to(pen, piece);
	if (pen->width < LEAST_STUB_WIDTH)
		return;
	add_pixels(pen->out, SPAN("M"), pen->x);
	add_pixels(pen->out, SPAN(" "),
	           pen->picture->inverted ? y : y + ROW_HEIGHT - 1 - STUB_HEIGHT);
	add_pixels(pen->out, SPAN("h"), pen->width);
	add_pixels(pen->out, SPAN("v"), STUB_HEIGHT);
	add_pixels(pen->out, SPAN("h-"), pen->width);
	buffer_add_char(pen->out, 'z');
}

void picture_write(const struct picture *picture, struct output *output)
{
	struct piece root = { .node = tree_root(picture->tree) };
	struct pen pen = { .picture = picture,
		           .out = &output->pending,
		           .scale = picture->width / (double)root.node.size };
	const struct piece *pieces = picture->pieces.items;

	buffer_add(pen.out, SPAN("<g id=\"frames\">\n"));
	add_frames(&pen, &root);
	for (size_t i = 0; i < picture->pieces.count && output_drain(output); i++)
		if (pieces[i].kind == PIECE_FRAMES)
			add_frames(&pen, &pieces[i]);
	buffer_add(pen.out, SPAN("</g>\n<path id=\"stubs\" d=\""));
	for (size_t i = 0; i < picture->pieces.count && output_drain(output); i++)
		if (pieces[i].kind == PIECE_STUB)
			add_stub_outline(&pen, &pieces[i]);
	buffer_add(pen.out, SPAN("\"/>\n"));
	buffer_release(&pen.figures);
	buffer_release(&pen.name);
	buffer_release(&pen.label);
}

/* The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
static weight round_step(double least)
{
	weight step = 1;

	for (int i = 0; (double)step < least; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	return step;
}

void picture_add_axis(const struct picture *picture, struct buffer *out)
{
	weight size = tree_root(picture->tree).size;
	double scale = picture->width / (double)size;
	size_t start = out->size;
	double gap;
	weight step;

	/* The last label is about the longest. */
	figures_add_amount(out, picture->figures, size);
	gap = (double)MAX(out->size - start + 2, LEAST_TICK_COLUMNS) * CHARACTER_WIDTH;
	step = round_step(gap / scale);
	out->size = start;
	buffer_add(out, SPAN("<g id=\"ticks\">\n"));
	for (weight at = 0; scale * (double)(size - at) > gap; at += step) {
		double x = PICTURE_MARGIN + scale * (double)at;

		buffer_printf(out, "<path d=\"M%.2f %gv14\"/><text x=\"%.2f\" y=\"%g\">", x,
		              picture->top - AXIS_HEIGHT + 2, x + 4, picture->top - 7);
		figures_add_amount(out, picture->figures, at);
		buffer_add(out, SPAN("</text>\n"));
	}
	buffer_add(out, SPAN("</g>\n"));
}

void picture_release(struct picture *picture)
{
	ARRAY_RELEASE(picture->pieces);
}
