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

static inline double pane_current_fps(const struct render_context *context)
{
    return context->snapshot.current_fps[context->snapshot.basis];
}
static inline struct short_text pane_window_name(const struct render_context *context)
{
    return format_duration(ns_to_s(context->snapshot.measure.window_ns));
}

#endif
