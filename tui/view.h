/* What the user has chosen to see, and how keys change it. */
#ifndef FRAMETAIL_TUI_VIEW_H
#define FRAMETAIL_TUI_VIEW_H

#include "core/snapshot.h"
#include "tui/keys.h"
#include "tui/panes/table.h"
#include "tui/view_options.h"

struct history_list;

#define GRAPH_DOTS_MAX (2 * CANVAS_COLUMNS_MAX)

/* Cells of the last picture that stand for a span of time, from left to right. */
struct time_scale {
    struct rect rect;
    int64_t from_ns, to_ns;
    int turn; /* a sweeping graph's first moment lies so many cells in */
};

/* The start of the time that a column stands for. Columns outside the scale go on from it. */
static inline int64_t time_scale_at(const struct time_scale *scale, int x)
{
    const int width = MAX(scale->rect.width, 1), cell = x - scale->rect.x - scale->turn;

    return scale->from_ns + (scale->to_ns - scale->from_ns) / width *
                                (cell < 0 && scale->turn > 0 ? cell + width : cell);
}

/* The left button, while it is held. */
struct drag {
    bool is_pressed, has_moved, is_on_graph;
    struct time_scale scale; /* where it was pressed, as that was then */
    int from_x;
};

/* What the graph works out before it is painted. */
struct graph_data {
    double top;                       /* kept between pictures, so that the scale is steady */
    double worst_ms[GRAPH_DOTS_MAX];  /* NAN where there is no frame */
    double second_ms[GRAPH_DOTS_MAX]; /* the same, of an overlay */
    struct time_scale scale;
};

struct view {
    struct display_options display;
    struct view_options options; /* as given at the start, until keys change them */
    int64_t span_ns;             /* of the graph; 0 for the whole window */
    unsigned shown_panes;        /* in the last picture, each as its pane_bit */
    struct sentence message;     /* on what a key has just done; often empty */
    bool has_marked;             /* that key was the one for a mark */
    struct graph_data graph;
    struct time_scale track;            /* the whole run's line, and a replay's progress under it */
    struct rect hitch_list;             /* the pane of hitches */
    int64_t listed_ns[CANVAS_ROWS_MAX]; /* the first frame's end of the hitch in each row, or 0 */
    struct drag drag;
    struct history_list *history; /* or NULL */
};

/* The time that the graph shows. */
static inline int64_t view_span_ns(const struct view *view, int64_t window_ns)
{
    return view->span_ns > 0 ? MIN(view->span_ns, window_ns) : window_ns;
}

/* Carry out as much of an action as is the view's. The window's size is set in the monitor. */
void view_act(struct view *view, struct monitor *monitor, enum action action);

#endif
