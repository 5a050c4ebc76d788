/* A screen is a file in this folder that defines one row of hooks. What they share is here. */
#ifndef FRAMETAIL_TUI_SCREENS_SCREEN_H
#define FRAMETAIL_TUI_SCREENS_SCREEN_H

#include "tui/canvas.h"
#include "tui/keys.h"
#include "tui/layout.h"
#include "tui/render.h"
#include "tui/request.h"

#define TYPED_SIZE 256
#define POPUP_TEXT_COLUMNS 72
/* What a box adds to the width and the height of its text. */
#define POPUP_BORDER_COLUMNS 4
#define POPUP_BORDER_ROWS 2
#define LIST_FIRST_ROW 2 /* under the border and the headings */
#define LIST_OTHER_ROWS 4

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
    enum action opener; /* on the dashboard */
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
    /* The top screen gets each key before it becomes an action. This one may be NULL. */
    struct screen_reply (*key)(struct screen *screen, struct screen_subject subject, int key);
    struct screen_reply (*mouse)(struct screen *screen, struct screen_subject subject,
                                 struct mouse mouse);
};

extern const struct screen_type dashboard_screen, help_screen, picker_screen, warnings_screen,
    hitch_list_screen, history_screen, time_prompt_screen, save_prompt_screen;

/* The screen that an action opens, or NULL. */
const struct screen_type *screen_opened_by(enum action action);

/* How many lines text takes in a box of at most so many columns of text. */
int popup_lines(struct area area, int columns, const char *text);
/* The place of a box for so much text, in the middle of an area. */
struct rect popup_rect(struct area area, int columns, int lines);
/* Put a popup there, and hold the scroll to what does not fit in it. */
void popup_place(struct screen *screen, struct area area, int columns, int lines);
/* Draw the empty box, and return its inside. */
struct area popup_box(const struct screen *screen, struct area area, const char *title);
/* -1 for Up, 1 for Down, and 0 for any other action. */
int popup_step(enum action action);
/*
 * Up and Down scroll. Any other action but a redraw closes the popup, and is passed on unless it
 * is ACTION_BACK or the one that opens this popup.
 */
struct screen_reply popup_act(struct screen *screen, struct screen_subject subject,
                              enum action action);
/* The wheel is Up and Down, and a click closes the popup. */
struct screen_reply popup_mouse(struct screen *screen, struct screen_subject subject,
                                struct mouse mouse);

/* In a list, the line that is chosen after a key, among so many of which `rows` are in sight; -1 if
 * the key does not move it. */
int list_move(int chosen, int lines, int rows, int key);
/* The same for the wheel. */
int list_wheel(int chosen, int lines, struct mouse mouse);
/* The first line in sight, moved no further than it takes to show the chosen one. */
int list_scroll(int scroll, int chosen, int lines, int rows);

/* Add a typed byte, or take a character off with Backspace. False for any other key. */
bool typing_key(char *text, size_t size, int key);
/* The text and a cursor after it. Of a long one, the end is shown. */
void typing_paint(struct area line, const char *text);

#endif
