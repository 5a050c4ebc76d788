/* The few things that several panes say alike. */
#ifndef FRAMETAIL_TUI_PANES_PANES_H
#define FRAMETAIL_TUI_PANES_PANES_H

#include "output/wording.h"
#include "tui/render.h"

/* The figures that panes list, in the order of the lows' box. */
enum figure {
    FIGURE_AVERAGE,
    FIGURE_LOW_1,
    FIGURE_LOW_01,
    FIGURE_WORST,
    FIGURE_HITCHES,
    FIGURE_LOW_SHARE,
    FIGURE_FRAME,
    FIGURE_FRAMES,
    FIGURE_COUNT
};

extern const char *const figure_labels[FIGURE_COUNT];

/* The kinds of frames, in a player's words. */
extern const char *const pane_series_words[SERIES_COUNT];

/* When a hitch was: how long ago, or at what time once the run is over. */
struct hitch_age {
    struct short_text brief, in_full;
    bool is_fresh, is_time;
};

struct hitch_age pane_hitch_age(const struct render_context *context, const struct hitch *hitch);
/* Which keys are of use in the picture. */
unsigned pane_key_scopes(const struct render_context *context);

/* A low is of the chosen kind, and says so when it is only approximate. */
struct short_text pane_figure(const struct snapshot *snapshot, const struct figures *figures,
                              enum figure figure);
enum style pane_tone_style(enum tone tone);
/* Of the present verdict. */
enum style pane_verdict_style(const struct render_context *context);
/* "last 30 s", or "2 s up to 1:11.80": what the graph and the trends show. */
struct short_text pane_span_name(const struct render_context *context);
/* A label on the left and a value on the right. An unknown value is dim. */
void pane_row(struct area area, int y, const char *label, const char *value);
enum style pane_value_style(const char *value);
/* In the middle of a box, why it is empty. */
void pane_say(struct area inside, const char *text);

/* From this width on, the lines that stand for the whole run have labels. */
#define PANE_TRACK_WIDE_COLUMNS 60

/* The part of such a line that stands for the run, the moment at its end, and a moment's column. */
struct area pane_track(struct area line, const struct render_context *context);
int64_t pane_track_end_ns(const struct render_context *context);
int pane_track_column(const struct render_context *context, struct area track, int64_t at_ns);

/* Whether the picture is of a live input, and of an earlier moment than its present. */
static inline bool pane_is_past(const struct render_context *context)
{
    return context->input->playback != NULL && context->input->playback->is_of_live;
}
/* Whether it is of the present, in which frames have stopped coming. */
static inline bool pane_is_stale(const struct render_context *context)
{
    return context->input->state == STATE_STALE && !pane_is_past(context);
}
static inline double pane_current_fps(const struct render_context *context)
{
    return context->snapshot.current_fps[context->snapshot.basis];
}
static inline struct short_text pane_window_name(const struct render_context *context)
{
    return format_duration(ns_to_s(context->snapshot.measure.window_ns));
}

#endif
