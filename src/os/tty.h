/* The terminal as a device: its modes, its size, its events, and writing that never blocks. */
#ifndef FRAMETAIL_OS_TTY_H
#define FRAMETAIL_OS_TTY_H

#include <event2/event.h>
#include <stdio.h>

#include "base/base.h"

#define TTY_RESCUE_SIZE 256

struct tty;

enum tty_event {
    TTY_INPUT, /* there is something to read */
    TTY_HUNG_UP,
    TTY_RESIZED,
    TTY_SUSPEND_ASKED, /* the answer is to restore the terminal and call tty_suspend */
    TTY_CONTINUED,
};

/* Zero where the terminal does not say. */
struct tty_size {
    int columns, rows;
};

typedef void tty_listener(void *context, enum tty_event event);

bool tty_locale_is_utf8(void);

/* Open the terminal afresh, so that only this program sees it as non-blocking. */
struct tty *tty_open(struct event_base *base, tty_listener *listener, void *context,
                     struct error *error);
void tty_close(struct tty *tty);
struct tty_size tty_measure(const struct tty *tty);

/* Set the terminal to give keys at once. If the program crashes, it is restored and sent `rescue`.
 */
void tty_make_raw(struct tty *tty, const char *rescue);
void tty_restore(struct tty *tty);
/* Stop the program until the shell continues it. */
void tty_suspend(void);

/* Streams for a library that reads keys and writes pictures. The caller closes them. NULL on
 * failure. */
FILE *tty_open_input(const struct tty *tty);
FILE *tty_open_spool(const struct tty *tty);

/* Move what was written to the spool into the queue for the terminal. */
void tty_queue_spool(struct tty *tty);
void tty_drop_spool(struct tty *tty);
void tty_queue(struct tty *tty, const char *text);
/* Write as much of the queue as the terminal takes now. The event loop writes the rest. */
void tty_send(struct tty *tty);
/* Write the queue, waiting until a time on clock_now_ns at most. False if some is left. */
bool tty_drain(struct tty *tty, int64_t deadline_ns);
/* Drop the queue, and what the system still holds for the terminal. */
void tty_discard(struct tty *tty);
/* Whether all that was queued has been written, and no write has failed. */
bool tty_is_idle(const struct tty *tty);

/* Wait until a time on clock_now_ns for a byte. False if none came. */
bool tty_read_byte(const struct tty *tty, int64_t deadline_ns, char *byte);
bool tty_has_hung_up(struct tty *tty);

#endif
