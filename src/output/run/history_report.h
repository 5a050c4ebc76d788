/* A list of past runs as a table or as JSON, newest first. */
#ifndef FRAMETAIL_OUTPUT_RUN_HISTORY_REPORT_H
#define FRAMETAIL_OUTPUT_RUN_HISTORY_REPORT_H

#include <jansson.h>

#include "core/history.h"
#include "output/page.h"

void history_put_table(struct page *page, const struct history *history);
json_t *to_json_history(const struct history *history);

#endif
