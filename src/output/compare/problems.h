/* The warnings of many runs, so that the worst is not lost among the rest. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_PROBLEMS_H
#define FRAMETAIL_OUTPUT_COMPARE_PROBLEMS_H

#include "output/page.h"

/* A few are given in full. More get a table with a line for each kind, worst first. */
void problems_put(struct page *page, const struct messages *warnings);

#endif
