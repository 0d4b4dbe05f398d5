#include "formats/table.h"

/* A root with no name and no weight of its own, but children; or such a root and nothing else. */
static struct guess test_pyroscope(struct span head)
{
	bool is_tree = span_skip(&head, SPAN("\0\0")) &&
	               (span_equal(head, SPAN("\0")) || (head.size > 3 && head.data[0]));

	return GUESS(is_tree ? MATCH_SURE : MATCH_NO);
}

const struct probe pyroscope_probe = {
	test_pyroscope, "this looks like a Pyroscope tree; read it with tree2folded"
};
