#include "read/sniff.h"

#include "base/weight.h"
#include "io/protobuf.h"

#define LINES_TO_SNIFF 12

#define UTF16 "the text is UTF-16 or UTF-32; convert it with iconv -f UTF-16 -t UTF-8"
#define LEGACY "this is a legacy pprof or gperftools profile; convert it with pprof -proto"
#define STACKPROF "this looks like a stackprof dump; read it with stackprof-clean"
#define PACKED(name, tool) "this is " name " data; unpack it with " tool " (only gzip is read)"
#define MAGIC(bytes, kind, advice)                                                                 \
	{                                                                                          \
		{ bytes, sizeof(bytes) - 1 },                                                      \
		{                                                                                  \
			kind, advice                                                               \
		}                                                                                  \
	}

struct guess {
	enum format_kind kind;
	const char *advice; /* what it is and what to do */
};

static const struct {
	struct span start;
	struct guess guess;
} magics[] = {
	MAGIC("\xff\xfe", FORMAT_UNREADABLE, UTF16),
	MAGIC("\xfe\xff", FORMAT_UNREADABLE, UTF16),
	MAGIC("\0\0\xfe\xff", FORMAT_UNREADABLE, UTF16),
	MAGIC("\x04\x08", FORMAT_STACKPROF, STACKPROF),
	MAGIC("PERFILE2", FORMAT_UNREADABLE,
	      "this is perf.data; read it with perf script | perf2folded"),
	MAGIC("\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0", FORMAT_UNREADABLE, LEGACY),
	MAGIC("\0\0\0\0\x03\0\0\0\0\0\0\0", FORMAT_UNREADABLE, LEGACY),
	MAGIC("heap profile: ", FORMAT_UNREADABLE, LEGACY),
	MAGIC("--- heapz ", FORMAT_UNREADABLE, LEGACY),
	MAGIC("--- contention", FORMAT_UNREADABLE, LEGACY),
	MAGIC("--- mutex:", FORMAT_UNREADABLE, LEGACY),
	MAGIC("--- threadz ", FORMAT_UNREADABLE, LEGACY),
	MAGIC("\x1f\x8b\x08", FORMAT_UNREADABLE,
	      "this is gzipped twice; unpack it once with gzip -dc"),
	MAGIC("\x28\xb5\x2f\xfd", FORMAT_UNREADABLE, PACKED("zstd", "zstd -dc")),
	MAGIC("\3757zXZ\0", FORMAT_UNREADABLE, PACKED("xz", "xz -dc")),
	MAGIC("BZh91AY&SY", FORMAT_UNREADABLE, PACKED("bzip2", "bzip2 -dc")),
	MAGIC("PK\x03\x04", FORMAT_UNREADABLE, PACKED("zip", "unzip")),
	MAGIC("<?xml ", FORMAT_UNREADABLE,
	      "this is XML or SVG; give the profile that it was made from"),
};

static const struct guess perf = { FORMAT_PERF,
	                           "this looks like perf script output; read it with perf2folded" };

static bool is_text(char c)
{
	return (uint8_t)c >= ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* ASCII in UTF-16 has a NUL in every other byte. */
static bool is_unmarked_utf16(struct span head)
{
	size_t nul = head.size && head.data[0];

	head = span_head(head, 32);
	for (size_t i = 0; i < head.size; i++)
		if (i % 2 == nul ? head.data[i] != '\0' : !is_text(head.data[i]))
			return false;
	return head.size >= 6;
}

/* Fields of pprof's Profile, with the right wire types, as far as `head` goes. */
static bool is_pprof(struct span head)
{
	struct protobuf_field field;
	bool is_cut = head.size == INPUT_HEAD;
	size_t count = 0;

	if (span_all(span_head(head, 64), is_text))
		return false;
	for (; protobuf_take_field(&head, &field); count++) {
		bool is_bytes = field.number <= PPROF_STRING || field.number == PPROF_PERIOD_TYPE;

		if (field.number > PPROF_LAST_FIELD ||
		    (field.number != PPROF_COMMENT && field.is_bytes != is_bytes))
			return false;
	}
	/* One deep sample may fill the rest. */
	return count >= 3 || (count && is_cut && (count == 2 || span_starts(head, SPAN("\x12"))));
}

/* A root with no name and no weight of its own, but children. */
static bool is_pyroscope_tree(struct span head)
{
	return span_skip(&head, SPAN("\0\0")) && head.size > 3 && head.data[0];
}

static bool is_json_object(struct span head)
{
	span_skip(&head, UTF8_BOM);
	head = span_after(head, span_leading(head, is_space));
	if (!span_skip(&head, SPAN("{")))
		return false;
	head = span_after(head, span_leading(head, is_space));
	if (!span_skip(&head, SPAN("\"")))
		return false;
	span_take_until(&head, '"');
	return span_starts(span_trim_start(head), SPAN(":"));
}

static bool ends_in_weight(struct span line)
{
	size_t start = line.size;
	weight value;

	while (start && !is_blank(line.data[start - 1]))
		start--;
	return weight_parse(span_after(line, start), &value);
}

/* True if there are whole lines, and each is blank, a comment, or could be a stack. */
static bool could_be_folded(struct span head)
{
	bool is_cut = head.size == INPUT_HEAD, has_stack = false;

	while (head.size && (!is_cut || span_has(head, '\n'))) {
		struct span line = span_trim_end(span_take_line(&head));

		if (!line.size || span_equal(line, SPAN("#")) || span_starts(line, SPAN("# ")))
			continue;
		if (!ends_in_weight(line) || span_has(line, '\r'))
			return false;
		has_stack = true;
	}
	return has_stack;
}

/* Seconds and a colon, as in " 960.834894: ". */
static bool has_perf_time(struct span line)
{
	while (line.size) {
		struct span word = span_take_word(&line), seconds = span_take_until(&word, '.');

		if (span_all(seconds, is_digit) && span_chop(&word, SPAN(":")) && word.size >= 6 &&
		    span_all(word, is_digit))
			return true;
	}
	return false;
}

static struct guess sniff_line(struct span line)
{
	struct span rest = line, word = span_take_word(&rest);

	if (span_ends(line, SPAN("FUNCTION:NAME")) || span_starts(line, SPAN("dtrace: ")) ||
	    (span_starts(line, SPAN("  ")) && span_has(word, '`')))
		return (struct guess){
			FORMAT_DTRACE, "this looks like DTrace output; read it with dtrace2folded"
		};
	if ((span_starts(line, SPAN("Attach")) && span_find(line, SPAN(" probe"))) ||
	    (line.data[0] == '@' && span_has(word, '[')))
		return (struct guess){
			FORMAT_BPFTRACE,
			"this looks like bpftrace output; read it with bpftrace2folded"
		};
	if (has_perf_time(line) || (line.data[0] == '\t' && span_all(word, is_hex) && rest.size))
		return perf;
	return (struct guess){ 0 };
}

/* No line that could be folded counts as a sign of a tracer. */
static struct guess sniff_lines(struct span head)
{
	bool is_cut = head.size == INPUT_HEAD;
	struct guess commented = { 0 };

	span_skip(&head, UTF8_BOM);
	for (int count = 0; head.size && count < LINES_TO_SNIFF;) {
		bool is_whole = !is_cut || span_has(head, '\n');
		struct span line = span_trim_end(span_take_line(&head));
		struct guess guess;

		if (span_starts(line, SPAN("# captured on")))
			commented = perf;
		if (!line.size || line.data[0] == '#')
			continue;
		if (!count++ && is_whole &&
		    span_find(span_head(line, 64), SPAN(" profile: total ")))
			return (struct guess){ FORMAT_UNREADABLE, LEGACY };
		if (is_whole && !ends_in_weight(line) && (guess = sniff_line(line)).kind)
			return guess;
	}
	return commented;
}

/* Rows of keys and values end in numbers too, so only `;` makes text plainly folded. */
static struct guess sniff_folded(struct span head)
{
	if (is_space(head.data[0]) || !span_has(head, ';'))
		return (struct guess){ 0 };
	return (struct guess){
		FORMAT_FOLDED, "this is folded text already; folded-merge and folded2pprof read it"
	};
}

/* One line of text, as far as LF goes, with CRs inside it. */
static bool has_lone_returns(struct span head)
{
	struct span line = span_take_line(&head);

	return !head.size && span_has(span_trim_end(line), '\r') && span_all(line, is_text);
}

/* What the first bytes of an input plainly are. */
static struct guess sniff(struct span head)
{
	/* A frame may hold any bytes, even another format's mark. */
	if (could_be_folded(head))
		return sniff_folded(head);
	for (size_t i = 0; i < LENGTH(magics); i++)
		if (span_starts(head, magics[i].start))
			return magics[i].guess;
	if (is_unmarked_utf16(head))
		return (struct guess){ FORMAT_UNREADABLE, UTF16 };
	if (is_pprof(head))
		return (struct guess){ FORMAT_PPROF,
			               "this is a pprof profile; read it with pprof2folded" };
	if (is_pyroscope_tree(head))
		return (struct guess){
			FORMAT_TREE, "this looks like a Pyroscope tree; read it with tree2folded"
		};
	if (is_json_object(head))
		return (struct guess){
			FORMAT_STACKPROF,
			"this is JSON; if it is a stackprof dump, read it with stackprof-clean"
		};
	if (has_lone_returns(head))
		return (struct guess){ FORMAT_UNREADABLE, LONE_CR_ADVICE };
	return sniff_lines(head);
}

bool sniff_is_binary(struct span head)
{
	enum format_kind kind = sniff(head).kind;

	return kind == FORMAT_PPROF ||
	       (kind == FORMAT_UNKNOWN && head.size && !span_all(span_head(head, 64), is_text) &&
	        !could_be_folded(head));
}

static bool could_be(struct span input, enum format_kind kind, struct error *error)
{
	struct guess guess = sniff(span_head(input, INPUT_HEAD));

	return guess.kind == FORMAT_UNKNOWN || guess.kind == kind ||
	       FAIL(error, "%s", guess.advice);
}

void sniff_explain(struct span input, enum format_kind kind, struct error *error)
{
	could_be(input, kind, error);
}

struct input *sniff_open(struct path *path, enum format_kind kind, uint64_t *line,
                         struct error *error)
{
	struct input *input = path_open(path, error);
	char room[INPUT_HEAD];

	*line = 0;
	if (!input || could_be(input_peek(input, room), kind, error))
		return input;
	*line = 1;
	input_close(input);
	return NULL;
}
