/* Runs that were filed under another program's game. */
#ifndef FRAMETAIL_COMPARE_REVIEW_PROGRAMS_H
#define FRAMETAIL_COMPARE_REVIEW_PROGRAMS_H

#include "compare/review.h"

/* Mark them as excluded, with a warning each. The games must have been filled with the runs. */
void review_set_other_programs_aside(struct review *review);

#endif
