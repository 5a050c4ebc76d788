#include "tui/panes/panes.h"

const char *const figure_labels[FIGURE_COUNT] = {"average", "1% low", "0.1% low", "worst",
                                                 "hitches", "smooth", "frame",    "frames"};

struct short_text pane_figure(const struct snapshot *snapshot, const struct figures *figures,
                              enum figure figure)
{
    const struct short_text texts[FIGURE_COUNT] = {
        format_fps(figures->avg_fps),
        wording_low(snapshot, figures->low_fps[LOW_1][snapshot->display.lows]),
        wording_low(snapshot, figures->low_fps[LOW_01][snapshot->display.lows]),
        format_length(figures->max_ms),
        format_number(figures->hitches, 0),
        format_unit(snapshot_smoothness_pct(snapshot, figures), 0, "%"),
        format_length(figures->avg_ms),
        format_count(figures->frames),
    };

    return texts[figure];
}

enum style pane_verdict_style(const struct render_context *context)
{
    static const enum style styles[TONE_COUNT] = {[TONE_MUTED] = STYLE_LABEL,
                                                  [TONE_ACCENT] = STYLE_ACCENT,
                                                  [TONE_WARN] = STYLE_WARN,
                                                  [TONE_GOOD] = STYLE_GOOD,
                                                  [TONE_NEUTRAL] = STYLE_VALUE};

    return styles[verdict_info[context->snapshot.present.verdict].tone];
}

struct short_text pane_span_name(const struct render_context *context)
{
    const struct short_text span = format_duration(ns_to_s(context->span_ns));

    if (context->end_ns == context->snapshot.to_ns)
        return format_short("last %s", span.text);
    return format_short("%s up to %s", span.text, format_clock(ns_to_s(context->end_ns), 2).text);
}

enum style pane_value_style(const char *value)
{
    return strcmp(value, UNKNOWN_TEXT) == 0 ? STYLE_LABEL : STYLE_VALUE;
}

void pane_row(struct area area, int y, const char *label, const char *value)
{
    const int end = area_text(area, 0, y, STYLE_LABEL, label);

    area_text(area, MAX(end + 1, area.rect.width - text_width(value)), y, pane_value_style(value),
              value);
}

void pane_say(struct area inside, const char *text)
{
    area_centre(inside, (inside.rect.height - 1) / 2, STYLE_LABEL, text);
}
