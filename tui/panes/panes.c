#include "tui/panes/panes.h"

#include <math.h>

#define FRESH_S 10

/* The lines that stand for the whole run lie under one another, between these margins. */
#define TRACK_LEFT 11
#define TRACK_RIGHT 19

const char *const figure_labels[FIGURE_COUNT] = {"average", "1% low",  "0.1% low", "worst",
                                                 "hitches", "low/avg", "frame",    "frames"};

const char *const pane_series_words[SERIES_COUNT] = {[SERIES_RENDERED] = "rendered",
                                                     [SERIES_PRESENTED] = "sent to screen",
                                                     [SERIES_DISPLAYED] = "displayed"};

struct hitch_age pane_hitch_age(const struct render_context *context, const struct hitch *hitch)
{
    const double silence_s = pane_is_stale(context) ? floor(context->input->age_s) : 0;
    const double ago_s = floor(ns_to_s(context->snapshot.to_ns - hitch->end_ns)) + silence_s;
    const struct short_text start = format_clock(ns_to_s(hitch->start_ns), 1);
    const struct short_text age = ago_s < 60 ? format_duration(ago_s) : format_clock(ago_s, 0);

    /* In the past, "ago" would count from the wrong moment. */
    if (context->input->state == STATE_ENDED || silence_s >= 60 || pane_is_past(context))
        return (struct hitch_age){start, format_short("at %s", start.text), false, true};
    return (struct hitch_age){age, format_short("%s ago", age.text), ago_s < FRESH_S, false};
}

unsigned pane_key_scopes(const struct render_context *context)
{
    if (context->snapshot.has_frames)
        return keys_scopes(context->input->playback);
    return context->input->offers_demo ? SCOPE_WAITING | SCOPE_FREE : SCOPE_WAITING;
}

struct short_text pane_figure(const struct snapshot *snapshot, const struct figures *figures,
                              enum figure figure)
{
    const enum low_kind lows = snapshot->display.lows;

    switch (figure) {
    case FIGURE_LOW_1:
        return wording_low(snapshot, figures->low_fps[LOW_1][lows]);
    case FIGURE_LOW_01:
        return wording_low(snapshot, figures->low_fps[LOW_01][lows]);
    case FIGURE_WORST:
        return format_length(figures->max_ms);
    case FIGURE_HITCHES:
        return format_number(figures->hitches, 0);
    case FIGURE_LOW_SHARE:
        return format_unit(figures_low_pct(figures, lows), 0, "%");
    case FIGURE_FRAME:
        return format_length(figures->avg_ms);
    case FIGURE_FRAMES:
        return format_count(figures->frames);
    default:
        return format_fps(figures->avg_fps);
    }
}

enum style pane_tone_style(enum tone tone)
{
    static const enum style styles[TONE_COUNT] = {[TONE_MUTED] = STYLE_LABEL,
                                                  [TONE_ACCENT] = STYLE_ACCENT,
                                                  [TONE_WARN] = STYLE_WARN,
                                                  [TONE_GOOD] = STYLE_GOOD,
                                                  [TONE_NEUTRAL] = STYLE_VALUE};

    return styles[tone];
}

enum style pane_verdict_style(const struct render_context *context)
{
    return pane_tone_style(verdict_info[context->snapshot.present.verdict].tone);
}

struct area pane_track(struct area line, const struct render_context *context)
{
    const bool is_wide = line.rect.width >= PANE_TRACK_WIDE_COLUMNS;
    const int left = is_wide ? TRACK_LEFT : 1, replay_right = is_wide ? TRACK_RIGHT : 14;
    const int right = context->input->playback != NULL ? replay_right : 1;

    return area_cut(line, left, 0, line.rect.width - left - right, 1);
}

/* A live run's line is stretched once a second, and not with every picture. */
int64_t pane_track_end_ns(const struct render_context *context)
{
    const struct run_outline *run = &context->outline;

    return context->input->playback == NULL && run->to_ns - run->from_ns > NS_PER_S
               ? run->to_ns / NS_PER_S * NS_PER_S
               : run->to_ns;
}

int pane_track_column(const struct render_context *context, struct area track, int64_t at_ns)
{
    const int64_t from_ns = context->outline.from_ns;
    const double share =
        (double)(at_ns - from_ns) / (double)MAX(pane_track_end_ns(context) - from_ns, 1);

    return clamp_int((int)(MIN(share, 1) * track.rect.width), 0, track.rect.width - 1);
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
