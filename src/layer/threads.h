/* What each of the game's threads has done since the last present. */
#ifndef FRAMETAIL_LAYER_THREADS_H
#define FRAMETAIL_LAYER_THREADS_H

#include <stdbool.h>

#include "layer/each_frame.h"
#include "layer/record.h"

enum activity { ACTIVITY_CREATING, ACTIVITY_ALLOCATING, ACTIVITY_COUNT };

/* False if the system has no room for a value of each thread's own. */
bool threads_set_up(void);
/* In the child of a fork. */
void threads_forget(void);

/* These are about the thread that calls them. NULL, if it has no slot, may be passed on. */
struct thread_slot *thread_begin(enum activity activity);
void thread_end_creating(struct thread_slot *slot, uint32_t pipelines, uint32_t shaders);
void thread_end_allocating(struct thread_slot *slot);
RUNS_EACH_FRAME void thread_count_submit(void);
RUNS_EACH_FRAME struct thread_label thread_label(int64_t at_ns);

/*
 * A record for each thread that has worked since the last harvest. They last until
 * threads_end_harvest. NULL if another thread is harvesting; the work is then in its harvest, or in
 * the next.
 */
RUNS_EACH_FRAME const struct record *threads_begin_harvest(int64_t at_ns, uint32_t *count);
RUNS_EACH_FRAME void threads_end_harvest(void);

#endif
