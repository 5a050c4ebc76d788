/* The steps of the commands that end in a comparison. */
#ifndef FRAMETAIL_BATCH_REVIEWING_H
#define FRAMETAIL_BATCH_REVIEWING_H

#include "batch/exports.h"
#include "batch/name_filter.h"
#include "compare/review.h"
#include "history/log_figures.h"

struct review_options {
    struct comparison_terms terms;
    const char *baseline; /* or NULL */
    struct strings names;
    struct strings generated; /* patterns */
    struct name_filter filter;
};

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

/* False if --metric lacks the gate that it is for. */
bool reviewing_check(const struct review_options *options, struct error *error);
/* The user's terms. A gate that names no metric is on the average. */
struct comparison_terms reviewing_terms(const struct review_options *options,
                                        const struct measure_options *measure);
/* An empty review on the user's terms, which keeps of each run what these exports need. */
struct review reviewing_start(const struct review_options *options,
                              const struct measure_options *measure, const struct gate *limits,
                              const struct exports *exports);
/* Add the logs' runs. A summary is passed over. A comparison with a run missing would be another
 * comparison, so any other fault ends it. */
bool reviewing_read(const struct log_options *options, struct review *review,
                    const struct review_logs *logs, struct error *error);
/* Add the names of the configurations to an error. Always false. */
bool reviewing_list_names(const struct review *review, struct error *error);
/* Apply --name and --baseline. False if they do not fit the configurations. */
bool reviewing_name(const struct review_options *options, struct review *review,
                    struct error *error);
/* Apply --generated, once the names are final. False if a pattern matches none. */
bool reviewing_declare(const struct review_options *options, struct review *review,
                       struct error *error);
/* Judge it, write every output, and return the exit status. */
enum status reviewing_finish(const struct exports *exports, struct review *review);

#endif
