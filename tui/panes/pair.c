/* The figures of two logs that are replayed over each other. */
#include <math.h>

#include "tui/panes/panes.h"

#define LABEL_COLUMNS 8
#define FIGURE_COLUMNS 9
#define WINDOW_COLUMN 5 /* the first that is not of the whole run */

pane_painter paint_pair;

struct pair_row {
    const char *legend, *path;
    enum style style;
    const struct snapshot *now, *whole;
};

static void put_cell(struct area area, int column, int y, enum style style, const char *text)
{
    const int end = LABEL_COLUMNS + (column + 1) * FIGURE_COLUMNS;

    if (end <= area.rect.width)
        area_right(area, end, y, style, text);
}

static void put_row(struct area area, int y, const struct pair_row *row)
{
    const struct figures *total = snapshot_total(row->whole);
    const struct short_text cells[] = {
        pane_figure(row->whole, total, FIGURE_AVERAGE),
        pane_figure(row->whole, total, FIGURE_LOW_1),
        pane_figure(row->whole, total, FIGURE_WORST),
        pane_figure(row->whole, total, FIGURE_HITCHES),
        format_short("%s", verdict_info[row->whole->run.evidence.verdict].label),
        pane_figure(row->whole, &row->now->window, FIGURE_AVERAGE),
        pane_figure(row->whole, &row->now->window, FIGURE_LOW_1)};

    area_text(area, 0, y, row->style, row->legend);
    for (int column = 0; column < (int)COUNT_OF(cells); column++)
        put_cell(area, column, y, pane_value_style(cells[column].text), cells[column].text);
}

/* Of the average, and in the next column of the 1% low. */
static void put_changes(struct area area, int column, enum low_kind lows, const struct figures *a,
                        const struct figures *b)
{
    const double ratios[] = {b->avg_fps / a->avg_fps,
                             b->low_fps[LOW_1][lows] / a->low_fps[LOW_1][lows]};

    for (int i = 0; i < 2; i++)
        if (isfinite(ratios[i]))
            put_cell(area, column + i, 4, STYLE_PLAIN, format_change(100 * (ratios[i] - 1)).text);
}

/* A path from the word at which it starts to differ from the other. */
static struct sentence name_of(const struct pair_row *row, const char *other, int columns)
{
    struct sentence name = {{row->legend[0], ':', ' '}}, shown = {""};
    size_t from = 0;

    for (size_t i = 0; row->path[i] != '\0' && row->path[i] == other[i]; i++)
        from = strchr("/_", row->path[i]) != NULL && row->path[i + 1] != '\0' ? i + 1 : from;
    text_clean(name.text + 3, sizeof name.text - 3, span_of(row->path + from));

    struct span rest = span_of(name.text);
    for (int count = 0; rest.length > 0 && count < columns; count++)
        text_next(&rest);
    SAY(shown, "%.*s%s", (int)(rest.text - name.text), name.text, rest.length > 0 ? "…" : "");
    return shown;
}

void paint_pair(struct area area, const struct render_context *context)
{
    static const char *const headings[] = {"average", "1% low",  "worst", "hitches",
                                           "limit",   "average", "1% low"};
    const struct overlay *overlay = context->input->playback->overlay;
    const struct pair_row rows[] = {
        {"A ███", context->input->label, STYLE_GRAPH + 1, &context->snapshot, &context->whole},
        {"B ●●●", overlay->label, STYLE_WARN, &context->second, &context->second_whole}};
    const int name_columns = (area.rect.width - 8) / 2;
    const struct short_text shift =
        format_short("B is drawn %g s %s", fabs(round(ns_to_ms(overlay->shift_ns)) / 1000),
                     overlay->shift_ns > 0 ? "later" : "earlier");
    const enum low_kind lows = context->snapshot.display.lows;
    struct sentence title = {""};

    SAY(title, "%s  %s", name_of(&rows[0], rows[1].path, name_columns).text,
        name_of(&rows[1], rows[0].path, name_columns).text);

    const struct area inside = area_box(
        area, (struct captions){title.text, NULL, overlay->shift_ns != 0 ? shift.text : NULL,
                                "one run each; compare tests a difference"});
    const int top = inside.rect.height >= 5;
    if (top > 0) {
        put_cell(inside, 0, 0, STYLE_PLAIN, "whole run");
        put_cell(inside, WINDOW_COLUMN, 0, STYLE_PLAIN,
                 format_short("last %s", pane_window_name(context).text).text);
    }
    for (int column = 0; column < (int)COUNT_OF(headings); column++)
        put_cell(inside, column, top, STYLE_LABEL, headings[column]);
    put_row(inside, top + 1, &rows[0]);
    put_row(inside, top + 2, &rows[1]);
    area_text(inside, 0, 4, STYLE_LABEL, "change");
    put_changes(inside, 0, lows, snapshot_total(rows[0].whole), snapshot_total(rows[1].whole));
    put_changes(inside, WINDOW_COLUMN, lows, &rows[0].now->window, &rows[1].now->window);
}
