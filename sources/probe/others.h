/* Sampling the processes beside the game. */
#ifndef FRAMETAIL_SOURCES_PROBE_OTHERS_H
#define FRAMETAIL_SOURCES_PROBE_OTHERS_H

#include "core/cause/probe_sample.h"

struct other_process {
    int32_t pid;
    char name[TASK_NAME_SIZE]; /* empty until it has been busy */
    int64_t run_ns, read_ns, active_ns;
};

/* All zeros knows none. */
struct others {
    struct other_process *items; /* by PID */
    size_t count;
    int64_t sweep_ns;
    int64_t usual_wait_ns; /* in a sample, of the game's thread that waits longest for a core */
};

/* Those that were busy lately are read. All are read once a second, and when the game `is_starved`
 * more than it has been. */
void others_sample(struct others *others, const int32_t game_pids[2], bool is_starved,
                   struct probe_sample *sample);
void others_free(struct others *others);

#endif
