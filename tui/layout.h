/* Where each pane goes, at any size of terminal. */
#ifndef FRAMETAIL_TUI_LAYOUT_H
#define FRAMETAIL_TUI_LAYOUT_H

#include "tui/canvas.h"

#define LAYOUT_COLUMNS_MAX 1000
#define LAYOUT_ROWS_MAX 400

enum pane {
    PANE_STATUS,
    PANE_SUMMARY, /* rate, low and limit in a line or two */
    PANE_RATE,
    PANE_BRIEF, /* lows and limit in one box */
    PANE_LOWS,
    PANE_LIMIT,
    PANE_GRAPH,
    PANE_TRENDS,
    PANE_DISTRIBUTION,
    PANE_HITCHES,
    PANE_DETAILS,
    PANE_GLANCE,
    PANE_WAITING,
    PANE_READOUT,
    PANE_NOTICES,
    PANE_TIMELINE,
    PANE_PROGRESS,
    PANE_HINTS,
    PANE_COUNT
};

struct layout_request {
    int columns, rows;
    enum pane alone; /* the one pane that takes all the room, or PANE_COUNT */
    int notices;
    bool is_replay, has_cursor;
};

/* A pane that has given way has no height. */
struct layout {
    struct rect panes[PANE_COUNT];
};

struct layout layout_plan(struct layout_request request);

#endif
