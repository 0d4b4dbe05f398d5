/*
 * A program or library: the names and the unwinding rules of its code, by offset in the file. Each
 * part is read when it is first needed. libdw is not thread-safe, so names and rules each have
 * their own handles and their own lock.
 */
#ifndef NATIVE_BINARY_H
#define NATIVE_BINARY_H

#include <pthread.h>

#include "native/debug_info.h"
#include "native/unwind.h"

struct binary;

/* Takes over `file`, which was recorded at `path`. `root` is as in locate.h, and is borrowed. */
struct binary *binary_new(struct elf_file *file, const char *path, const char *root,
                          struct detail detail);

/* Any thread may ask. */
struct unwind_rule binary_unwind_rule(struct binary *binary, uint64_t offset);

/* The lock that callers of the next two functions must hold. */
pthread_mutex_t *binary_names_lock(struct binary *binary);

/* Appends at least one frame. A function that has no name gets an empty one. */
void binary_name(struct binary *binary, uint64_t offset, struct source_frames *frames);

/* After that, true if there were symbols for no more than what the file exports. */
bool binary_is_stripped(const struct binary *binary);

void binary_free(struct binary *binary);

#endif
