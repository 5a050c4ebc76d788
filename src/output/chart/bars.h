/* The reviewer's chart: a sorted horizontal bar for each configuration, as SVG. */
#ifndef FRAMETAIL_OUTPUT_CHART_BARS_H
#define FRAMETAIL_OUTPUT_CHART_BARS_H

#include "compare/review.h"
#include "output/page.h"

/* One metric. The average has the 1% low beside it. Nothing is written unless the page is HTML. */
void chart_bars_put(struct page *page, const struct review *review, const struct review_game *game,
                    size_t slot);
/* The overall average and 1% low, as a file of its own. */
void chart_bars_write_file(FILE *out, const struct review *review);

#endif
