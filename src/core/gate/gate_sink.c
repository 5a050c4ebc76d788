#include "core/gate/gate_sink.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct gate_sink *gate_sink_new(struct measure_options measure, const char *process,
                                const char *launched)
{
    struct gate_sink *test = memory_new(1, sizeof *test);

    measure.window_ns = 0;
    measure.keeps_hitches = false;
    test->streams = monitor_new(&measure, process);
    test->programs = monitor_new(&measure, NULL);
    test->launched = launched;
    return test;
}

struct stream_id gate_sink_program_of(const struct stream_id *id)
{
    /* PresentMon writes "<unknown>" or "<error>" for a name that it cannot look up. */
    struct stream_id program = {.pid = id->process[0] == '<' ? id->pid : PID_UNKNOWN};

    memcpy(program.process, id->process, sizeof program.process);
    stream_id_seal(&program);
    return program;
}

static bool could_be_game(const struct gate_sink *test, const struct stream *stream)
{
    if (test->streams->stream_table.wanted != NULL)
        return stream->presence.is_wanted;
    return !stream->presence.is_background ||
           (test->launched != NULL && strcmp(stream->id.process, test->launched) == 0);
}

/* --skip and --until count from the program's first frame, and not from each stream's. */
static void continue_axis(const struct gate_sink *test, struct stream *stream)
{
    const struct stream_table *table = &test->streams->stream_table;

    for (size_t i = 0; i < table->count; i++)
        if (gate_sink_program_of(&table->streams[i]->id).key == test->latest_program.key)
            stream->axis.now_ns = MAX(stream->axis.now_ns, table->streams[i]->axis.now_ns);
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct gate_sink *test = context;
    struct stream *stream =
        stream_table_admit(&test->streams->stream_table, id, &test->streams->measure);
    struct frame pooled = *frame;

    test->rows++;
    test->passed_over_latest = !could_be_game(test, stream);
    if (test->passed_over_latest) {
        text_format(test->passed_over, sizeof test->passed_over, "%s", stream_id_name(id));
        return;
    }
    if (id->key != test->latest_key) {
        /* Each log has a clock of its own. */
        if (test->latest_key != 0)
            pooled.flags &= (uint16_t)~FRAME_HAS_ELAPSED;
        test->latest_key = id->key;
        test->latest_program = gate_sink_program_of(id);
    }
    if (stream->rows == 0)
        continue_axis(test, stream);

    const int64_t before_ns = stream->axis.now_ns;
    monitor_add(test->streams, id, frame);
    overlap_add(&test->overlap, id->key, stream->axis.now_ns - before_ns, test->streams->now_ns);
    monitor_add(test->programs, &test->latest_program, &pooled);
}

static void on_event(void *context, const struct log_event *event)
{
    const struct gate_sink *test = context;

    if (event->kind == EVENT_GAP && test->passed_over_latest)
        return;
    monitor_event(test->streams, event);
    monitor_event(test->programs, event);
}

struct sink gate_sink_input(struct gate_sink *test)
{
    return (struct sink){test, on_frame, on_event};
}

void gate_sink_set_time(struct gate_sink *test, int64_t now_ns)
{
    test->streams->now_ns = test->programs->now_ns = now_ns;
}

const struct stream *gate_sink_furthest(const struct gate_sink *test)
{
    const struct stream_table *table = &test->streams->stream_table;
    const struct stream *furthest = NULL;

    /* Streams side by side do not add up here, as they do in `programs`. */
    for (size_t i = 0; i < table->count; i++)
        if (table->streams[i]->rows > 0 &&
            (furthest == NULL || table->streams[i]->axis.now_ns > furthest->axis.now_ns))
            furthest = table->streams[i];
    return furthest;
}

void gate_sink_free(struct gate_sink *test)
{
    if (test == NULL)
        return;
    monitor_free(test->streams);
    monitor_free(test->programs);
    free(test);
}
