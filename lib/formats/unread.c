#include "formats/unread.h"

#include "io/bundle.h"
#include "io/protobuf.h"

#define FIREFOX                                                                                    \
	"this is a file of the Firefox Profiler or samply, which is not read; give the recording that it was made from, or record with perf"
#define SAFARI "this is a timeline of Safari's Web Inspector, which is not read"
#define DHAT                                                                                       \
	"this is a DHAT profile, which is not read; for folded stacks, record with heaptrack and export with heaptrack_print -F"
#define OTLP "this is OpenTelemetry data (OTLP), which is not read; export the profile as pprof"
#define CALLGRIND                                                                                  \
	"this is a callgrind or cachegrind profile, which has calls but no whole stacks; record with a sampling profiler, such as perf"
#define MASSIF                                                                                     \
	"this is a massif profile, which is not read; for folded stacks, record with heaptrack and export with heaptrack_print -F"
#define CPROFILE                                                                                   \
	"this is a cProfile file, which has calls but no whole stacks; record with py-spy record --format raw"
#define MEMRAY "this is a memray capture, which is not read; only memray's own reports open it"
#define HASKELL "this is a JSON profile of GHC, which is not read"
#define SIMPLEPERF                                                                                 \
	"this is a simpleperf report in protobuf; print the recording with report_sample.py, and read that with perf2folded"
#define ART "this is a method trace of Android's runtime, which is not read; record with simpleperf"
#define PMCSTAT                                                                                    \
	"this is a call graph of pmcstat, which is not read; fold it with stackcollapse-pmc.pl"
#define INSTRUMENTS "this is text copied from Instruments; " XCTRACE_TABLE_ADVICE

static const char *advice_for_json(struct span head)
{
	static const struct {
		const char *key, *other_key, *advice;
	} kinds[] = {
		{ "meta", "stackwalk", FIREFOX },
		{ "meta", "processType", FIREFOX },
		{ "meta", "preprocessedProfileVersion", FIREFOX },
		{ "meta", "markerSchema", FIREFOX },
		{ "markers", "processType", FIREFOX },
		{ "total_ticks", "tick_interval", HASKELL },
		{ "libs", "breakpadId", FIREFOX },
		{ "recording", "instrumentTypes", SAFARI },
		{ "dhatFileVersion", "verb", DHAT },
		{ "resourceProfiles", "resource", OTLP },
		{ "resourceProfiles", "scopeProfiles", OTLP },
	};

	for (size_t i = 0; i < LENGTH(kinds); i++)
		if (probe_has_json_keys(head, kinds[i].key, kinds[i].other_key))
			return kinds[i].advice;
	return NULL;
}

static const char *advice_for_text(struct span head)
{
	struct span rest = head, first = span_take_line(&rest);
	bool has_header = span_starts(first, SPAN("desc: ")) ||
	                  span_starts(first, SPAN("version: ")) ||
	                  span_starts(first, SPAN("events: "));

	if (span_starts(first, SPAN("@ ")) && span_ends(first, SPAN(" samples]")))
		return PMCSTAT;
	if (span_equal(first, SPAN("*version")))
		return ART;
	if (has_header && span_find(head, SPAN("\ntime_unit: ")))
		return MASSIF;
	if (span_starts(first, SPAN("# callgrind format")) ||
	    (has_header && span_find(head, SPAN("events: "))))
		return CALLGRIND;
	return span_find(first, SPAN("\tSymbol Name")) ? INSTRUMENTS : NULL;
}

/* Steps into the message that is the first field of `bytes`, if it has this number. It may be cut.
 */
static bool enter(struct span *bytes, char number)
{
	uint64_t size;

	return span_skip(bytes, (struct span){ &(char){ (char)(number << 3 | WIRE_BYTES) }, 1 }) &&
	       varint_take(bytes, &size);
}

/* ProfilesData holds ResourceProfiles, which start with attributes or with ScopeProfiles. */
static bool is_otlp(struct span head)
{
	int depth = 0;

	if (span_all(span_head(head, 64), is_text) || !enter(&head, 1))
		return false;
	span_skip(&head, SPAN("\n\0"));
	while (depth < 3 && enter(&head, 1))
		depth++;
	if (depth)
		return depth == 3;
	return enter(&head, 2) && (enter(&head, 1) || enter(&head, 2));
}

/* Python's marshal of a dict whose first key is a tuple of three. The top bit marks a shared
 * object. */
static bool is_cprofile(struct span head)
{
	return head.size > 3 && (head.data[0] & 0x7f) == '{' && (head.data[1] & 0x7f) == ')' &&
	       head.data[2] == 3;
}

struct guess test_unread(struct span head)
{
	const char *advice;

	if (span_starts(head, SPAN("memray\0")) ||
	    (span_starts(head, SPAN(LZ4_BYTES)) &&
	     span_find(span_head(head, 32), SPAN("memray\0"))))
		return REFUSE(MEMRAY);
	if (span_starts(head, SPAN("SIMPLEPERF\1\0")))
		return REFUSE(SIMPLEPERF);
	if (span_starts(head, SPAN("SLOW")) && span_starts(span_after(head, 5), SPAN("\0")))
		return REFUSE(ART);
	if (is_cprofile(head))
		return REFUSE(CPROFILE);
	if (is_otlp(head))
		return REFUSE(OTLP);
	span_skip(&head, UTF8_BOM);
	advice = probe_is_json_object(head) ? advice_for_json(head) : advice_for_text(head);
	return advice ? REFUSE(advice) : GUESS(MATCH_NO);
}
