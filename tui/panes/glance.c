/* Rate, 1% low and limit, as large as the terminal allows, over a small graph and the last hitch.
 */
#include "output/run/cause_wording.h"
#include "output/run/limit_wording.h"
#include "tui/digits.h"
#include "tui/panes/panes.h"

#define STACKED_LEAST_ROWS 22 /* from here on, the rate has the whole width */
#define GRAPH_LEAST_ROWS 12
#define HITCH_LEAST_ROWS 7

pane_preparer prepare_glance, prepare_graph;
pane_painter paint_glance, paint_graph, paint_hints;

struct parts {
    struct area figures, graph, hitch, hints;
};

/* Only the past has hints, so that they say how to return. */
static struct parts divide(struct area area, const struct render_context *context)
{
    const int width = area.rect.width, height = area.rect.height;
    const int hitch_rows = height >= HITCH_LEAST_ROWS;
    const int hint_rows = height >= GRAPH_LEAST_ROWS && pane_is_past(context);
    const int graph_rows = height >= GRAPH_LEAST_ROWS ? MAX(height / 6, 3) : 0;
    const int figure_rows = height - graph_rows - hitch_rows - hint_rows;

    return (struct parts){area_cut(area, 0, 0, width, figure_rows),
                          area_cut(area, 0, figure_rows, width, graph_rows),
                          area_cut(area, 0, figure_rows + graph_rows, width, hitch_rows),
                          area_cut(area, 0, height - hint_rows, width, hint_rows)};
}

static void put_figure(struct area area, const char *label, enum style style, double value)
{
    const struct area room = area_cut(area, 1, 0, area.rect.width - 2, area.rect.height - 1);
    const int rows = digits_rows(room, 3), top = (area.rect.height - rows - 1) / 2;

    digits_draw(area_cut(room, 0, top, room.rect.width, rows), style, value);
    area_centre(area, top + rows, STYLE_LABEL, label);
}

static void put_limit(struct area area, const struct render_context *context)
{
    const struct evidence *evidence = &context->snapshot.present;
    const struct area room = area_cut(area, 1, 0, area.rect.width - 2, area.rect.height - 1);
    const int rows = digits_rows(room, 3), top = (area.rect.height - rows - 1) / 2;

    digits_draw_word(area_cut(room, 0, top, room.rect.width, rows), pane_verdict_style(context),
                     verdict_info[evidence->verdict].banner);
    area_centre(area, top + rows, pane_verdict_style(context),
                wording_verdict_within(evidence, area.rect.width));
}

/* A limit that is not known is left out. */
static void put_figures(struct area area, const struct render_context *context, bool is_stacked)
{
    const struct snapshot *snapshot = &context->snapshot;
    const int width = area.rect.width, height = area.rect.height;
    const bool has_limit = snapshot->present.verdict != VERDICT_UNKNOWN;
    const struct short_text rate_label =
        format_short("FPS %s", snapshot->generated ? pane_series_words[snapshot->basis] : "");
    const int lower = height * 2 / 5 + 1, split = width * 11 / 20;
    struct area rate = area_cut(area, 0, 0, split, height - has_limit);
    struct area low = area_cut(area, split, 0, width, height - has_limit);

    if (is_stacked) {
        rate = area_cut(area, 0, 0, width, height - lower);
        low = area_cut(area, 0, height - lower, has_limit ? width / 2 : width, lower);
    }
    put_figure(rate, rate_label.text, STYLE_VALUE, pane_current_fps(context));
    put_figure(low, snapshot->sampled ? "~1% low" : "1% low", STYLE_ACCENT,
               snapshot->window.low_fps[LOW_1][snapshot->display.lows]);
    if (has_limit && is_stacked)
        put_limit(area_cut(area, width / 2, height - lower, width, lower), context);
    else if (has_limit)
        area_centre(area, height - 1, pane_verdict_style(context),
                    wording_verdict_within(&snapshot->present, width));
}

static void put_last_hitch(struct area line, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct hitch *hitch = hitch_list_recent(snapshot->hitch_list, 0);
    struct sentence text = {""}, longer;

    if (hitch == NULL) {
        area_centre(line, 0, STYLE_LABEL,
                    snapshot->sampled ? "no hitch in the samples" : "no hitch so far");
        return;
    }

    const struct hitch_age age = pane_hitch_age(context, hitch);
    SAY(text, "%shitch %s: %s", line.rect.width >= 40 ? "last " : "", age.in_full.text,
        format_length(ns_to_ms(hitch->length_ns)).text);
    longer = text;
    if (hitch->cause.kind != CAUSE_NOT_PROBED)
        SAY(longer, ", %s", wording_cause(&hitch->cause).text);
    if (hitch->cause.kind != CAUSE_NOT_PROBED && text_width(longer.text) <= line.rect.width)
        text = longer;
    else if (hitch->cause.kind != CAUSE_NOT_PROBED || hitch->slow_processor != PROCESSOR_UNKNOWN)
        SAY(text, ", %s", wording_cause_label(hitch).text);
    area_centre(line, 0, age.is_fresh ? STYLE_BAD : STYLE_PLAIN, text.text);
}

void prepare_glance(struct area area, const struct render_context *context, struct view *view)
{
    const struct area graph = divide(area, context).graph;

    if (graph.rect.height > 0)
        prepare_graph(graph, context, view);
}

void paint_glance(struct area area, const struct render_context *context)
{
    const struct parts parts = divide(area, context);

    put_figures(parts.figures, context, area.rect.height >= STACKED_LEAST_ROWS);
    if (parts.graph.rect.height > 0)
        paint_graph(parts.graph, context);
    if (snapshot_has_intervals(&context->snapshot))
        put_last_hitch(parts.hitch, context);
    if (parts.hints.rect.height > 0 || context->view->message.text[0] != '\0') {
        const struct area line = area_line(area, area.rect.height - 1);

        area_fill(line, STYLE_PLAIN, ' ');
        paint_hints(line, context);
    }
}
