/* All that one picture is drawn from. */
#ifndef FRAMETAIL_TUI_SCENE_H
#define FRAMETAIL_TUI_SCENE_H

#include <time.h>

#include "core/remarks.h"
#include "tui/view.h"

struct playback {
    bool is_loading;
    double loaded_share; /* NAN for a pipe */
    int64_t position_ns, length_ns;
    double speed;
    bool is_paused, loops;
    const struct monitor *whole; /* has seen all of the log */
    const struct frame *cursor;  /* or NULL */
    int64_t cursor_ns;           /* its end, on its stream's time axis */
    const char *remark;          /* on the last key, or NULL */
};

/* How the frames are coming in. */
struct feed {
    enum live_state state;
    double age_s; /* of the last frame; NAN before the first */
    time_t last_frame_date;
    const char *label;   /* what is being read */
    const char *waiting; /* what is awaited, and how to bring it about */
    const char *trouble; /* such as a full disk, or NULL */
    bool is_demo, is_recording;
    const struct playback *playback; /* NULL when live */
};

struct scene {
    struct snapshot snapshot;
    const struct feed *feed;
    struct view *view;
    struct remarks notices;
    bool is_frozen;
};

/* Draw the stream that a monitor follows on a blank canvas. */
void scene_paint(struct canvas *canvas, const struct monitor *monitor, const struct feed *feed,
                 struct view *view, bool is_frozen);

#endif
