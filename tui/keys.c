#include "tui/keys.h"

#include "core/input_status.h"

#define CONTROL_L 12
#define MODIFIER_BITS 28
#define NUMBER_MOST 99999

enum { BUTTON_LEFT = 0, BUTTON_LEFT_MOVED = 32, BUTTON_WHEEL_UP = 64, BUTTON_WHEEL_DOWN = 65 };

/* The hints are shown in this order, as many as fit. */
const struct binding bindings[] = {
    {'q', ACTION_QUIT, SCOPE_ALWAYS, "q", "quit", "quit"},
    {'?', ACTION_HELP, SCOPE_ALWAYS, "?", "this help", "help"},
    {' ', ACTION_PAUSE, SCOPE_ALWAYS, "space", "pause the picture", "pause"},
    {'<', ACTION_SHIFT_BACK, SCOPE_OVERLAY, "</>", "shift B back, forward", "shift B"},
    {'>', ACTION_SHIFT_ON, .scope = SCOPE_OVERLAY},
    {INPUT_LEFT, ACTION_SECONDS_BACK, SCOPE_REPLAY, "Left/Right", "seek by 5 s", "seek"},
    {INPUT_RIGHT, ACTION_SECONDS_ON, .scope = SCOPE_REPLAY},
    {'n', ACTION_HITCH_ON, SCOPE_ALWAYS, "n/N", "next, previous hitch", "hitch"},
    {'N', ACTION_HITCH_BACK, .scope = SCOPE_ALWAYS},
    {'h', ACTION_HITCH_LIST, SCOPE_ALWAYS, "h", "list the hitches", "list"},
    {'a', ACTION_RANGE_START, SCOPE_REPLAY, "a/b", "start, end of a range", "range"},
    {'b', ACTION_RANGE_END, .scope = SCOPE_REPLAY},
    {'s', ACTION_SAVE, SCOPE_REPLAY, "s", "save the range", NULL},
    {'d', ACTION_DROP, SCOPE_REPLAY, "d", "drop, restore a section", "drop"},
    {'t', ACTION_GO_TO, SCOPE_REPLAY, "t", "go to a time", "time"},
    {'[', ACTION_SLOWER, SCOPE_REPLAY, "[/]", "slower, faster", "speed"},
    {']', ACTION_FASTER, .scope = SCOPE_REPLAY},
    {',', ACTION_FRAME_BACK, SCOPE_REPLAY, ",/.", "cursor by one frame", "frame"},
    {'.', ACTION_FRAME_ON, .scope = SCOPE_REPLAY},
    {INPUT_PAGE_UP, ACTION_MINUTE_BACK, SCOPE_REPLAY, "PgUp/PgDn", "seek by 1 min", NULL},
    {INPUT_PAGE_DOWN, ACTION_MINUTE_ON, .scope = SCOPE_REPLAY},
    {INPUT_HOME, ACTION_START, SCOPE_REPLAY, "Home/End", "start, end", NULL},
    {INPUT_END, ACTION_END, .scope = SCOPE_REPLAY},
    {'o', ACTION_LOOP, SCOPE_REPLAY, "o", "loop", NULL},
    {'r', ACTION_RESET, SCOPE_ALWAYS, "r", "reset the figures", "reset"},
    {'g', ACTION_GLANCE, SCOPE_ALWAYS, "g", "glance view", "glance"},
    {'+', ACTION_WIDEN, SCOPE_ALWAYS, "+/-", "wider, narrower window", "window"},
    {'=', ACTION_WIDEN, .scope = SCOPE_ALWAYS}, /* the plus needs Shift on many keyboards */
    {'-', ACTION_NARROW, .scope = SCOPE_ALWAYS},
    {'l', ACTION_LOWS, SCOPE_ALWAYS, "l", "next kind of low", "lows"},
    {'z', ACTION_ZOOM_PANE, SCOPE_ALWAYS, "z", "zoom the next pane", "zoom"},
    {'f', ACTION_SERIES, SCOPE_ALWAYS, "f", "next series of frames", "frames"},
    {'p', ACTION_PICK, SCOPE_ALWAYS, "p", "pick a process", "process"},
    {'u', ACTION_UNIT, SCOPE_ALWAYS, "u", "graph in ms or FPS", "ms/FPS"},
    {'m', ACTION_MARK, SCOPE_ALWAYS, "m", "mark: begin a section", "mark"},
    {INPUT_UP, ACTION_ZOOM_IN, SCOPE_ALWAYS, "Up/Down", "zoom the graph in, out", "zoom graph"},
    {INPUT_DOWN, ACTION_ZOOM_OUT, .scope = SCOPE_ALWAYS},
    {'H', ACTION_HISTORY, SCOPE_ALWAYS, "H", "history of launches", "history"},
    {'w', ACTION_WARNINGS, SCOPE_ALWAYS, "w", "warnings in full", NULL},
    {'M', ACTION_MOUSE, SCOPE_ALWAYS, "M", "mouse off, on", NULL},
    {INPUT_ESCAPE, ACTION_BACK, SCOPE_ALWAYS, "Esc", "back to all panes", NULL},
    {INPUT_ENTER, ACTION_BACK, .scope = SCOPE_ALWAYS},
    {CONTROL_L, ACTION_REDRAW, SCOPE_ALWAYS, "Ctrl-L", "redraw", NULL},
};

const size_t binding_count = COUNT_OF(bindings);

enum key_scope keys_scope(const struct playback *playback)
{
    if (playback == NULL)
        return SCOPE_ALWAYS;
    return playback->overlay == NULL ? SCOPE_REPLAY : SCOPE_OVERLAY;
}

enum action keys_action(int key, enum key_scope scope)
{
    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
        if (binding->key == key && binding->scope <= scope)
            return binding->action;
    return ACTION_NONE;
}

int key_of_byte(int byte)
{
    if (byte == '\r')
        return INPUT_ENTER;
    return byte == '\b' ? INPUT_BACKSPACE : byte;
}

static enum mouse_kind kind_of(int button, bool is_down)
{
    switch (button & ~MODIFIER_BITS) {
    case BUTTON_LEFT:
        return is_down ? MOUSE_PRESS : MOUSE_RELEASE;
    case BUTTON_LEFT_MOVED:
        return MOUSE_DRAG;
    case BUTTON_WHEEL_UP:
        return MOUSE_WHEEL_UP;
    case BUTTON_WHEEL_DOWN:
        return MOUSE_WHEEL_DOWN;
    default:
        return MOUSE_NONE;
    }
}

struct mouse mouse_read(struct mouse_reader *reader, int byte)
{
    int *numbers = reader->numbers;
    struct mouse mouse = {0};

    if (byte >= '0' && byte <= '9') {
        numbers[reader->count] = MIN(10 * numbers[reader->count] + byte - '0', NUMBER_MOST);
    } else if (byte == ';' && reader->count < 2) {
        reader->count++;
    } else {
        if (reader->count == 2 && (byte == 'M' || byte == 'm'))
            mouse =
                (struct mouse){kind_of(numbers[0], byte == 'M'), numbers[1] - 1, numbers[2] - 1};
        *reader = (struct mouse_reader){0};
    }
    return mouse;
}
