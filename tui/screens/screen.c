#include "tui/screens/screen.h"

#include <string.h>

#define WHEEL_LINES 3
#define SHOWN_SIZE 1024

const struct screen_type *screen_opened_by(enum action action)
{
    static const struct screen_type *const types[] = {
        &help_screen,    &picker_screen,      &warnings_screen,   &hitch_list_screen,
        &history_screen, &time_prompt_screen, &save_prompt_screen};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->opener == action)
            return types[i];
    return NULL;
}

int popup_lines(struct area area, int columns, const char *text)
{
    columns = MIN(columns, area.rect.width - POPUP_BORDER_COLUMNS);
    /* Text that is wrapped in an area of no height is only counted. */
    return area_wrap(area_cut(area, 0, 0, columns, 0), 0, STYLE_PLAIN, text);
}

struct rect popup_rect(struct area area, int columns, int lines)
{
    const int width = MIN(columns + POPUP_BORDER_COLUMNS, area.rect.width);
    const int height = MIN(lines + POPUP_BORDER_ROWS, area.rect.height);

    return (struct rect){(area.rect.width - width) / 2, (area.rect.height - height) / 2, width,
                         height};
}

void popup_place(struct screen *screen, struct area area, int columns, int lines)
{
    screen->rect = popup_rect(area, columns, lines);
    screen->lines = lines;
    screen->scroll = clamp_int(screen->scroll, 0, lines + POPUP_BORDER_ROWS - screen->rect.height);
}

struct area popup_box(const struct screen *screen, struct area area, const char *title)
{
    const bool has_more = screen->lines + POPUP_BORDER_ROWS > area.rect.height;

    area_fill(area, STYLE_PLAIN, ' ');
    return area_box(area,
                    (struct captions){.title = title,
                                      .bottom_right = has_more ? "Up/Down: more" : "Esc closes"});
}

int popup_step(enum action action)
{
    return action == ACTION_ZOOM_IN ? -1 : action == ACTION_ZOOM_OUT;
}

struct screen_reply popup_act(struct screen *screen, struct screen_subject subject,
                              enum action action)
{
    const int step = popup_step(action);

    (void)subject;
    screen->scroll += step;
    return (struct screen_reply){.is_used_up = step != 0 || action == ACTION_BACK ||
                                               action == screen->type->opener,
                                 .closes = step == 0 && action != ACTION_REDRAW};
}

struct screen_reply popup_mouse(struct screen *screen, struct screen_subject subject,
                                struct mouse mouse)
{
    (void)screen, (void)subject;
    return (struct screen_reply){.closes = mouse.kind == MOUSE_PRESS,
                                 .action = mouse_is_wheel(mouse) ? mouse_wheel_action(mouse)
                                                                 : ACTION_NONE};
}

int list_move(int chosen, int lines, int rows, int key)
{
    const int steps[][2] = {{INPUT_UP, -1},
                            {INPUT_DOWN, 1},
                            {'k', -1},
                            {'j', 1},
                            {INPUT_PAGE_UP, -rows},
                            {INPUT_PAGE_DOWN, rows},
                            {INPUT_HOME, -lines},
                            {INPUT_END, lines}};

    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i][0] == key)
            return MAX(MIN(chosen + steps[i][1], lines - 1), 0);
    return -1;
}

int list_wheel(int chosen, int lines, struct mouse mouse)
{
    ASSERT(mouse_is_wheel(mouse));
    return list_move(chosen, lines, WHEEL_LINES,
                     mouse.kind == MOUSE_WHEEL_UP ? INPUT_PAGE_UP : INPUT_PAGE_DOWN);
}

int list_scroll(int scroll, int chosen, int lines, int rows)
{
    return MAX(MIN(MIN(MAX(scroll, chosen + 1 - rows), chosen), lines - rows), 0);
}

bool typing_key(char *text, size_t size, int key)
{
    size_t length = strlen(text);

    if (key < ' ' || key > UINT8_MAX)
        return false;
    if (key == INPUT_BACKSPACE) {
        while (length > 0 && (text[--length] & 0xC0) == 0x80)
            continue;
    } else if (length + 1 < size) {
        text[length++] = (char)key;
    }
    text[length] = '\0';
    return true;
}

void typing_paint(struct area line, const char *text)
{
    char clean[SHOWN_SIZE];

    text_clean(clean, sizeof clean, span_of(text));

    struct span rest = span_of(clean);
    while (rest.length > 0 && text_width(rest.text) >= line.rect.width)
        text_next(&rest);
    area_put(line, area_text(line, 0, 0, STYLE_VALUE, rest.text), 0, STYLE_SELECTED, ' ');
}
