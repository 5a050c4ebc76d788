/*
 * The logs of a launch, to be read as they were written. The process that looks after a launch
 * notes what they do not say themselves: how they took turns, which program wrote each, and where
 * a test ended.
 */
#ifndef FRAMETAIL_SOURCES_LAUNCH_LOGS_H
#define FRAMETAIL_SOURCES_LAUNCH_LOGS_H

#include "base/lists.h"
#include "core/frame.h"

#define TURN_TO_END INT64_MAX

/* Read this log up to this offset. */
struct log_turn {
    size_t log;
    int64_t until_bytes;
};

struct launch_logs {
    struct strings paths; /* in the order in which they ended */
    struct strings origins;
    uint64_t size_bytes;   /* of them all */
    char *notes;           /* NULL if there are none */
    const char *next_line; /* NULL after the last */
    size_t next_log;       /* after the turns that were noted, each log is read to its end */
};

/* Add a launch's logs that are not empty, in the order in which they ended, and return their bytes.
 */
uint64_t launch_logs_list(const char *folder, struct strings *logs);
/* Only their bytes. */
uint64_t launch_logs_bytes(const char *folder);
/* As it was before any compression. */
int64_t launch_log_size_bytes(const char *path);
/* Whether its hidden notes were compressed. Its compressed logs then stand for themselves. */
bool launch_notes_are_packed(const char *folder);
/* A log's name, and its number if it is not the first of that name. */
void launch_logs_origin(const char *path, unsigned number, char origin[ORIGIN_SIZE]);

struct launch_logs launch_logs_of(const char *folder);
/* The same for a file by itself, which has no origin. */
struct launch_logs launch_logs_of_file(const char *path);
/* False after the last. */
bool launch_logs_next_turn(struct launch_logs *logs, struct log_turn *turn);
/* Replace the name with that of the program that wrote a log, if that was noted. */
bool launch_logs_find_program(const struct launch_logs *logs, const char *origin,
                              char program[NAME_SIZE]);
/* How much of a log is part of the launch: TURN_TO_END, unless an end was noted. */
int64_t launch_logs_find_end(const struct launch_logs *logs, const char *origin);
void launch_logs_free(struct launch_logs *logs);

/* A log had been read this far when another took over. */
void launch_logs_note_turn(const char *folder, const char *origin, int64_t until_bytes);
/* The launch is over. If a log is still being written, note that the rest is no part of it. */
void launch_logs_note_end(const char *path, const char *origin, int64_t end_bytes);
/*
 * Replace the name with that of the program that writes a launch's log, if it can be told. With
 * `keeps_it`, note it for later readers.
 */
void launch_logs_name_writer(const char *path, const char *origin, bool keeps_it,
                             char program[NAME_SIZE]);

#endif
