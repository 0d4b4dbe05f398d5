#include "formats/table.h"
#include "io/protobuf.h"

#define LEGACY "this is a legacy pprof, gperftools or Java profile; convert it with pprof -proto"
#define JEMALLOC "this is a jemalloc heap profile; convert it with jeprof --collapsed PROGRAM FILE"
#define RAW                                                                                        \
	"this is the --raw form of jeprof or gperftools; convert it with jeprof --collapsed FILE"
#define GO_TRACE "this is a Go execution trace; extract a profile with go tool trace -pprof=TYPE"
#define DERIVED(tool) "this is the output of " tool "; give the profile that it was made from"

/* Fields of pprof's Profile, with the right wire types, as far as `head` goes. */
static bool is_pprof(struct span head)
{
	struct protobuf_field field;
	bool is_cut = head.size == INPUT_HEAD;
	size_t count = 0;

	if (span_all(span_head(head, 64), is_text))
		return false;
	while (protobuf_take_field(&head, &field)) {
		bool is_bytes = field.number <= PPROF_STRING || field.number == PPROF_PERIOD_TYPE;

		/* A later version may add fields, but not before all that are known. */
		if (field.number > PPROF_LAST_FIELD
		            ? !count
		            : field.number != PPROF_COMMENT &&
		                      (field.type == WIRE_BYTES) != is_bytes)
			return false;
		count += field.number <= PPROF_LAST_FIELD;
	}
	/* One deep sample may fill the rest, and a profile with no samples may be one field. */
	return count >= 3 || (count && !head.size) ||
	       (count && is_cut && (count == 2 || span_starts(head, SPAN("\x12"))));
}

/* gperftools and Java's profilez start with the words 0 and 3, of either size and byte order. */
static bool is_legacy_binary(struct span head)
{
	return span_starts(head, SPAN("\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0")) ||
	       span_starts(head, SPAN("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x03")) ||
	       span_starts(head, SPAN("\0\0\0\0\x03\0\0\0")) ||
	       span_starts(head, SPAN("\0\0\0\0\0\0\0\x03"));
}

/*
 * What to do with a relative of pprof that starts with this line, or NULL if it is none.
 *
 *     heap profile: 1: 16 [1: 16] @ heap/1048576
 *     threadcreate profile: total 5
 */
static const char *advice_for(struct span line)
{
	static const struct {
		const char *start, *later, *advice;
	} titles[] = {
		{ "heap profile:", "", LEGACY },
		{ "--- heapz ", "", LEGACY },
		{ "--- contention", "", LEGACY },
		{ "--- mutex:", "", LEGACY },
		{ "--- threadz ", "", LEGACY },
		{ "--- Thread ", " (name: ", LEGACY },
		{ "", " profile: total ", LEGACY },
		{ "heap_v2/", "", JEMALLOC },
		{ "--- symbol", "", RAW },
		{ "go 1.", " trace", GO_TRACE },
		{ "GO PREPROFILE ", "", DERIVED("go tool preprofile") },
		{ "PeriodType: ", "", DERIVED("pprof -raw") },
	};

	for (size_t i = 0; i < LENGTH(titles); i++)
		if (span_starts(line, span_of(titles[i].start)) &&
		    (!*titles[i].later || span_find(span_head(line, 64), span_of(titles[i].later))))
			return titles[i].advice;
	return NULL;
}

static bool is_in_title(char c)
{
	return (uint8_t)c >= ' ';
}

static struct guess test_pprof(struct span head)
{
	struct span text = head;
	const char *advice;

	if (is_legacy_binary(head))
		return REFUSE(LEGACY);
	span_skip(&text, UTF8_BOM);
	text = span_after(text, span_leading(text, is_space));
	advice = advice_for(span_head(text, span_leading(text, is_in_title)));
	return advice ? REFUSE(advice) : GUESS(is_pprof(head) ? MATCH_SURE : MATCH_NO);
}

const struct probe pprof_probe = { test_pprof,
	                           "this is a pprof profile; read it with pprof2folded" };
