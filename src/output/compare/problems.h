/* The warnings of many runs, so that the worst is not lost among the rest. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_PROBLEMS_H
#define FRAMETAIL_OUTPUT_COMPARE_PROBLEMS_H

#include "output/page.h"

/* How many warnings are still given in full: beside a ranking or a trend, and beside one test. */
#define PROBLEMS_IN_FULL_FEW 4
#define PROBLEMS_IN_FULL_MANY 10

/* More than so many get a table with a line for each kind. Either way the worst come first. */
void problems_put(struct page *page, const struct messages *warnings, size_t in_full_most);

#endif
