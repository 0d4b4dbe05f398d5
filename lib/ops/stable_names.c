#include "ops/stable_names.h"

#include "profile/rename.h"

struct stabilizer {
	bool keeps_lines;
	struct buffer name, function;
};

/*
 *     parse.isra.0    parse.cold    parse(int) [clone .part.3]    parse (.llvm.7886897009)
 */
static bool chop_suffix(struct span *function)
{
	static const char *const suffixes[] = { ".isra",        ".cold",  ".constprop",  ".part",
		                                ".lto_priv",    ".llvm",  ".localalias", ".__uniq",
		                                ".specialized", ".__part" };
	struct span rest = *function;
	bool is_clone = span_chop(&rest, SPAN("]")),
	     is_wrapped = !is_clone && span_chop(&rest, SPAN(")"));
	size_t digits = span_trailing(rest, is_digit);

	rest.size -= digits;
	/* Without its number, any but the one could be a method's name. */
	if (digits ? !span_chop(&rest, SPAN("."))
	           : !span_ends(rest, SPAN(".cold")) && !span_ends(rest, SPAN(".localalias")))
		return false;
	for (size_t i = 0; i < LENGTH(suffixes); i++) {
		if (!span_chop(&rest, span_of(suffixes[i])))
			continue;
		if ((is_clone && !span_chop(&rest, SPAN(" [clone "))) ||
		    (is_wrapped && !span_chop(&rest, SPAN(" ("))) || !rest.size)
			return false;
		*function = rest;
		return true;
	}
	return false;
}

static bool is_in_position(char c)
{
	return is_digit(c) || c == ':';
}

/*
 * Some profilers write a path into the function's name:
 *
 *     wait (/lib/threading.py)    JS:*price /srv/old/shop.js:12:5    py::price:/srv/old/shop.py
 */
static void add_without_directory(struct buffer *out, struct span function, bool keeps_lines)
{
	struct span base = path_base_name(function);
	const char *path = function.data + 1;

	while (path < base.data && !(*path == '/' && span_has(SPAN(" (:"), path[-1])))
		path++;
	if (path >= base.data) {
		buffer_add(out, function);
		return;
	}
	buffer_add(out, span_between(function.data, path));
	buffer_add(out,
	           span_head(base,
	                     base.size - (keeps_lines ? 0 : span_trailing(base, is_in_position))));
}

static bool stabilize(void *context, struct renaming *renaming, struct span name)
{
	struct stabilizer *stabilizer = context;
	struct frame frame = frame_parse(name);

	while (chop_suffix(&frame.function))
		;
	stabilizer->function.size = stabilizer->name.size = 0;
	add_without_directory(&stabilizer->function, frame.function, stabilizer->keeps_lines);
	frame.function = buffer_span(&stabilizer->function);
	frame.file = path_base_name(frame.file);
	frame.line = stabilizer->keeps_lines ? frame.line : 0;
	frame_add_name(&stabilizer->name, &frame);
	renaming_add(renaming, buffer_span(&stabilizer->name));
	return true;
}

void profile_stabilize_names(struct profile *profile, uint32_t roots, bool keeps_lines)
{
	struct stabilizer stabilizer = { .keeps_lines = keeps_lines };

	profile_rename(profile, roots, stabilize, &stabilizer);
	buffer_release(&stabilizer.name);
	buffer_release(&stabilizer.function);
}
