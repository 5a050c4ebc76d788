/* How the dashboard is asked to look. Each member is set by a row in cli/options_view.c. */
#ifndef FRAMETAIL_TUI_VIEW_OPTIONS_H
#define FRAMETAIL_TUI_VIEW_OPTIONS_H

#include "output/chart/plot.h"

enum graph_unit { GRAPH_MS, GRAPH_FPS, GRAPH_UNIT_COUNT };

struct view_options {
    enum glyphs glyphs;
    enum graph_unit graph_unit;
    unsigned hidden_panes; /* each as its pane_bit */
    bool low_bandwidth;    /* the graph sweeps, and pictures are fewer */
    bool ignores_mouse;
};

#endif
