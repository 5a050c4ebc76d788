#include "sinks/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/debug_log.h"
#include "os/events.h"
#include "os/output.h"
#include "sinks/write_queue.h"
#include "sources/formats/recording.h"

#define FLUSH_EVERY_BYTES (32 << 10)
#define QUEUE_MAX_MIB 128
#define OPEN_AGAIN_MS 20
#define WRITE_AGAIN_NS (50 * NS_PER_MS) /* where the loop cannot wait for room */
/* A log of damaged rows must not make a debug log of the same size. */
#define DEBUG_EVENTS_MAX 1000

struct recorder {
    struct event_base *base;
    const char *name;
    bool force, is_fifo;
    int fd;                 /* negative until it is open */
    struct event *writable; /* NULL until then */
    bool has_begun;         /* there is something that is worth writing */
    bool is_broken;         /* nothing more can be written */
    bool failed;            /* nothing more is taken */
    struct error failure;
    size_t unflushed_bytes;
    struct write_queue queue;
};

static void fail(struct recorder *recorder)
{
    if (!recorder->failed)
        error_set(&recorder->failure, "%s: recording stopped: %s%s", recorder->name,
                  errno == ENOSPC ? "the disk is full: " : "", strerror(errno));
    recorder->failed = recorder->is_broken = true;
}

static void on_writable(evutil_socket_t fd, short what, void *recorder)
{
    (void)fd, (void)what;
    recorder_flush(recorder);
}

static void take_descriptor(struct recorder *recorder, int fd)
{
    recorder->fd = fd;
    recorder->writable = event_new(recorder->base, (evutil_socket_t)file_waitable(fd), EV_WRITE,
                                   on_writable, recorder);
}

/* A FIFO is opened even without frames, so that its reader comes to an end. */
static void try_to_open(struct recorder *recorder)
{
    if (recorder->fd >= 0 || recorder->is_broken || !(recorder->is_fifo || recorder->has_begun))
        return;

    const int fd = recorder->is_fifo
                       ? output_open_pipe(recorder->name)
                       : file_create(recorder->name, recorder->force, &recorder->failure);
    if (fd >= 0)
        take_descriptor(recorder, fd);
    else if (!recorder->is_fifo)
        recorder->failed = recorder->is_broken = true;
    else if (fd == FILE_FAILED)
        fail(recorder);
}

static bool can_write(const struct recorder *recorder)
{
    return recorder->fd >= 0 && recorder->has_begun && !recorder->is_broken;
}

void recorder_flush(struct recorder *recorder)
{
    recorder->unflushed_bytes = 0;
    try_to_open(recorder);
    if (!can_write(recorder))
        return;
    if (!write_queue_flush(&recorder->queue, recorder->fd))
        fail(recorder);
    else if (recorder_queued_bytes(recorder) > 0)
        events_set_timer(recorder->writable, WRITE_AGAIN_NS);
}

static void add(struct recorder *recorder, struct span line)
{
    if (recorder->failed)
        return;
    if (recorder_queued_bytes(recorder) + line.length >= (size_t)QUEUE_MAX_MIB << 20) {
        error_set(&recorder->failure, "%s: recording stopped: %d MiB are waiting to be written",
                  recorder->name, QUEUE_MAX_MIB);
        recorder->failed = true;
        return;
    }
    write_queue_add(&recorder->queue, line);
    recorder->unflushed_bytes += line.length;
    if (recorder->unflushed_bytes >= FLUSH_EVERY_BYTES)
        recorder_flush(recorder);
}

static struct recorder *new_recorder(struct event_base *base, const char *name)
{
    struct recorder *recorder = memory_new(1, sizeof *recorder);
    char line[RECORDING_LINE_SIZE];

    *recorder = (struct recorder){.base = base, .name = name, .fd = FILE_NOT_READY};
    text_format(line, sizeof line, "%s,%d\n", RECORDING_SIGNATURE, RECORDING_VERSION);
    add(recorder, span_of(line));
    add(recorder, (struct span){line, recording_write_header(line, RECORDING_ALL_COLUMNS)});
    add(recorder, span_of(OPEN_DIRECTIVE "\n"));
    return recorder;
}

struct recorder *recorder_open(struct event_base *base, const char *path, bool force,
                               struct error *error)
{
    if (!file_may_create(path, force, error))
        return NULL;

    struct recorder *recorder = new_recorder(base, path);
    recorder->force = force;
    recorder->is_fifo = file_is(path, FILE_PIPE);
    return recorder;
}

struct recorder *recorder_of_standard_output(struct event_base *base)
{
    struct recorder *recorder = new_recorder(base, "standard output");
    const int fd = file_duplicate(STANDARD_OUTPUT);

    if (fd >= 0)
        take_descriptor(recorder, fd);
    else
        fail(recorder);
    recorder->has_begun = true;
    return recorder;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct recorder *recorder = context;
    char line[RECORDING_LINE_SIZE];

    recorder->has_begun = true;
    add(recorder, (struct span){line, recording_write_row(line, RECORDING_ALL_COLUMNS, id, frame)});
}

static void on_event(void *recorder, const struct log_event *event)
{
    char line[RECORDING_LINE_SIZE];

    add(recorder, (struct span){line, recording_write_event(line, event)});
}

struct sink recorder_sink(struct recorder *recorder)
{
    return (struct sink){recorder, on_frame, on_event};
}

size_t recorder_queued_bytes(const struct recorder *recorder)
{
    return write_queue_bytes(&recorder->queue);
}

const char *recorder_failure(const struct recorder *recorder)
{
    return recorder->failed ? recorder->failure.message : NULL;
}

static void write_the_rest(struct recorder *recorder)
{
    try_to_open(recorder);
    for (int waited_ms = 0; recorder->has_begun && recorder->fd < 0 && !recorder->is_broken &&
                            waited_ms < READER_PATIENCE_MS;
         waited_ms += OPEN_AGAIN_MS) {
        clock_sleep(OPEN_AGAIN_MS * NS_PER_MS);
        try_to_open(recorder);
    }
    if (can_write(recorder) && !write_queue_drain(&recorder->queue, recorder->fd))
        fail(recorder);

    const uint64_t lines = write_queue_discard(&recorder->queue);
    if (lines > 0 && recorder->has_begun && !recorder->failed) {
        error_set(&recorder->failure, "%s: %" PRIu64 " line%s could not be written: %s",
                  recorder->name, lines, text_plural(lines),
                  recorder->fd < 0 ? "no program opened it for reading"
                                   : "its reader did not keep up");
        recorder->failed = true;
    }
}

bool recorder_close(struct recorder *recorder, struct error *error)
{
    add(recorder, span_of(CLOSED_DIRECTIVE "\n"));
    write_the_rest(recorder);
    if (recorder->fd >= 0) {
        event_free(recorder->writable);
        if (!file_close(recorder->fd))
            fail(recorder);
    }
    const bool failed = recorder->failed;
    *error = recorder->failure;
    free(recorder);
    return !failed;
}

struct printer {
    FILE *out;
    uint64_t columns;
};

static void note_columns(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct printer *printer = context;

    (void)id;
    printer->columns |= recording_columns_of(frame);
}

static void print_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    const struct printer *printer = context;
    char line[RECORDING_LINE_SIZE];

    fwrite(line, 1, recording_write_row(line, printer->columns, id, frame), printer->out);
}

static void print_event(void *context, const struct log_event *event)
{
    const struct printer *printer = context;
    char line[RECORDING_LINE_SIZE];

    fwrite(line, 1, recording_write_event(line, event), printer->out);
}

void recorder_print(FILE *out, const struct replay_buffer *buffer)
{
    /* The columns of the stream, and those by which the format is known. */
    struct printer printer = {out, (UINT64_C(1) << RECORDING_ELAPSED) - 1};
    char line[RECORDING_LINE_SIZE];

    replay_buffer_feed(buffer, &(struct replay_place){0}, buffer->frames.count,
                       (struct sink){&printer, note_columns, sink_nowhere().event});
    fprintf(out, "%s,%d\n", RECORDING_SIGNATURE, RECORDING_VERSION);
    fwrite(line, 1, recording_write_header(line, printer.columns), out);
    fputs(OPEN_DIRECTIVE "\n", out);
    replay_buffer_feed(buffer, &(struct replay_place){0}, buffer->frames.count,
                       (struct sink){&printer, print_frame, print_event});
    fputs(CLOSED_DIRECTIVE "\n", out);
}

static void debug_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct debug_sink *state = context;

    (void)frame;
    if (state->frames++ == 0)
        debug_log("input: first frame, of %s in the format %s", stream_id_name(id), id->format);
}

static void debug_event(void *context, const struct log_event *event)
{
    struct debug_sink *state = context;
    char line[RECORDING_LINE_SIZE];

    if (event->kind != EVENT_LOAD && recording_directives[event->kind].name != NULL &&
        state->events++ < DEBUG_EVENTS_MAX)
        debug_log("input: %.*s", (int)recording_write_event(line, event) - 1, line);
}

struct sink debug_sink_of(struct debug_sink *state)
{
    return (struct sink){state, debug_frame, debug_event};
}
