/* How a launch stands against the last launch of the same game. */
#ifndef FRAMETAIL_HISTORY_LAST_RUN_H
#define FRAMETAIL_HISTORY_LAST_RUN_H

#include "history/log_figures.h"
#include "output/page.h"

struct last_run;

/* The options apply to the earlier launches too. */
struct last_run *last_run_new(const struct log_options *options);
void last_run_free(struct last_run *last);

/* Both take the path of a log, and do nothing unless it lies in a launch's folder. */

/* Read one step of the last run of a process, so that quitting need not wait. True if more is left.
 */
bool last_run_read_on(struct last_run *last, const char *log_path, const char *process);
/* Write one paragraph, or nothing if there is no such run. */
void last_run_put(struct last_run *last, struct page *page, const char *log_path,
                  const struct snapshot *snapshot);

#endif
