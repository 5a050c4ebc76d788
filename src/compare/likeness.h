/* The ways in which two sides can be unlike, so that a gate learns nothing from their figures. */
#ifndef FRAMETAIL_COMPARE_LIKENESS_H
#define FRAMETAIL_COMPARE_LIKENESS_H

#include "compare/comparison.h"

/* Of two sides that both have runs. A difference that is the very thing compared is left out. */
struct unlikeness likeness_judge(const struct comparison *pair);

bool likeness_is_same_resolution(const char *a, const char *b);
bool likeness_is_same_text(const char *a, const char *b);
/* Of two lengths in seconds, or in frames. */
bool likeness_lengths_agree(double a, double b);
/* Whether the sides are meant to be different programs. */
bool likeness_compares_programs(const struct comparison_terms *terms);

#endif
