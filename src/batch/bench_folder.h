/* The folder that holds a bench's recordings, and what was asked of it. */
#ifndef FRAMETAIL_BATCH_BENCH_FOLDER_H
#define FRAMETAIL_BATCH_BENCH_FOLDER_H

#include "batch/bench_plan.h"
#include "launch/command_digest.h"
#include "session/options.h"

/* The note that tells a bench's recordings apart. */
#define BENCH_NOTE "Configuration"

/* The suffixes of a run's two attempts, and of a warm-up. */
#define BENCH_FIRST_ATTEMPT "first"
#define BENCH_SECOND_ATTEMPT "second"
#define BENCH_WARM_UP "warm-up"

struct bench_folder {
    char path[PATH_SIZE];
    struct strings configurations; /* the names of their folders */
    /* Digests: of nothing, which tells one user's key from another's, and of the plan. */
    char key[COMMAND_DIGEST_SIZE], digest[COMMAND_DIGEST_SIZE];
    bool must_be_cleared; /* of the runs of a finished bench */
};

struct bench_request {
    const char *path; /* NULL for a new folder among the user's state */
    const struct bench_plan *plan;
    const struct session_options *options;
    size_t runs;
};

/*
 * Decide whether a bench may use a folder, and change nothing in it. One that is finished is
 * STATUS_USAGE, unless --force or more runs are asked for. Free the folder whatever the result.
 */
enum status bench_folder_check(struct bench_folder *folder, const struct bench_request *request,
                               struct error *error);
/* Take it up, once its path exists. It is unfinished until bench_folder_finish. */
bool bench_folder_begin(const struct bench_folder *folder, struct error *error);
bool bench_folder_finish(const struct bench_folder *folder, size_t runs, struct error *error);
void bench_folder_free(struct bench_folder *folder);

/* A run's recording, counted from 1. With a suffix it is a hidden file beside that, which is not
 * taken for a run. */
void bench_folder_path(char path[PATH_SIZE], const struct bench_folder *folder,
                       size_t configuration, size_t run, const char *suffix);
bool bench_folder_has_run(const struct bench_folder *folder, size_t configuration, size_t run);

/* For readers of folders. */
bool bench_folder_is(const char *path);
/* Whether a recording lies in the folder of a bench's first configuration. */
bool bench_folder_is_of_first(const char *recording);
/* Whether a file is the trace of a run that went wrong twice, and has not been made since. */
bool bench_folder_is_lost_run(const char *path);
/* Whether a file is the plan of a bench that was stopped, or still goes on. */
bool bench_folder_is_unfinished(const char *path);
/* What such a file, or that of a lost run, means for the bench. */
const char *bench_folder_lack_words(const char *path);

#endif
