/* Where each pane goes, at any size of terminal. */
#ifndef FRAMETAIL_TUI_LAYOUT_H
#define FRAMETAIL_TUI_LAYOUT_H

#include "tui/panes/table.h"

#define LAYOUT_COLUMNS_MAX 1000
#define LAYOUT_ROWS_MAX 400

struct layout_request {
    int columns, rows;
    enum pane alone; /* the one pane that takes all the room, or PANE_NONE */
    int notices;
    bool is_replay, has_cursor;
    bool is_probed; /* of the game's threads */
    bool has_range, has_overlay;
};

/* A pane that has given way has no height. */
struct layout {
    struct rect panes[PANE_COUNT];
};

struct layout layout_plan(struct layout_request request);
/* The pane that holds a cell, or PANE_NONE. */
enum pane layout_pane_at(const struct layout *layout, int x, int y);

#endif
