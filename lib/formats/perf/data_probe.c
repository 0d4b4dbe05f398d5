#include "formats/table.h"

#ifdef HAVE_LIBDW
#define RECOGNISED GUESS(MATCH_SURE)
#else
#define RECOGNISED                                                                                 \
	REFUSE("this is perf.data, and foldutils was built without libdw, libelf, libiberty and liblzma; run make deps and build again, or read it with perf script | perf2folded")

/* Never read, since its probe refuses every file. */
const struct format perf_data_format = { .probe = &perf_data_probe, .knows = KNOWS_ADDRESS };
#endif

static struct guess test_perf_data(struct span head)
{
	if (span_starts(head, SPAN("2ELIFREP")))
		return REFUSE(
			"this is perf.data from a big-endian machine; read it with perf script | perf2folded");
	if (span_starts(head, SPAN("PERFFILE")))
		return REFUSE(
			"this is perf.data from before Linux 3.4; read it with perf script | perf2folded");
	return span_starts(head, SPAN("PERFILE2")) ? RECOGNISED : GUESS(MATCH_NO);
}

const struct probe perf_data_probe = { test_perf_data,
	                               "this is perf.data; read it with perf2folded" };
