#include "report/flame/flame.h"

#include "base/text.h"
#include "report/flame/data.h"
#include "report/flame/palette.h"
#include "report/flame/picture.h"
#include "report/flame/times.h"
#include "report/scaling.h"

/* In pixels. */
#define HEADER_HEIGHT 62
#define TITLE_CHARACTER_WIDTH 10

static const unsigned char style[] = {
#include "flame.css.inc"
};

/* The parts share one scope, and each uses only those before it. */
static const unsigned char script[] = {
#include "profile.js.inc"

#include "text.js.inc"

#include "time.js.inc"

#include "search.js.inc"

#include "graph.js.inc"

#include "strip.js.inc"

#include "tables.js.inc"

#include "markup.js.inc"

#include "view.js.inc"

#include "address.js.inc"

#include "status.js.inc"

#include "page.js.inc"

#include "commands.js.inc"

#include "flame.js.inc"
};

struct document {
	const struct profile *profile;
	const struct flame_options *options;
	struct tree tree;
	struct figures figures;
	struct picture picture;
	struct data data;
	struct times times; /* if there are moments */
};

static bool is_chart(const struct document *document)
{
	return document->profile->order != ORDER_SORTED;
}

static void count_frames(void *count, const struct piece *piece)
{
	if (piece->kind == PIECE_FRAMES)
		*(uint64_t *)count += piece->node.depth - piece->base;
}

/* The histogram may count a frame twice, and none may be lost from a tree within the limit. */
static struct frame_budget data_budget(struct tree *tree, const struct width_histogram *histogram,
                                       uint64_t most)
{
	uint64_t count = 0;

	if (histogram->total <= most || histogram->total / 2 > most)
		return frame_budget_of(histogram, most);
	layout_run(tree, AS_STORED, (struct frame_budget){ 0 }, count_frames, &count);
	return frame_budget_of(histogram, count <= most ? 0 : most);
}

static void take_piece(void *context, const struct piece *piece)
{
	struct document *document = context;

	data_add(&document->data, piece);
	picture_add(&document->picture, piece);
	if (document->options->moments)
		times_add(&document->times, piece);
}

static void lay_out(struct document *document)
{
	const struct flame_options *options = document->options;
	struct tree *tree = &document->tree;
	struct picture *picture = &document->picture;
	struct width_histogram histogram;
	double least_share = MIN(options->min_width / picture->width, 2);
	weight least = (weight)(least_share * (double)tree_root(tree).size);

	width_histogram_init(&histogram, tree);
	picture->budget = frame_budget_of(&histogram, options->most_drawn);
	picture->budget.least = MAX(picture->budget.least, least);
	layout_run(tree, options->order, data_budget(tree, &histogram, options->most_frames),
	           take_piece, document);
}

static struct span title_of(const struct document *document)
{
	if (document->options->title)
		return span_of(document->options->title);
	if (document->profile->compares)
		return SPAN("Differential Flame Graph");
	return is_chart(document)            ? SPAN("Flame Chart")
	       : document->options->inverted ? SPAN("Icicle Graph")
	                                     : SPAN("Flame Graph");
}

/* Says what the whole is, and how to read the graph. The script shows the same text. */
static void add_summary(struct buffer *out, const struct document *document)
{
	const struct figures *figures = &document->figures;
	struct node root = tree_root(&document->tree);

	if (!root.size) {
		buffer_add(out, SPAN("The profile is empty."));
		return;
	}
	if (unit_is_known(&document->profile->unit) &&
	    figures->noun != document->profile->unit.type) {
		text_add_xml(out, span_of(document->profile->unit.type));
		buffer_add(out, SPAN(": "));
	}
	if (figures->compares) {
		figures_add_amount(out, figures, root.before);
		buffer_printf(out, " before%s, ", scaling_note(document->profile));
	}
	figures_add_amount(out, figures, root.total);
	buffer_add(out, figures->compares ? SPAN(" after") : SPAN(" in all"));
	if (figures->whole != root.total) {
		buffer_add(out, SPAN(". Shares are of "));
		figures_add_amount(out, figures, figures->whole);
		buffer_add(out, SPAN(", the sum of absolute weights"));
	}
	if (document->profile->order == ORDER_OF_TIME)
		buffer_add(out, SPAN(", in time order from left to right"));
	if (document->profile->order == ORDER_OF_INPUT)
		buffer_add(out, SPAN(", in the order of the input from left to right"));
	if (document->options->is_reversed)
		buffer_add(out, SPAN(", merged from the leaves"));
	if (figures->compares)
		buffer_add(out, SPAN(". Red grew, light blue shrank, dark blue is gone"));
	else if (document->tree.sizes)
		buffer_add(out, SPAN(". Blue is negative"));
	buffer_add_char(out, '.');
}

static void add_start(struct buffer *out, const struct document *document)
{
	const struct picture *picture = &document->picture;
	double width = (double)document->options->width;
	double height = picture->top + ROW_HEIGHT * (picture->depth + 1.0) + PICTURE_MARGIN;

	buffer_printf(out,
	              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
	              "viewBox=\"0 0 %.0f %.0f\">\n<title id=\"title\">",
	              width, height, width, height);
	text_add_xml(out, title_of(document));
	buffer_add(out, SPAN("</title>\n<style>\n"));
	buffer_add_bytes(out, style, sizeof style);
	buffer_add(out, SPAN("</style>\n"));
}

/* A line of text, which is squeezed if it would not fit. */
static void add_line(struct buffer *out, const struct picture *picture, const char *attributes,
                     struct span xml, double character_width)
{
	buffer_printf(out, "<text %s x=\"%d\"", attributes, PICTURE_MARGIN);
	if ((double)text_width(xml) * character_width > picture->width)
		buffer_printf(out, " textLength=\"%g\" lengthAdjust=\"spacingAndGlyphs\"",
		              picture->width);
	buffer_add_char(out, '>');
	buffer_add(out, xml);
	buffer_add(out, SPAN("</text>\n"));
}

static void write_picture(const struct document *document, struct output *output)
{
	const struct picture *picture = &document->picture;
	struct buffer *out = &output->pending, line = { 0 };

	buffer_add(
		out,
		SPAN("<g id=\"picture\">\n<rect id=\"paper\" width=\"100%\" height=\"100%\"/>\n"));
	text_add_xml(&line, title_of(document));
	add_line(out, picture, "id=\"heading\" y=\"25\"", buffer_span(&line),
	         TITLE_CHARACTER_WIDTH);
	line.size = 0;
	add_summary(&line, document);
	add_line(out, picture, "id=\"summary\" y=\"47\"", buffer_span(&line), CHARACTER_WIDTH);
	buffer_release(&line);
	if (profile_line_count(document->profile)) {
		if (is_chart(document))
			picture_add_axis(picture, out);
		picture_write(picture, output);
	}
	buffer_add(out, SPAN("</g>\n"));
}

static void add_settings(struct buffer *out, const struct document *document)
{
	const struct flame_options *options = document->options;
	const struct figures *figures = &document->figures;
	enum quantity quantity = figures->measure.quantity;

	buffer_add(out, SPAN("<metadata id=\"settings\" data-noun=\""));
	text_add_xml(out, span_of(figures->noun));
	buffer_printf(
		out,
		"\">{\"quantity\":\"%s\",\"factor\":%.0f,\"whole\":%.17g,\"wholeBefore\":%.17g,"
		"\"columns\":%d,\"compares\":%d,\"inTime\":%d,\"inverted\":%d,\"reversed\":%d,"
		"\"keepsWidth\":%d,\"unchanged\":%u,\"grew\":%u,\"shrank\":%u,\"gone\":%u",
		quantity == QUANTITY_TIME   ? "time"
		: quantity == QUANTITY_SIZE ? "size"
					    : "other",
		(double)figures->measure.size, weight_to_double(figures->whole),
		weight_to_double(figures->whole_before), document->tree.sizes ? 3 : 1,
		figures->compares, is_chart(document), options->inverted, options->is_reversed,
		options->keeps_width, PALETTE_UNCHANGED, PALETTE_GREW, PALETTE_SHRANK,
		PALETTE_GONE);
	if (options->moments)
		times_add_settings(&document->times, options->during, out);
	buffer_add(out, SPAN("}</metadata>\n"));
}

static void write_page(const struct document *document, struct output *output)
{
	struct buffer *out = &output->pending;

	add_settings(out, document);
	data_write(&document->data, output);
	if (document->options->moments)
		times_write(&document->times, output);
	buffer_add(out, SPAN("<script><![CDATA[\n\"use strict\";\n{\n"));
	buffer_add_bytes(out, script, sizeof script);
	buffer_add(out, SPAN("}\n]]></script>\n"));
}

void flame_write(const struct profile *profile, const struct flame_options *options,
                 struct output *output)
{
	struct document document = { .profile = profile, .options = options };

	tree_init(&document.tree, profile);
	figures_init(&document.figures, &document.tree, options->count_name);
	data_init(&document.data, &document.tree);
	if (options->moments)
		times_init(&document.times, &document.tree, options->moments);
	document.picture = (struct picture){
		.tree = &document.tree,
		.figures = &document.figures,
		.width = (double)options->width - 2 * PICTURE_MARGIN,
		.top = HEADER_HEIGHT + (profile->order != ORDER_SORTED ? AXIS_HEIGHT : 0),
		.inverted = options->inverted,
	};
	lay_out(&document);
	add_start(&output->pending, &document);
	write_picture(&document, output);
	if (profile_line_count(profile))
		write_page(&document, output);
	buffer_add(&output->pending, SPAN("</svg>\n"));
	picture_release(&document.picture);
	times_release(&document.times);
	data_release(&document.data);
	tree_release(&document.tree);
}
