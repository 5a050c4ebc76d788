/* Where each pane goes, at any size of terminal. */
#ifndef FRAMETAIL_TUI_LAYOUT_H
#define FRAMETAIL_TUI_LAYOUT_H

#include "tui/panes/table.h"

struct layout_request {
    int columns, rows;
    unsigned conditions;      /* those up to IF_PROBED */
    const struct pane *alone; /* the one pane that takes all the room, or NULL */
    unsigned hidden_panes;
    int notices;
};

/* In the order of the table. A pane that is left out has no height. */
struct layout {
    struct rect rects[PANES_MAX];
};

struct layout layout_plan(struct layout_request request);

#endif
