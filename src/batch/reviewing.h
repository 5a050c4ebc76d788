/* The steps of the commands that end in a comparison. */
#ifndef FRAMETAIL_BATCH_REVIEWING_H
#define FRAMETAIL_BATCH_REVIEWING_H

#include "cli/common_options.h"
#include "compare/review.h"

/* The logs to read, each with its configuration and its game. All zeros is an empty list. */
struct review_logs {
    struct strings paths, games;
    size_t *configurations;
    size_t capacity;
};

/* The game may be empty. */
void review_logs_add(struct review_logs *logs, const char *path, size_t configuration,
                     const char *game);
void review_logs_free(struct review_logs *logs);

/* Whether the options of a comparison go together. */
bool reviewing_check_usage(const struct common_options *common, struct error *error);
/* Before the work: false if a file that is asked for may not be written. */
bool reviewing_check_outputs(const struct common_options *common, const struct strings *inputs,
                             struct error *error);
/* An empty review on the user's terms. */
struct review reviewing_start(const struct common_options *common);
/* Add the logs' runs. A summary is passed over. A comparison with a run missing would be another
 * comparison, so any other fault ends it. */
bool reviewing_read(const struct common_options *common, struct review *review,
                    const struct review_logs *logs, struct error *error);
/* Apply --name and --baseline. False if they do not fit the configurations. */
bool reviewing_name(const struct common_options *common, struct review *review,
                    struct error *error);
/* Judge it, write every output, and return the exit status. */
enum status reviewing_finish(const struct common_options *common, struct review *review);

#endif
