/* Absolute limits in a review: every run must meet them, but for those of the baseline. */
#ifndef FRAMETAIL_COMPARE_REVIEW_LIMITS_H
#define FRAMETAIL_COMPARE_REVIEW_LIMITS_H

#include "compare/review.h"

/* Fill in the findings of a review that has been judged, and let them bear on its status. */
void review_judge_limits(struct review *review);

#endif
