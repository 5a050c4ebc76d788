/* The first screen: the panes of one stream. */
#include "core/monitor.h"
#include "tui/screens/history.h"
#include "tui/screens/screen.h"

#define SHIFTS_PER_SPAN 30

static unsigned conditions_of(const struct render_context *context)
{
    const struct playback *playback = context->input->playback;

    return (context->snapshot.has_frames ? IF_FRAMES : 0) | (playback != NULL ? IF_REPLAY : 0) |
           (context->cursor != NULL || context->hitch != NULL ? IF_CURSOR : 0) |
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
                                                         .alone = view->alone,
                                                         .hidden_panes = view->options.hidden_panes,
                                                         .notices = (int)context->notices.count});
    view->graph.scale = view->track = (struct time_scale){0};
    view->hitch_list = (struct rect){0};
    for (size_t i = 0; i < pane_count; i++)
        if (panes[i].prepare != NULL && screen->layout.rects[i].height > 0)
            panes[i].prepare(area_part(area, screen->layout.rects[i]), context, view);
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const bool is_stale = context->input->state == STATE_STALE && !context->is_frozen;

    for (size_t i = 0; i < pane_count; i++) {
        struct area part = area_part(area, screen->layout.rects[i]);

        part.is_dimmed = is_stale && !panes[i].stays_bright;
        if (part.rect.height > 0)
            panes[i].paint(part, context);
    }
}

static bool act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    static const struct screen_type *const types[] = {
        &help_screen,    &picker_screen,      &warnings_screen,   &hitch_list_screen,
        &history_screen, &time_prompt_screen, &save_prompt_screen};
    struct view *view = &stack->view;
    const int64_t shift_ns =
        view_span_ns(view, stack->monitor->measure.window_ns) / SHIFTS_PER_SPAN;

    (void)screen;
    if ((action == ACTION_HISTORY && view->history == NULL) ||
        (action == ACTION_SAVE && (stack->playback == NULL || stack->playback->range == NULL)))
        return false;
    if (action == ACTION_HISTORY) {
        view->history->is_open = true;
        stack->request = (struct request){.task = TASK_LIST};
    } else if (action == ACTION_SHIFT_BACK || action == ACTION_SHIFT_ON) {
        stack->request = (struct request){
            REQUEST_SHIFT, .from_ns = action == ACTION_SHIFT_ON ? shift_ns : -shift_ns};
    }
    view_act(view, stack->monitor, action);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->opener == action)
            screen_stack_push(stack, types[i]);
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

/* Live there is no cursor, so a click in the graph chooses the hitch that is there. */
static void choose_hitch_within(struct screen_stack *stack, const struct request *request)
{
    const struct snapshot snapshot = snapshot_of_followed(stack->monitor, stack->view.display);
    const int64_t slack_ns = request->to_ns - request->from_ns;
    const struct hitch *hitch = NULL;

    for (size_t age = 0; snapshot_has_intervals(&snapshot) &&
                         (hitch = hitch_list_recent(snapshot.hitch_list, age)) != NULL;
         age++)
        if (hitch->end_ns > request->from_ns - slack_ns &&
            hitch->start_ns < request->to_ns + slack_ns)
            view_choose_hitch(&stack->view, stack->monitor, hitch->first_end_ns);
}

static enum action mouse(struct screen_stack *stack, struct screen *screen, struct mouse event)
{
    struct view *view = &stack->view;
    struct request request = {0};

    (void)screen;
    if (mouse_wheel_action(event) != ACTION_NONE)
        return mouse_wheel_action(event);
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
    if (stack->playback == NULL && request.kind == REQUEST_CURSOR)
        choose_hitch_within(stack, &request);
    if (request.kind != REQUEST_NONE)
        stack->request = request;
    return ACTION_NONE;
}

const struct screen_type dashboard_screen = {
    .lay_out = lay_out, .paint = paint, .act = act, .mouse = mouse};
