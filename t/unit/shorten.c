/* Shortened names fit their room, keep the function's own name, and stay apart. */
#include "report/shorten.h"

#include "base/text.h"
#include "check.h"

static struct span random_name(void)
{
	static const char *const parts[] = {
		"std::",
		"map",
		"<",
		">",
		"(",
		")",
		", ",
		"operator<",
		"->",
		"`",
		".",
		"basic_string<char, std::char_traits<char>, std::allocator<char> >",
		"\xe6\x97\xa5\xe6\x9c\xac",
		"\xc3\xa9",
		"[",
		"int",
		"a_rather_long_identifier",
	};
	struct buffer *name = new_text();

	for (size_t count = random_below(12); count; count--)
		buffer_add(name, span_of(PICK(parts)));
	return buffer_span(name);
}

static void check_fit(void)
{
	struct span name = random_name();
	struct buffer *shown = new_text(), *valid = new_text();
	size_t columns = random_below(60);

	shorten_name(shown, name, columns);
	text_add_utf8(valid, buffer_span(shown));
	CHECK_SAME(*shown, *valid);
	CHECK(text_width(buffer_span(shown)) <= columns);
	if (text_width(name) <= columns)
		CHECK(span_equal(buffer_span(shown), name));
	else
		CHECK(!columns || span_find(buffer_span(shown), TEXT_ELLIPSIS));
}
PROPERTY("shorten-fit", check_fit, 2000)

static void check_apart(void)
{
	struct span fixed[] = { random_name(), random_name(), random_name() };
	struct short_name names[12];
	struct arena arena = { 0 };
	size_t columns = SHORT_NAME_LEAST_COLUMNS + random_below(30);

	for (size_t i = 0; i < LENGTH(names); i++) {
		struct buffer *name = new_text();

		for (size_t part = 0; part < LENGTH(fixed); part++) {
			buffer_add(name, fixed[part]);
			buffer_add(name, random_below(2) ? SPAN("\xc3\xa9") : SPAN("\xc3\xa8"));
		}
		names[i] = (struct short_name){ .name = buffer_span(name), .columns = columns };
	}
	shorten_names(names, LENGTH(names), &arena);
	for (size_t i = 0; i < LENGTH(names); i++) {
		struct buffer *valid = new_text();

		text_add_utf8(valid, names[i].shown);
		CHECK(span_equal(buffer_span(valid), names[i].shown));
		CHECK(text_width(names[i].shown) <= columns);
		for (size_t j = 0; j < i; j++)
			CHECK(span_equal(names[i].shown, names[j].shown) ==
			      span_equal(names[i].name, names[j].name));
	}
	arena_release(&arena);
}
PROPERTY("shorten-apart", check_apart, 500)

static void check_examples(void)
{
	static const struct {
		const char *name, *shown;
		size_t columns;
	} examples[] = {
		{ "std::map<std::pair<int, int>, long>::find(int)", "std::map<…>::find(…)", 24 },
		{ "std::map<std::pair<int, int>, long>::find(int)",
		  "std::map<std::pair<…>, long>::find(int)", 40 },
		{ "Box<unsigned>::operator<(Box const&)", "Box<…>::operator<(…)", 20 },
		{ "<Vec<String> as Drop>::drop", "<Vec<…> as Drop>::drop", 22 },
		{ "cmd/compile/internal/ssa.(*Func).Fatalf", "…ssa.(*Func).Fatalf", 19 },
		{ "libc.so.6`pthread_mutex_lock", "…pthread_…", 10 },
		{ "handle_incoming_request_headers_v2", "handle_incomi…ers_v2", 20 },
	};

	for (size_t i = 0; i < LENGTH(examples); i++) {
		struct buffer *shown = new_text(), *wanted = new_text();

		shorten_name(shown, span_of(examples[i].name), examples[i].columns);
		buffer_add(wanted, span_of(examples[i].shown));
		CHECK_SAME(*shown, *wanted);
	}
}
PROPERTY("shorten-examples", check_examples, 1)
