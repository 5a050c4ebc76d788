/* Recorded runs, each with its figures. */
#ifndef FRAMETAIL_COMPARE_RUN_LIST_H
#define FRAMETAIL_COMPARE_RUN_LIST_H

#include "core/gate/gate_sink.h"
#include "core/snapshot.h"

#define RUN_NAME_SIZE 320

/* One recorded log, or one of several runs in it. */
struct recorded_run {
    char name[RUN_NAME_SIZE]; /* the file, safe to show */
    struct monitor *monitor;
    struct snapshot snapshot;

    char doubt[GATE_DOUBT_SIZE]; /* why its stream does not stand for the log in a gate, or empty */

    /* Its place in a review. */
    size_t configuration;
    char game[RUN_NAME_SIZE];
    bool is_set_aside;
    bool has_other_latency; /* than the kind that is compared */
};

/* All zeros is an empty list. */
struct run_list {
    struct recorded_run *items;
    size_t count, capacity;
};

/* The list takes the monitor over. */
void run_list_add(struct run_list *runs, struct monitor *monitor);
/* Take over all the runs of another list, which is left empty. */
void run_list_move(struct run_list *runs, struct run_list *other);
/* Free the runs past the first so many. */
void run_list_truncate(struct run_list *runs, size_t count);
void run_list_free(struct run_list *runs);

#endif
