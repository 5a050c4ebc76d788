/* Small charts drawn in characters, for text and Markdown. */
#ifndef FRAMETAIL_OUTPUT_SKETCH_H
#define FRAMETAIL_OUTPUT_SKETCH_H

#include "core/comparison.h"
#include "output/page.h"

/* The rate over the whole run, and the distribution of frame times. */
void sketch_run(struct page *page, const struct snapshot *snapshot);
/* Each run's average as a dot, one line a side. */
void sketch_sides(struct page *page, const struct comparison *comparison);

#endif
