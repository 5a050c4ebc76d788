/* The ways in which compare sorts logs into configurations. */
#ifndef FRAMETAIL_BATCH_REVIEW_GROUPING_H
#define FRAMETAIL_BATCH_REVIEW_GROUPING_H

#include "batch/reviewing.h"

#define DIVIDES_MAX 255

struct grouping {
    char *const *operands;
    size_t operand_count;
    size_t divides[DIVIDES_MAX]; /* how many operands came before each --vs */
    size_t divide_count;
    const char *layout, *note_key; /* or NULL */
    const char *sections[2];       /* that are the sides, as values of --section; or NULL */
    const char *baseline;          /* that the user has named, or NULL */
    const struct name_filter *filter;
};

bool grouping_check(const struct grouping *grouping, struct error *error);
/* Find and read the logs. Each of at least two configurations gets a run. A gate whose baseline
 * would be a guess is STATUS_USAGE, and nothing is read. */
enum status grouping_read(const struct grouping *grouping, const struct log_options *options,
                          const struct exports *exports, struct review *review,
                          struct error *error);
/* Once the configurations have their names: warn if the baseline is a guess. */
void grouping_warn_of_baseline(const struct grouping *grouping, struct review *review);

#endif
