/* Makes the runs of a bench that its folder still lacks. */
#ifndef FRAMETAIL_BATCH_BENCH_RUNS_H
#define FRAMETAIL_BATCH_BENCH_RUNS_H

#include "batch/bench_folder.h"
#include "session/launching.h"

struct bench {
    const struct session_options *options;
    const struct launch_options *launch;
    struct bench_plan plan;
    struct bench_folder folder;
    size_t runs, warmups; /* of each configuration */

    size_t made, planned; /* in this start of it */
    int64_t started_ns;
    struct messages warnings;
    struct messages losses;                     /* why each run that went wrong twice is missing */
    bool gave_frames[BENCH_CONFIGURATIONS_MAX]; /* in an attempt that was not whole */
};

/* STATUS_OK even if a run went wrong twice and is missing. With any other status the error says why
 * the bench stopped. */
enum status bench_make_runs(struct bench *bench, struct error *error);

#endif
