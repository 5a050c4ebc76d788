/* The hitches of a run, as a table on a page. */
#ifndef FRAMETAIL_OUTPUT_RUN_HITCH_TABLE_H
#define FRAMETAIL_OUTPUT_RUN_HITCH_TABLE_H

#include "core/snapshot.h"
#include "output/page.h"

/*
 * Every hitch, if all were kept. Otherwise only HTML has a table: of all of a few hitches, or of
 * the longest of many. The run's name may be NULL.
 */
void hitch_table_put(struct page *page, const char *name, const struct snapshot *snapshot);

#endif
