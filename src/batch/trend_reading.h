/* Reading the runs of the builds that a command line names, and putting the builds in order. */
#ifndef FRAMETAIL_BATCH_TREND_READING_H
#define FRAMETAIL_BATCH_TREND_READING_H

#include "batch/exports.h"
#include "batch/name_filter.h"
#include "compare/trend.h"
#include "history/log_figures.h"

struct trend_request {
    char *const *operands;
    size_t operand_count;
    const char *note_key; /* that names a build, or NULL */
    const char *accepted; /* a build's name, or NULL */
    const struct name_filter *filter;
    const struct log_options *log;
    const struct exports *exports;
};

/* Fill in the builds. A log that cannot be read is a warning, since some nights fail. The error is
 * set unless the status is STATUS_OK. */
enum status trend_read(const struct trend_request *request, struct trend *trend,
                       struct error *error);

#endif
