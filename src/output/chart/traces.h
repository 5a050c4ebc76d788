/* Frame times and readings as inline SVG. Nothing is written unless the page is HTML. */
#ifndef FRAMETAIL_OUTPUT_CHART_TRACES_H
#define FRAMETAIL_OUTPUT_CHART_TRACES_H

#include "compare/run_sketch.h"
#include "output/chart/figure.h"

/* More would be unreadable, and would make the page large. */
#define CHART_TRACES_MAX 16

/* A run in a chart. Neighbours with the very same group name share a legend entry. */
struct trace {
    const struct run_sketch *sketch;
    const char *name;
    const char *group_name;
    struct pen pen;
    const struct snapshot *snapshot; /* for its readings, or NULL */
};

/* Frame time over time, the readings of a run that is alone, percentile curves and the
 * distribution. The sketches must be full. */
void chart_svg_traces(struct page *page, const struct trace *traces, size_t count);
/* The same for one run, which must have intervals. */
void chart_svg_run(struct page *page, const char *name, const struct snapshot *snapshot);
/* The average frame time of any number of runs over time, in one chart, with no heading. The
 * game may be empty. */
void chart_svg_overlay(struct page *page, const char *game, const struct trace *traces,
                       size_t count);

#endif
