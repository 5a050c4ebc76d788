#include "tui/screens/screen.h"

#include <string.h>

#include "core/monitor.h"

#define WHEEL_LINES 3
#define SHOWN_SIZE 1024

void screen_stack_start(struct screen_stack *stack, struct monitor *monitor,
                        struct display_options display)
{
    *stack = (struct screen_stack){.view = {.display = display}, .monitor = monitor};
    screen_stack_push(stack, &dashboard_screen);
}

void screen_stack_push(struct screen_stack *stack, const struct screen_type *type)
{
    ASSERT(stack->count < SCREENS_MAX);
    ASSERT(stack->count > 0 || !type->is_popup);
    stack->screens[stack->count++] = (struct screen){.type = type};
}

void screen_stack_close(struct screen_stack *stack, const struct screen *screen)
{
    ASSERT(screen > stack->screens && screen < stack->screens + stack->count);
    stack->count = (size_t)(screen - stack->screens);
}

/* The index of the topmost screen that is not a popup. It hides those under it. */
static size_t lowest_shown(const struct screen_stack *stack)
{
    size_t i = stack->count - 1;

    while (stack->screens[i].type->is_popup)
        i--;
    return i;
}

bool screen_stack_act(struct screen_stack *stack, enum action action)
{
    const size_t lowest = lowest_shown(stack);

    for (size_t i = stack->count; i-- > lowest;)
        if (stack->screens[i].type->act(stack, &stack->screens[i], action))
            return false;
    return true;
}

bool screen_stack_key(struct screen_stack *stack, int key)
{
    struct screen *top = &stack->screens[stack->count - 1];

    return top->type->key == NULL || !top->type->key(stack, top, key);
}

enum action screen_stack_mouse(struct screen_stack *stack, struct mouse mouse)
{
    struct screen *top = &stack->screens[stack->count - 1];

    return top->type->mouse(stack, top, mouse);
}

const struct mark *screen_stack_last_mark(const struct screen_stack *stack)
{
    const struct stream *shown = monitor_followed(stack->monitor);
    const struct marks *marks = &(stack->whole != NULL ? stack->whole : stack->monitor)->marks;
    const struct mark *last = NULL;

    for (const struct mark *mark = NULL;
         shown != NULL && (mark = marks_next(marks, shown->run_key, mark)) != NULL;)
        if (mark->at_ns <= shown->run->axis.now_ns + NS_PER_MS &&
            (last == NULL || mark->at_ns > last->at_ns))
            last = mark;
    return last;
}

static struct area whole_area(struct canvas *canvas)
{
    return (struct area){.canvas = canvas, .rect = {0, 0, canvas->columns, canvas->rows}};
}

void screen_stack_lay_out(struct screen_stack *stack, struct canvas *canvas,
                          const struct render_context *context)
{
    ASSERT(context->view == &stack->view);
    stack->playback = context->input->playback;
    stack->whole = context->input->whole;
    for (size_t i = lowest_shown(stack); i < stack->count; i++) {
        struct screen *screen = &stack->screens[i];

        screen->rect = whole_area(canvas).rect;
        screen->type->lay_out(screen, whole_area(canvas), context, &stack->view);
    }
}

void screen_stack_paint(const struct screen_stack *stack, struct canvas *canvas,
                        const struct render_context *context)
{
    for (size_t i = lowest_shown(stack); i < stack->count; i++) {
        const struct screen *screen = &stack->screens[i];

        screen->type->paint(screen, area_part(whole_area(canvas), screen->rect), context);
    }
}

void screen_stack_draw(struct screen_stack *stack, struct canvas *canvas,
                       const struct input_status *input)
{
    struct render_context context;

    render_begin(&context, stack->monitor, input, &stack->view);
    screen_stack_lay_out(stack, canvas, &context);
    screen_stack_paint(stack, canvas, &context);
    render_end(&context);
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

bool popup_act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    const int step = popup_step(action);

    screen->scroll += step;
    if (step == 0 && action != ACTION_REDRAW)
        screen_stack_close(stack, screen);
    return step != 0 || action == ACTION_BACK || action == screen->type->opener;
}

enum action popup_mouse(struct screen_stack *stack, struct screen *screen, struct mouse mouse)
{
    if (mouse.kind == MOUSE_PRESS)
        screen_stack_close(stack, screen);
    return mouse_wheel_action(mouse);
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
            return clamp_int(chosen + steps[i][1], 0, lines - 1);
    return -1;
}

int list_wheel(int chosen, int lines, struct mouse mouse)
{
    const int step = popup_step(mouse_wheel_action(mouse));

    return step != 0 ? clamp_int(chosen + step * WHEEL_LINES, 0, lines - 1) : -1;
}

int list_scroll(int scroll, int chosen, int lines, int rows)
{
    return clamp_int(MAX(scroll, chosen + 1 - rows), 0, MIN(chosen, lines - rows));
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
