#include "output/run/table.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "output/run/section_wording.h"
#include "output/wording.h"

#define SHORT_ENOUGH 28

static void add_metric(struct run_table *runs, enum metric metric, const struct snapshot *snapshot)
{
    const struct metric_info *info = metric_row(metric);
    const double value = metric_value(snapshot, metric);
    const enum value_kind latency = metric_own_latency(metric);

    runs->has_more |= !isnan(value) && (info->needs_readings || metric >= METRIC_PERCENTILE);
    runs->has_latency |= !isnan(value) && latency != VALUE_COUNT;
    if (latency != VALUE_COUNT)
        table_add(&runs->more,
                  wording_latency_cell(value, snapshot_latency(snapshot, latency)).text);
    else
        table_add(&runs->more, wording_metric(metric, value).text);
}

static void start_tables(struct run_table *runs, const struct snapshot *snapshot)
{
    const struct percentiles *chosen = &snapshot->measure.percentiles;

    runs->table = table_with_header("Log|process|time|avg FPS|1% low|0.1% low|hitches|limit");
    runs->table.left_columns = 1U << 1 | 1U << 7;
    runs->table.spare_column = 1;
    runs->more = table_with_header("Log");
    for (size_t slot = METRIC_FIRST_LISTED; slot < metric_slot_count(chosen); slot++)
        table_add_column(&runs->more, metric_label(metric_in_slot(chosen, slot)).text);
    runs->percentiles = *chosen;
    text_format(runs->process, sizeof runs->process, "%s", snapshot->id->process);
    runs->lows = snapshot->display.lows;
    runs->basis =
        snapshot->display.frames != SERIES_AUTOMATIC ? snapshot->display.frames : SERIES_PRESENTED;
}

void run_table_add(struct run_table *runs, const char *label, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const struct percentiles *chosen = &snapshot->measure.percentiles;
    struct table *table = &runs->table;

    if (table->cells.count == 0)
        start_tables(runs, snapshot);
    if (!span_equals_ignoring_case(span_of(runs->process), snapshot->id->process))
        runs->process[0] = '\0';
    runs->differs_in_basis |= snapshot->basis != runs->basis;
    if (snapshot_set_aside_s(snapshot) > 0) {
        set_aside_merge(&runs->set_aside, &snapshot->account->set_aside);
        runs->set_aside_count++;
    }
    table_addf(table, "%s%s", label, snapshot_set_aside_s(snapshot) > 0 ? " *" : "");
    table_add(table, snapshot->id->process);
    table_add(table, format_clock(round(snapshot->duration_s), 0).text);
    table_addf(table, "%s%s", snapshot->basis != runs->basis ? "r " : "",
               format_fps(total->avg_fps).text);
    for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++)
        table_add(table, wording_low(snapshot, total->low_fps[depth][runs->lows]).text);
    table_add(table, format_number(total->hitches, 0).text);
    table_add(table, verdict_info[snapshot->run.evidence.verdict].label);
    table_add(&runs->more, label);
    for (size_t slot = METRIC_FIRST_LISTED; slot < metric_slot_count(chosen); slot++)
        add_metric(runs, metric_in_slot(chosen, slot), snapshot);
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

/* How much of the start all paths share, up to and with one of these characters. */
static size_t shared_start(const char *path, const struct strings *all, const char *separators)
{
    size_t length = strlen(path);

    for (size_t i = 0; i < all->count; i++)
        while (length > 0 && (strchr(separators, path[length - 1]) == NULL ||
                              path[length] == '\0' || strncmp(all->items[i], path, length) != 0))
            length--;
    return length;
}

static bool is_alone_in_its_folder(const char *path, const struct strings *all)
{
    const size_t length = (size_t)(text_base_name(path) - path);
    size_t count = 0;

    for (size_t i = 0; i < all->count; i++)
        count += text_base_name(all->items[i]) == all->items[i] + length &&
                 strncmp(all->items[i], path, length) == 0;
    return count == 1;
}

/* Whether every path has a folder of this name, which has its slashes on both sides. */
static bool is_in_all(struct span name, const struct strings *all)
{
    char wanted[PATH_SIZE];

    text_format(wanted, sizeof wanted, "%.*s", (int)name.length, name.text);
    for (size_t i = 0; i < all->count; i++)
        if (strstr(all->items[i], wanted) == NULL)
            return false;
    return true;
}

void log_label(char *out, size_t size, const char *path, const struct strings *all)
{
    const char *rest = path + shared_start(path, all, "/");
    char label[PATH_SIZE] = "";

    /* A path from the root keeps its slash, by which a page knows it for one. */
    if (rest == path + 1 && path[0] == '/' && size > 1) {
        *out++ = '/';
        size--;
    }
    if (strlen(rest) <= SHORT_ENOUGH) {
        text_clean(out, size, span_of(strcmp(path, "-") == 0 ? "standard input" : rest));
        return;
    }
    for (const char *slash; (slash = strchr(rest, '/')) != NULL; rest = slash + 1)
        if (label[0] == '\0' ||
            !is_in_all((struct span){rest - 1, (size_t)(slash - rest) + 2}, all))
            text_append(label, sizeof label, "%.*s/", (int)(slash - rest), rest);
    if (label[0] != '\0' && is_alone_in_its_folder(path, all))
        label[strlen(label) - 1] = '\0';
    else if (label[0] != '\0')
        text_append(label, sizeof label, "%s", rest);
    else
        text_append(label, sizeof label, "%s", MAX(rest, path + shared_start(path, all, "/_")));
    text_clean(out, size, span_of(label));
}
