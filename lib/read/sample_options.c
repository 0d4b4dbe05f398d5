#include "read/sample_options.h"

bool sample_options_check(const struct sample_options *options, unsigned knows, const char *name,
                          struct error *error)
{
	const struct {
		bool is_asked;
		unsigned needs;
		const char *what, *option;
	} questions[] = {
		{ options->during.is_given, KNOWS_TIME, "times", "--during" },
		{ options->step != 0, KNOWS_TIME, "times", "--by-time" },
		{ options->timeline, KNOWS_ORDER, "times", "a timeline or flame chart" },
		{ options->only_thread.source != NULL, KNOWS_THREAD, "threads", "--only-thread" },
		{ options->by_thread, KNOWS_THREAD, "threads", "--by-thread" },
		{ options->lines, KNOWS_LINE, "source lines", "--lines or a listing" },
		{ options->no_inline, KNOWS_ADDRESS, "addresses to look up", "--no-inline" },
		{ options->symfs != NULL, KNOWS_ADDRESS, "addresses to look up", "--symfs" },
		{ options->kallsyms != NULL, KNOWS_ADDRESS, "addresses to look up", "--kallsyms" },
	};

	for (size_t i = 0; i < LENGTH(questions); i++)
		if (questions[i].is_asked && !(knows & questions[i].needs))
			return FAIL(error, "%s has no %s, which %s needs", name, questions[i].what,
			            questions[i].option);
	return true;
}
