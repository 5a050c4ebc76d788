/* Curses: it shows a canvas, and reads keys. */
#ifndef FRAMETAIL_TUI_TERMINAL_H
#define FRAMETAIL_TUI_TERMINAL_H

#include <event2/event.h>

#include "tui/canvas.h"

struct terminal;

/* Whether standard output is a terminal that can place its cursor. */
bool terminal_can_draw(void);
/* Whether the locale is one of UTF-8. */
bool terminal_has_unicode(void);
/* Whether NO_COLOR leaves colours to be used. */
bool terminal_may_use_colour(void);

/* Handlers for SIGTSTP, SIGWINCH, SIGINT and SIGTERM must be in place, or curses sets its own. */
struct terminal *terminal_open(struct event_base *base, enum glyphs glyphs, struct error *error);
/* False if the terminal is gone or stalled, so that nothing more should be written to it. */
bool terminal_close(struct terminal *terminal);
/* Hand the terminal back to the shell for a while, and take it again. */
void terminal_leave(struct terminal *terminal);
void terminal_return(struct terminal *terminal);

int terminal_fd(const struct terminal *terminal);
bool terminal_is_lost(struct terminal *terminal);
/* The next key, or INPUT_NONE. */
int terminal_key(struct terminal *terminal);

/* A blank canvas of the terminal's present size; NULL while the terminal is behind. */
struct canvas *terminal_begin(struct terminal *terminal);
/* Send what differs from the last picture. */
void terminal_show(struct terminal *terminal);
/* Make the next picture a whole one. */
void terminal_forget(struct terminal *terminal);

#endif
