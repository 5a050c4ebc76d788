/* Leaving games and configurations out of a review, by --only and --exclude. */
#ifndef FRAMETAIL_BATCH_REVIEW_FILTER_H
#define FRAMETAIL_BATCH_REVIEW_FILTER_H

#include "batch/name_filter.h"
#include "batch/reviewing.h"

/* By the names that paths give, so that what is left out is never read. `baseline` may be NULL. */
void review_filter_logs(struct name_sieve *sieve, const char *baseline, struct review *review,
                        struct review_logs *logs);
/* By the names that only the logs give: their programs, and with `by_note` their configurations. */
void review_filter_runs(struct name_sieve *sieve, const char *baseline, bool by_note,
                        struct review *review);

#endif
