/* The binaries and kernel symbols that have been read, so that recordings and threads share them.
 */
#ifndef NATIVE_STORE_H
#define NATIVE_STORE_H

#include "base/error.h"
#include "native/binary.h"
#include "native/kallsyms.h"
#include "native/locate.h"

/* `root` is as in locate.h, and is borrowed. */
struct store *store_new(const char *root, struct detail detail);

/* Adds a user. Each calls store_release(), which accepts NULL. */
struct store *store_share(struct store *store);
void store_release(struct store *store);

/* Sets `*binary` if the file is found. */
enum finding store_binary(struct store *store, const struct wanted_file *wanted,
                          struct binary **binary);

/* Returns NULL if the file cannot be read. */
const struct kallsyms *store_kallsyms(struct store *store, const char *path, struct error *error);

#endif
