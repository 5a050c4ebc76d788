/* Several runs in a table, each under a short label. */
#ifndef FRAMETAIL_OUTPUT_RUN_TABLE_H
#define FRAMETAIL_OUTPUT_RUN_TABLE_H

#include "compare/run_figures.h"
#include "output/page.h"

/* A table that is filled a run at a time, so that no run's frames need be kept for it. */
struct run_table {
    struct table table;
    struct table more; /* latency, power and the chosen percentiles */
    struct percentiles percentiles;
    bool has_more, has_latency;
    char process[NAME_SIZE]; /* that of every run; empty when they differ */
    bool differs_in_basis;
    enum series_kind basis;
    enum low_kind lows;
    struct set_aside set_aside; /* of all the runs that have some */
    size_t set_aside_count;
};

void run_table_add(struct run_table *runs, const char *label, const struct run_traits *traits,
                   const struct run_figures *figures);
void report_table(struct page *page, const struct run_table *runs);
void run_table_free(struct run_table *runs);

#endif
