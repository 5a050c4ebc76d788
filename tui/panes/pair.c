/* The figures of two logs that are replayed over each other. */
#include <math.h>
#include <string.h>

#include "core/monitor.h"
#include "tui/panes/panes.h"

#define LABEL_COLUMNS 8
#define FIGURE_COLUMNS 9
#define FIGURE_COUNT 5
#define WINDOW_FIGURES 2

pane_painter paint_pair;

struct pair_row {
    const char *mark, *path;
    enum style style;
    const struct snapshot *now;
    struct snapshot whole;
};

static struct snapshot whole_of(const struct monitor *whole, const struct snapshot *now)
{
    return snapshot_take(whole, stream_table_find(&whole->stream_table, now->id->key),
                         now->display);
}

static void put_cell(struct area area, int column, int y, enum style style, const char *text)
{
    const int end = LABEL_COLUMNS + (column + 1) * FIGURE_COLUMNS;

    if (end <= area.rect.width)
        area_right(area, end, y, style, text);
}

static void put_row(struct area area, int y, const struct pair_row *row)
{
    const struct figures *total = snapshot_total(&row->whole);
    const enum low_kind lows = row->whole.display.lows;
    const char *about = row->whole.sampled ? "~" : "";
    const struct short_text cells[] = {
        format_fps(total->avg_fps),
        format_short("%s%s", about, format_fps(total->low_fps[LOW_1][lows]).text),
        format_length(total->max_ms),
        format_number(total->hitches, 0),
        format_short("%s", verdict_info[row->whole.run.evidence.verdict].label),
        format_fps(row->now->window.avg_fps),
        format_short("%s%s", about, format_fps(row->now->window.low_fps[LOW_1][lows]).text)};

    area_text(area, 0, y, row->style, row->mark);
    for (int column = 0; column < FIGURE_COUNT + WINDOW_FIGURES; column++)
        put_cell(area, column, y, pane_value_style(cells[column].text), cells[column].text);
}

static void put_change(struct area area, int column, double a, double b)
{
    if (isfinite(b / a))
        put_cell(area, column, 4, STYLE_PLAIN,
                 format_short("%s%%", format_signed(100 * (b / a - 1), 1).text).text);
}

/* A path from the word at which it starts to differ from the other. */
static struct sentence name_of(const struct pair_row *row, const char *other, int columns)
{
    struct sentence name = {{row->mark[0], ':', ' '}}, shown = {""};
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
    const struct playback *playback = context->input->playback;
    const struct overlay *overlay = playback->overlay;
    const struct pair_row rows[] = {{"A ███", context->input->label, STYLE_GRAPH + 1,
                                     &context->snapshot,
                                     whole_of(playback->whole, &context->snapshot)},
                                    {"B ●●●", overlay->label, STYLE_WARN, &context->second,
                                     whole_of(overlay->whole, &context->second)}};
    const int name_columns = (area.rect.width - 8) / 2;
    const struct short_text shift =
        format_short("B is drawn %g s %s", fabs(round(ns_to_ms(overlay->shift_ns)) / 1000),
                     overlay->shift_ns > 0 ? "later" : "earlier");
    const struct figures *a = snapshot_total(&rows[0].whole), *b = snapshot_total(&rows[1].whole);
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
        put_cell(inside, FIGURE_COUNT, 0, STYLE_PLAIN,
                 format_short("last %s", pane_window_name(context).text).text);
    }
    for (int column = 0; column < FIGURE_COUNT + WINDOW_FIGURES; column++)
        put_cell(inside, column, top, STYLE_LABEL, headings[column]);
    put_row(inside, top + 1, &rows[0]);
    put_row(inside, top + 2, &rows[1]);
    area_text(inside, 0, 4, STYLE_LABEL, "change");
    put_change(inside, 0, a->avg_fps, b->avg_fps);
    put_change(inside, 1, a->low_fps[LOW_1][lows], b->low_fps[LOW_1][lows]);
    put_change(inside, FIGURE_COUNT, context->snapshot.window.avg_fps,
               context->second.window.avg_fps);
    put_change(inside, FIGURE_COUNT + 1, context->snapshot.window.low_fps[LOW_1][lows],
               context->second.window.low_fps[LOW_1][lows]);
}
