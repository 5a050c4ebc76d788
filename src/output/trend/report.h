/* A trend as a page. */
#ifndef FRAMETAIL_OUTPUT_TREND_REPORT_H
#define FRAMETAIL_OUTPUT_TREND_REPORT_H

#include "compare/trend.h"
#include "output/page.h"

void trend_report_page(struct page *page, const struct trend *trend);

#endif
