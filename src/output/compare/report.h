/* A review as a page. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_REPORT_H
#define FRAMETAIL_OUTPUT_COMPARE_REPORT_H

#include "compare/review.h"
#include "output/page.h"

void review_report_page(struct page *page, const struct review *review);

#endif
