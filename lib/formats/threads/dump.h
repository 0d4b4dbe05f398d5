/* The thread being read, and the grammar of its lines in each kind of dump. */
#ifndef FORMATS_THREADS_DUMP_H
#define FORMATS_THREADS_DUMP_H

#include "formats/threads/header.h"
#include "formats/threads/threads.h"

/* The states that threads were in, if the user asked for some. */
struct states {
	struct interner names;
	ARRAY(bool) are_wanted;
	uint64_t kept; /* threads */
};

struct thread_dump {
	struct parser *parser;
	struct sink *sink;
	struct states *states;
	uint64_t threads;

	enum dump_kind kind; /* NO_DUMP between threads */
	struct buffer name, state;
	uint64_t count;        /* how many threads it stands for */
	struct frames frames;  /* leaf first */
	size_t carrier_frames; /* how many of those, at the start, belong at the end */
	struct buffer pending; /* the text of a frame that the next line may complete */
	uint64_t next_number;  /* of a frame of gdb or eu-stack */

	struct interner java_lines;
	struct frames java_frames; /* for each of those */
	struct buffer text;
};

void thread_start(struct thread_dump *dump, const struct thread_header *header);

/* Gives the thread, if there is one, to the sink. */
MUST_CHECK bool thread_end(struct thread_dump *dump);

void thread_add_frame(struct thread_dump *dump, struct span function);

/* Gives the last frame the position `file:line`, if it is one. */
void thread_set_position(struct thread_dump *dump, struct span position);

void thread_dump_release(struct thread_dump *dump);

enum line_use {
	LINE_TAKEN,
	LINE_PASSED, /* it is no part of the thread, which goes on unless it is a header */
	LINE_ENDS,
};

/* Each reads a line that comes after a header of its kind. Its end has been trimmed. */
typedef enum line_use line_reader(struct thread_dump *dump, struct span line);
line_reader read_java_line, read_gdb_line, read_eu_stack_line, read_goroutine_line,
	read_go_record_line, read_py_spy_line, read_faulthandler_line;

/* Adds the frame that is pending, if there is one. */
void finish_gdb_frame(struct thread_dump *dump);

/* Reads the JSON of `jcmd Thread.dump_to_file`. On failure, `*line` is where. */
MUST_CHECK bool read_java_json(struct thread_dump *dump, struct input *input, uint64_t *line);

#endif
