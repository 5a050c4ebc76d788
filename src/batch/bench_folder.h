/* The folder that holds a bench's recordings, and what was asked of it. */
#ifndef FRAMETAIL_BATCH_BENCH_FOLDER_H
#define FRAMETAIL_BATCH_BENCH_FOLDER_H

#include "batch/bench_plan.h"
#include "session/options.h"

/* The suffixes of a run's two attempts. */
#define BENCH_FIRST_ATTEMPT "first"
#define BENCH_SECOND_ATTEMPT "second"

/* Make it, or take it up again if it holds the same bench. A NULL name makes a new one among the
 * user's state. */
bool bench_folder_open(char folder[PATH_SIZE], const char *name, const struct bench_plan *plan,
                       const struct session_options *options, struct error *error);
/* A run's recording, counted from 1. With a suffix it is a hidden file beside that, which is not
 * taken for a run. */
void bench_folder_path(char path[PATH_SIZE], const char *folder, const char *configuration,
                       size_t run, const char *suffix);
/* Whether a file is the trace of a run that went wrong twice, and has not been made since. */
bool bench_folder_is_lost_run(const char *path);

#endif
