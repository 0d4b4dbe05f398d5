#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct pattern {
	const char *source;     /* for messages */
	struct excerpt excerpt; /* holds that, if it is not borrowed */
	pcre2_code *code;
	pcre2_match_data *match;
	struct buffer replacement;
	bool global;
};

static bool fail_with(const struct pattern *pattern, int code, struct error *error)
{
	PCRE2_UCHAR cause[256] = "";

	(void)pcre2_get_error_message(code, cause, sizeof cause);
	return FAIL(error, "pattern '%s': %s", pattern->source, (const char *)cause);
}

static bool compile(struct pattern *pattern, struct span expression, uint32_t flags,
                    struct error *error)
{
	PCRE2_SIZE offset;
	int code;

	pattern->code =
		pcre2_compile((PCRE2_SPTR)expression.data, expression.size,
	                      flags | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &code, &offset, NULL);
	if (!pattern->code)
		return fail_with(pattern, code, error);
	(void)pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
	pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
	if (!pattern->match)
		memory_exhausted();
	return true;
}

struct pattern *pattern_new(const char *source, struct error *error)
{
	struct pattern *pattern = memory_zeroed(1, sizeof *pattern);

	pattern->source = source;
	if (compile(pattern, span_of(source), 0, error))
		return pattern;
	pattern_free(pattern);
	return NULL;
}

struct pattern *pattern_new_whole(struct span source, struct error *error)
{
	struct pattern *pattern = memory_zeroed(1, sizeof *pattern);
	struct buffer anchored = { 0 };
	bool ok;

	pattern->excerpt = excerpt_of(source);
	pattern->source = pattern->excerpt.text;
	buffer_add(&anchored, SPAN("^(?:"));
	buffer_add(&anchored, source);
	buffer_add(&anchored, SPAN(")$"));
	ok = compile(pattern, buffer_span(&anchored), PCRE2_DOLLAR_ENDONLY, error);
	buffer_release(&anchored);
	if (ok)
		return pattern;
	pattern_free(pattern);
	return NULL;
}

/* Takes what stands before the next `delimiter` that has no backslash. Returns false if there is
 * none. */
static bool take_part(struct span *text, char delimiter, struct span *part)
{
	for (size_t i = 0; i < text->size; i += text->data[i] == '\\' ? 2 : 1) {
		if (text->data[i] == delimiter) {
			*part = span_head(*text, i);
			*text = span_after(*text, i + 1);
			return true;
		}
	}
	return false;
}

static bool is_group_start(char c)
{
	return is_digit(c) || c == '{';
}

/* Writes TEXT as PCRE2 reads it. A `$` that starts no group is itself, as Java's names need. */
static bool set_replacement(struct pattern *pattern, struct span text, struct error *error)
{
	uint32_t groups = 0;

	(void)pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
	for (size_t i = 0; i < text.size; i++) {
		char c = text.data[i], next = span_last(span_head(span_after(text, i + 1), 1));
		bool is_group = c == '$' && is_group_start(next);

		if ((c == '\\' || c == '$') && is_digit(next)) {
			if ((uint32_t)(next - '0') > groups)
				return FAIL(error, "pattern '%s': there is no group %c",
				            pattern->source, next);
			buffer_printf(&pattern->replacement, "${%c}", text.data[++i]);
			continue;
		}
		if (c == '\\')
			c = text.data[++i];
		if (c == '$' && !is_group)
			buffer_add_char(&pattern->replacement, '$');
		buffer_add_char(&pattern->replacement, c);
	}
	return true;
}

static bool is_flag(char c)
{
	return c == 'g' || c == 'i';
}

static bool compile_substitution(struct pattern *pattern, struct error *error)
{
	struct span command = span_of(pattern->source), flags = span_after(command, 2);
	char delimiter = span_last(span_head(command, 2));
	struct span expression, text;

	if (command.data[0] != 's' || !take_part(&flags, delimiter, &expression) ||
	    !take_part(&flags, delimiter, &text) || span_leading(flags, is_flag) < flags.size)
		return FAIL(error,
		            "pattern '%s': write it as s/RE/TEXT/, with g or i after it if wanted",
		            pattern->source);
	pattern->global = span_has(flags, 'g');
	return compile(pattern, expression, span_has(flags, 'i') ? PCRE2_CASELESS : 0, error) &&
	       set_replacement(pattern, text, error);
}

struct pattern *pattern_new_substitution(const char *command, struct error *error)
{
	struct pattern *pattern = memory_zeroed(1, sizeof *pattern);

	pattern->source = command;
	if (compile_substitution(pattern, error))
		return pattern;
	pattern_free(pattern);
	return NULL;
}

bool pattern_test(struct pattern *pattern, struct span text, bool *matches, struct error *error)
{
	PCRE2_SPTR subject = (PCRE2_SPTR)text.data;
	int status = pcre2_match(pattern->code, subject, text.size, 0, 0, pattern->match, NULL);

	/* Compiled code has a small stack, which a very long name can fill. */
	if (status == PCRE2_ERROR_JIT_STACKLIMIT)
		status = pcre2_match(pattern->code, subject, text.size, 0, PCRE2_NO_JIT,
		                     pattern->match, NULL);
	*matches = status >= 0;
	return *matches || status == PCRE2_ERROR_NOMATCH || fail_with(pattern, status, error);
}

struct span pattern_capture(const struct pattern *pattern, struct span text)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match);
	size_t count = pcre2_get_ovector_count(pattern->match), group = 1;

	while (group < count && ends[2 * group] == PCRE2_UNSET)
		group++;
	group %= count;
	return span_after(span_head(text, ends[2 * group + 1]), ends[2 * group]);
}

bool pattern_substitute(struct pattern *pattern, struct span text, struct buffer *result,
                        struct error *error)
{
	uint32_t flags = PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY |
	                 (pattern->global ? PCRE2_SUBSTITUTE_GLOBAL : 0);
	struct span replacement = buffer_span(&pattern->replacement);
	PCRE2_SIZE size = text.size + replacement.size + 1;

	for (result->size = 0;;) {
		PCRE2_SIZE room = size;
		int status = pcre2_substitute(pattern->code, (PCRE2_SPTR)text.data, text.size, 0,
		                              flags, pattern->match, NULL,
		                              (PCRE2_SPTR)replacement.data, replacement.size,
		                              (PCRE2_UCHAR *)buffer_reserve(result, room), &size);

		if (status >= 0)
			break;
		if (status == PCRE2_ERROR_JIT_STACKLIMIT) {
			flags |= PCRE2_NO_JIT;
			size = room;
		} else if (status != PCRE2_ERROR_NOMEMORY || size == PCRE2_UNSET) {
			return fail_with(pattern, status, error);
		}
	}
	result->size = size;
	return true;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	buffer_release(&pattern->replacement);
	free(pattern);
}
