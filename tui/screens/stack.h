/* The open screens, with the dashboard at the bottom, and the view that they share. */
#ifndef FRAMETAIL_TUI_SCREENS_STACK_H
#define FRAMETAIL_TUI_SCREENS_STACK_H

#include "tui/screens/screen.h"

#define SCREENS_MAX 8

struct screen_stack {
    struct view view;
    struct screen screens[SCREENS_MAX];
    size_t count;
    const struct playback *playback; /* of the last picture; NULL when live */
    struct request request;          /* the latest that a screen has made, until it is taken */
};

/* Open the dashboard with all of its panes. */
void screen_stack_start(struct screen_stack *stack, struct display_options display);
void screen_stack_push(struct screen_stack *stack, const struct screen_type *type);

/* Offer an action to the screens, from the top. False if one used it up, as by closing. */
bool screen_stack_act(struct screen_stack *stack, struct monitor *monitor, enum action action);

/* The action that a key or the mouse stands for, unless the top screen had a use for it. */
bool screen_stack_key(struct screen_stack *stack, struct monitor *monitor, int key,
                      enum action *action);
bool screen_stack_mouse(struct screen_stack *stack, struct monitor *monitor, struct mouse mouse,
                        enum action *action);

/* Lay out and paint the stream that a monitor follows, on a blank canvas. */
void screen_stack_draw(struct screen_stack *stack, struct canvas *canvas,
                       const struct monitor *monitor, const struct input_status *input,
                       bool is_frozen);
/* The two steps of that. */
void screen_stack_lay_out(struct screen_stack *stack, struct canvas *canvas,
                          const struct render_context *context);
void screen_stack_paint(const struct screen_stack *stack, struct canvas *canvas,
                        const struct render_context *context);

#endif
