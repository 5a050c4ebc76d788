#include "tui/dashboard.h"

#include <stdlib.h>

#include "core/monitor.h"
#include "os/clock.h"
#include "tui/screens/history.h"
#include "tui/screens/screen.h"
#include "tui/terminal.h"

#define LOW_BANDWIDTH_SPACING_NS (480 * NS_PER_MS)

struct dashboard {
    struct dashboard_options options;
    struct terminal *terminal;
    struct monitor *monitor;
    struct monitor *frozen; /* the copy that a paused live view shows, or NULL */
    struct screen_stack stack;
    uint64_t shown_digest;
    int64_t shown_ns;
    bool is_urgent; /* the user is waiting for the next picture */
};

static void thaw(struct dashboard *dashboard)
{
    monitor_free(dashboard->frozen);
    dashboard->frozen = NULL;
    dashboard->stack.monitor = dashboard->monitor;
}

/* Mark the last moment on the screen, which in a paused view lies some time back. */
static void mark(const struct dashboard *dashboard)
{
    const struct stream *shown = monitor_followed(dashboard->stack.monitor);

    if (shown == NULL)
        return;

    const struct stream *live =
        streams_find_run(&dashboard->monitor->streams, stream_run_key(shown));
    struct log_event event = {
        .kind = EVENT_MARK, .text = shown->id.process, .origin = shown->id.origin};
    if (dashboard->frozen != NULL)
        monitor_event(dashboard->frozen, &event);
    if (live != NULL) {
        event.origin = live->id.origin;
        event.count =
            (uint64_t)(MAX(live->run->axis.now_ns - shown->run->axis.now_ns, 0) / NS_PER_MS);
        dashboard->options.mark(dashboard->options.context, &event);
    }
}

static void act(struct dashboard *dashboard, enum action action)
{
    struct monitor *monitor = dashboard->monitor, *frozen = dashboard->frozen;
    const bool goes_on = screen_stack_act(&dashboard->stack, action);

    if (frozen != NULL) {
        monitor_set_window(monitor, frozen->measure.window_ns);
        monitor_pick(monitor, frozen->picked_key);
    }
    if (!goes_on)
        return;
    if (action == ACTION_MARK)
        mark(dashboard);
    if (frozen != NULL && (action == ACTION_PAUSE || action == ACTION_RESET))
        thaw(dashboard);
    else if (action == ACTION_PAUSE && dashboard->options.playback == NULL)
        dashboard->stack.monitor = dashboard->frozen = monitor_copy(monitor);
    else if (action == ACTION_MOUSE)
        terminal_toggle_mouse(dashboard->terminal);
    else if (action == ACTION_REDRAW)
        terminal_forget(dashboard->terminal);
    dashboard->options.act(dashboard->options.context, action);
}

static void send_request(struct dashboard *dashboard)
{
    const struct request request = dashboard->stack.request;

    dashboard->stack.request = (struct request){0};
    if (request.kind != REQUEST_NONE || request.task != TASK_NONE)
        dashboard->options.request(dashboard->options.context, &request);
}

static void on_key(void *context, int key)
{
    struct dashboard *dashboard = context;

    send_request(dashboard);
    if (screen_stack_key(&dashboard->stack, key))
        act(dashboard, keys_action(key, keys_scope(dashboard->stack.playback)));
    send_request(dashboard);
    dashboard->is_urgent = true;
}

/* A request waits for the end of the input, so that only the last step of a drag is measured. */
static void on_mouse(void *context, struct mouse mouse)
{
    struct dashboard *dashboard = context;

    if (mouse.kind != MOUSE_DRAG && mouse.kind != MOUSE_RELEASE)
        send_request(dashboard);

    const enum action action = screen_stack_mouse(&dashboard->stack, mouse);
    if (action != ACTION_NONE)
        act(dashboard, action);
    dashboard->is_urgent = true;
}

static void on_input_read(void *context)
{
    struct dashboard *dashboard = context;

    send_request(dashboard);
    if (dashboard->is_urgent)
        dashboard->options.refresh(dashboard->options.context);
}

static void on_picture_lost(void *context)
{
    struct dashboard *dashboard = context;

    dashboard->is_urgent = true;
    dashboard->options.refresh(dashboard->options.context);
}

static void on_hung_up(void *context)
{
    const struct dashboard *dashboard = context;

    dashboard->options.act(dashboard->options.context, ACTION_QUIT);
}

struct dashboard *dashboard_open(struct event_base *base, struct monitor *monitor,
                                 struct dashboard_options options, struct error *error)
{
    struct dashboard *dashboard = memory_new(1, sizeof *dashboard);
    const struct terminal_hooks hooks = {.key = on_key,
                                         .mouse = on_mouse,
                                         .input_read = on_input_read,
                                         .picture_lost = on_picture_lost,
                                         .hung_up = on_hung_up,
                                         .context = dashboard};

    *dashboard = (struct dashboard){.options = options, .monitor = monitor, .is_urgent = true};
    screen_stack_start(&dashboard->stack, monitor, options.display);
    dashboard->stack.playback = options.playback;
    dashboard->stack.view.options = options.view;
    dashboard->stack.view.history = options.history;
    options.history->is_open = options.history->is_alone;
    if (options.history->is_open)
        screen_stack_push(&dashboard->stack, &history_screen);
    dashboard->terminal = terminal_open(base, options.view.glyphs, hooks, error);
    if (dashboard->terminal == NULL) {
        free(dashboard);
        return NULL;
    }
    if (options.view.ignores_mouse)
        terminal_toggle_mouse(dashboard->terminal);
    return dashboard;
}

/* A number that changes when the picture might, apart from through keys. */
static uint64_t digest_of(const struct monitor *monitor, const struct input_status *input)
{
    const struct playback *playback = input->playback;
    const uint64_t parts[] = {
        monitor->revision,
        input->state,
        input->state == STATE_STALE ? (uint64_t)input->age_s : 0,
        input->trouble != NULL,
        input->probe_notice != NULL,
        playback != NULL ? (uint64_t)playback->position_ns + playback->whole->revision : 0,
        keys_scope(playback),
    };

    return span_hash(span_of(input->waiting),
                     span_hash((struct span){(const char *)parts, sizeof parts}, 0));
}

void dashboard_show(struct dashboard *dashboard, const struct input_status *input)
{
    const struct monitor *monitor = dashboard->stack.monitor;
    const struct history_list *history = dashboard->options.history;
    const uint64_t digest = history->is_open ? history->revision : digest_of(monitor, input);
    const int64_t now_ns = clock_now_ns();
    const bool is_too_soon = dashboard->options.view.low_bandwidth &&
                             now_ns - dashboard->shown_ns < LOW_BANDWIDTH_SPACING_NS;

    if (!dashboard->is_urgent && (digest == dashboard->shown_digest || is_too_soon))
        return;
    struct canvas *canvas = terminal_begin(dashboard->terminal);
    if (canvas == NULL)
        return;
    screen_stack_draw(&dashboard->stack, canvas, input, dashboard->frozen != NULL);
    terminal_show(dashboard->terminal);
    dashboard->shown_digest = digest;
    dashboard->shown_ns = now_ns;
    dashboard->is_urgent = false;
}

struct display_options dashboard_display(const struct dashboard *dashboard)
{
    return dashboard->stack.view.display;
}

bool dashboard_close(struct dashboard *dashboard)
{
    const bool is_usable = terminal_close(dashboard->terminal);

    thaw(dashboard);
    free(dashboard);
    return is_usable;
}
