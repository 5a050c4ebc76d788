/* Sorting a review's runs into games, and leaving out those that do not belong. */
#ifndef FRAMETAIL_COMPARE_REVIEW_SORTING_H
#define FRAMETAIL_COMPARE_REVIEW_SORTING_H

#include "compare/review.h"

/* Fill in the games and the sides of all standings, and warn of what is left out. */
void review_sort_runs(struct review *review);
/* What a warning about a configuration in a game is about. */
void review_set_subject(const struct review *review, const char *game, size_t configuration,
                        struct messages *warnings, size_t first);

#endif
