/* The reviewer's chart: horizontal bars in rows, as SVG. */
#ifndef FRAMETAIL_OUTPUT_CHART_BARS_H
#define FRAMETAIL_OUTPUT_CHART_BARS_H

#include "core/metric.h"
#include "output/chart/figure.h"
#include "output/format.h"

#define BAR_PARTS_MAX 3

/* Whatever is unknown is NAN. */
struct bar {
    double value, change_pct;
    double interval[2];
    double *dots; /* the runs' own values; the chart frees them */
    size_t dot_count;
};

struct bar_row {
    struct sentence name;
    struct sentence detail; /* under the name */
    struct pen pen;
    bool is_baseline;
    bool generates; /* such rows come last */
    struct bar bars[BAR_PARTS_MAX];
};

struct bar_chart {
    enum metric metrics[BAR_PARTS_MAX]; /* a row has a bar for each */
    size_t part_count;
    enum low_kind lows;
    const char *game;  /* for the file's name; may be empty */
    const char *scope; /* or NULL */
    bool is_relative;  /* its values are percentages of the baseline's first metric */
    bool is_generation_guessed;
    const char *whiskers; /* what their interval is of */
    struct sentence remarks;
    struct bar_row *rows;
    size_t count;
};

/* A chart with room for so many rows. The average has the lows beside it. */
struct bar_chart bar_chart_new(enum metric metric, size_t most_rows);
/* Its bars are all unknown. */
struct bar_row *bar_chart_add(struct bar_chart *chart, const char *name, struct pen pen);
void bar_row_add_detail(struct bar_row *row, const char *text);
/* Write it, and free it. */
void bar_chart_put(struct page *page, struct bar_chart *chart);

#endif
