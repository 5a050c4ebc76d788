#include "output/run/table.h"

#include <math.h>

#include "base/text.h"
#include "output/run/section_wording.h"
#include "output/wording.h"

static void add_metric(struct run_table *runs, size_t slot, const struct run_figures *figures)
{
    const enum metric metric = metric_in_slot(&runs->percentiles, slot);
    const struct metric_info *info = metric_row(metric);
    const double value = figures->values[slot];
    const enum value_kind latency = metric_own_latency(metric);

    runs->has_more |= !isnan(value) && (info->needs_readings || metric >= METRIC_PERCENTILE);
    runs->has_latency |= !isnan(value) && latency != VALUE_COUNT;
    if (latency != VALUE_COUNT)
        table_add(&runs->more,
                  wording_latency_cell(value, run_figures_latency(figures, latency)).text);
    else
        table_add(&runs->more, wording_metric(metric, value).text);
}

static void start_tables(struct run_table *runs, const struct run_traits *traits)
{
    const struct percentiles *chosen = &traits->percentiles;

    runs->table = table_with_header("Log|process|time|avg FPS|1% low|0.1% low|hitches|limit");
    runs->table.left_columns = 1U << 1 | 1U << 7;
    runs->table.spare_column = 1;
    runs->more = table_with_header("Log");
    for (size_t slot = METRIC_FIRST_LISTED; slot < metric_slot_count(chosen); slot++)
        table_add_column(&runs->more, metric_label(metric_in_slot(chosen, slot)).text);
    runs->percentiles = *chosen;
    text_format(runs->process, sizeof runs->process, "%s", traits->process);
    runs->lows = traits->display.lows;
    runs->basis =
        traits->display.frames != SERIES_AUTOMATIC ? traits->display.frames : SERIES_PRESENTED;
}

void run_table_add(struct run_table *runs, const char *label, const struct run_traits *traits,
                   const struct run_figures *figures)
{
    const bool sets_aside = traits->set_aside.total_ns > 0;
    struct table *table = &runs->table;

    if (table->cells.count == 0)
        start_tables(runs, traits);
    if (!span_equals_ignoring_case(span_of(runs->process), traits->process))
        runs->process[0] = '\0';
    runs->differs_in_basis |= traits->basis != runs->basis;
    if (sets_aside) {
        set_aside_merge(&runs->set_aside, &traits->set_aside);
        runs->set_aside_count++;
    }
    table_addf(table, "%s%s", label, sets_aside ? " *" : "");
    table_add(table, traits->process);
    table_add(table, format_clock(round(figures->duration_s), 0).text);
    table_addf(table, "%s%s", traits->basis != runs->basis ? "r " : "",
               format_fps(figures->values[METRIC_AVG_FPS]).text);
    table_add(table, wording_low_of(figures->values[METRIC_LOW_1], traits->is_sampled).text);
    table_add(table, wording_low_of(figures->values[METRIC_LOW_01], traits->is_sampled).text);
    table_add(table, format_number(figures->values[METRIC_HITCHES], 0).text);
    table_add(table, verdict_info[figures->verdict].label);
    table_add(&runs->more, label);
    for (size_t slot = METRIC_FIRST_LISTED; slot < metric_slot_count(&runs->percentiles); slot++)
        add_metric(runs, slot, figures);
}

/* A percentile was asked for, so it has its column even where it is unknown. */
static void put_more(struct page *page, const struct run_table *runs)
{
    uint64_t columns = 1;

    for (size_t column = 1; column < runs->more.columns; column++) {
        const enum metric metric =
            metric_in_slot(&runs->percentiles, METRIC_FIRST_LISTED + column - 1);

        if (metric_row(metric)->reading_kind == NULL &&
            (metric >= METRIC_PERCENTILE || !table_column_is_unknown(&runs->more, column)))
            columns |= UINT64_C(1) << column;
    }

    struct table shown = table_of_columns(&runs->more, columns);
    page_wide_table(page, &shown, 1);
    strings_free(&shown.cells);
}

void report_table(struct page *page, const struct run_table *runs)
{
    page_table_kept(page, &runs->table);
    if (runs->has_more)
        put_more(page, runs);
    page_paragraph(page, "%s%s%sRates are of %s frames%s; lows are of the %s kind, in FPS.%s",
                   runs->process[0] != '\0' ? "Process: " : "", runs->process,
                   runs->process[0] != '\0' ? ". " : "", series_names[runs->basis],
                   runs->differs_in_basis ? ", or of rendered ones where marked r" : "",
                   low_kind_names[runs->lows], runs->has_latency ? " " WORDING_LATENCY_CELL : "");
    if (runs->set_aside_count > 0)
        page_paragraph(page, "* Set aside in %zu log%s: %s. --section all counts every frame.",
                       runs->set_aside_count, text_plural(runs->set_aside_count),
                       wording_set_aside(&runs->set_aside).text);
}

void run_table_free(struct run_table *runs)
{
    strings_free(&runs->table.cells);
    strings_free(&runs->more.cells);
}
