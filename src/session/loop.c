#include "session/loop.h"

#include <stdlib.h>

#include "os/debug_log.h"
#include "session/console.h"

static void on_stop(void *context, enum stop_request request)
{
    struct loop *loop = context;

    loop->was_interrupted = true;
    loop->was_killed |= request != STOP_INTERRUPTED;
    debug_log("loop: asked to stop, by request %d", (int)request);
    loop_stop(loop);
}

static void on_timer(evutil_socket_t fd, short what, void *context)
{
    const struct loop *loop = context;

    (void)fd, (void)what;
    loop->tick(loop->context);
}

void loop_open(struct loop *loop, void (*tick)(void *context), void *context)
{
    *loop = (struct loop){.base = events_new_base(), .tick = tick, .context = context};
    if (loop->base == NULL) {
        complain("cannot start the event loop; too many files may be open");
        exit(STATUS_UNUSABLE);
    }
    loop->timer = evtimer_new(loop->base, on_timer, loop);
    loop->stop_watch = events_watch_stop(loop->base, on_stop, loop);
}

void loop_tick_in(struct loop *loop, int64_t delay_ns)
{
    events_set_timer(loop->timer, delay_ns);
}

void loop_run(struct loop *loop)
{
    loop_tick_in(loop, 0);
    event_base_dispatch(loop->base);
}

void loop_stop(struct loop *loop)
{
    event_base_loopbreak(loop->base);
}

void loop_close(struct loop *loop)
{
    events_unwatch_stop(loop->stop_watch);
    event_free(loop->timer);
    event_base_free(loop->base);
}
