/* The row of panes under the graph, any of which the user may hide. */
#ifndef FRAMETAIL_TUI_LOWER_PANES_H
#define FRAMETAIL_TUI_LOWER_PANES_H

#include "tui/layout.h"

/* The one that --hide calls so, or PANE_NONE. */
enum pane lower_pane_named(struct span name);
/*
 * Give the room of the hidden ones to the others, or to the graph when none is left. `hidden` has a
 * bit for each pane.
 */
void lower_panes_hide(struct layout *layout, unsigned hidden, bool is_probed);

#endif
