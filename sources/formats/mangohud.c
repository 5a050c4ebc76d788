/* MangoHud's log, from 0.6 on. */
#include <math.h>

#include "sources/decode/clock_check.h"
#include "sources/formats/formats.h"

enum field { FPS, FRAME_TIME, ELAPSED };

static const struct column_name column_names[] = {
    {"fps", FPS}, {"frametime", FRAME_TIME}, {"elapsed", ELAPSED}};

static const struct value_name sensor_names[] = {
    {"cpu_load", VALUE_CPU_LOAD_PCT, 1},        {"cpu_power", VALUE_CPU_POWER_W, 1},
    {"cpu_temp", VALUE_CPU_TEMP_C, 1},          {"cpu_mhz", VALUE_CPU_CLOCK_MHZ, 1},
    {"gpu_load", VALUE_GPU_LOAD_PCT, 1},        {"gpu_temp", VALUE_GPU_TEMP_C, 1},
    {"gpu_core_clock", VALUE_GPU_CLOCK_MHZ, 1}, {"gpu_mem_clock", VALUE_VRAM_CLOCK_MHZ, 1},
    {"gpu_vram_used", VALUE_VRAM_USED_GIB, 1},  {"gpu_power", VALUE_GPU_POWER_W, 1},
    {"ram_used", VALUE_RAM_USED_GIB, 1},
};

struct mangohud {
    struct sensor_columns sensors;
    double ms_per_unit; /* 0 until a row has shown it */
    struct clock_check clock;
};

/* MangoHud quotes nothing, and it is the GPU's name that has commas in it. */
static void read_system(struct reader *reader, struct span line, struct row *row)
{
    static const char *const names[] = {"os",     "cpu",    "gpu",         "ram",
                                        "kernel", "driver", "cpuscheduler"};
    enum { GPU = 2, RAM = 3 };

    row_split(row, line, reader->clues.values_separator);
    reader->clues.values_separator = '\0';
    for (int ram = RAM; ram < MIN(row->count, RAM + 4) && row->count <= ROW_MAX_CELLS; ram++) {
        if (row_number(row, ram) > 1e5) {
            row_join(row, GPU, ram - RAM);
            break;
        }
    }
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        char size[32];
        text_format(size, sizeof size, "%.1f GiB", row_number(row, i) / (1 << 20));
        reader_note(reader, span_of(names[i]),
                    i == RAM && row_number(row, i) > 0 ? span_of(size) : row_cell(row, i));
    }
}

/* Its version, and the names of the system's parts with their values in the next line. */
static enum row_result read_preamble(struct reader *reader, struct span text, struct span line,
                                     struct row *row)
{
    if (reader->clues.values_separator != '\0') {
        read_system(reader, line, row);
        return ROW_TAKEN;
    }
    if (text.length >= 2 && text.length < 40 && text.text[0] == 'v' && is_digit(text.text[1])) {
        if (text.length > 2)
            reader_note(reader, span_of("MangoHud"), text);
        return ROW_TAKEN;
    }
    for (const char *separator = SEPARATORS; *separator != '\0' && span_starts_with(text, "os");
         separator++) {
        row_split(row, line, *separator);
        if (header_key(row_cell(row, 0)) == header_key(span_of("os")) &&
            row_cell_is(row, 1, "cpu")) {
            reader->clues.values_separator = *separator;
            reader->clues.preamble_of = &log_format_mangohud;
            return ROW_TAKEN;
        }
    }
    return ROW_DAMAGED;
}

static bool recognises(const struct header *header)
{
    return header_has(header, "fps") && header_has(header, "frametime");
}

static bool is_near(double value, double goal)
{
    return fabs(value / goal - 1) < 0.01;
}

/* Each layout has its own number of columns. */
static const char *imply_header(const struct reader *reader, const struct row *row)
{
#define MIDDLE \
    "gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,gpu_vram_used,gpu_power,ram_used"
    static const char *const layouts[] = {
        [12] = "fps,frametime,cpu_load," MIDDLE ",elapsed",
        [14] = "fps,frametime,cpu_load," MIDDLE ",swap_used,process_rss,elapsed",
        [15] = "fps,frametime,cpu_load,cpu_power," MIDDLE ",swap_used,process_rss,elapsed",
        [16] = "fps,frametime,cpu_load,cpu_power," MIDDLE ",swap_used,process_rss,cpu_mhz,elapsed",
    };
    const double product = row_number(row, 0) * row_number(row, 1);
    const size_t cells = (size_t)row_filled(row);

    (void)reader;
    return cells < COUNT_OF(layouts) && (is_near(product, 1e3) || is_near(product, 1e6))
               ? layouts[cells]
               : NULL;
}

static void start(struct reader *reader, const struct header *header)
{
    struct mangohud *state = reader->state;

    sensor_columns_start(&state->sensors, header, sensor_names, COUNT_OF(sensor_names));
    state->clock.kind = CLOCK_MS_SAMPLED;
    reader_check_separators(reader, reader->column_of[FRAME_TIME], SCALE_SELF_STATED);
    /* Other pollers write these two columns too. MangoHud's samples are told by its own clock. */
    if (reader->column_of[ELAPSED] == NO_COLUMN)
        sample_check_start(&reader->samples, header, reader->column_of[FRAME_TIME]);
}

/* 0.6.8 writes microseconds and 0.6.9 milliseconds, under one header. The fps column tells. */
static double ms_per_unit(struct reader *reader, const struct row *row, double frame_time)
{
    struct mangohud *state = reader->state;

    if (state->ms_per_unit > 0)
        return state->ms_per_unit;
    const double product = row_number(row, reader->column_of[FPS]) * frame_time;
    if (product > 3e4 && frame_time == floor(frame_time))
        state->ms_per_unit = 0.001;
    else if (is_near(product, 1e3))
        state->ms_per_unit = 1;
    else /* Up to 0.6.6, fps is a mean that starts at 0; those versions write whole microseconds. */
        return frame_time >= 200 && frame_time == floor(frame_time) ? 0.001 : 1;
    return state->ms_per_unit;
}

CALLED_EACH_FRAME static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct mangohud *state = reader->state;

    if (!reader_fits(reader, row)) {
        if (row->count > reader->columns && row->separator == ',' && reader->frames == 0)
            text_append(reader->why.message, sizeof reader->why.message,
                        ", as when the game's locale puts commas inside numbers; start the game "
                        "with LC_ALL=C");
        return ROW_DAMAGED;
    }
    struct frame frame = *sensor_columns_read(&state->sensors, row);
    const double frame_time = row_number(row, reader->column_of[FRAME_TIME]);
    const double elapsed_ns = row_number(row, reader->column_of[ELAPSED]);
    const double frame_ms = frame_time * ms_per_unit(reader, row, frame_time);

    /* The first frame of all is measured from zero, which makes it the machine's uptime. */
    if (reader->is_first_row && frame_ms > known_or(elapsed_ns / NS_PER_MS + 1000, UPTIME_LEAST_MS))
        return ROW_TAKEN;
    frame.interval_ns[SERIES_PRESENTED] = interval_from_ms(frame_ms);
    if (frame.interval_ns[SERIES_PRESENTED] == 0)
        return reader_bad_interval(reader, row_cell(row, reader->column_of[FRAME_TIME]));
    const double elapsed_ms = elapsed_ns / NS_PER_MS;
    if (reader->follows_hole)
        clock_interrupt(&state->clock);
    /* A sample can hold a frame far longer than its step, but not than the whole log. */
    if (clock_contradicts(&state->clock, elapsed_ms, frame_ms) ||
        (frame_ms > elapsed_ms + UPTIME_LEAST_MS && elapsed_ms != state->clock.reading))
        return clock_damaged(reader, frame_ms);
    frame_set_elapsed(&frame, elapsed_ns);
    return clock_emit(reader, &frame, clock_follow(&state->clock, elapsed_ms, frame_ms));
}

const struct log_format log_format_mangohud = {
    .name = "MangoHud",
    .state_size = sizeof(struct mangohud),
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .read_preamble = read_preamble,
    .recognises = recognises,
    .imply_header = imply_header,
    .start = start,
    .read = read_row,
};
