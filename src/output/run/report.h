/* One recorded run as a page for people. */
#ifndef FRAMETAIL_OUTPUT_RUN_REPORT_H
#define FRAMETAIL_OUTPUT_RUN_REPORT_H

#include "core/snapshot.h"
#include "output/page.h"

/* The snapshot must have a stream. */
void report_run(struct page *page, const char *name, const struct snapshot *snapshot);
/* A few lines of a run's totals, for when watching ends. */
void report_briefly(struct page *page, const struct snapshot *snapshot);

/*
 * Every hitch, if all were kept. Otherwise only HTML has a table: of all of a few hitches, or of
 * the longest of many. The run's name may be NULL.
 */
void hitch_table_put(struct page *page, const char *name, const struct snapshot *snapshot);

#endif
