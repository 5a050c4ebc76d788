#include "sources/source.h"

#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/debug_log.h"
#include "os/events.h"
#include "sources/launch_folder.h"

#define READ_NEVER (-1)
#define READ_WHEN_READABLE 0
#define SHORTEST_TIMER_NS (4 * NS_PER_MS)

/* The first that matches is taken. Anything else is a file. */
static const struct transport *const transports[] = {
    &transport_automatic, &transport_udp, &transport_missing, &transport_pipe, &transport_folder,
};

static void stop_waiting(struct source *source)
{
    for (size_t i = 0; i < SOURCE_SOCKETS; i++) {
        if (source->readable[i] != NULL)
            event_free(source->readable[i]);
        source->readable[i] = NULL;
    }
    event_del(source->timer);
}

static void on_wake(evutil_socket_t fd, short what, void *context);

static void wait_for_more(struct source *source, bool has_more)
{
    if (source->status != SOURCE_OPEN) {
        stop_waiting(source);
        return;
    }
    for (size_t i = 0; i < SOURCE_SOCKETS; i++) {
        if (source->readable[i] == NULL && source->fds[i] != NO_SOCKET)
            source->readable[i] = event_new(source->options.base, source->fds[i],
                                            EV_READ | EV_PERSIST, on_wake, source);
        if (source->readable[i] != NULL && source->read_every_ns == READ_WHEN_READABLE)
            event_add(source->readable[i], NULL);
        else if (source->readable[i] != NULL)
            event_del(source->readable[i]);
    }
    if (has_more || source->read_every_ns > 0)
        events_set_timer(source->timer, has_more ? 0 : source->read_every_ns);
}

static struct read_progress take_in(struct source *source)
{
    if (source->status != SOURCE_OPEN)
        return (struct read_progress){0};
    const struct read_progress progress = source->transport->read(source);
    source->tick_bytes += progress.bytes;
    return progress;
}

static void on_wake(evutil_socket_t fd, short what, void *context)
{
    struct source *source = context;
    const struct read_progress progress = take_in(source);

    (void)fd, (void)what;
    if (progress.bytes > source->buffer_bytes / 2)
        source->read_every_ns = READ_WHEN_READABLE;
    wait_for_more(source, progress.has_more);
}

/*
 * Waking for every row would cost more than all the rest, so a steady flow is read on the tick,
 * or just often enough to keep the buffer under a quarter full. After silence anything may come.
 */
static int64_t choose_pace(const struct source *source, int64_t period_ns)
{
    if (source->fds[0] == NO_SOCKET)
        return READ_NEVER;
    if (source->is_eager || source->tick_bytes == 0)
        return READ_WHEN_READABLE;
    const double fill_ns =
        (double)period_ns * (double)source->buffer_bytes / 4 / (double)source->tick_bytes;
    if (fill_ns < SHORTEST_TIMER_NS)
        return READ_WHEN_READABLE;
    return fill_ns < 100 * NS_PER_MS ? (int64_t)fill_ns : READ_NEVER;
}

void source_tick(struct source *source)
{
    const bool has_more = take_in(source).has_more;
    const int64_t now_ns = clock_now_ns();

    source->read_every_ns = choose_pace(source, now_ns - source->tick_ns);
    source->tick_ns = now_ns;
    source->tick_bytes = 0;
    wait_for_more(source, has_more);
}

static void close_transport(struct source *source)
{
    stop_waiting(source);
    if (source->transport != NULL && source->transport->close != NULL)
        source->transport->close(source);
}

static const struct transport *transport_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(transports); i++)
        if (transports[i]->matches(name))
            return transports[i];
    return &transport_file;
}

void source_become(struct source *source, const struct transport *transport, const char *name)
{
    close_transport(source);
    if (transport == NULL)
        transport = transport_for(name);
    source->transport = transport;
    source->state = NULL;
    source->status = SOURCE_OPEN;
    source->fds[0] = source->fds[1] = NO_SOCKET;
    source->written_ns = INT64_MAX;
    text_format(source->label, sizeof source->label, "%s", name != NULL ? name : "");
    debug_log("source: opening %s as %s", source->label, transport->name);
    if (!transport->open(source, name)) {
        source->transport = NULL;
        source->status = SOURCE_FAILED;
    }
}

struct source *source_open(const struct transport *transport, const char *name,
                           struct source_options options)
{
    struct source *source = memory_new(1, sizeof *source);

    source->options = options;
    source->opened_ns = source->tick_ns = clock_now_ns();
    source->timer = evtimer_new(options.base, on_wake, source);
    source_become(source, transport, name);
    return source;
}

void source_finish(struct source *source)
{
    const int64_t deadline_ns = clock_now_ns() + SOURCE_FINISHING_NS;

    source->is_finishing = true;
    while (take_in(source).has_more && clock_now_ns() < deadline_ns)
        continue;
    if (source->status == SOURCE_OPEN && source->transport->finish != NULL)
        source->transport->finish(source);
    stop_waiting(source);
}

void source_close(struct source *source)
{
    if (source == NULL)
        return;
    close_transport(source);
    event_free(source->timer);
    for (size_t i = 0; i < source->log_count; i++)
        free(source->logs[i].path);
    free(source->logs);
    free(source);
}

struct decoder *source_start_log(struct source *source, const char *process, const char *path)
{
    char origin[ORIGIN_SIZE] = "";

    if (source->logs_started++ > 0)
        text_format(origin, sizeof origin, "log %u", source->logs_started);
    return decoder_new(
        source->options.sink,
        (struct decoder_options){
            .origin = origin, .process = process, .path = path, .column = source->options.column});
}

static bool has_origin(const struct source *source, const char *origin)
{
    for (size_t i = 0; i < source->log_count; i++)
        if (strcmp(source->logs[i].origin, origin) == 0)
            return true;
    return false;
}

size_t source_add_log(struct source *source, const char *path)
{
    struct source_log log = {.path = text_copy(path), .written_ns = INT64_MAX};
    unsigned number = launch_folder_log_number(path);

    do
        launch_logs_origin(path, number++, log.origin);
    while (has_origin(source, log.origin));
    source->logs = memory_grow(source->logs, source->log_count, &source->log_capacity, sizeof log);
    source->logs[source->log_count] = log;
    return source->log_count++;
}

void source_take_turn(struct source *source, struct log_turn turn)
{
    const struct log_turn before = source->turn;
    char folder[PATH_SIZE];

    source->turn = turn;
    if (source->notes_turns && before.log != turn.log && before.until_bytes > 0 &&
        launch_folder_of(source->logs[before.log].path, folder))
        launch_logs_note_turn(folder, source->logs[before.log].origin, before.until_bytes);
}

const struct source_log *source_find_log(const struct source *source, const char *origin)
{
    const struct source_log *found = NULL;

    /* The streams of a recording have origins of their own, after the file's. */
    for (size_t i = 0; i < source->log_count; i++) {
        const size_t length = strlen(source->logs[i].origin);
        if (strncmp(origin, source->logs[i].origin, length) == 0 &&
            (origin[length] == '\0' || origin[length] == ' ') &&
            (found == NULL || length > strlen(found->origin)))
            found = &source->logs[i];
    }
    return found;
}

void source_fail(struct source *source)
{
    error_about(&source->error, source->label);
    source->status = SOURCE_FAILED;
}
