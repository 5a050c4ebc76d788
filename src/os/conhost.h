/* Windows' console as a device. Only the build for Windows has this. */
#ifndef FRAMETAIL_OS_CONHOST_H
#define FRAMETAIL_OS_CONHOST_H

#include "base/base.h"

struct conhost_size {
    int columns, rows;
};

enum conhost_input_kind {
    CONHOST_CHARACTER,
    CONHOST_UP,
    CONHOST_DOWN,
    CONHOST_LEFT,
    CONHOST_RIGHT,
    CONHOST_PAGE_UP,
    CONHOST_PAGE_DOWN,
    CONHOST_HOME,
    CONHOST_END,
    CONHOST_PRESS, /* of the left button */
    CONHOST_DRAG,
    CONHOST_RELEASE,
    CONHOST_WHEEL_UP,
    CONHOST_WHEEL_DOWN,
    CONHOST_RESIZED,
};

struct conhost_input {
    enum conhost_input_kind kind;
    uint32_t character;
    int x, y; /* of the mouse, from the window's corner */
};

struct conhost_cell {
    uint32_t character; /* 0 under the right half of a wide one */
    int colour;         /* 0 to 7 as terminals number them, or -1 for the console's own */
    bool is_bright, is_dim, is_reversed;
};

/* Whether a terminal program draws the console, and not the classic window. */
bool conhost_is_in_terminal(void);
/* Have standard output obey escape sequences. False if it cannot. */
bool conhost_turn_escapes_on(void);

/*
 * Take the keys. If the program crashes, the console is restored and sent `rescue`. With NULL for
 * that, what the window holds is kept, to be put back after conhost_put_cells.
 */
bool conhost_open(const char *rescue, struct error *error);
void conhost_close(void);
/* While the program takes the mouse, the user cannot select text with it. */
void conhost_take_mouse(bool is_taken);

struct conhost_size conhost_measure(void);
/* False if there is none now. */
bool conhost_next_input(struct conhost_input *input);
/* Fill the window, for a console that obeys no escape sequences. */
void conhost_put_cells(const struct conhost_cell *cells, struct conhost_size size);

#endif
