/* The whole run in one line, and under it a replay's progress. */
#include <math.h>

#include "tui/panes/panes.h"

/* The timeline and the progress bar lie under one another, between these margins. */
#define TRACK_LEFT 11
#define TRACK_RIGHT 19
#define LEAST_SPAN_RATIO 4
#define STALL_LEAST_MS 100

pane_preparer prepare_track;
pane_painter paint_timeline, paint_progress;

/* The part of a line that stands for the run. */
static struct area track_of(struct area area, const struct render_context *context)
{
    const int left = area.rect.width >= 60 ? TRACK_LEFT : 1;
    const int replay_right = area.rect.width >= 60 ? TRACK_RIGHT : 14;
    const int right = context->input->playback != NULL ? replay_right : 1;

    return area_cut(area, left, 0, area.rect.width - left - right, 1);
}

static int column_at(int64_t at_ns, int64_t from_ns, int64_t to_ns, int width)
{
    return clamp_int((int)((double)(at_ns - from_ns) / (double)MAX(to_ns - from_ns, 1) * width), 0,
                     width - 1);
}

/* A live run's line is stretched once a second, and not with every picture. */
static int64_t track_end_ns(const struct render_context *context)
{
    const struct run_outline *run = &context->outline;

    return context->input->playback == NULL && run->to_ns - run->from_ns > NS_PER_S
               ? run->to_ns / NS_PER_S * NS_PER_S
               : run->to_ns;
}

/* The line and the progress bar under it make one scale. */
void prepare_track(struct area area, const struct render_context *context, struct view *view)
{
    const struct rect rect = track_of(area, context).rect;

    if (view->track.rect.height > 0)
        view->track.rect.height++;
    else
        view->track = (struct time_scale){rect, context->outline.from_ns, track_end_ns(context), 0};
}

/* Each column is as tall as its worst frame, on a logarithmic scale that ends at the run's worst.
 * Returns that frame's time. */
static double put_worst_frames(struct area track, const struct slice *columns, int played)
{
    double least_ms = INFINITY, most_ms = 0;

    for (int x = 0; x < track.rect.width; x++) {
        if (columns[x].frames > 0) {
            least_ms = fmin(least_ms, ns_to_ms(columns[x].worst_ns));
            most_ms = fmax(most_ms, ns_to_ms(columns[x].worst_ns));
        }
    }
    const double span = log(fmax(most_ms / least_ms, LEAST_SPAN_RATIO));
    for (int x = 0; x < track.rect.width; x++) {
        const double ms = ns_to_ms(columns[x].worst_ns);
        enum style style = x > played ? STYLE_BORDER : STYLE_GRAPH + 1;

        if (columns[x].hitches > 0)
            style = ms >= STALL_LEAST_MS && 2 * ms >= most_ms ? STYLE_BAD : STYLE_WARN;
        if (columns[x].frames > 0)
            area_put(track, x, 0, style,
                     plot_column_cell(track.canvas->glyphs, 0, 1,
                                      0.125 + 0.875 * log(ms / least_ms) / span));
    }
    return most_ms;
}

void paint_timeline(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct playback *playback = context->input->playback;
    const struct run_outline *run = &context->outline;
    const struct area track = track_of(area, context);
    const int width = track.rect.width;
    const int64_t to_ns = track_end_ns(context);
    struct slice columns[CANVAS_COLUMNS_MAX];

    if (width == 0 || !snapshot_has_intervals(snapshot))
        return;
    if (area.rect.width >= 60)
        area_text(area, 1, 0, STYLE_LABEL, "whole run");
    timeline_columns(run->timeline, run->from_ns, to_ns, columns, (size_t)width);

    const double worst_ms =
        put_worst_frames(track, columns, column_at(snapshot->to_ns, run->from_ns, to_ns, width));
    /* A replay also shows the marks that are still to come. */
    const struct marks *const lists[] = {snapshot->log.marks, context->replay_marks};
    for (size_t i = 0; i < COUNT_OF(lists) && lists[i] != NULL; i++)
        for (const struct mark *mark = NULL;
             (mark = marks_next(lists[i], snapshot->mark_key, mark)) != NULL;)
            if (mark->at_ns >= run->from_ns && mark->at_ns <= to_ns)
                area_put(track, column_at(mark->at_ns, run->from_ns, to_ns, width), 0, STYLE_VALUE,
                         U'◆');
    if (playback != NULL && playback->feedback != NULL)
        area_right(area, area.rect.width - 1, 0, STYLE_WARN, playback->feedback);
    else if (playback != NULL)
        area_right(area, area.rect.width - 1, 0, STYLE_LABEL,
                   format_short("worst %s", format_length(worst_ms).text).text);
}

void paint_progress(struct area area, const struct render_context *context)
{
    const struct playback *playback = context->input->playback;
    const struct area track = track_of(area, context);
    const int played = column_at(playback->position_ns, 0, playback->length_ns, track.rect.width);
    const struct short_text speed =
        format_short("%g×%s", playback->speed, playback->loops ? " loop" : "");
    const struct short_text place =
        format_short("%s / %s", format_clock(ns_to_s(playback->position_ns), 0).text,
                     format_clock(ns_to_s(playback->length_ns), 0).text);

    area_fill(track, STYLE_BORDER, U'─');
    area_fill(area_cut(track, 0, 0, played, 1), STYLE_ACCENT, U'━');
    area_put(track, played, 0, STYLE_ACCENT, U'●');
    if (playback->range != NULL) {
        const struct run_outline *run = &context->outline;
        const int64_t ends_ns[] = {playback->range->from_ns, playback->range->to_ns};

        for (size_t i = 0; i < COUNT_OF(ends_ns); i++)
            area_put(track, column_at(ends_ns[i], run->from_ns, run->to_ns, track.rect.width), 0,
                     STYLE_VALUE, i == 0 ? '[' : ']');
    }
    area_right(area, area.rect.width - 1, 0, STYLE_VALUE, place.text);
    if (area.rect.width >= 60 || playback->speed != 1 || playback->loops)
        area_text(area, 1, 0, STYLE_VALUE, speed.text);
}
