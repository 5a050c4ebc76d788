#include "os/events.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "os/windows/win32.h"

#define LOOK_EVERY_NS (100 * NS_PER_MS)
#define NO_REQUEST (-1)

/*
 * Windows calls the handler in a thread of its own, and the loop can wait only on sockets. A
 * firewall may refuse a pair of those, so the loop looks for the request on a timer.
 */
struct stop_watch {
    struct event *timer;
    void (*on_stop)(void *context, enum stop_request request);
    void *context;
};

static atomic_int watch_count, waiting_request = NO_REQUEST;

struct event_base *events_new_base(void)
{
    struct event_config *config = event_config_new();

    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_IGNORE_ENV);

    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    return base;
}

static BOOL WINAPI on_control(DWORD kind)
{
    if (watch_count == 0)
        return FALSE;
    if (kind == CTRL_C_EVENT || kind == CTRL_BREAK_EVENT) {
        waiting_request = STOP_INTERRUPTED;
        return TRUE;
    }
    waiting_request = kind == CTRL_CLOSE_EVENT ? STOP_HUNG_UP : STOP_TERMINATED;
    /* The process is ended when this returns, or else after five seconds. */
    Sleep(INFINITE);
    return TRUE;
}

static void on_timer(evutil_socket_t unused, short what, void *context)
{
    const struct stop_watch *watch = context;
    const int request = atomic_exchange(&waiting_request, NO_REQUEST);

    (void)unused, (void)what;
    events_set_timer(watch->timer, LOOK_EVERY_NS);
    if (request != NO_REQUEST)
        watch->on_stop(watch->context, (enum stop_request)request);
}

struct stop_watch *events_watch_stop(struct event_base *base,
                                     void (*on_stop)(void *context, enum stop_request request),
                                     void *context)
{
    static bool has_handler;
    struct stop_watch *watch = memory_new(1, sizeof *watch);

    *watch = (struct stop_watch){evtimer_new(base, on_timer, watch), on_stop, context};
    events_set_timer(watch->timer, LOOK_EVERY_NS);
    watch_count++;
    if (!has_handler)
        has_handler = SetConsoleCtrlHandler(on_control, TRUE);
    return watch;
}

void events_unwatch_stop(struct stop_watch *watch)
{
    watch_count--;
    waiting_request = NO_REQUEST;
    event_free(watch->timer);
    free(watch);
}
