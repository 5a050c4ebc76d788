/* A review made again on other frames of the same runs: each named section, and every frame. */
#ifndef FRAMETAIL_COMPARE_REVIEW_PARTS_H
#define FRAMETAIL_COMPARE_REVIEW_PARTS_H

#include "compare/review.h"

/* An engine's events can give thousands of names. */
#define SECTION_NAMES_MOST 64

/* Fill in the parts of a review that has been judged, and let them bear on its gate. */
void review_judge_parts(struct review *review);

#endif
