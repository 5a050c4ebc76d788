/* How the dashboard is asked to look. Each member is set by a row in cli/options_view.c. */
#ifndef FRAMETAIL_TUI_VIEW_OPTIONS_H
#define FRAMETAIL_TUI_VIEW_OPTIONS_H

#include "output/chart/plot.h"

struct pane;

enum graph_unit { GRAPH_MS, GRAPH_FPS, GRAPH_UNIT_COUNT };

#define ALL_PANES "all"

/* As the options name them. */
extern const char *const glyphs_names[GLYPHS_AUTOMATIC], *const graph_unit_names[GRAPH_UNIT_COUNT];

struct view_options {
    enum glyphs glyphs;
    enum graph_unit graph_unit;
    unsigned hidden_panes;    /* each as its pane_bit */
    const struct pane *alone; /* the pane that takes all the room, or NULL */
    bool rings_bell;
    bool low_bandwidth; /* the graph sweeps, and pictures are fewer */
    bool ignores_mouse;
};

#endif
