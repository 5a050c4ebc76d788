#include "tui/keys.h"

#include "base/text.h"
#include "core/input_status.h"

#define CONTROL_L 12
#define MODIFIER_BITS 28
#define NUMBER_MOST 99999

enum { BUTTON_LEFT = 0, BUTTON_LEFT_MOVED = 32, BUTTON_WHEEL_UP = 64, BUTTON_WHEEL_DOWN = 65 };

/* The hints are shown in this order, as many as fit. */
const struct binding bindings[] = {
    {INPUT_ESCAPE, ACTION_BACK, SCOPE_PAST, "Esc", "back to the present", "back to live"},
    {'q', ACTION_QUIT, SCOPE_ALWAYS, "q", "quit", "quit"},
    {'?', ACTION_HELP, SCOPE_ALWAYS, "?", "this help", "help"},
    {'d', ACTION_DEMO, SCOPE_FREE, "d", "try it on a simulated game", "demo"},
    {' ', ACTION_PAUSE, SCOPE_FRAMES, "space", "pause the picture", "pause"},
    {'<', ACTION_SHIFT_BACK, SCOPE_OVERLAY, "</>", "shift B back, forward", "shift B"},
    {'>', ACTION_SHIFT_ON, .scopes = SCOPE_OVERLAY},
    {INPUT_LEFT, ACTION_SECONDS_BACK, SCOPE_PLAYER, "Left/Right", "seek by 5 s", "seek"},
    {INPUT_RIGHT, ACTION_SECONDS_ON, .scopes = SCOPE_PLAYER},
    {'n', ACTION_HITCH_ON, SCOPE_PLAYER, "n/N", "next, previous hitch", "hitch"},
    {'N', ACTION_HITCH_BACK, SCOPE_LIVE, "N", "go back to the last hitch", "last hitch"},
    {'N', ACTION_HITCH_BACK, .scopes = SCOPE_PLAYER},
    {'n', ACTION_HITCH_BACK, .scopes = SCOPE_LIVE},
    {'h', ACTION_HITCH_LIST, SCOPE_FRAMES, "h", "list the hitches", "list"},
    {'a', ACTION_RANGE_START, SCOPE_PLAYER, "a/b", "start, end of a range", "range"},
    {'b', ACTION_RANGE_END, .scopes = SCOPE_PLAYER},
    {'s', ACTION_SAVE, SCOPE_PLAYER, "s", "save the range", NULL},
    {'d', ACTION_DROP, SCOPE_REPLAY, "d", "drop, restore a section", "drop"},
    {'t', ACTION_GO_TO, SCOPE_PLAYER, "t", "go to a time", "time"},
    {'[', ACTION_SLOWER, SCOPE_PLAYER, "[/]", "slower, faster", "speed"},
    {']', ACTION_FASTER, .scopes = SCOPE_PLAYER},
    {',', ACTION_FRAME_BACK, SCOPE_PLAYER, ",/.", "cursor by one frame", "frame"},
    {'.', ACTION_FRAME_ON, .scopes = SCOPE_PLAYER},
    {INPUT_PAGE_UP, ACTION_MINUTE_BACK, SCOPE_PLAYER, "PgUp/PgDn", "seek by 1 min", NULL},
    {INPUT_PAGE_DOWN, ACTION_MINUTE_ON, .scopes = SCOPE_PLAYER},
    {INPUT_HOME, ACTION_START, SCOPE_PLAYER, "Home/End", "start, end", NULL},
    {INPUT_END, ACTION_END, .scopes = SCOPE_PLAYER},
    {'o', ACTION_LOOP, SCOPE_REPLAY, "o", "loop", NULL},
    {'m', ACTION_MARK, SCOPE_FRAMES, "m", "mark: did a change help?", "mark"},
    {INPUT_ENTER, ACTION_NAME_MARK, SCOPE_FRAMES, "Enter", "name the last mark", NULL},
    {'g', ACTION_GLANCE, SCOPE_FRAMES, "g", "glance view", "glance"},
    {INPUT_LEFT, ACTION_SECONDS_BACK, SCOPE_LIVE, "Left", "go back by 5 s", "go back"},
    {INPUT_PAGE_UP, ACTION_MINUTE_BACK, SCOPE_LIVE, "PgUp", "go back by 1 min", NULL},
    {INPUT_HOME, ACTION_START, .scopes = SCOPE_LIVE},
    {',', ACTION_FRAME_BACK, .scopes = SCOPE_LIVE},
    {'t', ACTION_GO_TO, SCOPE_LIVE, "t", "go back to a time", NULL},
    {'r', ACTION_RESET, SCOPE_LIVE | SCOPE_REPLAY, "r", "reset the figures", "reset"},
    {'+', ACTION_WIDEN, SCOPE_FRAMES, "+/-", "wider, narrower window", "window"},
    {'=', ACTION_WIDEN, .scopes = SCOPE_FRAMES}, /* the plus needs Shift on many keyboards */
    {'-', ACTION_NARROW, .scopes = SCOPE_FRAMES},
    {'l', ACTION_LOWS, SCOPE_FRAMES, "l", "next kind of low", "lows"},
    {'z', ACTION_ZOOM_PANE, SCOPE_FRAMES, "z", "zoom the next pane", "zoom"},
    {'f', ACTION_SERIES, SCOPE_FRAMES, "f", "count other frames", "frames"},
    {'p', ACTION_PICK, SCOPE_FRAMES, "p", "pick a program", "process"},
    {'u', ACTION_UNIT, SCOPE_FRAMES, "u", "graph in ms or FPS", "ms/FPS"},
    {INPUT_UP, ACTION_ZOOM_IN, SCOPE_FRAMES, "Up/Down", "zoom the graph in, out", "zoom graph"},
    {INPUT_DOWN, ACTION_ZOOM_OUT, .scopes = SCOPE_FRAMES},
    {'w', ACTION_WARNINGS, SCOPE_FRAMES, "w", "warnings in full", "warnings"},
    {'H', ACTION_HISTORY, SCOPE_ALWAYS, "H", "history of past runs", "history"},
    {'S', ACTION_SAVE_VIEW, SCOPE_FRAMES, "S", "start with this view", "save view"},
    {'M', ACTION_MOUSE, SCOPE_ALWAYS, "M", "turn the mouse off, on", NULL},
    {INPUT_ESCAPE, ACTION_BACK, SCOPE_LIVE | SCOPE_REPLAY, "Esc", "back to all panes", NULL},
    {CONTROL_L, ACTION_REDRAW, SCOPE_ALWAYS, "Ctrl-L", "redraw", NULL},
};

const size_t binding_count = COUNT_OF(bindings);

unsigned keys_scopes(const struct playback *playback)
{
    if (playback == NULL)
        return SCOPE_LIVE;
    if (playback->is_of_live)
        return SCOPE_PAST;
    return playback->overlay == NULL ? SCOPE_REPLAY : SCOPE_REPLAY | SCOPE_OVERLAY;
}

enum action keys_action(int key, unsigned scopes)
{
    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
        if (binding->key == key && (binding->scopes & scopes) != 0)
            return binding->action;
    return ACTION_NONE;
}

int keys_named(const char *name, size_t at)
{
    static const struct {
        const char *name;
        int key;
    } words[] = {{"space", ' '},        {"Enter", INPUT_ENTER}, {"Esc", INPUT_ESCAPE},
                 {"Up", INPUT_UP},      {"Down", INPUT_DOWN},   {"Left", INPUT_LEFT},
                 {"Right", INPUT_RIGHT}};
    /* A slash that comes first is a key itself. */
    const size_t first_length = 1 + strcspn(name + 1, "/");
    const struct span word = at > first_length && at < strlen(name)
                                 ? span_of(name + first_length + 1)
                                 : (struct span){name, first_length};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_equals(word, span_of(words[i].name)))
            return words[i].key;
    ASSERT(word.length == 1);
    return word.text[0];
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
