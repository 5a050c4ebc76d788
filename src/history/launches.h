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
    bool is_dated_by_name;         /* nothing in the folder says when it started */
    int64_t place_s;               /* a later launch has a greater one, whatever the clock said */
    uint64_t bytes;                /* of its own files */
    bool is_renamed, is_protected; /* by the user; either keeps it from being pruned */
};

struct past_launches {
    struct past_launch *items;
    size_t count;
};

/* The launches in a folder, newest first. None if it cannot be read. */
struct past_launches launches_in(const char *path);
/* Those in the log folder and in the log folders of Steam's sandboxes, in one order: items[0] is
 * @1. */
struct past_launches launches_list(const char *log_dir);
/* Describe one launch, wherever it lies. Its `folder` is left NULL. */
struct past_launch launches_describe(const char *folder);
void past_launches_free(struct past_launches *launches);
/* The path that a name stands for: a launch's folder for @N and @last, or else the name itself. */
bool launches_resolve(const char *name, char path[PATH_SIZE], struct error *error);
/* The place of the launch @1; 0 if there is none. */
int64_t launches_latest_place(const char *log_dir);
/* The local time in a name that log_name_program or log_name_launched accepts; -1 if it is none. */
time_t launches_date_in_name(const char *name);

/* Remove the files that a launch and its logger made, and the folder if no others are in it. */
void launches_remove(const char *folder);
/* The same at the user's wish. It refuses a link, any other folder, a protected launch and one that
 * goes on. If files of the user's keep the folder there, that is no failure. */
bool launches_remove_finished(const char *folder, struct error *error);
/* Keep a launch from being pruned or deleted, or lift that. */
bool launches_protect(const char *folder, bool is_protected, struct error *error);
/*
 * Keep the newest launches that fit, and remove the others, with a message for each. The newest and
 * those that go on always stay. One that is too large by itself, is protected or was renamed takes
 * no room from the others.
 */
void launches_prune(const char *path, uint64_t keep_bytes, struct messages *messages);

#endif
