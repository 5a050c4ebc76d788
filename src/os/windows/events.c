#include "os/events.h"

#include <stdlib.h>

#include "os/windows/win32.h"

/* Windows calls the handler in a thread of its own, which tells the loop through a socket. */
struct stop_watch {
    evutil_socket_t ends[2];
    struct event *readable;
    void (*on_stop)(void *context, enum stop_request request);
    void *context;
    struct stop_watch *outer; /* the one that had the requests before */
};

static struct stop_watch *current;
static SRWLOCK current_lock = SRWLOCK_INIT;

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
    const bool is_key = kind == CTRL_C_EVENT || kind == CTRL_BREAK_EVENT;
    char request = is_key ? STOP_INTERRUPTED : STOP_TERMINATED;

    if (kind == CTRL_CLOSE_EVENT)
        request = STOP_HUNG_UP;
    AcquireSRWLockShared(&current_lock);
    const bool is_watched = current != NULL;
    if (is_watched)
        send(current->ends[0], &request, 1, 0);
    ReleaseSRWLockShared(&current_lock);
    /* For a closed window the process is ended when this returns, or else after five seconds. */
    if (is_watched && !is_key)
        Sleep(INFINITE);
    return is_watched;
}

static void on_readable(evutil_socket_t socket, short what, void *context)
{
    const struct stop_watch *watch = context;
    char request = 0;

    (void)what;
    if (recv(socket, &request, 1, 0) == 1)
        watch->on_stop(watch->context, (enum stop_request)request);
}

struct stop_watch *events_watch_stop(struct event_base *base,
                                     void (*on_stop)(void *context, enum stop_request request),
                                     void *context)
{
    static bool has_handler;
    struct stop_watch *watch = memory_new(1, sizeof *watch);

    *watch = (struct stop_watch){
        .ends = {-1, -1}, .on_stop = on_stop, .context = context, .outer = current};
    evutil_socketpair(AF_INET, SOCK_STREAM, 0, watch->ends);
    watch->readable = event_new(base, watch->ends[1], EV_READ | EV_PERSIST, on_readable, watch);
    event_add(watch->readable, NULL);
    AcquireSRWLockExclusive(&current_lock);
    current = watch;
    ReleaseSRWLockExclusive(&current_lock);
    if (!has_handler)
        has_handler = SetConsoleCtrlHandler(on_control, TRUE);
    return watch;
}

void events_unwatch_stop(struct stop_watch *watch)
{
    AcquireSRWLockExclusive(&current_lock);
    current = watch->outer;
    ReleaseSRWLockExclusive(&current_lock);
    event_free(watch->readable);
    evutil_closesocket(watch->ends[0]);
    evutil_closesocket(watch->ends[1]);
    free(watch);
}
