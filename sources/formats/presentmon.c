/* PresentMon's CSV in all its dialects, and OCAT's, FrameView's and CapFrameX's, which grew from
 * it. */
#include <math.h>

#include "sources/decode/repeated_cells.h"
#include "sources/formats/formats.h"
#include "sources/formats/presentmon_stream.h"
#include "sources/formats/presentmon_time.h"

#define GIB_PER_BYTE 0x1p-30

enum field {
    PRESENTED,
    RENDERED,
    DISPLAYED,
    CPU_BUSY,
    CPU_WAIT,
    DROPPED,
    UNTIL_DISPLAYED,
    DISPLAY_LATENCY,
    FRAME_TYPE,
    PRESENT_MODE,
    POWER_LIMITED,
    MEMORY_POWER_LIMITED,
    HEAT_LIMITED,
    MEMORY_HEAT_LIMITED,
    FIRST_HARDWARE,
    WIDTH,
    HEIGHT,
    FIELD_COUNT
};

static const struct column_name column_names[] = {
    {"MsBetweenPresents", PRESENTED},
    {"MsBetweenAppStart", RENDERED},
    {"FrameTime", RENDERED},
    {"MsBetweenDisplayChange", DISPLAYED},
    {"DisplayedTime", DISPLAYED},
    {"MsCPUBusy", CPU_BUSY},
    {"CPUBusy", CPU_BUSY},
    {"MsCPUWait", CPU_WAIT},
    {"CPUWait", CPU_WAIT},
    {"Dropped", DROPPED},
    {"MsUntilDisplayed", UNTIL_DISPLAYED},
    {"DisplayLatency", DISPLAY_LATENCY},
    {"FrameType", FRAME_TYPE},
    {"PresentMode", PRESENT_MODE},
    {"GPUPowerLimited", POWER_LIMITED},
    {"GPUMemoryPowerLimited", MEMORY_POWER_LIMITED},
    {"GPUTemperatureLimited", HEAT_LIMITED},
    {"GPUMemoryTemperatureLimited", MEMORY_HEAT_LIMITED},
    {"Motherboard", FIRST_HARDWARE},
    {"Width", WIDTH},
    {"Height", HEIGHT},
};

static const struct value_name time_names[] = {
    {"MsGPUBusy", VALUE_GPU_BUSY_MS, 1},
    {"GPUBusy", VALUE_GPU_BUSY_MS, 1},
    {"msGPUActive", VALUE_GPU_BUSY_MS, 1},
    {"MsPCLatency", VALUE_PC_LATENCY_MS, 1},
    {"MsAllInputToPhotonLatency", VALUE_INPUT_LATENCY_MS, 1},
    {"AllInputToPhotonLatency", VALUE_INPUT_LATENCY_MS, 1},
    {"MsClickToPhotonLatency", VALUE_INPUT_LATENCY_MS, 1},
    {"ClickToPhotonLatency", VALUE_INPUT_LATENCY_MS, 1},
    {"MsAnimationError", VALUE_ANIMATION_ERROR_MS, 1},
    {"AnimationError", VALUE_ANIMATION_ERROR_MS, 1},
};

static const struct value_name sensor_names[] = {
    {"GPUUtilization", VALUE_GPU_LOAD_PCT, 1},
    {"GPUTemperature", VALUE_GPU_TEMP_C, 1},
    {"GPUFrequency", VALUE_GPU_CLOCK_MHZ, 1},
    {"GPUMemoryFrequency", VALUE_VRAM_CLOCK_MHZ, 1},
    {"GPUPower", VALUE_GPU_POWER_W, 1},
    {"GPUMemorySizeUsed", VALUE_VRAM_USED_GIB, GIB_PER_BYTE},
    {"GPUMemorySize", VALUE_VRAM_SIZE_GIB, GIB_PER_BYTE},
    {"CPUUtilization", VALUE_CPU_LOAD_PCT, 1},
    {"CPUTemperature", VALUE_CPU_TEMP_C, 1},
    {"CPUFrequency", VALUE_CPU_CLOCK_MHZ, 1},
    {"CPUPower", VALUE_CPU_POWER_W, 1},
    {"GPU0Util(%)", VALUE_GPU_LOAD_PCT, 1},
    {"GPU0Temp(C)", VALUE_GPU_TEMP_C, 1},
    {"GPU0Clk(MHz)", VALUE_GPU_CLOCK_MHZ, 1},
    {"GPU0MemClk(MHz)", VALUE_VRAM_CLOCK_MHZ, 1},
    {"PCAT Power Total(W)", VALUE_GPU_POWER_W, 1},
    {"NV Pwr(W) (API)", VALUE_GPU_POWER_W, 1},
    {"AMDPwr(W) (API)", VALUE_GPU_POWER_W, 1},
    {"CPUUtil(%)", VALUE_CPU_LOAD_PCT, 1},
    {"CPU Package Temp(C)", VALUE_CPU_TEMP_C, 1},
    {"CPUClk(MHz)", VALUE_CPU_CLOCK_MHZ, 1},
    {"CPU Package Power(W)", VALUE_CPU_POWER_W, 1},
};

/* Columns whose first row describes the machine. */
static const char *const note_names[] = {
    "GPU", "CPU",        "Processor",           "Resolution",     "Motherboard",
    "OS",  "System RAM", "Base Driver Version", "Driver Package", "Comment"};

struct presentmon {
    int columns[FIELD_COUNT];
    int note_columns[COUNT_OF(note_names)];
    int short_columns; /* OCAT's rows after the first end before its hardware columns; else 0 */
    struct value_columns times;
    struct sensor_columns sensors;
    struct presentmon_stream stream;
    struct spellings modes, frame_types;
    struct presentmon_time time;
};

static bool recognises(const struct header *header)
{
    /* "FrameTime" alone could be anyone's, in any unit. */
    static const char *const witnesses[] = {"CPUBusy",   "GPUBusy",          "DisplayedTime",
                                            "ProcessID", "SwapChainAddress", "Application",
                                            "FrameType"};

    for (size_t i = 0; i < COUNT_OF(witnesses); i++)
        if (header_has(header, witnesses[i]) && header_has(header, "FrameTime"))
            return true;
    return header_has(header, "MsBetweenPresents") || header_has(header, "MsBetweenAppStart") ||
           (header_has(header, "CPUBusy") && header_has(header, "CPUWait")) ||
           (header_has(header, "MsCPUBusy") && header_has(header, "MsCPUWait"));
}

static const char *start(struct reader *reader, const struct header *header)
{
    struct presentmon *state = reader->state;
    const int *columns = state->columns;

    header_map(header, column_names, COUNT_OF(column_names), state->columns, FIELD_COUNT);
    header_map_values(header, time_names, COUNT_OF(time_names), &state->times);
    sensor_columns_start(&state->sensors, header, sensor_names, COUNT_OF(sensor_names));
    presentmon_stream_start(&state->stream, header);
    presentmon_time_start(&state->time, header);
    for (size_t i = 0; i < COUNT_OF(note_names); i++)
        state->note_columns[i] = header_find(header, note_names[i]);
    for (enum field field = POWER_LIMITED; field <= MEMORY_HEAT_LIMITED; field++)
        sensor_columns_add_flag(&state->sensors, columns[field],
                                field < HEAT_LIMITED ? FRAME_POWER_LIMITED : FRAME_HEAT_LIMITED);
    if (columns[FIRST_HARDWARE] > columns[PRESENTED] && columns[PRESENTED] != NO_COLUMN)
        state->short_columns = columns[FIRST_HARDWARE];
    if (reader->clues.preamble_of == &log_format_capframex)
        return "CapFrameX";
    if (header_has(header, "GPU0Util(%)"))
        return "FrameView";
    return columns[FIRST_HARDWARE] != NO_COLUMN ? "OCAT" : "PresentMon";
}

static bool fits(struct reader *reader, const struct presentmon *state, const struct row *row)
{
    /* Each further GPU makes OCAT's first row longer than the header. */
    if (state->short_columns > 0 && row->count >= state->short_columns &&
        (reader->is_first_row || row_filled(row) <= state->short_columns))
        return true;
    return reader_fits(reader, row);
}

SELDOM_CALLED static void read_notes(struct reader *reader, const struct presentmon *state,
                                     const struct row *row)
{
    const double width = row_number(row, state->columns[WIDTH]);
    const double height = row_number(row, state->columns[HEIGHT]);
    char size[32];

    for (size_t i = 0; i < COUNT_OF(note_names); i++)
        reader_note(reader, span_of(note_names[i]), row_cell(row, state->note_columns[i]));
    text_format(size, sizeof size, "%.0fx%.0f", width, height);
    if (width > 0 && height > 0)
        reader_note(reader, span_of("Resolution"), span_of(size));
}

static int is_generated(struct span type)
{
    static const char *const ordinary[] = {"Application", "Unknown", "Unspecified", "Repeated",
                                           "NotSet"};
    const uint64_t key = header_key(type);

    for (size_t i = 0; i < COUNT_OF(ordinary); i++)
        if (key == header_key(span_of(ordinary[i])))
            return false;
    return !number_is_missing(type);
}

static int mode_named(struct span name)
{
    const uint64_t key = header_key(name);
    int mode = MODE_COUNT - 1;

    while (mode != MODE_UNKNOWN && header_key(span_of(present_mode_names[mode])) != key)
        mode--;
    return mode;
}

/* Whether the frame reached the screen: FRAME_SHOWN, FRAME_DROPPED, or 0 if the log does not say.
 */
static uint8_t read_fate(const int *columns, const struct row *row, double until_displayed_ms,
                         double displayed_ms)
{
    const struct span dropped = row_cell(row, columns[DROPPED]);

    if (dropped.length == 1 && dropped.text[0] == '0')
        return FRAME_SHOWN;
    if (dropped.length > 0 && !number_is_missing(dropped))
        return row_number(row, columns[DROPPED]) == 0 ||
                       span_equals_ignoring_case(span_trim(dropped), "false")
                   ? FRAME_SHOWN
                   : FRAME_DROPPED;
    if (columns[UNTIL_DISPLAYED] != NO_COLUMN)
        return until_displayed_ms > 0 ? FRAME_SHOWN : FRAME_DROPPED;
    if (displayed_ms > 0)
        return FRAME_SHOWN;
    return columns[DISPLAYED] != NO_COLUMN ? FRAME_DROPPED : 0;
}

static void read_display(const int *columns, const struct row *row, double cpu_busy_ms,
                         struct frame *frame)
{
    const double displayed_ms = row_number(row, columns[DISPLAYED]);
    double latency_ms = row_number(row, columns[UNTIL_DISPLAYED]);

    frame->interval_ns[SERIES_DISPLAYED] = interval_from_ms(displayed_ms);
    frame->flags |= read_fate(columns, row, latency_ms, displayed_ms);
    if (displayed_ms < 0 || displayed_ms > ns_to_ms(INTERVAL_MAX_NS))
        frame->flags |= FRAME_BAD_DISPLAY_TIME;
    /* DisplayLatency runs from the start of the frame, and not from Present. */
    if (columns[UNTIL_DISPLAYED] == NO_COLUMN)
        latency_ms = row_number(row, columns[DISPLAY_LATENCY]) - cpu_busy_ms;
    frame_set(frame, VALUE_DISPLAY_LATENCY_MS, latency_ms);
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct presentmon *state = reader->state;
    const int *columns = state->columns;

    if (row->count > reader->columns || state->short_columns > 0)
        presentmon_stream_mend_name(&state->stream, row, reader->columns);
    if (!fits(reader, state, row))
        return ROW_DAMAGED;

    struct frame frame = *sensor_columns_read(&state->sensors, row);
    const bool has_presents = columns[PRESENTED] != NO_COLUMN;
    const double cpu_busy_ms = row_number(row, columns[CPU_BUSY]);
    const double rendered_ms = columns[RENDERED] != NO_COLUMN
                                   ? row_number(row, columns[RENDERED])
                                   : cpu_busy_ms + row_number(row, columns[CPU_WAIT]);
    frame.interval_ns[SERIES_PRESENTED] = interval_from_ms(row_number(row, columns[PRESENTED]));
    const bool has_time = frame.interval_ns[SERIES_PRESENTED] > 0 || !has_presents;
    /* An image that the driver repeats is labelled "Application", but took the game no time. */
    const bool generated =
        spellings_read(&state->frame_types, row_cell(row, columns[FRAME_TYPE]), is_generated) ||
        (rendered_ms == 0 && (!has_presents || columns[FRAME_TYPE] != NO_COLUMN) &&
         row_number(row, columns[DISPLAYED]) > 0);
    frame.interval_ns[SERIES_RENDERED] = generated ? 0 : interval_from_ms(rendered_ms);
    if (!generated && (!has_time || (!has_presents && frame.interval_ns[SERIES_RENDERED] == 0)))
        return reader_bad_interval(
            reader,
            row_cell(row, has_presents
                              ? columns[PRESENTED]
                              : columns[columns[RENDERED] != NO_COLUMN ? RENDERED : CPU_BUSY]));
    if (!presentmon_stream_read(&state->stream, reader, row))
        return ROW_DAMAGED;

    value_columns_read(&state->times, row, &frame);
    read_display(columns, row, generated ? NAN : cpu_busy_ms, &frame);
    if (generated) {
        frame.flags |= FRAME_GENERATED;
        frame.known &= ~(1U << VALUE_GPU_BUSY_MS);
    } else {
        frame_set(&frame, VALUE_CPU_BUSY_MS, cpu_busy_ms);
    }
    frame.mode =
        (uint8_t)spellings_read(&state->modes, row_cell(row, columns[PRESENT_MODE]), mode_named);
    if (reader->is_first_row)
        read_notes(reader, state, row);
    return presentmon_time_emit(&state->time, reader, row, &frame);
}

static void flush(struct reader *reader)
{
    struct presentmon *state = reader->state;

    presentmon_time_flush(&state->time, reader);
}

const struct log_format log_format_presentmon = {
    .state_size = sizeof(struct presentmon),
    .recognises = recognises,
    .start = start,
    .read = read_row,
    .flush = flush,
};
