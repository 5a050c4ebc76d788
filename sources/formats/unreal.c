/*
 * Unreal Engine's CSV profiler. A statistic that first occurs part-way through makes the rows
 * longer from there on, and is named only in a second header at the end. Metadata follows that.
 */
#include <math.h>
#include <string.h>

#include "sources/decode/reader.h"
#include "sources/decode/scenes.h"

enum field { EVENTS, FRAME_TIME, GPU, GAME_THREAD, RENDER_THREAD, RHI_THREAD };

static const struct column_name column_names[] = {
    {"EVENTS", EVENTS},
    {"FrameTime", FRAME_TIME},
    {"GPUTime", GPU},
    {"GPU/Total", GPU},
    {"GameThreadTime", GAME_THREAD},
    {"RenderThreadTime", RENDER_THREAD},
    {"RHIThreadTime", RHI_THREAD},
};

static bool recognises(const struct header *header)
{
    return header_has(header, "FrameTime") &&
           (header_has(header, "GameThreadTime") ||
            (header->count > 0 && header->keys[0] == header_key(span_of("EVENTS"))));
}

/* Map the columns again by each line of the file's end that repeats the header and adds to it. */
static void map_late_columns(struct reader *reader, const struct header *first)
{
    struct row row = {0};
    struct header last;

    /* The end of a file of several captures describes only the last. */
    if (reader->frames > 0)
        return;
    for (struct span rest = reader->ending; rest.length > 0;) {
        size_t length = 0;
        while (length < rest.length && rest.text[length] != '\n' && rest.text[length] != '\r')
            length++;
        if (length == rest.length)
            break;
        row_split(&row, (struct span){rest.text, length}, first->row->separator);
        header_read(&last, &row);
        if (last.count > first->count &&
            memcmp(last.keys, first->keys, (size_t)first->count * sizeof last.keys[0]) == 0)
            header_map(&last, column_names, COUNT_OF(column_names), reader->column_of);
        rest = (struct span){rest.text + length + 1, rest.length - length - 1};
    }
    row_free(&row);
}

static void send_focus(const struct reader *reader, bool is_behind)
{
    sink_event(&reader->sink, (struct log_event){.kind = EVENT_FOCUS,
                                                 .text = "",
                                                 .origin = reader->id.origin,
                                                 .count = is_behind});
}

static void start(struct reader *reader, const struct header *header)
{
    /* The capture before this one in the file may have ended in the background. */
    if (reader->frames > 0)
        send_focus(reader, false);
    map_late_columns(reader, header);
    reader_check_separators(reader, reader->column_of[FRAME_TIME], SCALE_UNITS);
    sample_check_start(&reader->samples, header, reader->column_of[FRAME_TIME]);
}

static bool is_key(struct span cell)
{
    cell = span_trim(cell);
    return span_starts_with(cell, "[") && span_ends_with(cell, "]");
}

/* "[key],value,[key],value". An event's text may be in brackets too. */
static bool is_metadata(const struct row *row)
{
    return is_key(row_cell(row, 0)) && (is_key(row_cell(row, 2)) || row_filled(row) <= 2 ||
                                        span_contains(row_cell(row, 0), "HasHeaderRowAtEnd"));
}

static void read_metadata(struct reader *reader, const struct row *row)
{
    static const char *const names[][2] = {
        {"cpu", "CPU"},
        {"gpu", "GPU"},
        {"os", "OS"},
        {"gpudriver", "Driver"},
        {"rhiname", "API"},
        {"platform", "Platform"},
        {"config", "Build configuration"},
        {"buildversion", "Build"},
        {"engineversion", "Engine"},
        {"deviceprofile", "Device profile"},
    };

    for (int column = 0; column + 1 < row->count; column++) {
        if (!is_key(row_cell(row, column)))
            continue;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (header_key(row_cell(row, column)) == header_key(span_of(names[i][0])))
                reader_note_as(reader, names[i][1], row_cell(row, column + 1));
    }
}

/* What the events of one frame say. */
struct events {
    char scene[SECTION_NAME_SIZE]; /* the first that is none of the engine's own below */
    bool leaves_front;
    bool has_focus_news, ends_behind;
};

static void read_event(struct events *events, struct span text)
{
    static const struct {
        const char *text;
        bool is_leaving;
    } changes[] = {{"App_WillDeactivate", true},
                   {"App_WillEnterBackground", true},
                   {"App_HasEnteredForeground", false},
                   {"App_HasReactivated", false}};

    /* The profiler can add the time, after "##". */
    for (size_t i = 0; i + 1 < text.length; i++)
        if (span_starts_with(span_after(text, i), "##"))
            text.length = i;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        if (span_equals_ignoring_case(span_trim(text), changes[i].text)) {
            events->has_focus_news = true;
            events->leaves_front |= changes[i].is_leaving;
            events->ends_behind = changes[i].is_leaving;
            return;
        }
    }
    if (events->scene[0] == '\0')
        scene_name(events->scene, "event", text);
}

/* Events are separated by semicolons. The frames in which the game leaves and returns are behind.
 */
SELDOM_CALLED static enum row_result emit_with_events(struct reader *reader,
                                                      const struct frame *frame, struct span cell)
{
    struct events events = {0};

    for (size_t start = 0, end = 0; start < cell.length; start = ++end) {
        while (end < cell.length && cell.text[end] != ';')
            end++;
        read_event(&events, (struct span){cell.text + start, end - start});
    }
    if (events.scene[0] != '\0')
        sink_event(&reader->sink, (struct log_event){.kind = EVENT_SCENE,
                                                     .key = events.scene,
                                                     .origin = reader->id.origin});
    if (events.leaves_front)
        send_focus(reader, true);
    reader_emit(reader, frame);
    if (events.has_focus_news)
        send_focus(reader, events.ends_behind);
    return ROW_TAKEN;
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct frame frame = {.flags = FRAME_CPU_BUSY_IS_WORK};
    double cpu_ms = NAN;

    if (is_metadata(row)) {
        read_metadata(reader, row);
        return ROW_TAKEN;
    }
    if (row->count < reader->columns && !reader_fits(reader, row))
        return ROW_DAMAGED;
    frame.interval_ns[SERIES_PRESENTED] =
        interval_from_ms(row_number(row, reader->column_of[FRAME_TIME]));
    if (frame.interval_ns[SERIES_PRESENTED] == 0)
        return reader_bad_interval(reader, row_cell(row, reader->column_of[FRAME_TIME]));
    for (enum field thread = GAME_THREAD; thread <= RHI_THREAD; thread++)
        cpu_ms = fmax(cpu_ms, row_number(row, reader->column_of[thread]));
    /* The profiler writes 0 for a statistic that a frame does not have. */
    if (cpu_ms > 0)
        frame_set(&frame, VALUE_CPU_BUSY_MS, cpu_ms);
    const double gpu_ms = row_number(row, reader->column_of[GPU]);
    if (gpu_ms > 0)
        frame_set(&frame, VALUE_GPU_BUSY_MS, gpu_ms);

    const struct span events = row_cell(row, reader->column_of[EVENTS]);
    return events.length > 0 ? emit_with_events(reader, &frame, events)
                             : reader_emit(reader, &frame);
}

const struct log_format log_format_unreal = {
    .name = "Unreal",
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .recognises = recognises,
    .start = start,
    .read = read_row,
    .reads_ending = true,
};
