/* Reading a recorded log whole, with its progress on a terminal. */
#ifndef FRAMETAIL_BATCH_LOG_READING_H
#define FRAMETAIL_BATCH_LOG_READING_H

#include "compare/runs.h"
#include "history/log_figures.h"

enum splitting { RUNS_JOINED, RUNS_APART };

/* What another thread wants of a log. Only an awaited one shows its progress. */
enum log_demand { LOG_READ_AHEAD, LOG_AWAITED, LOG_ABANDONED };

struct log_request {
    const struct log_options *options;
    enum splitting splitting;
    const _Atomic enum log_demand *demand; /* NULL for a log that is awaited */
};

/* Send all of a log to a sink. Never LOAD_GOING. */
enum load_state log_load(const char *path, struct column_choice column, struct sink sink,
                         struct error *error);

/* Add a log's runs to a list: none unless all have figures. LOAD_GOING if it was abandoned. */
enum load_state log_read(const char *path, const struct log_request *request, struct run_list *runs,
                         struct error *error);

#endif
