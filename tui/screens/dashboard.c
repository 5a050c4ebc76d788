/* The first screen: the panes of one stream. */
#include "core/monitor.h"
#include "os/giving_way.h"
#include "tui/panes/panes.h"
#include "tui/screens/history.h"
#include "tui/screens/screen.h"

#define SHIFTS_PER_SPAN 30

static unsigned conditions_of(const struct render_context *context)
{
    const struct playback *playback = context->input->playback;

    return (context->snapshot.has_frames ? IF_FRAMES : 0) | (playback != NULL ? IF_REPLAY : 0) |
           (context->cursor != NULL ? IF_CURSOR : 0) |
           (playback != NULL && playback->range != NULL ? IF_RANGE : 0) |
           (context->second.has_frames ? IF_OVERLAY : 0) |
           (context->snapshot.has_frames && context->outline.account->count > 1 ? IF_SECTIONS : 0) |
           (context->snapshot.loads != NULL ? IF_PROBED : 0) | context->conditions;
}

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    screen->layout = layout_plan((struct layout_request){.columns = area.rect.width,
                                                         .rows = area.rect.height,
                                                         .conditions = conditions_of(context),
                                                         .alone = view->options.alone,
                                                         .hidden_panes = view->options.hidden_panes,
                                                         .notices = (int)context->notices.count});
    view->graph.scale = view->track = (struct time_scale){0};
    view->hitch_list = (struct rect){0};
    view->shown_panes = 0;
    for (size_t i = 0; i < pane_count; i++) {
        if (screen->layout.rects[i].height == 0)
            continue;
        view->shown_panes |= pane_bit(&panes[i]);
        if (panes[i].prepare != NULL)
            panes[i].prepare(area_part(area, screen->layout.rects[i]), context, view);
    }
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const bool is_stale = pane_is_stale(context);

    for (size_t i = 0; i < pane_count; i++) {
        struct area part = area_part(area, screen->layout.rects[i]);

        part.is_dimmed = is_stale && !panes[i].stays_bright;
        if (part.rect.height == 0)
            continue;
        give_way();
        panes[i].paint(part, context);
    }
}

static bool act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    static const struct screen_type *const types[] = {
        &help_screen,    &picker_screen,      &warnings_screen,    &hitch_list_screen,
        &history_screen, &time_prompt_screen, &save_prompt_screen, &name_prompt_screen};
    struct view *view = &stack->view;
    const int64_t shift_ns =
        view_span_ns(view, stack->monitor->measure.window_ns) / SHIFTS_PER_SPAN;

    (void)screen;
    if ((action == ACTION_HISTORY && view->history == NULL) ||
        (action == ACTION_NAME_MARK && screen_stack_last_mark(stack) == NULL) ||
        (action == ACTION_SAVE && (stack->playback == NULL || stack->playback->range == NULL)))
        return false;
    if (action == ACTION_HISTORY) {
        view->history->is_open = true;
        stack->request = (struct request){.task = TASK_LIST};
    } else if (action == ACTION_SHIFT_BACK || action == ACTION_SHIFT_ON) {
        stack->request = (struct request){
            REQUEST_SHIFT, .from_ns = action == ACTION_SHIFT_ON ? shift_ns : -shift_ns};
    }
    /* Coming back from the past keeps the pane that is zoomed. */
    if (action == ACTION_BACK && keys_scopes(stack->playback) == SCOPE_PAST)
        view->span_ns = 0;
    else
        view_act(view, stack->monitor, action);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->opener == action)
            screen_stack_push(stack, types[i]);
    /* Live, the list opens on the latest hitch. */
    if (action == ACTION_HITCH_LIST && (keys_scopes(stack->playback) & SCOPE_REPLAY) == 0)
        stack->screens[stack->count - 1].chosen = INT32_MAX;
    return false;
}

static void press(struct view *view, struct mouse event)
{
    const bool is_on_graph = rect_contains(view->graph.scale.rect, event.x, event.y);

    view->drag = (struct drag){.is_pressed =
                                   is_on_graph || rect_contains(view->track.rect, event.x, event.y),
                               .is_on_graph = is_on_graph,
                               .scale = is_on_graph ? view->graph.scale : view->track,
                               .from_x = event.x};
}

/* A drag selects a range. A click puts the cursor in the graph, and seeks in the whole run. */
static struct request follow_button(struct drag *drag, struct mouse event)
{
    const struct rect rect = drag->scale.rect;
    const int x = clamp_int(event.x, rect.x - 1, rect.x + rect.width);
    const enum request_kind click = drag->is_on_graph ? REQUEST_CURSOR : REQUEST_GO_TO;

    drag->has_moved |= x != drag->from_x;
    drag->is_pressed = event.kind == MOUSE_DRAG;
    if (!drag->has_moved && drag->is_pressed)
        return (struct request){0};
    return (struct request){.kind = drag->has_moved ? REQUEST_RANGE : click,
                            .from_ns = time_scale_at(&drag->scale, MIN(x, drag->from_x)),
                            .to_ns = time_scale_at(&drag->scale, MAX(x, drag->from_x) + 1)};
}

/* A click on a box's upper edge gives it all the room, or gives that back. */
static bool zoom_at_title(const struct screen *screen, struct view *view, struct mouse event)
{
    for (size_t i = 0; i < pane_count; i++) {
        const struct rect rect = screen->layout.rects[i];

        if (pane_can_be_alone(&panes[i]) && i != PANE_GLANCE && rect.height >= 4 &&
            event.y == rect.y && rect_contains(rect, event.x, event.y)) {
            view->options.alone = view->options.alone == &panes[i] ? NULL : &panes[i];
            return true;
        }
    }
    return false;
}

static enum action mouse(struct screen_stack *stack, struct screen *screen, struct mouse event)
{
    struct view *view = &stack->view;
    struct request request = {0};

    if (mouse_wheel_action(event) != ACTION_NONE)
        return mouse_wheel_action(event);
    if (event.kind == MOUSE_PRESS && zoom_at_title(screen, view, event))
        return ACTION_NONE;
    if (event.kind == MOUSE_PRESS && rect_contains(view->hitch_list, event.x, event.y)) {
        const int64_t end_ns = view->listed_ns[event.y - view->hitch_list.y];

        if (end_ns == 0)
            screen_stack_push(stack, &hitch_list_screen);
        else
            request = (struct request){REQUEST_CURSOR, .from_ns = end_ns, .to_ns = end_ns};
    } else if (event.kind == MOUSE_PRESS) {
        press(view, event);
    } else if (view->drag.is_pressed) {
        request = follow_button(&view->drag, event);
    }
    if (request.kind != REQUEST_NONE)
        stack->request = request;
    return ACTION_NONE;
}

const struct screen_type dashboard_screen = {
    .lay_out = lay_out, .paint = paint, .act = act, .mouse = mouse};
