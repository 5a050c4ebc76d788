/*
 * The way to the terminal. Curses writes into a spool, and the spool goes out without ever
 * blocking, so a terminal that stops reading costs pictures and no frames.
 */
#ifndef FRAMETAIL_TUI_LINK_H
#define FRAMETAIL_TUI_LINK_H

#include <termios.h>

#include <event2/buffer.h>
#include <event2/event.h>

#include "core/base.h"

struct link {
    int fd; /* the terminal, opened afresh so that only this program sees it as non-blocking */
    int spool_fd;
    struct evbuffer *pending;
    struct event *writable;
    struct termios saved;
    char rescue[256]; /* what puts the screen right when there is no time for curses */
    bool is_taken, is_lost;
    /* Pictures ask for a status report. The answers show how far behind the terminal is. */
    int unanswered;
    int free_pictures; /* that need not ask, after a quick answer */
    bool has_answered;
    int64_t heard_ns;
};

/* What a terminal sends in answer. */
#define LINK_ANSWER "\033[0n"

bool link_open(struct link *link, struct event_base *base, struct error *error);
/* Set the terminal to give keys at once. It is set back even if the program crashes. */
void link_take(struct link *link);
/* Send what is spooled, waiting only briefly, and set the terminal back. False if it is stalled. */
bool link_release(struct link *link);
void link_close(struct link *link);

/* Whether another picture would arrive soon enough to be worth drawing. */
bool link_is_ready(struct link *link);
/* Send what curses has spooled. */
void link_send_picture(struct link *link);
void link_note_answer(struct link *link);
/* Whether the other end has hung up. */
bool link_is_lost(struct link *link);

#endif
