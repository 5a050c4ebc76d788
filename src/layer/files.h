/* Small questions about files. They use statx, since stat is not a symbol before glibc 2.33. */
#ifndef FRAMETAIL_LAYER_FILES_H
#define FRAMETAIL_LAYER_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

bool status_of_path(const char *path, struct statx *status);
bool status_of_descriptor(int fd, struct statx *status);
bool is_same_file(const struct statx *a, const struct statx *b);
/* On the calendar. */
int64_t modified_ns(const struct statx *status);
/* As much of a file's start as fits, with a NUL after it. Empty if it cannot be read. */
void read_start_of_file(const char *path, char *text, size_t size);

#endif
