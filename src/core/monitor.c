#include "core/monitor.h"

#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "core/run/process_name.h"

#define COMPOSITOR_TRIAL_ROWS 64
#define WINDOW_CHECK_ROWS 4096

_Static_assert(STREAMS_MAX > 3, "eviction spares up to three streams, and must find another");

struct monitor *monitor_new(const struct measure_options *measure, const char *process)
{
    struct monitor *monitor = memory_new(1, sizeof *monitor);

    monitor->measure = *measure;
    monitor->wanted = process;
    return monitor;
}

const struct stream *monitor_game(const struct monitor *monitor)
{
    return game_of(&monitor->streams);
}

const struct stream *monitor_followed(const struct monitor *monitor)
{
    const struct stream *stream = streams_find_run(&monitor->streams, monitor->picked_key);

    if (stream == NULL)
        stream = streams_find(&monitor->streams, monitor->following.run_key);
    return stream != NULL ? stream : monitor_game(monitor);
}

void monitor_follow_game(struct monitor *monitor)
{
    const struct stream *game = monitor_game(monitor);

    if (game != NULL && game->run_key != monitor->following.run_key) {
        monitor->following.run_key = game->run_key;
        monitor->revision++;
    }
}

/* The stream that has been silent longest, sparing the game, the one on show and the busiest. */
static size_t find_idlest(const struct monitor *monitor)
{
    struct stream *const *items = monitor->streams.items;
    const struct stream *game = monitor_game(monitor), *followed = monitor_followed(monitor);
    const struct stream *busiest = items[0];
    size_t idlest = STREAMS_MAX;

    for (size_t i = 0; i < STREAMS_MAX; i++)
        if (items[i]->rows > busiest->rows)
            busiest = items[i];
    for (size_t i = 0; i < STREAMS_MAX; i++)
        if (items[i] != game && items[i] != followed && items[i] != busiest &&
            (idlest == STREAMS_MAX ||
             items[i]->activity.last_turn < items[idlest]->activity.last_turn))
            idlest = i;
    ASSERT(idlest < STREAMS_MAX);
    for (size_t i = 0; items[idlest]->leads && i < STREAMS_MAX; i++)
        if (i != idlest && items[i]->run_key == items[idlest]->run_key)
            return i;
    return idlest;
}

static void evict(struct monitor *monitor)
{
    const size_t index = find_idlest(monitor);
    const struct stream *stream = monitor->streams.items[index];

    if (stream->leads || !stream_is_in(stream, streams_find(&monitor->streams, stream->run_key))) {
        monitor->evictions.streams++;
        monitor->evictions.rows += stream->leads ? stream->run->rows : stream->rows;
        monitor->evictions.had_game |=
            stream->leads && stream->is_wanted && !stream->is_background && game_could_be(stream);
    }
    streams_remove(&monitor->streams, index);
}

static bool is_wanted(const char *wanted, const struct stream_id *id)
{
    return wanted == NULL || process_is_named(id->process, id->pid, wanted) ||
           strcmp(id->origin, wanted) == 0 || log_name_is_origin(wanted, id->origin);
}

SELDOM_CALLED static void admit(struct monitor *monitor, const struct stream_id *id,
                                enum present_mode mode)
{
    if (monitor->streams.count == STREAMS_MAX)
        evict(monitor);
    monitor->latest = monitor->streams.count;

    struct stream *stream = streams_append(&monitor->streams, id);
    stream->is_wanted = is_wanted(monitor->wanted, id);
    /* PresentMon 1.0 leaves the name empty. */
    stream->may_be_compositor =
        process_name_is_stand_in(id->process) ||
        (id->process[0] == '\0' && id->pid != PID_UNKNOWN && mode == MODE_LEGACY_FLIP);
    stream->is_background =
        stream->may_be_compositor ||
        (process_name_is_background(id->process) &&
         (monitor->launched == NULL || strcmp(id->process, monitor->launched) != 0));
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++)
        stream_set_picture(stream, kind, monitor_logged_picture(monitor, id->origin, kind));
}

/* Keep all windows together under the limit, at the cost of the fullest. */
SELDOM_CALLED static void limit_windows(const struct streams *streams)
{
    struct run *fullest = NULL;
    size_t frames = 0;

    for (size_t i = 0; i < streams->count; i++) {
        struct run *run = streams->items[i]->run;

        if (run == NULL)
            continue;
        frames += run_window_frames(run);
        if (fullest == NULL || run_window_frames(run) > run_window_frames(fullest))
            fullest = run;
    }
    if (frames + WINDOW_CHECK_ROWS > WINDOW_FRAMES_MAX)
        run_shorten_windows(fullest, frames + WINDOW_CHECK_ROWS - WINDOW_FRAMES_MAX);
}

/* Once a second of the log's clock. */
SELDOM_CALLED static void review(struct monitor *monitor)
{
    monitor->reviewed_ns = monitor->streams.clock_ns;
    following_update(&monitor->following, &monitor->streams, monitor->now_ns);
    streams_tidy(&monitor->streams);
}

/* Every row of dwm.exe in PresentMon's own captures has one of these modes. A game in exclusive
 * full screen has the first too, and mostly keeps the GPU far busier. */
SELDOM_CALLED static bool presents_like_compositor(const struct stream *stream,
                                                   enum present_mode mode)
{
    const bool fills_gpu =
        stream->run != NULL && stream->rows >= COMPOSITOR_TRIAL_ROWS &&
        2 * stream->run->gpu_busy.usual_ms * (double)stream->rows > ns_to_ms(stream->length_ns);

    return !fills_gpu && (mode == MODE_LEGACY_FLIP || mode == MODE_OTHER || mode == MODE_UNKNOWN);
}

CALLED_EACH_FRAME void monitor_add(struct monitor *monitor, const struct stream_id *id,
                                   const struct frame *frame)
{
    struct streams *streams = &monitor->streams;

    if (monitor->latest >= streams->count || streams->items[monitor->latest]->id.key != id->key) {
        monitor->latest = 0;
        while (monitor->latest < streams->count &&
               streams->items[monitor->latest]->id.key != id->key)
            monitor->latest++;
        if (monitor->latest == streams->count)
            admit(monitor, id, frame->mode);
    }

    struct stream *stream = streams->items[monitor->latest];
    if (stream->may_be_compositor && !presents_like_compositor(stream, frame->mode))
        stream->may_be_compositor = stream->is_background = false;
    stream_add(streams, stream, frame, monitor->now_ns, &monitor->measure);
    if (stream->rows == 1)
        monitor_see_if_launched(monitor, stream);
    monitor->revision++;
    if (streams->clock_ns - monitor->reviewed_ns >= NS_PER_S)
        review(monitor);
    if (streams->turns % WINDOW_CHECK_ROWS == 0)
        limit_windows(streams);
}

void monitor_tick(struct monitor *monitor)
{
    const struct streams *streams = &monitor->streams;
    bool can_choose = monitor->following.run_key != 0;

    /* Streams that start together in one log get their first second to show which is busiest. */
    for (size_t i = 0; !can_choose && i < streams->count; i++) {
        const char *origin = streams->items[i]->id.origin;

        can_choose = streams->count == 1 ? origin[0] != '\0'
                                         : strcmp(origin, streams->items[0]->id.origin) != 0;
    }
    if (can_choose)
        following_update(&monitor->following, streams, monitor->now_ns);
}

static void on_frame(void *monitor, const struct stream_id *id, const struct frame *frame)
{
    monitor_add(monitor, id, frame);
}

static void on_event(void *monitor, const struct log_event *event)
{
    monitor_event(monitor, event);
}

struct sink monitor_sink(struct monitor *monitor)
{
    return (struct sink){monitor, on_frame, on_event};
}

static void remove_streams(struct streams *streams)
{
    while (streams->count > 0)
        streams_remove(streams, streams->count - 1);
}

void monitor_reset(struct monitor *monitor)
{
    remove_streams(&monitor->streams);
    monitor->streams = (struct streams){0};
    monitor->following = (struct following){.front_pid = monitor->following.front_pid,
                                            .is_live = monitor->following.is_live};
    monitor->evictions = (struct evictions){0};
    monitor->damage = (struct damage){0};
    monitor->reviewed_ns = 0;
    monitor->further_runs = 0;
    monitor->marks.count = 0;
    monitor->was_reset = true;
    monitor->revision++;
}

void monitor_set_window(struct monitor *monitor, int64_t window_ns)
{
    monitor->measure.window_ns = window_ns;
    for (size_t i = 0; i < monitor->streams.count; i++)
        if (monitor->streams.items[i]->run != NULL)
            run_trim(monitor->streams.items[i]->run, window_ns);
    monitor->revision++;
}

void monitor_pick(struct monitor *monitor, uint64_t key)
{
    monitor->picked_key = key;
    monitor->revision++;
}

uint64_t monitor_rows(const struct monitor *monitor)
{
    return monitor->streams.turns;
}

struct monitor *monitor_copy(const struct monitor *monitor)
{
    struct monitor *copy = memory_copy(monitor, 1, sizeof *monitor);

    copy->notes = metadata_copy(&monitor->notes);
    for (size_t i = 0; i < monitor->streams.count; i++)
        copy->streams.items[i] = stream_copy(monitor->streams.items[i]);
    return copy;
}

size_t monitor_bytes(const struct monitor *monitor)
{
    size_t bytes = sizeof *monitor + monitor->notes.capacity * sizeof *monitor->notes.items;

    for (size_t i = 0; i < monitor->streams.count; i++)
        if (monitor->streams.items[i]->run != NULL)
            bytes += run_bytes(monitor->streams.items[i]->run);
    return bytes;
}

void monitor_restore(struct monitor *monitor, const struct monitor *saved)
{
    const struct monitor own = *monitor;
    const struct sink sink = {.context = monitor, .event = monitor_keep_note};

    remove_streams(&monitor->streams);
    *monitor = *saved;
    monitor->measure = own.measure;
    monitor->picked_key = own.picked_key;
    monitor->notes = own.notes;
    monitor->revision = own.revision;
    monitor->now_ns = own.now_ns;
    for (size_t i = 0; i < saved->streams.count; i++) {
        monitor->streams.items[i] = stream_copy(saved->streams.items[i]);
        monitor->streams.items[i]->activity.arrived_ns = own.now_ns;
    }
    metadata_send(&saved->notes, &sink);
    monitor_set_window(monitor, own.measure.window_ns);
}

void monitor_free(struct monitor *monitor)
{
    if (monitor == NULL)
        return;
    remove_streams(&monitor->streams);
    metadata_free(&monitor->notes);
    free(monitor);
}
