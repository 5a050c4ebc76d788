#include "output/run/run_table.h"

#include <math.h>
#include <string.h>

#include "output/wording.h"

static void add_more(struct run_table *runs, const char *label, const struct snapshot *snapshot)
{
    const struct percentiles *chosen = &snapshot->measure.percentiles;
    const enum value_kind latency = metric_latency_kind(snapshot);
    struct table *table = &runs->more;

    if (table->count == 0) {
        table_add(table, "Log");
        for (size_t slot = METRIC_LATENCY_MS; slot < metric_slot_count(chosen); slot++)
            table_add(table, metric_name(metric_in_slot(chosen, slot),
                                         metric_row(metric_in_slot(chosen, slot))->label)
                                 .text);
        table->columns = table->count;
    }
    table_add(table, label);
    for (size_t slot = METRIC_LATENCY_MS; slot < metric_slot_count(chosen); slot++) {
        const double value = metric_value(snapshot, metric_in_slot(chosen, slot));
        const bool names_kind = slot == METRIC_LATENCY_MS && latency != VALUE_COUNT;

        table_addf(table, "%.*s%s",
                   names_kind ? (int)strcspn(value_info[latency].label, " ") + 1 : 0,
                   names_kind ? value_info[latency].label : "",
                   wording_metric(metric_in_slot(chosen, slot), value).text);
        runs->has_more |= !isnan(value);
    }
}

void run_table_add(struct run_table *runs, const char *label, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    struct table *table = &runs->table;

    if (table->count == 0) {
        *table = table_with_header("Log|process|time|avg FPS|1% low|0.1% low|hitches|limit");
        table->left_columns = 1U << 1 | 1U << 7;
        table->spare_column = 1;
        text_format(runs->process, sizeof runs->process, "%s", snapshot->id->process);
        runs->lows = snapshot->display.lows;
        runs->basis = snapshot->display.frames != SERIES_AUTOMATIC ? snapshot->display.frames
                                                                   : SERIES_PRESENTED;
    }
    if (!span_equals_ignoring_case(span_of(runs->process), snapshot->id->process))
        runs->process[0] = '\0';
    runs->differs_in_basis |= snapshot->basis != runs->basis;
    table_add(table, label);
    table_add(table, snapshot->id->process);
    table_add(table, format_clock(round(snapshot->duration_s), 0).text);
    table_addf(table, "%s%s", snapshot->basis != runs->basis ? "r " : "",
               format_fps(total->avg_fps).text);
    for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++)
        table_add(table, wording_low(snapshot, total->low_fps[depth][runs->lows]).text);
    table_add(table, format_number(total->hitches, 0).text);
    table_add(table, verdict_info[snapshot->run.evidence.verdict].label);
    add_more(runs, label, snapshot);
}

void report_table(struct page *page, const struct run_table *runs)
{
    page_table_kept(page, &runs->table);
    if (runs->has_more)
        page_table_kept(page, &runs->more);
    page_paragraph(page, "%s%s%sRates are of %s frames%s; lows are of the %s kind, in FPS.",
                   runs->process[0] != '\0' ? "Process: " : "", runs->process,
                   runs->process[0] != '\0' ? ". " : "", series_names[runs->basis],
                   runs->differs_in_basis ? ", or of rendered ones where marked r" : "",
                   low_kind_names[runs->lows]);
}

void run_table_free(struct run_table *runs)
{
    table_free(&runs->table);
    table_free(&runs->more);
}
