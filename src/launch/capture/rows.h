/* PresentMon's rows as text: whose each is, and the log that they are kept in. */
#ifndef FRAMETAIL_LAUNCH_CAPTURE_ROWS_H
#define FRAMETAIL_LAUNCH_CAPTURE_ROWS_H

#include "base/text.h"
#include "sources/local_names.h"

struct capture_row {
    struct span line;
    int64_t pid; /* PID_UNKNOWN for a line that is not plainly a row, such as the header */
    size_t name_bytes;
    char name[NAME_SIZE];
};

/* All zeros is empty. The owner frees the bytes. */
struct row_buffer {
    char *bytes;
    size_t length, capacity;
};

/* Take the first line. False if there is none. */
bool capture_row_take(struct span *lines, struct capture_row *row);
void row_buffer_add(struct row_buffer *buffer, struct span text);
/* Add lines, with the names that PresentMon could not give. */
void row_buffer_add_named(struct row_buffer *buffer, struct span lines, struct local_names *names,
                          int64_t now_ns);
/* Add a game's rows, those of scalers, and each line that is not plainly another program's row. */
void row_buffer_add_of_game(struct row_buffer *buffer, struct span lines,
                            bool (*is_of_game)(const void *context, int64_t pid),
                            const void *context);

struct capture_log {
    int fd;
    char path[PATH_SIZE];
};

/* Make it in a launch's folder. After a failure its descriptor is -1. */
bool capture_log_create(struct capture_log *log, const char *folder, struct error *error);
/* Write what the buffer holds, and empty that. */
bool capture_log_write(const struct capture_log *log, struct row_buffer *buffer,
                       struct error *error);

#endif
