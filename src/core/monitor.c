#include "core/monitor.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define WINDOW_CHECK_ROWS 4096

struct monitor *monitor_new(const struct measure_options *measure, const char *process)
{
    struct monitor *monitor = memory_new(1, sizeof *monitor);

    monitor->measure = *measure;
    monitor->stream_table.wanted = process;
    return monitor;
}

/* Keep all windows together under the limit, at the cost of the fullest. */
SELDOM_CALLED static void limit_windows(struct monitor *monitor)
{
    struct stream *fullest = monitor->stream_table.streams[0];
    size_t frames = 0;

    for (size_t i = 0; i < monitor->stream_table.count; i++) {
        struct stream *stream = monitor->stream_table.streams[i];
        frames += stream_window_frames(stream);
        if (stream_window_frames(stream) > stream_window_frames(fullest))
            fullest = stream;
    }
    if (frames + WINDOW_CHECK_ROWS > WINDOW_FRAMES_MAX)
        stream_shorten_windows(fullest, frames + WINDOW_CHECK_ROWS - WINDOW_FRAMES_MAX);
}

void monitor_add(struct monitor *monitor, const struct stream_id *id, const struct frame *frame)
{
    struct stream *stream = stream_table_admit(&monitor->stream_table, id, &monitor->measure);

    stream_table_touch(&monitor->stream_table, stream, stream_add(stream, frame, &monitor->measure),
                       monitor->now_ns);
    monitor->revision++;
    if (monitor->stream_table.turns % WINDOW_CHECK_ROWS == 0)
        limit_windows(monitor);
}

static bool is_named_by(const struct stream *stream, const struct log_event *mark)
{
    return stream != NULL && strcmp(stream->id.process, mark->text) == 0 &&
           strcmp(stream->id.origin, mark->origin) == 0;
}

/* Of a process's swap chains, the followed one is meant, or else the latest to present. */
static const struct stream *marked_stream(const struct stream_table *table,
                                          const struct log_event *mark)
{
    const struct stream *found = NULL;

    if (is_named_by(stream_table_followed(table), mark))
        return stream_table_followed(table);
    for (size_t i = 0; i < table->count; i++)
        if (is_named_by(table->streams[i], mark) &&
            (found == NULL || table->streams[i]->presence.last_turn > found->presence.last_turn))
            found = table->streams[i];
    return found;
}

static void add_mark(struct monitor *monitor, const struct log_event *mark)
{
    const struct stream *stream = marked_stream(&monitor->stream_table, mark);

    if (stream != NULL && mark->count <= (uint64_t)(stream->axis.now_ns / NS_PER_MS))
        marks_add(
            &monitor->marks,
            (struct mark){stream->id.key, stream->axis.now_ns - (int64_t)mark->count * NS_PER_MS});
}

/* Of the streams in one log, the probe speaks of the followed one, or else the latest to present.
 */
static struct stream *probed_stream(const struct stream_table *table, const char *origin)
{
    const struct stream *followed = stream_table_followed(table);
    struct stream *found = NULL;

    for (size_t i = 0; i < table->count; i++) {
        struct stream *stream = table->streams[i];

        if (strcmp(stream->id.origin, origin) != 0)
            continue;
        if (stream == followed)
            return stream;
        if (found == NULL || stream->presence.last_turn > found->presence.last_turn)
            found = stream;
    }
    return found;
}

static void add_probe_event(struct monitor *monitor, const struct log_event *event)
{
    struct stream *stream = probed_stream(&monitor->stream_table, event->origin);

    if (stream != NULL && event->kind == EVENT_CAUSE)
        stream_add_cause(stream, event->cause);
    else if (stream != NULL)
        stream_add_load(stream, event->load, &monitor->measure);
}

void monitor_event(struct monitor *monitor, const struct log_event *event)
{
    struct damage *damage = &monitor->damage;

    monitor->revision++;
    switch (event->kind) {
    case EVENT_NOTE:
        metadata_set(&monitor->notes, event);
        break;
    case EVENT_SKIPPED:
        if (damage->skipped_rows == 0) {
            damage->first_skipped_line = event->line;
            text_format(damage->first_skipped_reason, sizeof damage->first_skipped_reason, "%s",
                        event->text);
        }
        damage->skipped_rows += event->count;
        break;
    case EVENT_LOST:
        damage->lost_datagrams += event->count;
        break;
    case EVENT_GAP:
        if (monitor->stream_table.count > 0)
            stream_add_gap(monitor->stream_table.streams[monitor->stream_table.latest],
                           event->count);
        break;
    case EVENT_HOLE:
        damage->holes++;
        break;
    case EVENT_RUN:
        monitor->further_runs++;
        break;
    case EVENT_MARK:
        add_mark(monitor, event);
        break;
    case EVENT_CAUSE:
    case EVENT_LOAD:
        add_probe_event(monitor, event);
        break;
    case EVENT_LIMITS:
        monitor->recorded_limits = event->limits;
        break;
    case EVENT_FRONT:
        monitor->stream_table.front_pid = (int64_t)event->count;
        break;
    case EVENT_RESTART:
    case EVENT_COUNT:
        break;
    }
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

static void on_event_or_restart(void *monitor, const struct log_event *event)
{
    if (event->kind == EVENT_RESTART)
        monitor_reset(monitor);
    monitor_event(monitor, event);
}

struct sink monitor_restarting_sink(struct monitor *monitor)
{
    return (struct sink){monitor, monitor_sink(monitor).frame, on_event_or_restart};
}

void monitor_reset(struct monitor *monitor)
{
    stream_table_clear(&monitor->stream_table);
    monitor->damage = (struct damage){0};
    monitor->further_runs = 0;
    monitor->revision++;
}

void monitor_set_window(struct monitor *monitor, int64_t window_ns)
{
    monitor->measure.window_ns = window_ns;
    for (size_t i = 0; i < monitor->stream_table.count; i++)
        stream_trim(monitor->stream_table.streams[i], window_ns);
    monitor->revision++;
}

void monitor_pick(struct monitor *monitor, uint64_t key)
{
    monitor->stream_table.picked_key = key;
    monitor->revision++;
}

uint64_t monitor_rows(const struct monitor *monitor)
{
    return monitor->stream_table.turns;
}

struct monitor *monitor_copy(const struct monitor *monitor)
{
    struct monitor *copy = memory_new(1, sizeof *copy);

    *copy = *monitor;
    copy->notes = metadata_copy(&monitor->notes);
    for (size_t i = 0; i < monitor->stream_table.count; i++)
        copy->stream_table.streams[i] = stream_copy(monitor->stream_table.streams[i]);
    return copy;
}

static size_t histogram_bytes(const struct histogram *histogram)
{
    size_t pages = 0;

    for (size_t i = 0; i < HISTOGRAM_PAGES; i++)
        pages += histogram->pages[i] != NULL;
    return pages * sizeof(struct histogram_page);
}

static size_t series_bytes(const struct series *series)
{
    return sizeof *series + histogram_bytes(&series->histogram) +
           histogram_bytes(&series->window.histogram) +
           series->window.capacity * sizeof *series->window.entries +
           series->hitches.all_capacity * sizeof *series->hitches.all;
}

size_t monitor_bytes(const struct monitor *monitor)
{
    size_t bytes = sizeof *monitor + monitor->notes.capacity * sizeof *monitor->notes.items;

    for (size_t i = 0; i < monitor->stream_table.count; i++) {
        const struct stream *stream = monitor->stream_table.streams[i];

        bytes += sizeof *stream + (stream->loads != NULL ? sizeof *stream->loads : 0) +
                 bottleneck_bytes(&stream->bottleneck);
        for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
            bytes += stream->series[kind] != NULL ? series_bytes(stream->series[kind]) : 0;
    }
    return bytes;
}

/* All that is counted about the log as a whole. */
static void take_log(struct monitor *monitor, const struct monitor *other)
{
    const struct sink sink = monitor_sink(monitor);

    metadata_send(&other->notes, &sink);
    monitor->marks = other->marks;
    monitor->recorded_limits = other->recorded_limits;
    monitor->damage = other->damage;
    monitor->further_runs = other->further_runs;
}

void monitor_restore(struct monitor *monitor, const struct monitor *saved)
{
    struct stream_table *table = &monitor->stream_table;
    const uint64_t picked_key = table->picked_key;

    stream_table_clear(table);
    *table = saved->stream_table;
    table->picked_key = picked_key;
    for (size_t i = 0; i < table->count; i++) {
        table->streams[i] = stream_copy(table->streams[i]);
        table->streams[i]->presence.arrived_ns = monitor->now_ns;
    }
    take_log(monitor, saved);
    monitor_set_window(monitor, monitor->measure.window_ns);
}

void monitor_pass_over_rest(struct monitor *monitor, const struct monitor *whole)
{
    struct stream_table table = whole->stream_table;

    for (size_t i = 0; i < table.count; i++) {
        const struct stream *ended = table.streams[i];
        struct stream *stream =
            stream_table_admit(&monitor->stream_table, &ended->id, &monitor->measure);

        stream->presence = ended->presence;
        stream->axis = ended->axis;
        stream->rows = ended->rows;
        stream->unit_signs = ended->unit_signs;
        table.streams[i] = stream;
    }
    monitor->stream_table = table;
    take_log(monitor, whole);
    monitor->revision++;
}

void monitor_free(struct monitor *monitor)
{
    if (monitor == NULL)
        return;
    stream_table_clear(&monitor->stream_table);
    metadata_free(&monitor->notes);
    free(monitor);
}
