/* CapFrameX's JSON capture, which can only be read once it is whole, and the lines that it
 * puts above the header of a CSV file. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/allocation.h"
#include "sources/decode/animation.h"
#include "sources/decode/clock_check.h"
#include "sources/formats/formats.h"

#define CAPTURE_MAX_BYTES (128 << 20)
#define NO_MEMORY \
    "there is not enough memory to read this JSON capture; export it from CapFrameX as CSV"

struct capframex {
    char *text;
    size_t length, capacity;
    size_t depth;
    bool in_string, escaped, is_read;
};

static const struct value_name array_names[] = {
    {"GpuActive", VALUE_GPU_BUSY_MS, 1},
    {"CpuActive", VALUE_CPU_BUSY_MS, 1},
    {"MsUntilDisplayed", VALUE_DISPLAY_LATENCY_MS, 1},
    {"PcLatency", VALUE_PC_LATENCY_MS, 1},
    {"AnimationError", VALUE_ANIMATION_ERROR_MS, 1},
};

static const struct {
    const char *name, *type;
    enum value_kind kind;
} sensor_names[] = {
    {"GPU Core", "Load", VALUE_GPU_LOAD_PCT},
    {"GPU Core", "Temperature", VALUE_GPU_TEMP_C},
    {"GPU Core", "Clock", VALUE_GPU_CLOCK_MHZ},
    {"GPU Memory", "Clock", VALUE_VRAM_CLOCK_MHZ},
    {"GPU TBP", "Power", VALUE_GPU_POWER_W},
    {"GPU Power", "Power", VALUE_GPU_POWER_W},
    {"GPU TDP", "Power", VALUE_GPU_POWER_W},
    {"GPU Total", "Power", VALUE_GPU_POWER_W},
    {"GPU Memory Dedicated", "Data", VALUE_VRAM_USED_GIB},
    {"CPU Total", "Load", VALUE_CPU_LOAD_PCT},
    {"CPU Package", "Temperature", VALUE_CPU_TEMP_C},
    {"CPU Package", "Power", VALUE_CPU_POWER_W},
    {"CPU Max Clock", "Clock", VALUE_CPU_CLOCK_MHZ},
    {"CPU Max", "Clock", VALUE_CPU_CLOCK_MHZ},
};

/* One run's parallel arrays. Sensors have a time axis of their own. */
struct arrays {
    const json_t *times, *presented, *displayed, *dropped, *modes;
    const json_t *in_present,
        *until_displayed; /* NULL unless animation error is derived from them */
    const json_t *arrays[COUNT_OF(array_names)];
    const json_t *sensor_times, *sensors[COUNT_OF(sensor_names)];
    bool knows_fate;
};

static double number_at(const json_t *array, size_t index)
{
    const json_t *item = json_array_get(array, index);

    if (json_is_string(item))
        return number_parse(span_of(json_string_value(item)), SEPARATOR_UNKNOWN);
    if (json_is_number(item))
        return json_number_value(item);
    return json_is_true(item) ? 1 : NAN;
}

static struct span string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return span_of(text != NULL ? text : "");
}

static bool is_named(struct span text, const char *name)
{
    return header_key(text) == header_key(span_of(name));
}

/* Arrays that were not measured are all zeros. */
static bool has_any(const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (fabs(number_at(array, i)) > 0)
            return true;
    return false;
}

static struct arrays find_arrays(const json_t *object)
{
    const json_t *data = json_object_get(object, "CaptureData");
    json_t *sensors = json_object_get(object, "SensorData2");
    struct arrays run = {
        .times = json_object_get(data, "TimeInSeconds"),
        .presented = json_object_get(data, "MsBetweenPresents"),
        .displayed = json_object_get(data, "MsBetweenDisplayChange"),
        .dropped = json_object_get(data, "Dropped"),
        .modes = json_object_get(data, "PresentMode"),
        .sensor_times = json_object_get(json_object_get(sensors, "MeasureTime"), "Values"),
    };
    const char *key = NULL;
    const json_t *sensor = NULL;

    run.knows_fate = has_any(run.displayed) || has_any(run.dropped);
    if (!has_any(json_object_get(data, "AnimationError")) &&
        has_any(json_object_get(data, "MsInPresentAPI"))) {
        run.in_present = json_object_get(data, "MsInPresentAPI");
        run.until_displayed = json_object_get(data, "MsUntilDisplayed");
    }
    for (size_t i = 0; i < COUNT_OF(array_names); i++)
        if (has_any(json_object_get(data, array_names[i].name)))
            run.arrays[i] = json_object_get(data, array_names[i].name);
    json_object_foreach (sensors, key, sensor) {
        for (size_t i = 0; i < COUNT_OF(sensor_names); i++)
            if (run.sensors[i] == NULL &&
                is_named(string_at(sensor, "Name"), sensor_names[i].name) &&
                is_named(string_at(sensor, "Type"), sensor_names[i].type))
                run.sensors[i] = json_object_get(sensor, "Values");
    }
    return run;
}

static struct frame frame_at(const struct arrays *run, size_t index, size_t sensor_index,
                             bool has_generated)
{
    const double ms = number_at(run->presented, index);
    const double mode = number_at(run->modes, index);
    struct frame frame = {.mode = mode > 0 && mode <= MODE_OTHER ? (uint8_t)mode : MODE_UNKNOWN};

    frame.interval_ns[has_generated ? SERIES_RENDERED : SERIES_PRESENTED] = interval_from_ms(ms);
    frame.interval_ns[SERIES_DISPLAYED] = interval_from_ms(number_at(run->displayed, index));
    /* Dropped stays false for a source without that column, and the display time is then 0. */
    if (run->knows_fate) {
        const bool dropped = number_at(run->dropped, index) > 0 ||
                             (run->displayed != NULL && frame.interval_ns[SERIES_DISPLAYED] == 0);
        frame.flags = dropped ? FRAME_DROPPED : FRAME_SHOWN;
    }
    if (has_generated && ms == 0)
        frame.flags |= FRAME_GENERATED;
    for (size_t i = 0; ms > 0 && i < COUNT_OF(array_names); i++)
        frame_set(&frame, array_names[i].kind, number_at(run->arrays[i], index));
    /* It has a 0 where PresentMon gave no error, for want of a display time. */
    if (frame.flags & FRAME_DROPPED)
        frame.known &= ~(1U << VALUE_ANIMATION_ERROR_MS);
    for (size_t i = 0; i < COUNT_OF(sensor_names); i++)
        if (!frame_has(&frame, sensor_names[i].kind))
            frame_set(&frame, sensor_names[i].kind, number_at(run->sensors[i], sensor_index));
    return frame;
}

/* From PresentMon 2.0 to 2.3, MsBetweenPresents really holds FrameTime: 0 on generated frames. */
static bool has_generated_frames(const json_t *presented)
{
    size_t zeros = 0;

    for (size_t i = 1; i < json_array_size(presented); i++)
        zeros += number_at(presented, i) == 0;
    return zeros * 10 > json_array_size(presented) && has_any(presented);
}

/* TimeInSeconds is a frame's start or its end, by the version. */
static bool is_contradicted(const struct clock_check *clock, const json_t *times, size_t index,
                            double interval_ms)
{
    if (interval_ms <= CLOCK_TOLERANCE_MS)
        return false;
    const double now = number_at(times, index), next = number_at(times, index + 1);

    return isnan(next) ? clock_contradicts(clock, now, interval_ms)
                       : next >= now && clock_contradicts_by_next(clock, next, interval_ms);
}

static void read_run(struct reader *reader, const json_t *object, bool is_first)
{
    const struct arrays run = find_arrays(object);
    const bool has_generated = has_generated_frames(run.presented);
    const double first_sample_s = number_at(run.sensor_times, 0);
    struct clock_check clock = {.kind = CLOCK_SECONDS_OR_MS};
    struct animation animation = animation_start();
    size_t sensor_index = 0;
    /* MeasureTime runs on across runs, also when the earlier ones have been removed. */
    const double least_s = is_first ? 1 : 0;
    double time_s = first_sample_s > least_s ? first_sample_s : 0;

    for (size_t i = 0; i < json_array_size(run.presented); i++) {
        while (number_at(run.sensor_times, sensor_index + 1) <= time_s)
            sensor_index++;
        struct frame frame = frame_at(&run, i, sensor_index, has_generated);
        const int64_t interval_ns =
            frame.interval_ns[SERIES_PRESENTED] + frame.interval_ns[SERIES_RENDERED];
        const double interval_ms = ns_to_ms(interval_ns);
        if (interval_ns == 0 && !(frame.flags & FRAME_GENERATED)) {
            reader_skip(reader, 0, "an entry of MsBetweenPresents is no frame time");
        } else if (is_contradicted(&clock, run.times, i, interval_ms)) {
            clock_damaged(reader, interval_ms);
            reader_skip(reader, 0, reader->why.message);
        } else {
            const double gap_ms = clock_follow(&clock, number_at(run.times, i), interval_ms);
            time_s += ns_to_s(interval_ns) + gap_ms / 1000;
            animation_derive(&animation,
                             (struct present_times){number_at(run.in_present, i),
                                                    number_at(run.until_displayed, i), NAN},
                             &frame);
            clock_emit(reader, &frame, gap_ms);
        }
    }
}

static bool read_capture(struct reader *reader, const json_t *root, struct error *error)
{
    const json_t *runs = json_object_get(root, "Runs");
    json_t *info = json_object_get(root, "Info");
    const char *key = NULL;
    const json_t *value = NULL;

    if (!json_is_array(runs))
        return error_set(
            error, "unrecognised format: JSON, but without the \"Runs\" of a CapFrameX capture");
    reader->id = reader->source;
    text_clean(reader->id.process, sizeof reader->id.process,
               span_trim(string_at(info, "ProcessName")));
    text_format(reader->id.format, sizeof reader->id.format, "%s", log_format_capframex.name);
    stream_id_seal(&reader->id);
    json_object_foreach (info, key, value) {
        reader_note(reader, span_of(key), string_at(info, key));
    }
    for (size_t i = 0; i < json_array_size(runs); i++) {
        if (i > 0)
            sink_event(&reader->sink, (struct log_event){.kind = EVENT_RUN});
        read_run(reader, json_array_get(runs, i), i == 0);
    }
    return reader->frames > 0 ||
           error_set(error, "no frames: no run of this capture has MsBetweenPresents");
}

struct parsing {
    const struct capframex *capture;
    json_t *root;
    json_error_t fault;
};

/* Jansson's parser reads on after some failed allocations, and crashes; so it is left at once. */
static void load(void *context)
{
    struct parsing *parsing = context;

    parsing->root = json_loadb(parsing->capture->text, parsing->capture->length,
                               JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &parsing->fault);
}

static bool parse(struct capframex *capture, struct reader *reader, struct error *error)
{
    struct parsing parsing = {.capture = capture};
    char cause[JSON_ERROR_TEXT_LENGTH];

    const bool lacks_memory = !allocation_guard(load, &parsing);
    json_t *root = parsing.root;
    free(capture->text);
    *capture = (struct capframex){.is_read = true};
    if (lacks_memory)
        return error_set(error, NO_MEMORY);
    if (root == NULL) {
        text_clean(cause, sizeof cause, span_of(parsing.fault.text));
        return error_set(error, "line %d: unrecognised format: damaged JSON (%s)",
                         parsing.fault.line, cause);
    }
    const bool is_read = read_capture(reader, root, error);
    json_decref(root);
    return is_read;
}

/* .NET can write these words bare, which JSON lacks. Put an empty string in place of one. */
static void blank_bare_word(struct capframex *capture)
{
    static const char *const words[] = {"NaN", "-Infinity", "Infinity"};

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!span_ends_with((struct span){capture->text, capture->length}, words[i]))
            continue;

        char *start = capture->text + capture->length - strlen(words[i]);
        memset(start, ' ', strlen(words[i]));
        start[0] = start[1] = '"';
    }
}

/* Follow the nesting of the character just stored, and say whether it closed the capture. */
static bool closes(struct capframex *capture)
{
    const char c = capture->text[capture->length - 1];

    if (capture->in_string) {
        capture->in_string = capture->escaped || c != '"';
        capture->escaped = !capture->escaped && c == '\\';
        return false;
    }
    if (c == 'N' || c == 'y')
        blank_bare_word(capture);
    capture->in_string = c == '"';
    capture->depth += c == '{';
    return c == '}' && --capture->depth == 0;
}

static bool feed(struct reader *reader, struct span text, struct error *error)
{
    struct capframex *capture = reader->state;

    if (!capture->is_read && capture->length + text.length > capture->capacity) {
        const size_t capacity = MAX(capture->capacity * 3 / 2, capture->length + text.length);
        char *grown = realloc(capture->text, capacity);
        if (grown == NULL)
            return error_set(error, NO_MEMORY);
        capture->text = grown;
        capture->capacity = capacity;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (capture->is_read) {
            if ((unsigned char)text.text[i] > ' ')
                return error_set(
                    error,
                    "more text follows the JSON capture; give each capture as a file of its own");
            continue;
        }
        if (capture->length == CAPTURE_MAX_BYTES)
            return error_set(error,
                             "the JSON capture is over 128 MiB; export it from CapFrameX as CSV");
        capture->text[capture->length++] = text.text[i];
        if (closes(capture) && !parse(capture, reader, error))
            return false;
    }
    return true;
}

static bool finish(const struct reader *reader, struct error *error)
{
    const struct capframex *capture = reader->state;

    return capture->is_read ||
           error_set(error, "the JSON is cut off before its end; save the capture again");
}

static void release(struct reader *reader)
{
    struct capframex *capture = reader->state;

    free(capture->text);
}

/* "//Key=Value", or without the sign a comment. */
static enum row_result read_preamble(struct reader *reader, struct span text, struct span line,
                                     struct row *row)
{
    const char *equals = memchr(text.text, '=', text.length);

    (void)line, (void)row;
    if (!span_starts_with(text, "//"))
        return ROW_DAMAGED;
    if (equals == NULL)
        return ROW_TAKEN;

    const struct span key = {text.text + 2, (size_t)(equals - text.text) - 2};
    const struct span value = span_after(text, key.length + 3);
    if (span_equals_ignoring_case(key, "GameName") ||
        span_equals_ignoring_case(key, "ProcessName")) {
        reader->clues.preamble_of = &log_format_capframex;
        if (reader->source.process[0] == '\0' || span_ends_with(value, ".exe"))
            text_clean(reader->source.process, sizeof reader->source.process, value);
    }
    reader_note(reader, key, value);
    return ROW_TAKEN;
}

const struct log_format log_format_capframex = {
    .name = "CapFrameX",
    .state_size = sizeof(struct capframex),
    .read_preamble = read_preamble,
    .opening = '{',
    .feed = feed,
    .finish = finish,
    .release = release,
};
