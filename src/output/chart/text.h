/* Small charts drawn in characters, for text and Markdown. */
#ifndef FRAMETAIL_OUTPUT_CHART_TEXT_H
#define FRAMETAIL_OUTPUT_CHART_TEXT_H

#include "compare/comparison.h"
#include "output/page.h"

/* The rate over the whole run, and the distribution of frame times. */
void chart_text_run(struct page *page, const struct snapshot *snapshot);
/* Each run's average as a dot, one line a side. */
void chart_text_sides(struct page *page, const struct comparison *comparison);

#endif
