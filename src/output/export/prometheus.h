/* Figures in Prometheus's text format. What is unknown is left out. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_PROMETHEUS_H
#define FRAMETAIL_OUTPUT_EXPORT_PROMETHEUS_H

#include <stdio.h>

#include "base/lists.h"
#include "core/gate/gate.h"

/* `age_s` is that of the last frame, or NAN. */
void prometheus_write(FILE *out, const struct snapshot *snapshot, enum live_state state,
                      double age_s);

/* The figures of finished runs, which are kept until all are there, since each name's samples must
 * stand together. All zeros has none. */
struct prometheus_runs {
    struct prometheus_run *items;
    size_t count, capacity;
    struct strings names;
    struct percentiles percentiles;
};

/* `date_s` is when it was recorded, or 0. */
void prometheus_runs_add(struct prometheus_runs *runs, const char *name,
                         const struct snapshot *snapshot, int64_t date_s,
                         const struct gate_result *gate);
/* Write them, and free them. */
void prometheus_runs_finish(struct prometheus_runs *runs, FILE *out);

#endif
