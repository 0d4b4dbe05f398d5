#include "profile/names.h"

#include "base/text.h"
#include "profile/brackets.h"
#include "profile/rename.h"
#include "profile/templates.h"

#define RUST_HASH_DIGITS 16

struct tidier {
	const struct name_options *options;
	struct buffer function, bare, result;
};

/* Returns false if `text` goes on with the name, or closes something that the list was inside. */
static bool may_follow_arguments(struct span text)
{
	int open = 0;

	for (size_t i = 0; i < text.size && open >= 0; i++)
		open += (text.data[i] == '[') - (text.data[i] == ']');
	return open >= 0 && !span_starts(text, SPAN(".")) && !span_find(text, SPAN("::")) &&
	       !span_has(text, '>') && !span_has(text, '}');
}

static bool ends_in_operator(struct span name)
{
	return span_chop(&name, SPAN("operator")) && !is_in_identifier(span_last(name));
}

static struct span without_arguments(struct span name)
{
	for (;;) {
		const char *close = span_find_last(name, ')');
		const char *open =
			close ? name_opening_parenthesis(span_between(name.data, close + 1)) : NULL;
		struct span before, list;

		if (!open || !may_follow_arguments(span_between(close + 1, span_end(name))))
			return name;
		before = span_trim_end(span_between(name.data, open));
		list = span_between(open + 1, close);
		if (!before.size || span_last(before) == '.' || span_ends(before, SPAN("::")) ||
		    span_equal(list, SPAN("anonymous namespace")) ||
		    (!list.size && ends_in_operator(before)))
			return name;
		/* A compiler's note such as (.llvm.123) comes after the real list. */
		if (list.size < 2 || list.data[0] != '.' || !is_letter(list.data[1]))
			return before;
		name = before;
	}
}

/* Takes an escape such as $LT$ or $u7b$ and returns its character; 0 if there is none. */
static uint32_t take_rust_escape(struct span *text)
{
	static const char named[][6] = { "@$SP$", "*$BP$", "&$RF$", "<$LT$",
		                         ">$GT$", "($LP$", ")$RP$", ",$C$" };
	struct span rest = *text;
	uint32_t character = 0;
	size_t digits;

	for (size_t i = 0; i < LENGTH(named); i++)
		if (span_skip(text, span_of(named[i] + 1)))
			return (uint32_t)named[i][0];
	if (!span_skip(&rest, SPAN("$u")))
		return 0;
	digits = span_leading(span_head(rest, 5), is_hex);
	for (size_t i = 0; i < digits; i++)
		character = 16 * character + (uint32_t)(rest.data[i] & 15) +
		            (is_digit(rest.data[i]) ? 0 : 9);
	rest = span_after(rest, digits);
	if (!character || !span_skip(&rest, SPAN("$")))
		return 0;
	*text = rest;
	return character;
}

/* Takes `::h` and sixteen hex digits, with LLVM's suffix if there is one. */
static bool take_rust_hash(struct span *text)
{
	struct span rest = *text;

	if (!span_skip(&rest, SPAN("::h")) ||
	    span_leading(span_head(rest, RUST_HASH_DIGITS + 1), is_hex) != RUST_HASH_DIGITS)
		return false;
	rest = span_after(rest, RUST_HASH_DIGITS);
	if (span_skip(&rest, SPAN(" (.llvm.")) || span_skip(&rest, SPAN(".llvm."))) {
		rest = span_after(rest, span_leading(rest, is_hex));
		span_skip(&rest, SPAN(")"));
	}
	if (rest.size && rest.data[0] != '+')
		return false;
	*text = rest;
	return true;
}

static void add_rust(struct buffer *out, struct span name)
{
	struct span rest = name;
	size_t start = out->size;
	bool is_rust = false;

	while (rest.size) {
		/* An identifier cannot start with `$`, so rustc puts `_` before one that would. */
		bool padded = span_starts(rest, SPAN("_$")) &&
		              (rest.data == name.data || rest.data[-1] == ':');
		uint32_t character;

		rest = span_after(rest, padded);
		if ((character = take_rust_escape(&rest))) {
			text_add_character(out, character);
			is_rust = true;
		} else if (take_rust_hash(&rest)) {
			is_rust = true;
		} else if (span_skip(&rest, SPAN(".."))) {
			buffer_add(out, SPAN("::"));
		} else {
			buffer_add(out, span_head(rest, 1));
			rest = span_after(rest, 1);
		}
	}
	if (!is_rust) {
		out->size = start;
		buffer_add(out, name);
	}
}

/* Appends Lpkg/Class;::method, whose `;` is `:` by now, as pkg/Class::method. Returns false for
 * other names. */
static bool add_java(struct buffer *out, struct span name)
{
	struct span rest = name, class = span_take_until(&rest, ':');

	if (class.size == name.size || !span_skip(&class, SPAN("L")) ||
	    (rest.size && rest.data[0] != '.' && !span_starts(rest, SPAN("::"))))
		return false;
	buffer_add(out, class);
	buffer_add(out, rest);
	return true;
}

static void add_function(struct buffer *out, struct span name, const struct name_options *options)
{
	if (options->no_args)
		name = without_arguments(name);
	if (options->java && add_java(out, name))
		return;
	if (options->rust)
		add_rust(out, name);
	else
		buffer_add(out, name);
}

/* Takes the first function of an inline chain `a->b`, and the arrow. */
static struct span take_java_link(struct span *chain)
{
	const char *arrow = span_find(*chain, SPAN("->"));
	struct span link = arrow ? span_between(chain->data, arrow) : *chain;

	if (!link.size || link.size + 2 == chain->size || ends_in_operator(link))
		link = *chain;
	*chain = span_after(*chain, link.size + 2);
	return link;
}

/* To --no-args, a position in parentheses is one more list after the name. */
static struct frame parse_and_drop(struct span name, const struct name_options *options)
{
	struct frame frame = frame_parse(name);

	if (options->no_args && !options->keeps_positions && !frame.has_bare_line)
		frame.file.size = (size_t)(frame.line = 0);
	if (options->no_lines)
		frame.line = 0;
	if (options->no_module)
		frame.module.size = 0;
	return frame;
}

static bool tidy_name(void *context, struct renaming *renaming, struct span name)
{
	struct tidier *tidier = context;
	const struct name_options *options = tidier->options;
	struct frame frame = parse_and_drop(name, options);
	struct span chain = frame.function;

	do {
		tidier->function.size = tidier->bare.size = tidier->result.size = 0;
		add_function(&tidier->function, options->java ? take_java_link(&chain) : chain,
		             options);
		frame.function = buffer_span(&tidier->function);
		/* Rust's lists show only once its escapes are decoded. */
		if (options->no_templates) {
			name_add_without_templates(&tidier->bare, frame.function);
			frame.function = buffer_span(&tidier->bare);
		}
		frame_add_name(&tidier->result, &frame);
		renaming_add(renaming, buffer_span(&tidier->result));
		frame = (struct frame){ .module = frame.module, .mark = SPAN("_[i]") };
	} while (options->java && chain.size);
	return true;
}

void profile_tidy_names(struct profile *profile, const struct name_options *options, uint32_t roots)
{
	struct tidier tidier = { .options = options };

	if (name_options_are_used(options))
		profile_rename(profile, roots, tidy_name, &tidier);
	buffer_release(&tidier.function);
	buffer_release(&tidier.bare);
	buffer_release(&tidier.result);
}
