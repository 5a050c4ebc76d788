/* The table of panes. A pane is a file in this folder, a row here, and a place in the layout. */
#ifndef FRAMETAIL_TUI_PANES_TABLE_H
#define FRAMETAIL_TUI_PANES_TABLE_H

#include "tui/canvas.h"

struct render_context;
struct view;

enum pane {
    PANE_STATUS,
    PANE_SUMMARY, /* rate, low and limit in a line or two */
    PANE_RATE,
    PANE_BRIEF, /* lows and limit in one box */
    PANE_LOWS,
    PANE_LIMIT,
    PANE_PAIR, /* the figures of two logs side by side */
    PANE_GRAPH,
    PANE_TRENDS,
    PANE_DISTRIBUTION,
    PANE_HITCHES,
    PANE_THREADS,
    PANE_DETAILS,
    PANE_GLANCE,
    PANE_WAITING,
    PANE_READOUT,
    PANE_RANGE,
    PANE_NOTICES,
    PANE_TIMELINE,
    PANE_PROGRESS,
    PANE_HINTS,
    PANE_COUNT,
    PANE_NONE = PANE_COUNT
};

typedef void pane_preparer(struct area area, const struct render_context *context,
                           struct view *view);
typedef void pane_painter(struct area area, const struct render_context *context);

pane_preparer prepare_graph, prepare_hitches, prepare_track;
pane_painter paint_status, paint_summary, paint_rate, paint_brief, paint_lows, paint_limit,
    paint_graph, paint_trends, paint_distribution, paint_hitches, paint_threads, paint_details,
    paint_glance, paint_waiting, paint_readout, paint_notices, paint_timeline, paint_progress,
    paint_hints, paint_pair, paint_range;

struct pane_info {
    const char *name;
    pane_preparer
        *prepare; /* updates what the pane keeps in the view, and draws nothing; or NULL */
    pane_painter *paint;
    bool goes_stale; /* it is dimmed when frames stop coming */
    bool can_zoom;
    bool needs_samples; /* without the probe's, zooming passes it over */
};

extern const struct pane_info pane_info[PANE_COUNT];

/* The zoom key goes through the panes that can be zoomed, and then back to PANE_NONE. */
enum pane pane_next_zoomed(enum pane alone, bool is_probed);

#endif
