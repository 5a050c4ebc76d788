/* The whole run in one line, and under it a replay's progress. */
#include <math.h>

#include "tui/panes/panes.h"

#define LEAST_SPAN_RATIO 4
#define MEANS_LEAST_SPAN_RATIO 1.5
#define STALL_LEAST_MS 100

pane_preparer prepare_track;
pane_painter paint_timeline, paint_progress;

/* The sections, the line and the progress bar under it make one scale. */
void prepare_track(struct area area, const struct render_context *context, struct view *view)
{
    const struct rect rect = pane_track(area, context).rect;

    if (view->track.rect.height > 0)
        view->track.rect.height++;
    else
        view->track =
            (struct time_scale){rect, context->outline.from_ns, pane_track_end_ns(context), 0};
}

/* What the line shows of one column. */
struct column {
    double worst_ms, mean_ms; /* NAN where the time does not count */
    bool has_hitch, is_in_even_section;
};

/* A column is made of several slices, so that a little time that does not count is left out of it.
 */
static void gather(const struct render_context *context, struct column *columns, int width)
{
    const struct run_outline *run = &context->outline;
    const int64_t to_ns = pane_track_end_ns(context);
    const int each = run->account->set_aside.total_ns > 0 ? CANVAS_COLUMNS_MAX / width : 1;
    const double slice_ns = (double)(to_ns - run->from_ns) / (width * each);
    struct slice slices[CANVAS_COLUMNS_MAX];

    timeline_columns(run->timeline, run->from_ns, to_ns, slices, (size_t)width * (size_t)each);
    for (int x = 0; x < width; x++) {
        const int64_t start_ns = run->from_ns + (int64_t)(x * each * slice_ns),
                      end_ns = run->from_ns + (int64_t)((x + 1) * each * slice_ns);
        const size_t section = account_find(run->account, (start_ns + end_ns) / 2);
        struct slice sum = {0};
        struct column column = {NAN, NAN, outline_has_hitch(run, start_ns, end_ns),
                                account_section(run->account, section)->number % 2 == 0};

        for (int i = x * each; i < (x + 1) * each; i++) {
            if (outline_counts_worst(run, run->from_ns + (int64_t)(i * slice_ns),
                                     run->from_ns + (int64_t)((i + 1) * slice_ns))) {
                column.worst_ms = fmax(column.worst_ms, ns_to_ms(slices[i].worst_ns));
                column.has_hitch |= slices[i].hitches > 0;
                sum.sum_ns += slices[i].sum_ns;
                sum.frames += slices[i].frames;
            }
        }
        if (!column.has_hitch && account_counted_share(run->account, start_ns, end_ns) < 0.5)
            column.worst_ms = NAN;
        column.mean_ms = slice_mean_ms(&sum);
        columns[x] = column;
    }
}

/* What the heights of the columns stand for, on a logarithmic scale. */
struct scale {
    bool is_of_means;
    double least_ms, span;
    double worst_ms, usual_worst_ms; /* of all columns, and their median */
};

/*
 * A column is as tall as its worst frame. Where most columns hold a hitch, that would make them all
 * alike, so there it is as tall as its mean.
 */
static struct scale scale_of(const struct column *columns, int width)
{
    struct scale scale = {.least_ms = INFINITY, .worst_ms = NAN};
    double worst_ms[CANVAS_COLUMNS_MAX], most_ms = 0;
    size_t count = 0, hitching = 0;

    for (int x = 0; x < width; x++) {
        if (!(columns[x].worst_ms > 0))
            continue;
        worst_ms[count++] = columns[x].worst_ms;
        hitching += columns[x].has_hitch;
        scale.worst_ms = fmax(scale.worst_ms, columns[x].worst_ms);
    }
    scale.is_of_means = 4 * hitching > 3 * count;
    scale.usual_worst_ms = count > 0 ? median_of(worst_ms, count) : NAN;
    for (int x = 0; x < width; x++) {
        const double ms = scale.is_of_means ? columns[x].mean_ms : columns[x].worst_ms;

        if (columns[x].worst_ms > 0) {
            scale.least_ms = fmin(scale.least_ms, ms);
            most_ms = fmax(most_ms, ms);
        }
    }
    scale.span = log(fmax(most_ms / scale.least_ms,
                          scale.is_of_means ? MEANS_LEAST_SPAN_RATIO : LEAST_SPAN_RATIO));
    return scale;
}

static void put_column(struct area track, int x, const struct column *column,
                       const struct scale *scale, bool is_played)
{
    const double ms = column->worst_ms;
    /* Among means, only a hitch that stands out from the others is shown. */
    const bool shows_worst = !scale->is_of_means || ms > 2 * scale->usual_worst_ms;
    const double share = log((shows_worst ? ms : column->mean_ms) / scale->least_ms) / scale->span;
    /* A run of nothing but hitches must not look like a flawless one. */
    const double least = column->has_hitch && scale->is_of_means ? 0.375 : 0.125;
    enum style style = column->is_in_even_section ? STYLE_GRAPH + 3 : STYLE_GRAPH + 1;

    if (column->has_hitch && shows_worst)
        style = ms >= STALL_LEAST_MS && 2 * ms >= scale->worst_ms ? STYLE_BAD : STYLE_WARN;
    else if (!is_played)
        style = STYLE_BORDER;
    else if (column->has_hitch)
        style = STYLE_WARN;
    if (isnan(ms))
        area_put(track, x, 0, STYLE_BORDER, PLOT_SHADE);
    else if (ms > 0)
        area_put(
            track, x, 0, style,
            plot_column_cell(track.canvas->glyphs, 0, 1, least + (1 - least) * fmin(share, 1)));
}

void paint_timeline(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct playback *playback = context->input->playback;
    const struct run_outline *run = &context->outline;
    const struct area track = pane_track(area, context);
    const int width = track.rect.width;
    const int64_t to_ns = pane_track_end_ns(context);
    struct column columns[CANVAS_COLUMNS_MAX] = {0};

    if (width == 0 || !snapshot_has_intervals(snapshot))
        return;
    gather(context, columns, width);

    const struct scale scale = scale_of(columns, width);
    const int played = pane_track_column(context, track, snapshot->to_ns);
    if (area.rect.width >= PANE_TRACK_WIDE_COLUMNS)
        area_text(area, 1, 0, STYLE_LABEL, "whole run");
    for (int x = 0; x < width; x++)
        put_column(track, x, &columns[x], &scale, x <= played);
    for (const struct mark *mark = NULL;
         (mark = marks_next(context->marks, snapshot->mark_key, mark)) != NULL;)
        if (mark->at_ns >= run->from_ns && mark->at_ns <= to_ns)
            area_put(track, pane_track_column(context, track, mark->at_ns), 0, STYLE_VALUE, U'◆');
    if (playback != NULL && playback->feedback != NULL)
        area_right(area, area.rect.width - 1, 0, STYLE_WARN, playback->feedback);
    else if (playback != NULL)
        area_right(area, area.rect.width - 1, 0, STYLE_LABEL,
                   format_short("worst %s", format_length(scale.worst_ms).text).text);
}

static int progress_column(const struct playback *playback, struct area track, int64_t at_ns)
{
    return clamp_int((int)((double)at_ns / (double)MAX(playback->length_ns, 1) * track.rect.width),
                     0, track.rect.width - 1);
}

/* The time that is forgotten is dotted. */
void paint_progress(struct area area, const struct render_context *context)
{
    const struct playback *playback = context->input->playback;
    const struct area track = pane_track(area, context);
    const int played = progress_column(playback, track, playback->position_ns);
    const struct short_text speed =
        format_short("%g×%s", playback->speed, playback->loops ? " loop" : "");
    const struct short_text place =
        format_short("%s / %s", format_clock(ns_to_s(playback->position_ns), 0).text,
                     format_clock(ns_to_s(playback->length_ns), 0).text);

    area_fill(track, STYLE_BORDER, U'─');
    area_fill(area_cut(track, 0, 0, played, 1), STYLE_ACCENT, U'━');
    area_fill(area_cut(track, 0, 0, progress_column(playback, track, playback->earliest_ns), 1),
              STYLE_BORDER, U'·');
    area_put(track, played, 0, STYLE_ACCENT, U'●');
    if (playback->range != NULL) {
        const int64_t ends_ns[] = {playback->range->from_ns, playback->range->to_ns};

        for (size_t i = 0; i < COUNT_OF(ends_ns); i++)
            area_put(track, pane_track_column(context, track, ends_ns[i]), 0, STYLE_VALUE,
                     i == 0 ? '[' : ']');
    }
    area_right(area, area.rect.width - 1, 0, STYLE_VALUE, place.text);
    if (area.rect.width >= PANE_TRACK_WIDE_COLUMNS || playback->speed != 1 || playback->loops)
        area_text(area, 1, 0, STYLE_VALUE, speed.text);
}
