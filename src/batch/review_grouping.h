/* The three ways in which compare sorts logs into configurations. */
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
};

bool grouping_check(const struct grouping *grouping, struct error *error);
/* Find and read the logs. Each of at least two configurations gets a run. */
bool grouping_read(const struct grouping *grouping, const struct log_options *options,
                   const struct exports *exports, struct review *review, struct error *error);

#endif
