/* Prints random records as libdtrace would, and checks that any cut of them reads back. */
#include "formats/dtrace/dtrace.h"
#include "base/scan.h"
#include "base/word.h"
#include "tracers.h"

#define COLUMN 50

enum datum { STACK, STRING, SYMBOL, INT8, INT16, INT32, INT64, DATUMS };

struct script {
	enum datum keys[6];
	size_t count, values;
	int indent;
	bool is_histogram, is_per_cpu;
};

static const char *const words[] = { "8080",  "--port", "-1",   "a",     "/opt/shop/server.jar",
	                             "123",   "12345",  "x:y",  "|",     "1234567890123456",
	                             "[ a ]", "m`f",    "0x1f", "value", "12345678" };

static struct read_plan plan_for(const struct dtrace_options *options)
{
	return (struct read_plan){ .format = &dtrace_format, .options = options };
}

/* Most sizes are near the end of the column, where a string starts to push the next field. */
static size_t random_size(bool is_short)
{
	if (is_short || !random_below(3))
		return 1 + random_below(40);
	return random_below(2) ? COLUMN - 3 + random_below(7) : COLUMN + random_below(150);
}

/* Words up to a size. Two blanks in a row could also end a string, so not all may have them. */
static struct buffer *random_string(size_t size, bool has_gaps)
{
	struct buffer *string = new_text();

	buffer_add(string, span_of(PICK(commands)));
	while (string->size < size) {
		bool is_gap = has_gaps && !random_below(4) && string->size > 9 &&
		              (string->size < COLUMN - 3 || string->size > COLUMN);

		buffer_printf(string, "%s%s", is_gap ? "  " : " ", PICK(words));
	}
	string->size = span_trim_end(span_head(buffer_span(string), size)).size;
	return string;
}

static struct buffer *random_symbol(size_t size)
{
	struct buffer *symbol = new_text();

	buffer_add(symbol, SPAN("shop`"));
	do
		buffer_printf(symbol, "%s::", PICK(functions));
	while (symbol->size < size);
	symbol->size = span_trim_end(span_head(buffer_span(symbol), MAX(size, 6))).size;
	return symbol;
}

static bool is_ascii_text(char c)
{
	return c >= ' ' && c <= '~';
}

static void print_dump(struct buffer *text, struct span string)
{
	size_t size = string.size + 1 + random_below(40);

	buffer_printf(text, "\n%11s", "");
	for (unsigned i = 0; i < 16; i++)
		buffer_printf(text, "  %x", i);
	buffer_add(text, SPAN("  0123456789abcdef\n"));
	for (size_t row = 0; row < size; row += 16) {
		size_t end = MIN(row + 16, size);

		buffer_printf(text, "%10zx:", row);
		for (size_t i = row; i < end; i++)
			buffer_printf(text, " %02x", i < string.size ? (uint8_t)string.data[i] : 0);
		buffer_printf(text, "%*s", (int)(3 * (row + 16 - end) + 2), "");
		for (size_t i = row; i < end; i++)
			buffer_add_char(text,
			                (char)(i < string.size && is_ascii_text(string.data[i])
			                               ? string.data[i]
			                               : '.'));
		buffer_add_char(text, '\n');
	}
}

static void print_stack(struct buffer *text, struct expected expected, int indent, size_t depth)
{
	buffer_add_char(text, '\n');
	while (depth--) {
		const char *function = PICK(functions);

		buffer_printf(text, "%*slibc++`%s+0x%zx\n", indent, "", function,
		              random_below(5000));
		expect_frame(expected, "libc++`", function);
	}
}

static bool is_string(enum datum datum)
{
	return datum == STRING || datum == SYMBOL;
}

/* True if no string follows this key on its line. */
static bool is_last_string(const struct script *script, size_t key)
{
	while (++key < script->count && script->keys[key] != STACK)
		if (is_string(script->keys[key]))
			return false;
	return true;
}

static void print_string(struct buffer *text, struct expected expected, const struct script *script,
                         size_t key, bool is_plain)
{
	bool is_last = is_last_string(script, key);
	size_t size = random_size(is_plain);
	struct buffer *string =
		script->keys[key] == SYMBOL ? random_symbol(size) : random_string(size, is_last);
	bool is_special = !is_plain && script->keys[key] == STRING && !random_below(4);

	/* A number at the end of a long string could be the integer key after it. */
	if (!is_last && size > COLUMN - 3)
		for (size_t i = COLUMN - 3; i < string->size; i++)
			if (is_digit(string->data[i]))
				string->data[i] = 'n';
	if (is_special && random_below(2)) {
		buffer_add(string, SPAN("caf\303\251"));
		print_dump(text, buffer_span(string));
	} else if (is_special && is_last && script->indent > 2 && string->size < COLUMN &&
	           is_letter(span_last(buffer_span(string)))) {
		buffer_add(string, SPAN("\nmake all"));
		buffer_printf(text, "  %-50s", buffer_string(string));
		string->data[string->size - sizeof "make all"] = ' ';
	} else {
		buffer_printf(text, "  %-50s", buffer_string(string));
	}
	buffer_printf(expected.keys, "%s;", buffer_string(string));
}

static void print_integer(struct buffer *text, struct expected expected, enum datum datum,
                          bool is_plain)
{
	static const int widths[] = { 3, 5, 8, 16 }, bits[] = { 8, 16, 32, 64 };
	int unused = 64 - 1 - (int)random_below(is_plain ? 6 : (size_t)bits[datum - INT8]);
	uint64_t random = random_bits() >> unused;
	long long number = datum == INT32 ? (int32_t)random : (int64_t)random;

	buffer_printf(text, " %*lld", widths[datum - INT8], number);
	buffer_printf(expected.keys, "%lld;", number);
}

static void print_values(struct buffer *text, const struct script *script, size_t value)
{
	if (script->is_histogram) {
		buffer_printf(text, "\n%16s %41s %-9s\n", "value",
		              "------------- Distribution -------------", "count");
		buffer_printf(text, "%16s |%-40s %-9zu\n", "< 8", "@@@", value / 2);
		buffer_printf(text, "%16d |%-40s %-9zu\n", 100, "@@@", value - value / 2);
		buffer_printf(text, "%16d |%-40s %-9d\n\n", 200, "", 0);
		return;
	}
	for (size_t i = 0; i < script->values; i++)
		buffer_printf(text, " %16zu", value + i);
	buffer_add_char(text, '\n');
	if (script->is_per_cpu)
		buffer_printf(text, "    [CPU 0] %16zu\n", value);
}

/* A plain record has short keys and no empty stack, so it shows the layout beyond doubt. */
static void print_record(struct buffer *text, struct expected expected, const struct script *script,
                         bool is_plain)
{
	size_t value = 1 + (random_bits() >> (20 + random_below(44)));

	for (size_t i = 0; i < script->count; i++) {
		if (script->keys[i] == STACK)
			print_stack(text, expected, script->indent, is_plain + random_below(4));
		else if (is_string(script->keys[i]))
			print_string(text, expected, script, i, is_plain);
		else
			print_integer(text, expected, script->keys[i], is_plain);
	}
	print_values(text, script, value);
	expect_record(expected, value);
}

static struct script random_script(void)
{
	static const int indents[] = { 14, 14, 14, 14, 0, 2, 4, 20 };
	struct script script = { .count = 1 + random_below(5),
		                 .values = random_below(5) ? 1 : 2,
		                 .indent = PICK(indents),
		                 .is_histogram = !random_below(5),
		                 .is_per_cpu = !random_below(9) };
	size_t stacks = 0;

	for (size_t i = 0; i < script.count; i++) {
		script.keys[i] = !random_below(3) && stacks < 2
		                         ? STACK
		                         : (enum datum)(1 + random_below(DATUMS - 1));
		stacks += script.keys[i] == STACK;
		/* Without its padding, such a key cannot be told from a frame at its indent. */
		script.indent += script.indent == 2 &&
		                 (script.keys[i] == SYMBOL || (stacks && script.keys[i] == STRING));
	}
	/* A 64-bit key after the last stack cannot be told from a value. */
	if (script.keys[script.count - 1] == INT64 && !script.is_histogram)
		script.keys[script.count - 1] = INT32;
	return script;
}

/* Whatever comes before the records. Returns true if it ends inside the line of a probe. */
static bool print_preamble(struct buffer *text)
{
	size_t banner = random_below(3);

	if (!random_below(4))
		buffer_add(text, SPAN("dtrace: description 'profile-97 ' matched 1 probe\n"));
	if (!random_below(4))
		buffer_add(text, SPAN("Sampling... Hit Ctrl-C to end.\n"));
	if (banner == 1)
		buffer_printf(text, "%3s %6s %32s\n%3d %6d %32s ", "CPU", "ID", "FUNCTION:NAME", 1,
		              812, ":tick-5s");
	if (banner == 2)
		buffer_printf(text, "%3s %-41s\n%3d %-41s \n%3d %-41s ", "CPU", "FUNCTION", 0,
		              " -> main", 12, "  | :END");
	return banner > 0;
}

static size_t random_record_count(void)
{
	return random_below(16) ? 2 + random_below(7) : 600;
}

static void dtrace_reads_back(void)
{
	static const struct dtrace_options options = { .value = 1 };
	struct buffer *text = new_text();
	struct script script = random_script();
	struct expected expected = new_expected();
	size_t records = random_record_count(), plain = random_below(MIN(records, 8));

	buffer_add(text, print_preamble(text) ? SPAN("\n\n") : SPAN("\n"));
	for (size_t record = 0; record < records; record++)
		print_record(text, expected, &script, record == plain);
	check_reading(text, expected, plan_for(&options));
}

/* Prints a record by a printa() format in which k is a stack, s a key, and d the value. */
static void print_format(struct buffer *text, struct expected expected, const char *format,
                         bool has_frames)
{
	size_t value = 1 + (random_bits() >> (10 + random_below(54)));
	bool has_key_lines = strstr(format, "s\ns") || strstr(format, "s\ne");

	for (; *format; format++) {
		if (*format == 'k') {
			print_stack(text, expected, 0, has_frames + random_below(4));
		} else if (*format == 's') {
			size_t size = random_size(false);
			struct buffer *key =
				random_below(3) ? random_string(size, false) : random_symbol(size);

			/* Below a blank line or beside another key, a symbol passes for a frame. */
			if (span_has(buffer_span(key), '`') &&
			    (span_ends(buffer_span(text), SPAN("\n\n")) || has_key_lines))
				buffer_set(key, span_of(PICK(commands)));

			buffer_add(text, buffer_span(key));
			buffer_printf(expected.keys, "%s;", buffer_string(key));
		} else if (strchr("d8", *format)) {
			buffer_printf(text, "%*zu", *format == '8' ? 8 : 0, value);
		} else if (*format == 'e') {
			buffer_printf(text, "%zu", random_below(5000));
		} else {
			buffer_add_char(text, *format);
		}
	}
	expect_record(expected, value);
}

static void print_formatted(struct buffer *text, struct expected expected, const char *format)
{
	size_t records = random_record_count();

	print_preamble(text);
	for (size_t record = 0; record < records; record++)
		print_format(text, expected, format, record < 2 || !strchr(format, 's'));
	buffer_add_char(text, '\n');
}

static void dtrace_reads_printa(void)
{
	static const char *const formats[] = { "kd\n",   "kd",      "skd\n",   "kd e\n", "kd e",
		                               "k8\n",   "k d\n",   "kkd\n",   "skkd\n", "kd\n\n",
		                               "k\nd\n", "skd e\n", "s\nkd\n", "skd\n\n" };
	static const struct dtrace_options options = { .value = 1 };
	struct buffer *text = new_text();
	struct expected expected = new_expected();

	print_formatted(text, expected, PICK(formats));
	check_reading(text, expected, plan_for(&options));
}

static void dtrace_never_misreads(void)
{
	static const char *const formats[] = { "kd ms\n",  "dk",      "d k\n",  "8 k\n",   "ks d\n",
		                               "skd",      "s: dk\n", "s d\n",  "s 8\n",   "kn=d\n",
		                               "kd s\n",   "k(d)\n",  "kd,e\n", "kd\ts\n", "d s\n",
		                               "s\nskd\n", "s\nekd\n" };
	static const struct dtrace_options options = { .value = 1 };
	struct buffer *text = new_text(), *got = new_text();
	struct expected expected = new_expected();

	print_formatted(text, expected, PICK(formats));
	if (collapse(buffer_span(text), plan_for(&options), 1, got))
		CHECK_SAME(*got, *merged(expected.lines));
}

/* Loses, repeats or moves a line here and there, past the head that the layout is learned from. */
static struct buffer *damaged(const struct buffer *text)
{
	static const char *const strays[] = { "",
		                              "Done.",
		                              "  done",
		                              "7",
		                              "dtrace: 2 drops on CPU 0",
		                              "  1    812                         :tick-5s " };
	struct buffer *result = new_text();
	struct span rest = buffer_span(text), held = SPAN("");
	size_t rarity = 5 + random_below(100);

	while (rest.size) {
		struct span line = span_take_line(&rest);
		size_t damage = result->size > 65 * KIB ? random_below(rarity) : rarity;

		if (damage == 0 || damage == 1)
			held = line;
		if (damage == 2 || damage == 3) {
			buffer_add(result, damage == 2 ? held : span_of(PICK(strays)));
			buffer_add_char(result, '\n');
		}
		if (damage) {
			buffer_add(result, line);
			buffer_add_char(result, '\n');
		}
	}
	return result;
}

static void dtrace_ignores_cuts(void)
{
	static const struct dtrace_options options = { .value = 1 };
	struct buffer *text = new_text(), *whole = new_text(), *cut = new_text();
	struct read_plan plan = plan_for(&options);
	struct script script = random_script();
	struct expected expected = new_expected();
	const char *format = random_below(4) ? NULL : random_below(2) ? "kd\n" : "skd\n";

	while (text->size < 69 * KIB) {
		if (format)
			print_format(text, expected, format, random_below(4));
		else
			print_record(text, expected, &script, !random_below(4));
	}
	buffer_set(text, buffer_span(damaged(text)));
	collapse(buffer_span(text), plan, 1, whole);
	/* The first chunk doubles until it holds the head, and then no more than that. */
	plan.chunk_size = 1 + ((size_t)64 << random_below(4));
	collapse(buffer_span(text), plan, 1, cut);
	CHECK_SAME(*cut, *whole);
}

/* The scanners' comparison decides whether a cached name is the right one. */
static void dtrace_tells_names_apart(void)
{
	struct buffer *name = new_text(), *other = new_text();
	const struct scanner *scanners;
	size_t size = 1 + random_below(200), at = random_below(size + 20);
	uint32_t index;

	for (size_t i = 0; i < size + 20 + SCAN_SLACK; i++)
		buffer_add_char(name, (char)random_bits());
	buffer_add(other, buffer_span(name));
	other->data[at] ^= 1;
	name->size = other->size = size;
	for (size_t i = scanners_available(&scanners); i--;) {
		struct span a = buffer_span(name), b = buffer_span(other);

		CHECK(scanners[i].find_unequal(&a, &b, 1, size, &index) == (at < size));
		b.size++;
		CHECK(scanners[i].find_unequal(&a, &b, 1, size, &index) == 1);
	}
}

static void dtrace_finds_hex_digits(void)
{
	char bytes[16];

	for (size_t i = 0; i < sizeof bytes; i++)
		bytes[i] = (char)(random_below(6) ? "09afAF"[random_below(6)]
		                                  : (int)random_below(256));
	CHECK(hex_digits_before(bytes + 16) ==
	      span_trailing((struct span){ bytes + 1, 15 }, is_hex));
}

PROPERTY("dtrace-tells-names-apart", dtrace_tells_names_apart, 2000)
PROPERTY("dtrace-finds-hex-digits", dtrace_finds_hex_digits, 5000)
PROPERTY("dtrace-ignores-cuts", dtrace_ignores_cuts, 40)
PROPERTY("dtrace-reads-back", dtrace_reads_back, 500)
PROPERTY("dtrace-reads-printa", dtrace_reads_printa, 300)
PROPERTY("dtrace-never-misreads", dtrace_never_misreads, 300)
