/*
 * The terminal: it shows a canvas, and reports keys. It sees to resizing and suspending itself.
 * terminal.c does this with curses, and terminal_windows.c with Windows' console.
 */
#ifndef FRAMETAIL_TUI_TERMINAL_H
#define FRAMETAIL_TUI_TERMINAL_H

#include <event2/event.h>

#include "tui/canvas.h"
#include "tui/keys.h"

struct terminal;

/* What the event loop calls. */
struct terminal_hooks {
    /* A byte of text, or an `enum key`. */
    void (*key)(void *context, int key);
    void (*mouse)(void *context, struct mouse mouse);
    /* All input has been read. It may have shown that the terminal is ready for another picture. */
    void (*input_read)(void *context);
    /* The picture is gone, as after a change of size. */
    void (*picture_lost)(void *context);
    void (*hung_up)(void *context);
    void *context;
};

/* Whether standard output is a terminal that can place its cursor. */
bool terminal_can_draw(void);
/* For text that is printed, outside the dashboard. */
enum glyphs terminal_text_glyphs(void);
bool terminal_text_may_be_bold(void);

/* Handlers for SIGINT and SIGTERM must be in place, or curses sets its own. */
struct terminal *terminal_open(struct event_base *base, enum glyphs glyphs,
                               struct terminal_hooks hooks, struct error *error);
/* False if the terminal is gone or stalled, so that nothing more should be written to it. */
bool terminal_close(struct terminal *terminal);

/* A blank canvas of the terminal's present size; NULL while the terminal is behind. */
struct canvas *terminal_begin(struct terminal *terminal);
/* Send what differs from the last picture. */
void terminal_show(struct terminal *terminal);
/* While the mouse is off, the terminal selects text with it. It starts on. */
void terminal_toggle_mouse(struct terminal *terminal);
/* Sound its bell, unless it is behind. */
void terminal_ring(struct terminal *terminal);
/* Make the next picture a whole one. */
void terminal_forget(struct terminal *terminal);

#endif
