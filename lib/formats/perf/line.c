/*
 * A header is `comm pid/tid [cpu] flags time: period event: ...`, with any field left out. A comm
 * may hold blanks, digits and colons, so the line is read outward from a field that cannot be
 * mistaken, and the widths that perf pads numbers to tell the rest apart.
 */
#include "formats/perf/line.h"

#include "formats/perf/tail.h"
#include "profile/brackets.h"
#include "profile/frame.h"

#define PID_WIDTH 5
#define PERIOD_WIDTH 10
#define TIME_WIDTH 13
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

/* Splits no further than a period and an event after the time. Returns the time's index, or
 * `count`. */
static size_t split_words(struct span line, struct words *words)
{
	size_t time = MOST_WORDS;

	words->line = line;
	for (words->count = 0; words->count < MIN(time + 3, MOST_WORDS); words->count++) {
		const char *start = line.data;
		struct span text = span_take_word(&line);

		if (!text.size)
			break;
		words->items[words->count] =
			(struct word){ text, (size_t)(line.data - start) - (words->count > 0) };
		if (time == MOST_WORDS && span_last(text) == ':' && is_time(text))
			time = words->count;
	}
	return MIN(time, words->count);
}

static bool is_flag(char c)
{
	return c && strchr("KUHGgMESp", c);
}

static bool is_in_date(char c)
{
	return is_digit(c) || c == '-' || c == ':' || c == '.';
}

static bool is_misc(struct span text)
{
	return text.size <= 3 && span_all(text, is_flag);
}

/* Either half of `2026-03-05 10:00:00.000000`. */
static bool is_time_of_day(struct span text)
{
	return text.size >= 10 && span_all(text, is_in_date) && !is_pid(text);
}

/* What perf prints on a line of its own before a message. */
static bool is_heading(struct span text)
{
	return span_equal(text, SPAN("Error:")) || span_equal(text, SPAN("Warning:"));
}

static bool is_event(struct span text)
{
	return text.size > 1 && span_last(text) == ':' && !is_time(text) && !is_heading(text) &&
	       !perf_is_label(text);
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

/* True if the word at `at` has more blanks before it than its own padding explains. */
static bool follows_padding(const struct words *words, size_t at)
{
	struct word word = words->items[MIN(at, words->count - 1)];
	size_t width = is_time(word.text)            ? TIME_WIDTH
	               : is_period(word)             ? PERIOD_WIDTH
	               : span_all(word.text, is_hex) ? ADDRESS_WIDTH + 1
	                                             : 0;

	return at < words->count && word.width > MAX(width, word.text.size) + 1;
}

/*
 * Leaves out what `-F +misc,+tod` print. A comm may end in such letters too, but they are not
 * padded.
 *
 *     shop 4100 [002] U     2026-03-05 10:00:00.000000  2295.618141:
 */
static size_t before_misc(const struct words *words, size_t end)
{
	const struct word *items = words->items;

	if (end >= 2 && is_time_of_day(items[end - 1].text) && is_time_of_day(items[end - 2].text))
		end -= 2;
	if (!end || !is_misc(items[end - 1].text))
		return end;
	if (end > 1 && (is_cpu(items[end - 2].text) || is_pid(items[end - 2].text)))
		return end - 1;
	return end -
	       (follows_padding(words, end) && (end > 1 || items[0].width == items[0].text.size));
}

/* Reads the fields in the first `end` words: the comm, and what may follow it before the time. */
static void read_identity(const struct words *words, size_t end, bool is_padded,
                          struct perf_header *header)
{
	const struct word *items = words->items;

	end = before_misc(words, end);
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

/*
 * These have the fields of a header before them, but are no samples:
 *
 *     shop 4100 88.100200: PERF_RECORD_COMM exec: shop:4100/4100
 *     shop 4100 88.100210: DEFERRED CALLCHAIN [cookie: a00000002]
 *     shop 4100 88.100220:     metric:    0.50  insn per cycle
 */
static bool starts_record(const struct words *words, size_t at)
{
	struct span rest = span_between(words->items[at].text.data, span_end(words->line));

	return span_starts(rest, SPAN("PERF_RECORD_")) || span_starts(rest, DEFERRED_CHAIN) ||
	       (at && span_starts(rest, SPAN("metric:")) && rest.data[-1] == '\t');
}

/* Reads the fields from word `at`, which comes after the time or where that would be. */
static void read_sample(const struct words *words, size_t at, struct perf_header *header)
{
	const struct word *items = words->items;
	struct span tail;

	if (at < words->count && starts_record(words, at)) {
		header->record = span_between(items[at].text.data, span_end(words->line));
		return;
	}
	if (at < words->count && span_all(items[at].text, is_digit) && !is_address(items[at]))
		header->period = items[at++].text;
	if (at < words->count && is_event(items[at].text)) {
		header->event = span_head(items[at].text, items[at].text.size - 1);
		at++;
	}
	tail = span_between(at ? span_end(items[at - 1].text) : words->line.data,
	                    span_end(words->line));
	if (span_trim_start(tail).size)
		header->frame = perf_find_frame(tail, &header->is_ambiguous);
}

/* True if word `at` is the first that comes after the time, on a line that has none. */
static bool follows_identity(const struct words *words, size_t at)
{
	struct word word = words->items[at];
	struct span comm = span_between(words->items[0].text.data, span_end(word.text));
	struct word last = words->items[MAX(before_misc(words, at), 1) - 1];
	bool follows_ids = is_cpu(last.text) || (is_pid(last.text) && last.width >= PID_WIDTH);

	if (starts_record(words, at))
		return true;
	/* A comm is padded to the width of an address, which has one more blank before it. */
	if (!at)
		return is_period(word) || (is_address(word) && word.width > ADDRESS_WIDTH) ||
		       (is_event(word.text) && (words->count == 1 || is_address(words->items[1])));
	if (is_event(word.text))
		return comm.size > LONGEST_COMM || at + 1 == words->count || follows_ids;
	if (is_period(word) || is_address(word))
		return true;
	/* Flags and a cgroup have two blanks before them. */
	return follows_ids && word.width > word.text.size && !is_cpu(word.text) &&
	       !is_pid(word.text) && !is_misc(word.text) && !is_time_of_day(word.text);
}

/*
 * A sample from a virtual machine starts with machine_pid and vcpu:
 *
 *     VM: 1234 VCPU:001 shop 4100 88.100200:
 */
static struct span without_guest(struct span line)
{
	struct span rest = line;

	if (span_skip(&rest, SPAN("VM:")) && span_all(span_take_word(&rest), is_digit) &&
	    span_between(line.data, rest.data).size >= sizeof "VM:12345" - 1)
		line = span_after(rest, 1);
	rest = line;
	if (span_skip(&rest, SPAN("VCPU:")) && span_all(span_take_word(&rest), is_digit))
		line = span_after(rest, 1);
	return line;
}

void perf_read_header(struct span line, struct perf_header *header)
{
	const struct span none = { line.data, 0 };
	struct words words;
	size_t at;

	*header = (struct perf_header){ .comm = none,
		                        .pid = none,
		                        .tid = none,
		                        .time = none,
		                        .period = none,
		                        .event = none,
		                        .frame = none,
		                        .record = none };
	if (span_starts(span_after(line, line.size && line.data[0] == ' '), TRACE_ERROR)) {
		header->record = span_trim_start(line);
		header->is_certain = true;
		return;
	}
	at = split_words(without_guest(line), &words);
	header->is_indented = span_leading(span_head(words.line, 1), is_blank);
	if (at < words.count) {
		struct word time = words.items[at];

		header->is_certain = true;
		header->time = span_head(time.text, time.text.size - 1);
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
	*frame = (struct perf_frame){ address, span_trim_start(text), SPAN("") };
	/* A path need not balance its own parentheses. */
	if (span_last(text) == ')' && (!open || open[-1] != ' ') &&
	    (open = span_find(text, SPAN(" (/"))))
		open++;
	if (open) {
		struct span symbol = span_trim(span_between(text.data, open));
		struct span inside = span_between(open + 1, span_end(text) - 1);

		if (is_library(symbol, inside))
			*frame =
				(struct perf_frame){ address, symbol, name_without_offset(inside) };
	}
	return span_all(address, is_hex);
}

bool perf_is_padded_frame(struct span line)
{
	return line.size > ADDRESS_WIDTH && line.data[0] == '\t' &&
	       span_all(span_trim_start(span_head(line, 1 + ADDRESS_WIDTH)), is_hex) &&
	       (line.size == 1 + ADDRESS_WIDTH || line.data[1 + ADDRESS_WIDTH] == ' ');
}
