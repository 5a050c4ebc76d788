/* The process's log on the disk. Only the writer's thread uses it. */
#ifndef FRAMETAIL_LAYER_LOG_FILE_H
#define FRAMETAIL_LAYER_LOG_FILE_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Append all of the text or none of it, making the file if need be. It fails too if `spare_bytes`
 * more would not fit; where the file system can, it sets those aside.
 */
bool log_file_append(const char *text, size_t length, size_t spare_bytes);
/* In the child of a fork. */
void log_file_forget(void);

#endif
