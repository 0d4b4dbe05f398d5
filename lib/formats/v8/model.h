/* A V8 profile as its file gives it: a tree of nodes, and the node of each sample. */
#ifndef FORMATS_V8_MODEL_H
#define FORMATS_V8_MODEL_H

#include "read/sink.h"

struct v8_node {
	uint32_t id;     /* NO_ID if it has none */
	uint32_t parent; /* an index into `nodes`, or NO_ID */
	uint32_t frame;  /* NO_ID for (root) */
	int64_t self;    /* its hitCount or selfSize */
};

/* Ties two nodes together until all are known. */
struct v8_link {
	uint32_t node;  /* the index of one, */
	uint32_t other; /* and the id of the other */
};

struct v8_links {
	struct v8_link *items;
	size_t count, capacity;
};

/* All zeros is an empty one. */
struct v8_profile {
	ARRAY(struct v8_node) nodes;
	struct v8_links children, parents;
	ARRAY(uint32_t) samples; /* ids, which v8_link_nodes() turns into indexes */
	ARRAY(int64_t) times;    /* in nanoseconds; only as many as were wanted */
	size_t time_count;       /* of those in the file */
	weight start, end;       /* in microseconds, or in seconds if `is_nested` */
	bool has_deltas;         /* each of `times` counts from the one before */
	bool has_tree, is_nested, has_samples, has_hits, is_heap;
};

/* Adds the nodes, samples and times of a later part of the same recording. */
void v8_append(struct v8_profile *profile, const struct v8_profile *part);

/* Resolves all ids. Fails unless each names one node, and the nodes form trees. */
MUST_CHECK bool v8_link_nodes(struct v8_profile *profile, struct error *error);

void v8_release(struct v8_profile *profile);

#endif
