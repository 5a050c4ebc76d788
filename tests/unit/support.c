#include "tests/unit/support.h"

#include <stdio.h>

#include "os/file.h"
#include "os/system.h"
#include "output/export/json.h"
#include "sources/decode/decoder.h"

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    char message[100];

    text_format(message, sizeof message, "%.10g is not within %g of %.10g", actual, tolerance,
                expected);
    _assert_true(fabs(actual - expected) <= tolerance, message, file, line);
}

struct monitor *new_monitor(void)
{
    return monitor_new(&(struct measure_options){.window_ns = 30 * NS_PER_S}, NULL);
}

struct stream_id id_of(const char *process, int64_t pid)
{
    struct stream_id id = {.pid = pid, .format = "test"};

    text_format(id.process, sizeof id.process, "%s", process);
    stream_id_seal(&id);
    return id;
}

struct frame frame_of(double ms, double gpu_busy_ms)
{
    struct frame frame = {.interval_ns[SERIES_PRESENTED] = interval_from_ms(ms)};

    frame_set(&frame, VALUE_GPU_BUSY_MS, gpu_busy_ms);
    return frame;
}

void add_frame(struct monitor *monitor, struct frame frame)
{
    static struct stream_id id;

    if (id.key == 0)
        id = id_of("game.exe", 1);
    monitor_add(monitor, &id, &frame);
}

void add_frames(struct monitor *monitor, size_t count, double ms)
{
    for (size_t i = 0; i < count; i++)
        add_frame(monitor, frame_of(ms, NAN));
}

struct snapshot main_snapshot(const struct monitor *monitor)
{
    return snapshot_of_game(monitor, (struct display_options){SERIES_AUTOMATIC, LOW_PERCENTILE});
}

char *describe(const struct monitor *monitor)
{
    const struct snapshot snapshot = main_snapshot(monitor);
    json_t *json = to_json_live("", &snapshot, STATE_LIVE, 0);
    char *text = json_dumps(json, 0);

    json_decref(json);
    return text;
}

struct span read_fixture(const char *name)
{
    static char bytes[1 << 16];
    char path[4096];

    text_format(path, sizeof path, "%s/%s", system_variable("FIXTURES"), name);
    FILE *file = file_stream(file_open(path), "rb");
    assert_non_null(file);
    if (file == NULL)
        return span_of("");

    const size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_in_range(length, 1, sizeof bytes - 1);
    return (struct span){bytes, length};
}

void decode(struct sink sink, struct span bytes, size_t cut)
{
    struct decoder *decoder = decoder_new(sink, (struct decoder_options){0});
    struct error error;

    assert_true(decoder_feed(decoder, (struct span){bytes.text, cut}, &error));
    assert_true(decoder_feed(decoder, (struct span){bytes.text + cut, bytes.length - cut}, &error));
    assert_true(decoder_finish(decoder, &error));
    decoder_free(decoder);
}
