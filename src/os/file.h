/* Files and pipes, by descriptor. After a failure, errno says why. */
#ifndef FRAMETAIL_OS_FILE_H
#define FRAMETAIL_OS_FILE_H

#include <stdio.h>

#include "base/lists.h"
#include "base/text.h"

enum standard_file { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

enum file_kind {
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_PIPE,
    FILE_DEVICE, /* a terminal, or the like of /dev/null */
    FILE_OTHER,
};

/* Equal exactly for two names or descriptors of one file. */
struct file_id {
    uint64_t device, number;
};

struct file_status {
    enum file_kind kind;
    struct file_id id;
    int64_t size_bytes;
    /* On the calendar, and held between 1970 and the last date that fits. */
    int64_t written_ns, changed_ns;
};

static inline bool file_id_equals(struct file_id a, struct file_id b)
{
    return a.device == b.device && a.number == b.number;
}

bool file_status_of(const char *path, struct file_status *status);
/* The same without following a link, which is FILE_OTHER. */
bool file_status_of_entry(const char *path, struct file_status *status);
bool file_status_of_open(int fd, struct file_status *status);
bool file_is(const char *path, enum file_kind kind);
bool file_is_terminal(int fd);

/* For reading, without waiting for a pipe's writer. "-" is standard input. -1 on failure, with
 * EBUSY if another program lets no other open it. */
int file_open(const char *path);
/* A second descriptor for an open file. */
int file_duplicate(int fd);
/* Put the null device in the place of standard input. */
bool file_drop_standard_input(void);
/* -1 does nothing, and leaves errno as it is. */
bool file_close(int fd);

/* What reading and writing return in place of a count. */
#define FILE_FAILED (-1)
#define FILE_NOT_READY (-2)

/* 0 at the end. It waits at most so long for a pipe, and leaves the pipe's flags alone. */
int64_t file_read(int fd, char *bytes, size_t size, int wait_ms);
int64_t file_read_at(int fd, char *bytes, size_t size, int64_t offset);

/* The start of a regular file, with a NUL after it, or NULL. The caller frees it. */
char *file_read_start(const char *path, int64_t most_bytes);

enum pipe_state { PIPE_EMPTY, PIPE_HAS_BYTES, PIPE_CLOSED };

enum pipe_state file_pipe_state(int fd);
/* A larger pipe lets the writer run on between reads. Returns how much it now holds. */
size_t file_enlarge_pipe(int fd);
/* What an event loop can wait on for a descriptor; -1 where it can wait only on sockets. */
intptr_t file_waitable(int fd);

enum file_opening {
    OPENING_EXISTING, /* a device or a pipe, as it is */
    OPENING_NEW,
    OPENING_ANY, /* a new file, or one as it is */
    OPENING_REPLACING,
};

/* Whether this user may write to a file that is there, or make files in a folder. */
bool file_has_access_to_write(const char *path);
/* -1 on failure. */
int file_open_to_write(const char *path, enum file_opening opening);
/* False if it cannot be written, is being recorded into, or is there and only `force` may replace
 * it. Touches nothing. */
bool file_may_create(const char *path, bool force, struct error *error);
/* Open and lock a file that is written bit by bit. An existing one is only emptied with `force`. */
int file_create(const char *path, bool force, struct error *error);
/* Write a result, which takes the place of an existing file only once it is complete. "-" is
 * standard output. */
bool file_export(const char *path, bool force, void (*print)(void *context, FILE *out),
                 void *context, struct error *error);
/* The file that a path leads to through any links; else the path itself. */
void file_follow_links(const char *path, char target[PATH_SIZE]);
/* Give an open file the permissions of the one at a path, or else those of a new file. */
void file_take_permissions(int fd, const char *path);
/* Put text at an offset, and make the file end after it. */
bool file_replace_ending(int fd, int64_t offset, struct span text);
/* Whether a value of errno says that there is no room on a disk. */
bool file_error_is_full(int fault);
/* Make a file beside a path, under a name that no other writer has. -1 on failure. */
int file_open_draft(const char *path, char draft[PATH_SIZE]);
/* Give a file this text in one step, so that no reader sees a part of it. */
bool file_replace(const char *path, const char *text, size_t length);
int file_open_to_append(const char *path);
/* Write all of it, waiting as long as that takes. */
bool file_write(int fd, const char *bytes, size_t size);
/* Whether the other end of a pipe or a connection that is written to is known to have gone. */
bool file_reader_has_left(int fd);
/* A stream that takes the descriptor over, even when it fails and is NULL. */
FILE *file_stream(int fd, const char *mode);
/* What a function writes, as text that the caller frees; NULL on failure. */
char *file_capture(void (*print)(void *context, FILE *out), void *context, size_t *length);
/* Lock a file until the descriptor is closed. False if another has. It hinders no read or write. */
bool file_try_lock(int fd);
bool file_remove(const char *path);
bool file_rename(const char *path, const char *new_path);

#endif
