/* The stack of screens, and what they share. Each is a file here that defines a row of hooks. */
#ifndef FRAMETAIL_TUI_SCREENS_SCREEN_H
#define FRAMETAIL_TUI_SCREENS_SCREEN_H

#include "tui/canvas.h"
#include "tui/keys.h"
#include "tui/layout.h"
#include "tui/render.h"
#include "tui/request.h"

#define SCREENS_MAX 8
#define TYPED_SIZE 256
#define POPUP_TEXT_COLUMNS 72
/* What a box adds to the width and the height of its text. */
#define POPUP_BORDER_COLUMNS 4
#define POPUP_BORDER_ROWS 2
#define LIST_FIRST_ROW 2 /* under the border and the headings */
#define LIST_OTHER_ROWS 4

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

/* The open screens, with the dashboard at the bottom, and what keys and the mouse act on. */
struct screen_stack {
    struct screen screens[SCREENS_MAX];
    size_t count;
    struct view view;
    struct monitor *monitor;         /* the one that is shown */
    const struct playback *playback; /* of the last picture; NULL when live */
    const struct monitor *whole;     /* likewise, the one that lists all hitches; or NULL */
    struct request request;          /* the latest that a screen has made, until it is taken */
};

struct screen_type {
    enum action opener; /* on the dashboard */
    /* The screen under it is still drawn, and gets the actions that this one passes on. */
    bool is_popup;
    /* Update the view, and decide where everything goes: at first `rect` is the whole area. */
    void (*lay_out)(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view);
    /* Only this one draws. The area is the screen's `rect`. */
    void (*paint)(const struct screen *screen, struct area area,
                  const struct render_context *context);
    /* True if it has used the action up. */
    bool (*act)(struct screen_stack *stack, struct screen *screen, enum action action);
    /* Likewise for a key, which the top screen gets before it becomes an action; or NULL. */
    bool (*key)(struct screen_stack *stack, struct screen *screen, int key);
    /* Returns the action that the wheel stands for, or ACTION_NONE. */
    enum action (*mouse)(struct screen_stack *stack, struct screen *screen, struct mouse mouse);
};

extern const struct screen_type dashboard_screen, help_screen, picker_screen, warnings_screen,
    hitch_list_screen, history_screen, time_prompt_screen, save_prompt_screen, name_prompt_screen;

/* Open the dashboard with all of its panes. */
void screen_stack_start(struct screen_stack *stack, struct monitor *monitor,
                        struct display_options display);
void screen_stack_push(struct screen_stack *stack, const struct screen_type *type);
/* Close a screen, and any over it. */
void screen_stack_close(struct screen_stack *stack, const struct screen *screen);
/* Offer an action to the screens, from the top. False if one used it up, as by closing. */
bool screen_stack_act(struct screen_stack *stack, enum action action);
/* Offer a key to the top screen. False if it used it up. */
bool screen_stack_key(struct screen_stack *stack, int key);
enum action screen_stack_mouse(struct screen_stack *stack, struct mouse mouse);

/* The latest mark of the run that is shown, up to the moment that is shown; or NULL. */
const struct mark *screen_stack_last_mark(const struct screen_stack *stack);

/* Lay out and paint the stream that the monitor follows, on a blank canvas. */
void screen_stack_draw(struct screen_stack *stack, struct canvas *canvas,
                       const struct input_status *input);
/* The two steps of that. */
void screen_stack_lay_out(struct screen_stack *stack, struct canvas *canvas,
                          const struct render_context *context);
void screen_stack_paint(const struct screen_stack *stack, struct canvas *canvas,
                        const struct render_context *context);

/* How many lines text takes in a box of at most so many columns of text. */
int popup_lines(struct area area, int columns, const char *text);
/* The place of a box for so much text, in the middle of an area. */
struct rect popup_rect(struct area area, int columns, int lines);
/* Put a popup there, and limit the scroll to what does not fit in it. */
void popup_place(struct screen *screen, struct area area, int columns, int lines);
/* Draw the empty box, and return its inside. */
struct area popup_box(const struct screen *screen, struct area area, const char *title);
/* -1 for Up, 1 for Down, and 0 for any other action. */
int popup_step(enum action action);
/*
 * Up and Down scroll. Any other action but a redraw closes the popup, and is passed on unless it
 * is ACTION_BACK or the one that opens this popup.
 */
bool popup_act(struct screen_stack *stack, struct screen *screen, enum action action);
/* The wheel is Up and Down, and a click closes the popup. */
enum action popup_mouse(struct screen_stack *stack, struct screen *screen, struct mouse mouse);

/* In a list, the line that is chosen after a key, among so many of which `rows` are in sight; -1 if
 * the key does not move it. */
int list_move(int chosen, int lines, int rows, int key);
/* The same for the mouse, whose wheel moves it. */
int list_wheel(int chosen, int lines, struct mouse mouse);
/* The first line in sight, moved no further than it takes to show the chosen one. */
int list_scroll(int scroll, int chosen, int lines, int rows);

/* Add a typed byte, or take a character off with Backspace. False for any other key. */
bool typing_key(char *text, size_t size, int key);
/* The text and a cursor after it. Of a long one, the end is shown. */
void typing_paint(struct area line, const char *text);

#endif
