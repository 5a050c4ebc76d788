/* Makes the runs of a bench that its folder still lacks. */
#ifndef FRAMETAIL_BATCH_BENCH_RUNS_H
#define FRAMETAIL_BATCH_BENCH_RUNS_H

#include "batch/bench_plan.h"
#include "session/launching.h"

/* The note that tells a bench's recordings apart. */
#define BENCH_NOTE "Configuration"

struct bench {
    const struct session_options *options;
    const struct launch_options *launch;
    struct bench_plan plan;
    char folder[PATH_SIZE];
    size_t runs, warmups; /* of each configuration */

    size_t made, planned; /* in this start of it */
    int64_t started_ns;
    struct messages warnings;
};

/* STATUS_OK even if a run went wrong twice and is missing. Any other status has been explained. */
enum status bench_make_runs(struct bench *bench);

#endif
