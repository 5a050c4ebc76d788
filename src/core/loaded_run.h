/* Runs that have been read whole, with the monitors that their snapshots point into. */
#ifndef FRAMETAIL_CORE_LOADED_RUN_H
#define FRAMETAIL_CORE_LOADED_RUN_H

#include "core/monitor.h"
#include "core/snapshot.h"

#define RUN_NAME_SIZE 320

/* One recorded log, or one of several runs in it. */
struct loaded_run {
    char name[RUN_NAME_SIZE]; /* the file, safe to show */
    struct monitor *monitor;
    struct snapshot snapshot;
};

/* All zeros is an empty list. */
struct loaded_runs {
    struct loaded_run *items;
    size_t count, capacity;
};

/* The list takes the monitor over. */
void loaded_runs_add(struct loaded_runs *runs, struct monitor *monitor);
/* Take over all the runs of another list, which is left empty. */
void loaded_runs_move(struct loaded_runs *runs, struct loaded_runs *other);
/* Free the runs past the first so many. */
void loaded_runs_truncate(struct loaded_runs *runs, size_t count);
void loaded_runs_free(struct loaded_runs *runs);

#endif
