/* The charts of a report of several logs. */
#ifndef FRAMETAIL_OUTPUT_RUN_CHARTS_H
#define FRAMETAIL_OUTPUT_RUN_CHARTS_H

#include "core/loaded_run.h"
#include "output/page.h"

/* Of the first `count` runs, out of `total`. Nothing is written unless the page is HTML. */
void run_charts_put(struct page *page, const struct loaded_runs *runs, size_t count, size_t total);

#endif
