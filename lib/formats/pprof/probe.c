#include "formats/table.h"
#include "io/protobuf.h"

#define LEGACY "this is a legacy pprof or gperftools profile; convert it with pprof -proto"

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
	/* One deep sample may fill the rest, and a profile with no samples may be one field. */
	return count >= 3 || (count && !head.size) ||
	       (count && is_cut && (count == 2 || span_starts(head, SPAN("\x12"))));
}

/*
 * The formats before protobuf: gperftools' binary header, or text such as
 *
 *     heap profile: 1: 16 [1: 16] @ heap/1048576
 *     goroutine profile: total 5
 */
static bool is_legacy(struct span head)
{
	static const char *const titles[] = { "heap profile: ", "--- heapz ", "--- contention",
		                              "--- mutex:", "--- threadz " };
	struct span lines = head;

	for (size_t i = 0; i < LENGTH(titles); i++)
		if (span_starts(head, span_of(titles[i])))
			return true;
	return span_starts(head, SPAN("\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0")) ||
	       span_starts(head, SPAN("\0\0\0\0\x03\0\0\0\0\0\0\0")) ||
	       span_find(span_head(span_take_line(&lines), 64), SPAN(" profile: total "));
}

static struct guess test_pprof(struct span head)
{
	if (is_legacy(head))
		return REFUSE(LEGACY);
	return GUESS(is_pprof(head) ? MATCH_SURE : MATCH_NO);
}

const struct probe pprof_probe = { test_pprof,
	                           "this is a pprof profile; read it with pprof2folded" };
