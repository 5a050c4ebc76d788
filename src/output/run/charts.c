#include "output/run/charts.h"

#include <math.h>
#include <stdlib.h>

#include "compare/runs.h"
#include "output/chart/bars.h"
#include "output/chart/traces.h"
#include "output/wording.h"

/* The greatest first, and those that generate frames after the others. */
static int by_rank(const void *left, const void *right)
{
    const struct bar_row *a = left, *b = right;

    if (a->generates != b->generates)
        return a->generates - b->generates;
    if (a->bars[0].value != b->bars[0].value)
        return compare_doubles(&b->bars[0].value, &a->bars[0].value);
    return strcmp(a->name.text, b->name.text);
}

static int by_rank_least_first(const void *left, const void *right)
{
    const struct bar_row *a = left, *b = right;

    return a->generates == b->generates ? by_rank(right, left) : by_rank(left, right);
}

static void put_bars(struct page *page, const struct loaded_run *runs, size_t count, size_t total,
                     const struct pen *pens, enum metric metric)
{
    struct bar_chart chart = bar_chart_new(metric, count);
    const struct loaded_run *lacking = NULL; /* the first */
    bool has_rendered = false;

    chart.lows = runs->snapshot.display.lows;
    for (size_t i = 0; i < count; i++) {
        if (isnan(metric_value(&runs[i].snapshot, metric))) {
            lacking = lacking != NULL ? lacking : &runs[i];
            continue;
        }

        struct bar_row *row = bar_chart_add(&chart, runs[i].name, pens[i]);
        row->generates = snapshot_may_have_generated(&runs[i].snapshot);
        chart.is_generation_guessed |= row->generates && !runs[i].snapshot.generated;
        has_rendered |= runs[i].snapshot.generated && runs[i].snapshot.basis == SERIES_RENDERED;
        if (metric == METRIC_AVG_FPS &&
            metric_value(&runs[i].snapshot, METRIC_DROPPED_PCT) > DROPPING_LEAST_PCT)
            bar_row_add_detail(
                row, wording_dropped(metric_value(&runs[i].snapshot, METRIC_DROPPED_PCT),
                                     metric_value(&runs[i].snapshot, METRIC_DISPLAYED_FPS))
                         .text);
        if (metric_own_latency(metric) != VALUE_COUNT)
            bar_row_add_detail(row, wording_latency(snapshot_latency(&runs[i].snapshot,
                                                                     metric_own_latency(metric)))
                                        .text);
        for (size_t part = 0; part < chart.part_count; part++)
            row->bars[part].value = metric_value(&runs[i].snapshot, chart.metrics[part]);
    }
    if (chart.count == 0) {
        free(chart.rows);
        return;
    }
    if (has_rendered && metric == METRIC_AVG_FPS)
        SAY(chart.remarks, "Where a log marks its generated frames, they are not counted. ");
    if (chart.count < total)
        SAY(chart.remarks, "It shows %zu of the %zu logs.", chart.count, total);
    if (lacking != NULL)
        SAY(chart.remarks, " For %s%s there is no figure: %s.", lacking->name,
            chart.count + 1 < count ? ", for one," : "",
            metric_why_unknown(&lacking->snapshot, metric));
    qsort(chart.rows, chart.count, sizeof *chart.rows,
          metric_row(metric)->lower_is_better ? by_rank_least_first : by_rank);
    bar_chart_put(page, &chart);
}

void run_charts_put(struct page *page, const struct loaded_runs *runs, size_t count, size_t total)
{
    if (page->format != PAGE_HTML)
        return;

    struct trace *traces = memory_new(count, sizeof *traces);
    struct run_sketch **sketches =
        (struct run_sketch **)memory_new(count, sizeof(struct run_sketch *));
    struct strings names = {0};
    size_t traced = 0;

    for (size_t i = 0; i < count; i++)
        strings_add(&names, runs->items[i].name);

    struct pen *pens = pens_by_group(&names, PENS_FOR_BARS),
               *line_pens = pens_by_group(&names, PENS_FOR_LINES);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric == METRIC_AVG_FPS || metric_row(metric)->is_charted)
            put_bars(page, runs->items, count, total, pens, metric);
    for (size_t i = 0; i < count; i++) {
        const struct loaded_run *run = &runs->items[i];

        sketches[i] = run_sketch_new(&run->snapshot, SKETCH_FULL);
        if (sketches[i] != NULL)
            traces[traced++] =
                (struct trace){sketches[i], run->name, run->name, line_pens[i], &run->snapshot};
    }
    page_heading(page, "Average frame times over each other");
    chart_svg_overlay(page, "", traces, traced);
    chart_svg_traces(page, traces, traced);
    for (size_t i = 0; i < count; i++)
        run_sketch_free(sketches[i]);
    free((void *)sketches);
    strings_free(&names);
    free(pens);
    free(line_pens);
    free(traces);
}
