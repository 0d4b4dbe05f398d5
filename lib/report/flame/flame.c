#include "report/flame/flame.h"

#include <inttypes.h>

#include "base/text.h"
#include "report/flame/layout.h"
#include "report/flame/palette.h"

/* In pixels. flame.js reads these from the document. */
#define MARGIN 10
#define HEADER_HEIGHT 62
#define ROW_HEIGHT 18
#define CHARACTER_WIDTH 7.25
#define TEXT_INSET 3

#define LEAST_LABEL_COLUMNS 3
#define QUICK_TO_OPEN 20000 /* frames */

static const unsigned char style[] = {
#include "flame.css.inc"
};

static const unsigned char script[] = {
#include "flame.js.inc"
};

struct drawing {
	const struct profile *profile;
	const struct flame_options *options;
	struct layout layout;
	struct node root;
	double span; /* the root's width */
	struct buffer *out;
};

/* Four places, since zooming in can magnify a frame ten thousand times. printf() is slow at this.
 */
static void add_attribute(struct buffer *out, struct span start, double pixels)
{
	const int64_t steps = 10000;

	buffer_add(out, start);
	buffer_add_weight(out, (weight)((int64_t)(pixels * 2 * (double)steps + 1) / 2) *
	                               (WEIGHT_ONE / steps));
	buffer_add_char(out, '"');
}

static void add_change(struct buffer *out, const struct node *node)
{
	if (!node->before) {
		buffer_add(out, SPAN("; new"));
		return;
	}
	buffer_add(out, node->total ? SPAN("; was ") : SPAN("; gone, was "));
	buffer_add_grouped(out, node->before);
	if (node->total)
		buffer_printf(out, ", %+.1f%%",
		              percent_of(node->total - node->before, weight_abs(node->before)));
}

static void add_tooltip(const struct drawing *drawing, const struct node *node, struct span name)
{
	struct buffer *out = drawing->out;
	weight share = drawing->profile->compares ? weight_percent(node->total, drawing->root.total)
	                                          : weight_percent(node->size, drawing->root.size);

	buffer_add(out, SPAN("<title>"));
	text_add_xml(out, name);
	buffer_add(out, SPAN(" ("));
	buffer_add_grouped(out, node->total);
	buffer_add_char(out, ' ');
	text_add_xml(out, span_of(drawing->options->count_name));
	buffer_printf(out, ", %.2f%%", weight_to_double(share));
	if (drawing->profile->compares)
		add_change(out, node);
	buffer_add(out, SPAN(")</title>"));
}

static uint32_t colour_of(const struct drawing *drawing, const struct node *node, struct span name)
{
	weight larger = MAX(weight_abs(node->total), weight_abs(node->before));

	if (!drawing->profile->compares)
		return palette_for_name(node->depth ? name : SPAN("[all]"));
	return palette_for_change(larger ? (double)(node->total - node->before) / (double)larger
	                                 : 0);
}

static void add_label(struct buffer *out, struct span name, double x, double y, double width)
{
	size_t columns = (size_t)MAX((width - 2 * TEXT_INSET) / CHARACTER_WIDTH, 0);
	struct span shown = text_fit(name, columns);

	if (columns < LEAST_LABEL_COLUMNS && shown.size < name.size)
		return;
	add_attribute(out, SPAN("<text x=\""), x + TEXT_INSET);
	add_attribute(out, SPAN(" y=\""), y + 12.5);
	buffer_add_char(out, '>');
	text_add_xml(out, shown);
	if (shown.size < name.size)
		buffer_add(out, TEXT_ELLIPSIS);
	buffer_add(out, SPAN("</text>"));
}

static void add_box(const struct drawing *drawing, const struct box *box)
{
	const struct node *node = &box->node;
	struct buffer *out = drawing->out;
	struct span name = node->depth ? profile_name(drawing->profile, node->frame) : SPAN("all");
	double scale = drawing->span / (double)drawing->root.size;
	double x = MARGIN + scale * (double)box->left, width = scale * (double)node->size;
	double y = HEADER_HEIGHT +
	           (double)ROW_HEIGHT * (drawing->options->inverted
	                                         ? node->depth
	                                         : drawing->layout.depth - node->depth);

	buffer_add(out, drawing->profile->compares && node->before && !node->total
	                        ? SPAN("<g class=\"gone\">")
	                        : SPAN("<g>"));
	add_tooltip(drawing, node, name);
	add_attribute(out, SPAN("<rect x=\""), x);
	add_attribute(out, SPAN(" y=\""), y);
	add_attribute(out, SPAN(" width=\""), width);
	buffer_printf(out, " height=\"%d\" fill=\"#%06" PRIx32 "\"/>", ROW_HEIGHT - 1,
	              colour_of(drawing, node, name));
	add_label(out, name, x, y, width);
	buffer_add(out, SPAN("</g>\n"));
}

static const char *title_of(const struct drawing *drawing)
{
	if (drawing->options->title)
		return drawing->options->title;
	if (drawing->profile->compares)
		return "Differential Flame Graph";
	return drawing->profile->keeps_order ? "Flame Chart"
	       : drawing->options->inverted  ? "Icicle Graph"
	                                     : "Flame Graph";
}

static void add_start(const struct drawing *drawing)
{
	uint64_t width = drawing->options->width;
	uint64_t height =
		HEADER_HEIGHT + ROW_HEIGHT * ((uint64_t)drawing->layout.depth + 1) + MARGIN;
	struct buffer *out = drawing->out;

	buffer_printf(out,
	              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%" PRIu64
	              "\" height=\"%" PRIu64 "\" viewBox=\"0 0 %" PRIu64 " %" PRIu64
	              "\">\n<style>\n",
	              width, height, width, height);
	buffer_add_bytes(out, style, sizeof style);
	buffer_printf(
		out,
		"</style>\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n"
		"<g id=\"frames\" data-character-width=\"%g\" data-inset=\"%d\" data-row-height=\"%d\" data-omits=\"%d\" data-unit=\"",
		CHARACTER_WIDTH, TEXT_INSET, ROW_HEIGHT, drawing->layout.omits);
	text_add_xml(out, span_of(drawing->options->count_name));
	buffer_add(out, SPAN("\">\n"));
}

/* The header comes after the frames, since it floats above them when the page scrolls. */
static void add_end(const struct drawing *drawing)
{
	struct buffer *out = drawing->out;

	buffer_printf(
		out,
		"</g>\n<g id=\"header\">\n<rect class=\"paper\" width=\"100%%\" height=\"%d\"/>\n<text id=\"title\" x=\"%d\" y=\"25\">",
		HEADER_HEIGHT - 4, MARGIN);
	text_add_xml(out, span_of(title_of(drawing)));
	buffer_printf(out, "</text>\n<text id=\"details\" x=\"%d\" y=\"49\">", MARGIN);
	if (!drawing->root.size)
		buffer_add(out, SPAN("The profile is empty."));
	else if (drawing->profile->compares)
		buffer_add(
			out,
			SPAN("Red grew, blue shrank, dashed is gone. A stack is as wide as the larger of its two weights."));
	buffer_add(out, SPAN("</text>\n</g>\n<script><![CDATA[\n"));
	buffer_add_bytes(out, script, sizeof script);
	buffer_add(out, SPAN("]]></script>\n</svg>\n"));
}

void flame_write(const struct profile *profile, const struct flame_options *options,
                 struct output *output)
{
	struct drawing drawing = { .profile = profile,
		                   .options = options,
		                   .span = (double)(options->width - 2 * (uint64_t)MARGIN),
		                   .out = &output->pending };

	layout_init(&drawing.layout, profile, options->order,
	            MIN(options->min_width / drawing.span, 2));
	if (options->may_thin)
		layout_thin(&drawing.layout, QUICK_TO_OPEN, 1 / drawing.span);
	drawing.root = drawing.layout.boxes.items[0].node;
	add_start(&drawing);
	for (size_t i = 0;
	     drawing.root.size && i < drawing.layout.boxes.count && output_drain(output); i++)
		add_box(&drawing, &drawing.layout.boxes.items[i]);
	add_end(&drawing);
	layout_release(&drawing.layout);
}
