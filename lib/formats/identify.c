/* Asks each format's probe, and knows some things that are no profile at all. */
#include "formats/table.h"
#include "formats/unread.h"
#include "io/codec.h"

#define UTF16 "the text is UTF-16 or UTF-32; convert it with iconv -f UTF-16 -t UTF-8"
#define UNPACK(name, tool)                                                                         \
	"this is " name " data; unpack it with " tool " (only gzip and zstd are read)"
#define MAGIC(bytes, advice)                                                                       \
	{                                                                                          \
		bytes, sizeof(bytes) - 1, advice                                                   \
	}

/* ASCII in UTF-16 has a NUL in every other byte. */
static bool is_unmarked_utf16(struct span head)
{
	size_t nul = head.data[0] != '\0';

	head = span_head(head, 32);
	for (size_t i = 0; i < head.size; i++)
		if (i % 2 == nul ? head.data[i] != '\0' : !is_text(head.data[i]))
			return false;
	return head.size >= 6;
}

static bool is_tar(struct span head)
{
	head = span_after(head, 257);
	return span_starts(head, SPAN("ustar\0")) || span_starts(head, SPAN("ustar  \0"));
}

/* Encodings and containers, which hide whatever format is inside. */
static struct guess test_wrapping(struct span head)
{
	static const struct {
		const char *bytes;
		size_t size;
		const char *advice;
	} magics[] = {
		MAGIC("\xff\xfe", UTF16),
		MAGIC("\xfe\xff", UTF16),
		MAGIC("\0\0\xfe\xff", UTF16),
		MAGIC("\3757zXZ\0", UNPACK("xz", "xz -dc")),
		MAGIC("BZh91AY&SY", UNPACK("bzip2", "bzip2 -dc")),
		MAGIC(LZ4_BYTES, UNPACK("lz4", "lz4 -dc")),
		MAGIC("PK\x03\x04", UNPACK("zip", "unzip")),
	};

	for (size_t i = 0; i < LENGTH(magics); i++)
		if (span_starts(head, (struct span){ magics[i].bytes, magics[i].size }))
			return REFUSE(magics[i].advice);
	if (codec_of(head))
		return REFUSE("this is compressed twice; unpack it once with gzip -dc or zstd -dc");
	if (is_tar(head))
		return REFUSE("this is a tar archive; unpack it, and give the directory");
	return is_unmarked_utf16(head) ? REFUSE(UTF16) : GUESS(MATCH_NO);
}

/* What is left when no format has claimed the input. */
static struct guess test_rest(struct span head)
{
	struct span line = span_take_line(&head);

	if (span_starts(line, SPAN("<?xml ")) || span_starts(line, SPAN("<svg ")))
		return REFUSE("this is XML or SVG; give the profile that it was made from");
	if (!head.size && span_has(span_trim_end(line), '\r') && span_all(line, is_text))
		return REFUSE(LONE_CR_ADVICE);
	return GUESS(MATCH_NO);
}

/*
 * A tracer's rows that have no stacks end in a number too, and a command line may hold a `;`:
 *
 *     @[cd /opt; make]: 5
 *       cd /opt; make                                                     5
 */
static const struct probe *tracer_of_table(struct span head, enum match as_folded)
{
	struct span lines = span_after(head, span_leading(head, is_space));
	struct span first = span_trim_end(span_take_line(&lines));

	first.size -= span_trailing(first, is_digit);
	if ((as_folded == MATCH_MAYBE || span_ends(first, SPAN("]: "))) &&
	    bpftrace_probe.test(head).match == MATCH_SURE)
		return &bpftrace_probe;
	return as_folded == MATCH_MAYBE && dtrace_probe.test(head).match == MATCH_SURE
	               ? &dtrace_probe
	               : NULL;
}

#define PROBE_OF(name) &name##_probe,

const struct probe *probe_identify(struct span head, struct guess *guess)
{
	static const struct probe unread = { test_unread, NULL },
				  wrapping = { test_wrapping, NULL }, rest = { test_rest, NULL };
	static const struct probe *const probes[] = { &unread, &wrapping,
		                                      FORMATS(PROBE_OF) & rest };
	const struct probe *best = NULL;

	/* A frame may hold any bytes, even another format's mark, so folded text is never refused.
	 */
	*guess = is_tar(head) ? GUESS(MATCH_NO) : folded_probe.test(head);
	if (guess->match != MATCH_NO && (best = tracer_of_table(head, guess->match))) {
		*guess = best->test(head);
		return best;
	}
	if (guess->match != MATCH_NO)
		return &folded_probe;
	for (size_t i = 0; i < LENGTH(probes) && guess->match != MATCH_SURE; i++) {
		struct guess next = probes[i]->test(head);

		if (next.match > guess->match) {
			best = probes[i];
			*guess = next;
		}
	}
	return best;
}
