/* Sorting a review's runs into games, and leaving out those that do not belong. */
#ifndef FRAMETAIL_COMPARE_REVIEW_SORTING_H
#define FRAMETAIL_COMPARE_REVIEW_SORTING_H

#include "compare/review.h"

/* Fill in the games and the sides of all standings, and warn of what is left out. */
void review_sort_runs(struct review *review);

#endif
