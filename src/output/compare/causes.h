/* What each configuration's hitch time went on. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_CAUSES_H
#define FRAMETAIL_OUTPUT_COMPARE_CAUSES_H

#include "compare/review.h"
#include "output/page.h"

/* Nothing unless a hitch of some run has a cause. */
void cause_table_put(struct page *page, const struct review *review);

#endif
