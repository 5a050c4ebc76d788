/* All that one picture is drawn from. */
#ifndef FRAMETAIL_TUI_RENDER_H
#define FRAMETAIL_TUI_RENDER_H

#include "base/lists.h"
#include "core/input_status.h"
#include "core/mark/effect.h"
#include "tui/view.h"

struct render_context {
    struct snapshot snapshot;
    struct snapshot second;              /* of an overlay; it has no frames without one */
    struct snapshot whole, second_whole; /* of all of the two logs; only with an overlay */
    struct snapshot range;               /* of a replay's selected range */
    const struct marks *marks;           /* those of a replay that are still to come too */
    struct run_outline outline; /* of all of a replay, or of a live run so far; needs frames */
    uint64_t loaded_rows;       /* of a replay */
    int64_t span_ns, end_ns;    /* the time that the graph and the trends show */
    const struct frame *cursor; /* of a replay, or NULL */
    const struct hitch *hitch;  /* the one under the cursor, or NULL */
    struct mark_effect effect;  /* with IF_MARKED */
    enum feel feel; /* of the window; with IF_MARKED, only of its part since the change */
    const struct input_status *input;
    const struct view *view;
    struct messages notices;
    unsigned conditions; /* of enum condition: those that render_begin works out */
};

/* Take a snapshot of the stream that a monitor follows. It is valid until the next frame. */
void render_begin(struct render_context *context, const struct monitor *monitor,
                  const struct input_status *input, const struct view *view);
void render_end(struct render_context *context);

#endif
