#include "tui/dashboard.h"

#include <stdlib.h>

#include "core/monitor.h"
#include "os/clock.h"
#include "os/giving_way.h"
#include "tui/screens/history.h"
#include "tui/screens/screen.h"
#include "tui/terminal.h"

#define MESSAGE_FOR_NS (8 * NS_PER_S)
/* The least time between two pictures. Each comes at the next tick after that. */
#define STEADY_SPACING_NS (150 * NS_PER_MS) /* while there are only more frames to show */
#define LOW_BANDWIDTH_SPACING_NS (480 * NS_PER_MS)
#define FULL_MACHINE_SPACING_NS (950 * NS_PER_MS)

struct dashboard {
    struct dashboard_options options;
    struct terminal *terminal;
    struct monitor *monitor; /* the one that marks go to; the stack may show an earlier one */
    struct screen_stack stack;
    struct buttons buttons; /* of the last picture */
    int64_t message_until_ns;
    uint64_t shown_news, shown_revision;
    int64_t shown_ns;
    bool is_urgent; /* the user is waiting for the next picture */
};

static void say(struct dashboard *dashboard, struct sentence message, bool has_marked)
{
    dashboard->stack.view.message = message;
    dashboard->stack.view.has_marked = has_marked;
    dashboard->message_until_ns = clock_now_ns() + MESSAGE_FOR_NS;
    dashboard->is_urgent = true;
}

/* Mark a moment of the run that is shown, or name the mark that is there. */
static void send_mark(const struct dashboard *dashboard, int64_t at_ns, const char *name)
{
    const struct stream *shown = monitor_followed(dashboard->stack.monitor);
    const struct stream *latest =
        streams_find_run(&dashboard->monitor->streams, stream_run_key(shown));

    if (latest != NULL)
        dashboard->options.mark(
            dashboard->options.context,
            &(struct log_event){
                .kind = EVENT_MARK,
                .key = name,
                .text = shown->id.process,
                .origin = latest->id.origin,
                .count = (uint64_t)(MAX(latest->run->axis.now_ns - at_ns, 0) / NS_PER_MS)});
}

static void mark(struct dashboard *dashboard)
{
    dashboard->options.catch_up(dashboard->options.context);

    const struct stream *shown = monitor_followed(dashboard->stack.monitor);

    if (shown == NULL)
        return;
    send_mark(dashboard, shown->run->axis.now_ns, NULL);
    if (keys_scopes(dashboard->stack.playback) == SCOPE_PAST)
        say(dashboard, (struct sentence){"Marked in the past, where it begins no section."}, true);
    else
        say(dashboard, (struct sentence){"Marked."}, true);
}

static void name_mark(const struct dashboard *dashboard, const char *typed)
{
    const struct mark *last = screen_stack_last_mark(&dashboard->stack);

    if (last != NULL && span_trim(span_of(typed)).length > 0)
        send_mark(dashboard, last->at_ns, typed);
}

static void act(struct dashboard *dashboard, enum action action)
{
    const struct dashboard_options *options = &dashboard->options;
    struct view_options *view = &dashboard->stack.view.options;

    if (!screen_stack_act(&dashboard->stack, action))
        return;
    if (action == ACTION_MARK) {
        mark(dashboard);
    } else if (action == ACTION_SAVE_VIEW) {
        say(dashboard, options->save_view(options->context, view), false);
    } else if (action == ACTION_MOUSE) {
        view->ignores_mouse = !view->ignores_mouse;
        terminal_toggle_mouse(dashboard->terminal);
    } else if (action == ACTION_REDRAW) {
        terminal_forget(dashboard->terminal);
    }
    options->act(options->context, action);
    if (action == ACTION_HITCH_BACK && dashboard->stack.playback == NULL)
        say(dashboard, (struct sentence){"No hitch to go back to."}, false);
}

static void send_request(struct dashboard *dashboard)
{
    const struct request request = dashboard->stack.request;

    dashboard->stack.request = (struct request){0};
    if (request.kind == REQUEST_NAME_MARK)
        name_mark(dashboard, request.text);
    else if (request.kind != REQUEST_NONE || request.task != TASK_NONE)
        dashboard->options.request(dashboard->options.context, &request);
}

static void on_key(void *context, int key)
{
    struct dashboard *dashboard = context;

    send_request(dashboard);
    say(dashboard, (struct sentence){""}, false);

    /* Live, the first frame may have come since the last picture, so the keys of both work. */
    const struct playback *playback = dashboard->stack.playback;
    if (screen_stack_key(&dashboard->stack, key))
        act(dashboard,
            keys_action(key, keys_scopes(playback) | (playback == NULL ? SCOPE_FREE : 0)));
    send_request(dashboard);
}

/* The key whose hint is clicked, or INPUT_NONE. A popup takes every click itself. */
static int clicked_key(const struct dashboard *dashboard, struct mouse mouse)
{
    const struct screen_stack *stack = &dashboard->stack;
    const struct buttons *buttons = &dashboard->buttons;

    if (mouse.kind != MOUSE_PRESS || stack->screens[stack->count - 1].type->is_popup)
        return INPUT_NONE;
    for (const struct button *each = buttons->items; each < buttons->items + buttons->count; each++)
        if (rect_contains(each->rect, mouse.x, mouse.y))
            return keys_named(each->key_name, (size_t)(mouse.x - each->rect.x));
    return INPUT_NONE;
}

/* A request waits for the end of the input, so that only the last step of a drag is measured. */
static void on_mouse(void *context, struct mouse mouse)
{
    struct dashboard *dashboard = context;
    const int key = clicked_key(dashboard, mouse);

    if (key != INPUT_NONE) {
        on_key(dashboard, key);
        return;
    }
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

void dashboard_turn_to(struct dashboard *dashboard, struct monitor *monitor,
                       const struct playback *playback)
{
    dashboard->stack.monitor = monitor;
    dashboard->stack.playback = playback;
}

void dashboard_ring(struct dashboard *dashboard)
{
    terminal_ring(dashboard->terminal);
}

static uint64_t hitches_of(const struct run *run)
{
    const struct series *series = run->series[run_natural_basis(run)];

    return series != NULL ? series->finder.list.count : 0;
}

/* A number that changes when the picture might, apart from through keys and ordinary frames. */
static uint64_t news_of(const struct monitor *monitor, const struct input_status *input)
{
    const struct playback *playback = input->playback;
    const struct stream *followed = monitor_followed(monitor);
    const uint64_t parts[] = {
        followed != NULL ? followed->id.key + hitches_of(followed->run) : 0,
        input->state,
        input->state == STATE_STALE ? (uint64_t)input->age_s : 0,
        input->trouble != NULL,
        input->probe_notice != NULL,
        playback != NULL ? (uint64_t)playback->position_ns + playback->whole->revision : 0,
        keys_scopes(playback),
        input->offers_demo,
        input->loggers != NULL,
        input->unlogged_game != NULL ? span_hash(span_of(input->unlogged_game), 0) : 0,
    };

    return span_hash(span_of(input->waiting),
                     span_hash((struct span){(const char *)parts, sizeof parts}, 0));
}

static int64_t spacing_ns(const struct dashboard *dashboard, bool has_news)
{
    if (giving_way_is_on())
        return FULL_MACHINE_SPACING_NS;
    if (dashboard->options.view.low_bandwidth)
        return LOW_BANDWIDTH_SPACING_NS;
    return has_news ? 0 : STEADY_SPACING_NS;
}

void dashboard_show(struct dashboard *dashboard, const struct input_status *input)
{
    const struct monitor *monitor = dashboard->stack.monitor;
    const struct history_list *history = dashboard->options.history;
    const uint64_t news = history->is_open ? history->revision : news_of(monitor, input);
    const uint64_t revision = history->is_open ? 0 : monitor->revision;
    const bool has_news = news != dashboard->shown_news;
    const int64_t now_ns = clock_now_ns();
    const bool is_too_soon = now_ns - dashboard->shown_ns < spacing_ns(dashboard, has_news);
    const bool has_changed = has_news || revision != dashboard->shown_revision;

    if (dashboard->stack.view.message.text[0] != '\0' && now_ns > dashboard->message_until_ns)
        say(dashboard, (struct sentence){""}, false);
    if (!dashboard->is_urgent && (!has_changed || is_too_soon))
        return;

    struct canvas *canvas = terminal_begin(dashboard->terminal);
    if (canvas == NULL)
        return;
    giving_way_set_hurried(dashboard->is_urgent);
    give_way();
    screen_stack_draw(&dashboard->stack, canvas, input);
    dashboard->buttons = canvas->buttons;
    give_way();
    terminal_show(dashboard->terminal);
    giving_way_set_hurried(false);
    dashboard->shown_news = news;
    dashboard->shown_revision = revision;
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

    free(dashboard);
    return is_usable;
}
