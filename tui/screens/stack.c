#include "tui/screens/stack.h"

void screen_stack_start(struct screen_stack *stack, struct display_options display)
{
    *stack = (struct screen_stack){.view = {.display = display}};
    screen_stack_push(stack, &dashboard_screen);
}

void screen_stack_push(struct screen_stack *stack, const struct screen_type *type)
{
    ASSERT(stack->count < SCREENS_MAX);
    ASSERT(stack->count > 0 || !type->is_popup);
    stack->screens[stack->count++] = (struct screen){.type = type};
}

/* The index of the topmost screen that is not a popup. It hides those under it. */
static size_t lowest_shown(const struct screen_stack *stack)
{
    size_t i = stack->count - 1;

    while (stack->screens[i].type->is_popup)
        i--;
    return i;
}

static struct screen_subject subject_of(struct screen_stack *stack, struct monitor *monitor)
{
    return (struct screen_subject){&stack->view, monitor, stack->playback};
}

static void carry_out(struct screen_stack *stack, size_t index, const struct screen_reply *reply)
{
    if (reply->closes) {
        ASSERT(index > 0);
        stack->count = index;
    }
    if (reply->opens != NULL)
        screen_stack_push(stack, reply->opens);
    if (request_is_made(&reply->request))
        stack->request = reply->request;
}

bool screen_stack_act(struct screen_stack *stack, struct monitor *monitor, enum action action)
{
    const size_t lowest = lowest_shown(stack);

    for (size_t i = stack->count; i-- > lowest;) {
        struct screen *screen = &stack->screens[i];
        const struct screen_reply reply =
            screen->type->act(screen, subject_of(stack, monitor), action);

        carry_out(stack, i, &reply);
        if (reply.is_used_up)
            return false;
    }
    return true;
}

bool screen_stack_key(struct screen_stack *stack, struct monitor *monitor, int key,
                      enum action *action)
{
    struct screen *top = &stack->screens[stack->count - 1];
    struct screen_reply reply = {0};

    if (top->type->key != NULL)
        reply = top->type->key(top, subject_of(stack, monitor), key);
    carry_out(stack, stack->count - 1, &reply);
    *action = keys_action(key, keys_scope(stack->playback));
    return !reply.is_used_up;
}

bool screen_stack_mouse(struct screen_stack *stack, struct monitor *monitor, struct mouse mouse,
                        enum action *action)
{
    struct screen *top = &stack->screens[stack->count - 1];
    const struct screen_reply reply = top->type->mouse(top, subject_of(stack, monitor), mouse);

    carry_out(stack, stack->count - 1, &reply);
    *action = reply.action;
    return reply.action != ACTION_NONE;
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
    for (size_t i = lowest_shown(stack); i < stack->count; i++) {
        struct screen *screen = &stack->screens[i];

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
                       const struct monitor *monitor, const struct input_status *input,
                       bool is_frozen)
{
    struct render_context context;

    render_begin(&context, monitor, input, &stack->view, is_frozen);
    screen_stack_lay_out(stack, canvas, &context);
    screen_stack_paint(stack, canvas, &context);
    render_end(&context);
}
