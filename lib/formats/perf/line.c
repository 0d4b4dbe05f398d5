/*
 * A header is `comm pid/tid [cpu] flags time: period event: ...`, with any field left out. A comm
 * may hold blanks, digits and colons, so the line is read outward from a field that cannot be
 * mistaken, and the widths that perf pads numbers to tell the rest apart.
 */
#include "formats/perf/line.h"

#include "profile/names.h"

#define PID_WIDTH 5
#define PERIOD_WIDTH 10
#define TIME_WIDTH 13
#define ADDRESS_WIDTH 16
#define LONGEST_COMM 15
/* Every field that is read comes within this many words. */
#define MOST_WORDS 24

struct word {
	struct span text;
	size_t width; /* with the padding, but not the blank that separates fields */
};

struct words {
	struct span line;
	struct word items[MOST_WORDS];
	size_t count;
};

static void split_words(struct span line, struct words *words)
{
	words->line = line;
	for (words->count = 0; words->count < MOST_WORDS; words->count++) {
		const char *start = line.data;
		struct span text = span_take_word(&line);

		if (!text.size)
			break;
		words->items[words->count] =
			(struct word){ text, (size_t)(line.data - start) - (words->count > 0) };
	}
}

static bool is_id(struct span text)
{
	return span_all(text, is_digit) || span_equal(text, SPAN("-1"));
}

static bool is_pid(struct span text)
{
	struct span first;

	if (!is_digit(span_last(text)))
		return false;
	first = span_take_until(&text, '/');
	return is_id(first) && (!text.size || is_id(text));
}

static bool is_cpu(struct span text)
{
	return text.size >= 5 && span_skip(&text, SPAN("[")) && span_chop(&text, SPAN("]")) &&
	       (span_all(text, is_digit) || span_equal(text, SPAN("-01")));
}

static bool is_time(struct span text)
{
	if (!span_chop(&text, SPAN(":")))
		return false;
	text.size -= span_trailing(text, is_digit);
	return span_chop(&text, SPAN(".")) && span_all(text, is_digit);
}

static bool is_flag(char c)
{
	return c && strchr("KUHGgMESp", c);
}

static bool is_in_date(char c)
{
	return is_digit(c) || c == '-' || c == ':' || c == '.';
}

/* What `-F +misc` and `-F +tod` print between the CPU and the time. */
static bool is_extra(struct span text)
{
	return (text.size <= 3 && span_all(text, is_flag)) ||
	       (text.size >= 10 && span_all(text, is_in_date) && !is_pid(text));
}

static bool is_event(struct span text)
{
	return text.size > 1 && span_last(text) == ':' && !is_time(text);
}

static bool is_address(struct word word)
{
	return word.width >= ADDRESS_WIDTH && span_all(word.text, is_hex);
}

static bool is_period(struct word word)
{
	return word.width >= PERIOD_WIDTH && word.width < ADDRESS_WIDTH &&
	       span_all(word.text, is_digit);
}

/* Reads the fields in the first `end` words: the comm, and what may follow it before the time. */
static void read_identity(const struct words *words, size_t end, bool is_padded,
                          struct perf_header *header)
{
	const struct word *items = words->items;
	size_t extras = 0;

	while (extras < end && is_extra(items[end - 1 - extras].text))
		extras++;
	if (extras < end &&
	    (is_cpu(items[end - 1 - extras].text) || is_pid(items[end - 1 - extras].text)))
		end -= extras;
	if (end && is_cpu(items[end - 1].text)) {
		header->is_certain = true;
		end--;
	}
	if (end && is_pid(items[end - 1].text)) {
		struct word pid = items[end - 1];
		bool fits_comm =
			span_between(items[0].text.data, span_end(pid.text)).size <= LONGEST_COMM;

		header->has_padded_pid = pid.width >= PID_WIDTH;
		if (header->has_padded_pid || !is_padded || !fits_comm || end == 1) {
			header->tid = pid.text;
			if (span_has(pid.text, '/'))
				header->pid = span_take_until(&header->tid, '/');
			end--;
		}
	}
	if (end)
		header->comm = span_between(items[0].text.data, span_end(items[end - 1].text));
}

/* Reads the fields from word `at`, which comes after the time or where that would be. */
static void read_sample(const struct words *words, size_t at, struct perf_header *header)
{
	const struct word *items = words->items;
	struct span rest;

	if (at < words->count && span_starts(items[at].text, SPAN("PERF_RECORD_"))) {
		header->record = span_between(items[at].text.data, span_end(words->line));
		return;
	}
	if (at < words->count && span_all(items[at].text, is_digit) && !is_address(items[at]))
		header->period = items[at++].text;
	if (at < words->count && is_event(items[at].text)) {
		header->event = span_head(items[at].text, items[at].text.size - 1);
		at++;
	}
	if (at == words->count)
		return;
	/* A tracepoint's arguments, or `-F +addr`, come before the sampled address. */
	rest = span_between(at ? span_end(items[at - 1].text) : words->line.data,
	                    span_end(words->line));
	for (bool is_first = true; rest.size; is_first = false) {
		const char *start = rest.data;
		struct span text = span_take_word(&rest);

		if (span_all(text, is_hex) && (rest.data - start >= ADDRESS_WIDTH ||
		                               (is_first && span_last(span_trim_end(rest)) == ')')))
			header->frame = span_between(text.data, span_end(rest));
	}
}

/* True if word `at` is the first that comes after the time, on a line that has none. */
static bool follows_identity(const struct words *words, size_t at)
{
	struct word word = words->items[at];
	struct span comm = span_between(words->items[0].text.data, span_end(word.text));
	struct word last = words->items[at ? at - 1 : 0];

	if (span_starts(word.text, SPAN("PERF_RECORD_")))
		return true;
	/* A comm is padded to the width of an address, which has one more blank before it. */
	if (!at)
		return is_period(word) || (is_address(word) && word.width > ADDRESS_WIDTH) ||
		       (is_event(word.text) && (words->count == 1 || is_address(words->items[1])));
	if (is_event(word.text))
		return comm.size > LONGEST_COMM || at + 1 == words->count || is_cpu(last.text) ||
		       (is_pid(last.text) && last.width >= PID_WIDTH);
	return is_period(word) || is_address(word);
}

void perf_read_header(struct span line, struct perf_header *header)
{
	const struct span none = { line.data, 0 };
	struct words words;
	size_t at = 0;

	*header = (struct perf_header){ none, none, none, none, none, none, none, false, false };
	split_words(line, &words);
	while (at < words.count && !is_time(words.items[at].text))
		at++;
	if (at < words.count) {
		struct word time = words.items[at];

		header->is_certain = true;
		read_identity(&words, at, time.width >= TIME_WIDTH && time.width > time.text.size,
		              header);
		read_sample(&words, at + 1, header);
		return;
	}
	for (at = 0; at < words.count && !follows_identity(&words, at); at++)
		;
	read_identity(&words, at, true, header);
	read_sample(&words, at, header);
	header->is_certain |= header->record.size ||
	                      (header->event.size && (header->has_padded_pid ||
	                                              header->period.size || !header->comm.size));
}

/* Parentheses after a blank hold a library, unless they look like part of a C++ name. */
static bool is_library(struct span symbol, struct span inside)
{
	return inside.size &&
	       (inside.data[0] == '/' || inside.data[0] == '[' ||
	        name_without_offset(symbol).size < symbol.size ||
	        !(span_has(inside, ' ') || span_has(inside, '*') || span_has(inside, '&')));
}

bool perf_read_frame(struct span line, struct perf_frame *frame)
{
	struct span address = span_take_word(&line), text = span_trim_end(line);
	const char *open = name_opening_parenthesis(text);

	span_skip(&address, SPAN("0x"));
	*frame = (struct perf_frame){ span_trim_start(text), SPAN("") };
	/* A path need not balance its own parentheses. */
	if (span_last(text) == ')' && (!open || open[-1] != ' ') &&
	    (open = span_find(text, SPAN(" (/"))))
		open++;
	if (open) {
		struct span symbol = span_trim(span_between(text.data, open));
		struct span inside = span_between(open + 1, span_end(text) - 1);

		if (is_library(symbol, inside))
			*frame = (struct perf_frame){ symbol, name_without_offset(inside) };
	}
	return span_all(address, is_hex);
}

bool perf_is_source(struct span line)
{
	struct span text = span_trim(line), rest = text;
	const char *note = span_find(text, SPAN(" ("));

	if (span_starts(line, SPAN("|")))
		return true;
	if (span_all(span_take_word(&rest), is_hex) || (!is_blank(line.data[0]) && rest.size))
		return false;
	if (note)
		text = span_between(text.data, note);
	if (span_chop(&text, SPAN("]"))) {
		text.size -= span_trailing(text, is_hex);
		return span_last(text) == '[' && text.size > 1 &&
		       !is_blank(text.data[text.size - 2]);
	}
	return span_ends(text, SPAN(":?")) ||
	       (is_digit(span_last(text)) &&
	        span_last(span_head(text, text.size - span_trailing(text, is_digit))) == ':');
}
