/* The colour and weight of each style. */
#ifndef FRAMETAIL_TUI_STYLES_H
#define FRAMETAIL_TUI_STYLES_H

#include "tui/canvas.h"

/* As terminals number them. */
enum basic_colour {
    OWN_COLOUR = -1,
    BASIC_RED = 1,
    BASIC_GREEN = 2,
    BASIC_MAGENTA = 5,
    BASIC_CYAN = 6
};

struct style_info {
    int of_256; /* or OWN_COLOUR */
    enum basic_colour of_8;
    bool is_bold, is_reversed;
    bool is_dim; /* where its grey, which is one of the 256, cannot be had */
};

extern const struct style_info style_info[STYLE_COUNT];

/* Whether NO_COLOR leaves colours to be used. */
bool styles_may_have_colour(void);

#endif
