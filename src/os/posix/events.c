#include "os/events.h"

#include <signal.h>
#include <stdlib.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP};

struct stop_watch {
    struct event *signals[COUNT_OF(stop_signals)];
    void (*on_stop)(void *context, enum stop_request request);
    void *context;
};

struct event_base *events_new_base(void)
{
    struct event_config *config = event_config_new();

    /* epoll refuses regular files, and standard input may be one. */
    event_config_require_features(config, EV_FEATURE_FDS);
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_IGNORE_ENV);

    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    return base;
}

static void on_signal(evutil_socket_t number, short what, void *context)
{
    const struct stop_watch *watch = context;

    (void)what;
    if (number == SIGHUP)
        watch->on_stop(watch->context, STOP_HUNG_UP);
    else
        watch->on_stop(watch->context, number == SIGTERM ? STOP_TERMINATED : STOP_INTERRUPTED);
}

struct stop_watch *events_watch_stop(struct event_base *base,
                                     void (*on_stop)(void *context, enum stop_request request),
                                     void *context)
{
    struct stop_watch *watch = memory_new(1, sizeof *watch);

    *watch = (struct stop_watch){.on_stop = on_stop, .context = context};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        struct sigaction before;

        watch->signals[i] = evsignal_new(base, stop_signals[i], on_signal, watch);
        /* Under nohup, a hang-up stays ignored. */
        if (stop_signals[i] != SIGHUP || sigaction(SIGHUP, NULL, &before) != 0 ||
            before.sa_handler != SIG_IGN)
            event_add(watch->signals[i], NULL);
    }
    return watch;
}

void events_unwatch_stop(struct stop_watch *watch)
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        event_free(watch->signals[i]);
    free(watch);
}
