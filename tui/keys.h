/* Keys and the mouse. One table turns keys into actions, and feeds the help and the hints. */
#ifndef FRAMETAIL_TUI_KEYS_H
#define FRAMETAIL_TUI_KEYS_H

#include "base/base.h"

struct playback;

/* Other keys are their characters. */
enum key {
    INPUT_NONE,
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 27,
    INPUT_BACKSPACE = 127,
    INPUT_UP = 256,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END
};

enum action {
    ACTION_NONE,
    ACTION_QUIT,
    ACTION_PAUSE,
    ACTION_RESET,
    ACTION_WIDEN,
    ACTION_NARROW,
    ACTION_LOWS,
    ACTION_SERIES,
    ACTION_PICK,
    ACTION_UNIT,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_GLANCE,
    ACTION_ZOOM_PANE,
    ACTION_MARK,
    ACTION_NAME_MARK,
    ACTION_SAVE_VIEW,
    ACTION_DEMO,
    ACTION_WARNINGS,
    ACTION_HELP,
    ACTION_HITCH_LIST,
    ACTION_HISTORY,
    ACTION_MOUSE,
    ACTION_BACK,
    ACTION_REDRAW,
    ACTION_SECONDS_BACK,
    ACTION_SECONDS_ON,
    ACTION_MINUTE_BACK,
    ACTION_MINUTE_ON,
    ACTION_START,
    ACTION_END,
    ACTION_HITCH_BACK,
    ACTION_HITCH_ON,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_FRAME_BACK,
    ACTION_FRAME_ON,
    ACTION_LOOP,
    ACTION_GO_TO,
    ACTION_RANGE_START,
    ACTION_RANGE_END,
    ACTION_SAVE,
    ACTION_DROP,
    ACTION_SHIFT_BACK,
    ACTION_SHIFT_ON,
};

/* Where a key works, as bits of a set. */
enum key_scope {
    SCOPE_WAITING = 1 << 0, /* for the first frame */
    SCOPE_FREE = 1 << 1,    /* the same, in a session that may be left for the demo */
    SCOPE_LIVE = 1 << 2,
    SCOPE_PAST = 1 << 3, /* of a live view */
    SCOPE_REPLAY = 1 << 4,
    SCOPE_OVERLAY = 1 << 5,
    SCOPE_PLAYER = SCOPE_PAST | SCOPE_REPLAY,
    SCOPE_FRAMES = SCOPE_LIVE | SCOPE_PLAYER,
    SCOPE_ALWAYS = SCOPE_WAITING | SCOPE_FRAMES,
};

struct binding {
    int key;
    enum action action;
    unsigned scopes;
    const char *name; /* NULL if the help names it with a row above */
    const char *help;
    const char *hint; /* for the bottom line, or NULL */
};

extern const struct binding bindings[];
extern const size_t binding_count;

/* The scopes of a view that has frames. */
unsigned keys_scopes(const struct playback *playback);
enum action keys_action(int key, unsigned scopes);
/* The key that a name such as "Up/Down" has at one of its bytes, or past its end the first. */
int keys_named(const char *name, size_t at);
/* Terminals differ in what they send for Enter and Backspace. */
int key_of_byte(int byte);

/* The terminal reports buttons, and movement while one is held, in xterm's SGR form. */
#define MOUSE_ON "\033[?1002h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1002l"
#define MOUSE_REPORT_START "\033[<"

enum mouse_kind {
    MOUSE_NONE,
    MOUSE_PRESS,
    MOUSE_DRAG,
    MOUSE_RELEASE,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN
};

/* Only the left button counts. Cells count from 0. */
struct mouse {
    enum mouse_kind kind;
    int x, y;
};

/* Set `is_reading` when MOUSE_REPORT_START has come. */
struct mouse_reader {
    bool is_reading;
    int numbers[3];
    size_t count;
};

/* Take the next byte of a report. The kind is MOUSE_NONE until a report of use is whole. */
struct mouse mouse_read(struct mouse_reader *reader, int byte);

/* The wheel does what the Up and Down keys do. ACTION_NONE for the button. */
static inline enum action mouse_wheel_action(struct mouse mouse)
{
    if (mouse.kind == MOUSE_WHEEL_UP)
        return ACTION_ZOOM_IN;
    return mouse.kind == MOUSE_WHEEL_DOWN ? ACTION_ZOOM_OUT : ACTION_NONE;
}

#endif
