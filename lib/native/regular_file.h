/* Files that a recording names. It may name anything, and merely opening a device can do harm. */
#ifndef NATIVE_REGULAR_FILE_H
#define NATIVE_REGULAR_FILE_H

#include <sys/stat.h>

#include "base/buffer.h"

bool is_regular_file(const char *path);

/* Opens a regular file for reading. Returns -1 for anything else, without opening it. */
int regular_file_open(const char *path, struct stat *status);

/* Appends what such a file holds from `offset` on. Returns false if it cannot be read. */
bool regular_file_read(const char *path, uint64_t offset, struct buffer *into);

/* Tells a file from earlier ones that had its inode. 0 if its file system does not say. */
uint32_t inode_generation(int fd);

/* When the file was last written, in nanoseconds since 1970. */
int64_t modification_time(const struct stat *status);

#endif
