/* Reads a finished file as it was before gzip, for whatever goes by its bytes and offsets. */
#ifndef FRAMETAIL_SOURCES_UNPACKER_H
#define FRAMETAIL_SOURCES_UNPACKER_H

#include "base/base.h"

struct unpacker;

/* The descriptor stays the caller's. A file that is not gzip is read as it is. */
struct unpacker *unpacker_new(int fd);
/* Returns how many bytes it gave: 0 at the end, and FILE_FAILED with the reason in `error`. */
int64_t unpacker_read(struct unpacker *unpacker, char *bytes, size_t size, struct error *error);
void unpacker_free(struct unpacker *unpacker);

/* The first unpacked bytes of a regular file. Returns how many there were; 0 if it is unreadable.
 */
size_t unpacked_start(const char *path, char *bytes, size_t size);
/* The size that a gzip file states at its end, which is modulo 4 GiB; 0 if it states none. */
uint32_t unpacked_size_bytes(const char *path);

#endif
