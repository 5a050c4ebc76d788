/* Past launches: their order, the numbers by which they are named, and removing them. */
#ifndef FRAMETAIL_HISTORY_LAUNCHES_H
#define FRAMETAIL_HISTORY_LAUNCHES_H

#include <time.h>

#include "base/lists.h"
#include "core/frame.h"

#define LAUNCHES_DEFAULT_BYTES (UINT64_C(1) << 30)

struct past_launch {
    char *folder;
    char program[NAME_SIZE];
    time_t started;
    int64_t written_ns; /* when the last of its own files was written */
    uint64_t bytes;     /* of those */
};

struct past_launches {
    struct past_launch *items;
    size_t count;
};

/* The launches in a folder, newest first: items[0] is @1. None if it cannot be read. */
struct past_launches launches_list(const char *path);
void past_launches_free(struct past_launches *launches);
/* The path that a name stands for: a launch's folder for @N and @last, or else the name itself. */
bool launches_resolve(const char *name, char path[PATH_SIZE], struct error *error);
/* The date for a new launch in a folder, which puts it after those that are there. */
time_t launches_next_date(const char *path);
/* The local time in a name that log_name_program or log_name_launched accepts; -1 if it is none. */
time_t launches_date_in_name(const char *name);

/* Remove the files that a launch and its logger made, and the folder if no others are in it. */
void launches_remove(const char *folder);
/* The same at the user's wish. It refuses a link, any other folder, and a launch that goes on.
 * If files of the user's keep the folder there, that is no failure. */
bool launches_remove_finished(const char *folder, struct error *error);
/* Remove the oldest finished launches until the rest fit. It follows no link. */
void launches_prune(const char *path, uint64_t keep_bytes);

#endif
