/* A screen is a file in this folder that defines one row of hooks. */
#ifndef FRAMETAIL_TUI_SCREENS_SCREEN_H
#define FRAMETAIL_TUI_SCREENS_SCREEN_H

#include "tui/layout.h"
#include "tui/mouse.h"
#include "tui/render.h"
#include "tui/request.h"

#define TYPED_SIZE 256

struct screen_type;

/* An open screen. Its places are those of the last picture. */
struct screen {
    const struct screen_type *type;
    struct rect rect;     /* all that it covers */
    struct layout layout; /* of its panes, if it has any */
    int lines;            /* of its text, if it scrolls */
    int scroll;           /* the first of those that is shown */
    int chosen, order;    /* of a list: the line under the cursor, and how it is sorted */
    char typed[TYPED_SIZE];
    bool is_refused; /* what was typed is of no use */
};

/* What a screen makes of an action. All zeros passes the action on. */
struct screen_reply {
    bool is_used_up;
    bool closes;
    const struct screen_type *opens; /* or NULL */
    struct request request;
    enum action action; /* that a click or the wheel stands for */
};

/* What keys and the mouse act on. */
struct screen_subject {
    struct view *view;
    struct monitor *monitor;
    const struct playback *playback; /* NULL when live */
};

struct screen_type {
    /* The screen under it is still drawn, and gets the actions that this one passes on. */
    bool is_popup;
    /* Decide where everything goes, and update the view. It draws nothing. */
    void (*lay_out)(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view);
    /* The area is the screen's `rect`. */
    void (*paint)(const struct screen *screen, struct area area,
                  const struct render_context *context);
    struct screen_reply (*act)(struct screen *screen, struct screen_subject subject,
                               enum action action);
    /* The top screen gets each key before it becomes an action, and the mouse. Both are optional.
     */
    struct screen_reply (*key)(struct screen *screen, struct screen_subject subject, int key);
    struct screen_reply (*mouse)(struct screen *screen, struct screen_subject subject,
                                 struct mouse mouse);
};

extern const struct screen_type dashboard_screen, help_screen, picker_screen, warnings_screen,
    hitch_list_screen, history_screen, time_prompt_screen, save_prompt_screen;

#endif
