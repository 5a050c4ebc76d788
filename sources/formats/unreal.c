/*
 * Unreal Engine's CSV profiler. A statistic that first occurs part-way through makes the rows
 * longer from there on, and is named only in a second header at the end. Metadata follows that.
 */
#include <math.h>
#include <string.h>

#include "sources/decode/reader.h"

enum field { FRAME_TIME, GPU, GAME_THREAD, RENDER_THREAD, RHI_THREAD };

static const struct column_name column_names[] = {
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

static void start(struct reader *reader, const struct header *header)
{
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
    return reader_emit(reader, &frame);
}

const struct log_format log_format_unreal = {
    .name = "Unreal",
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .recognises = recognises,
    .start = start,
    .read = read_row,
};
