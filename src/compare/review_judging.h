/* The tests and the regression gate of a review. */
#ifndef FRAMETAIL_COMPARE_REVIEW_JUDGING_H
#define FRAMETAIL_COMPARE_REVIEW_JUDGING_H

#include "compare/review.h"

/* Sort the runs into games, make the tests in each and over all, and decide the gate. */
void review_judge(struct review *review);

#endif
