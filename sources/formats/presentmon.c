/* PresentMon's CSV in all its dialects, and OCAT's, FrameView's and CapFrameX's, which grew from
 * it. */
#include <math.h>
#include <string.h>

#include "sources/decode/present_timing.h"
#include "sources/formats/formats.h"

#define GIB_PER_BYTE 0x1p-30
#define NAME_COMMAS_MAX 8
#define KNOWN_STREAMS_MAX 16
#define KNOWN_CELLS_BYTES 384
#define SPELLINGS_MAX 8

enum field {
    APPLICATION,
    PROCESS_ID,
    SWAP_CHAIN,
    PRESENTED,
    RENDERED,
    DISPLAYED,
    CPU_BUSY,
    CPU_WAIT,
    DROPPED,
    UNTIL_DISPLAYED,
    DISPLAY_LATENCY,
    IN_PRESENT,
    FRAME_TYPE,
    SIMULATION,
    COMPILE_COUNT,
    COMPILE_TIME,
    COMPILE_BUSY,
    PRESENT_MODE,
    POWER_LIMITED,
    MEMORY_POWER_LIMITED,
    HEAT_LIMITED,
    MEMORY_HEAT_LIMITED,
    FIRST_HARDWARE,
    WIDTH,
    HEIGHT,
};

/* The first fields say which stream a row belongs to. */
#define STREAM_FIELDS (SWAP_CHAIN + 1)

static const struct column_name column_names[] = {
    {"Application", APPLICATION},
    {"ProcessID", PROCESS_ID},
    {"SwapChainAddress", SWAP_CHAIN},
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
    {"MsInPresentAPI", IN_PRESENT},
    {"FrameType", FRAME_TYPE},
    {"MsBetweenSimulationStart", SIMULATION},
    {"PSOCompileCount", COMPILE_COUNT},
    {"MsPSOCompileTime", COMPILE_TIME},
    {"PSOCompileBusyPercent", COMPILE_BUSY},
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

/* Rows of a few streams take turns, and each one's id is worked out once. */
struct known_stream {
    size_t length;
    char cells[KNOWN_CELLS_BYTES]; /* from the first that names it to the last */
    struct stream_id id;
};

/* The few texts that a column has, each with its meaning. All zeros has seen none. When it is full,
 * it starts again. */
struct spellings {
    size_t count;
    struct spelling {
        char text[48];
        size_t length;
        int meaning;
    } items[SPELLINGS_MAX];
};

struct presentmon {
    int note_columns[COUNT_OF(note_names)];
    int resolution_column, counter_column;
    struct spellings resolutions;
    int resolution;    /* a hash of the cell that was last noted */
    int short_columns; /* OCAT's rows after the first end before its hardware columns; else 0 */
    struct value_columns times;
    struct sensor_columns sensors;
    struct known_stream known[KNOWN_STREAMS_MAX];
    size_t known_count;
    int first_id_column, last_id_column; /* NO_COLUMN where no column names a stream */
    struct spellings modes, frame_types;
    struct present_timing time;
    bool derives_animation_error;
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

static const char *tool_of(const struct reader *reader, const struct header *header)
{
    if (reader->clues.preamble_of == &log_format_capframex)
        return "CapFrameX";
    if (header_has(header, "GPU0Util(%)"))
        return "FrameView";
    return reader->column_of[FIRST_HARDWARE] != NO_COLUMN ? "OCAT" : "PresentMon";
}

static int counter_column(const struct header *header)
{
    if (!header_has(header, "MsBetweenPresents"))
        return header_find(header, "CPUStartQPC");
    return header_find(header, header_has(header, "TimeInQPC") ? "TimeInQPC" : "QPCTime");
}

/* Where the frame time stands, or the first part of it. */
static int interval_column(const int *columns)
{
    if (columns[PRESENTED] != NO_COLUMN)
        return columns[PRESENTED];
    return columns[RENDERED] != NO_COLUMN ? columns[RENDERED] : columns[CPU_BUSY];
}

static void find_id_columns(struct presentmon *state, const int *columns)
{
    state->first_id_column = state->last_id_column = NO_COLUMN;
    for (enum field field = 0; field < STREAM_FIELDS; field++) {
        state->last_id_column = MAX(state->last_id_column, columns[field]);
        if (columns[field] != NO_COLUMN &&
            (state->first_id_column == NO_COLUMN || columns[field] < state->first_id_column))
            state->first_id_column = columns[field];
    }
}

static int last_used_column(const struct presentmon *state, const int *columns)
{
    int last = MAX(MAX(state->sensors.last, state->time.column), state->counter_column);

    for (int field = 0; field < FIELDS_MAX; field++)
        last = MAX(last, columns[field]);
    for (size_t i = 0; i < state->times.count; i++)
        last = MAX(last, state->times.items[i].column);
    for (size_t i = 0; i < COUNT_OF(note_names); i++)
        last = MAX(last, state->note_columns[i]);
    return last;
}

static void start(struct reader *reader, const struct header *header)
{
    struct presentmon *state = reader->state;
    const int *columns = reader->column_of;

    header_map_values(header, time_names, COUNT_OF(time_names), &state->times);
    sensor_columns_start(&state->sensors, header, sensor_names, COUNT_OF(sensor_names));
    present_timing_start(&state->time, header);
    find_id_columns(state, columns);
    state->time.presents.has_steps = columns[SIMULATION] != NO_COLUMN;
    state->time.presents.has_compiles = columns[COMPILE_TIME] != NO_COLUMN;
    state->derives_animation_error =
        !header_has(header, "MsAnimationError") && !header_has(header, "AnimationError") &&
        (columns[IN_PRESENT] != NO_COLUMN || columns[DISPLAY_LATENCY] != NO_COLUMN);
    reader_check_separators(reader, interval_column(columns), SCALE_UNITS);
    sample_check_start(&reader->samples, header, interval_column(columns));
    /* Its own clock reports fewer missing rows than that as gaps. */
    if (state->time.column != NO_COLUMN)
        reader->samples.least_ratio = CLOCK_STEP_MOST_FRAMES;
    for (size_t i = 0; i < COUNT_OF(note_names); i++)
        state->note_columns[i] = header_find(header, note_names[i]);
    state->resolution_column = header_find(header, "Resolution");
    state->counter_column = counter_column(header);
    for (enum field field = POWER_LIMITED; field <= MEMORY_HEAT_LIMITED; field++)
        sensor_columns_add_flag(&state->sensors, columns[field],
                                field < HEAT_LIMITED ? FRAME_POWER_LIMITED : FRAME_HEAT_LIMITED);
    if (columns[FIRST_HARDWARE] > columns[PRESENTED] && columns[PRESENTED] != NO_COLUMN)
        state->short_columns = columns[FIRST_HARDWARE];
    else
        reader->used_columns = last_used_column(state, columns) + 1;
    text_format(reader->id.format, sizeof reader->id.format, "%s", tool_of(reader, header));
}

/* Whether the row reads right with this many cells more in the name. */
static bool lines_up(const struct reader *reader, const struct row *row, int more)
{
    const int name = reader->column_of[APPLICATION];
    const int swap_chain = reader->column_of[SWAP_CHAIN];

    if (swap_chain > name)
        return span_starts_with(span_trim(row_cell(row, swap_chain + more)), "0x");
    return row->count - more == reader->columns &&
           span_ends_with(row_cell(row, name + more), ".exe");
}

/* PresentMon quotes nothing. Put back together a program name that its commas have split. */
static void mend_name(const struct reader *reader, struct row *row)
{
    const int name = reader->column_of[APPLICATION];

    for (int more = 0; name != NO_COLUMN && more <= NAME_COMMAS_MAX && name + more < row->count;
         more++) {
        if (lines_up(reader, row, more)) {
            row_join(row, name, more);
            return;
        }
        /* A name that has ended and is followed by another is two rows spliced together. */
        if (span_contains(row_cell(row, name + more), ".exe"))
            return;
    }
}

SELDOM_CALLED static bool read_id(struct reader *reader, const struct row *row)
{
    const struct span swap_chain = row_cell(row, reader->column_of[SWAP_CHAIN]);
    const double pid = row_number(row, reader->column_of[PROCESS_ID]);
    const bool has_pid = pid >= 0 && pid <= UINT32_MAX;
    struct stream_id *id = &reader->id;

    id->key = 0;
    id->has_swap_chain = number_parse_address(swap_chain, &id->swap_chain);
    if ((!has_pid && !number_is_missing(row_cell(row, reader->column_of[PROCESS_ID]))) ||
        (!id->has_swap_chain && !number_is_missing(swap_chain))) {
        reader_damaged(reader, "the process ID or the swap chain is not a number");
        return false;
    }
    id->pid = has_pid ? (int64_t)pid : PID_UNKNOWN;
    if (reader->column_of[APPLICATION] != NO_COLUMN)
        row_text(row, reader->column_of[APPLICATION], id->process, sizeof id->process);
    stream_id_seal(id);
    return true;
}

/* With no room left, all are forgotten. */
static void remember(struct presentmon *state, struct span cells, const struct stream_id *id)
{
    if (cells.length == 0 || cells.length > KNOWN_CELLS_BYTES)
        return;
    state->known_count %= KNOWN_STREAMS_MAX;

    struct known_stream *known = &state->known[state->known_count++];
    known->id = *id;
    known->length = cells.length;
    memcpy(known->cells, cells.text, cells.length);
}

/* Set the reader's id from a row. False, with the reason, if the cells make no sense. */
static bool read_stream(struct presentmon *state, struct reader *reader, const struct row *row)
{
    const struct span cells = row_cells(row, state->first_id_column, state->last_id_column);

    for (const struct known_stream *known = state->known; known < state->known + state->known_count;
         known++) {
        if (!span_equals(cells, (struct span){known->cells, known->length}))
            continue;
        if (reader->id.key != known->id.key)
            reader->id = known->id;
        return true;
    }
    if (!read_id(reader, row))
        return false;
    remember(state, cells, &reader->id);
    return true;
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
    const double width = row_number(row, reader->column_of[WIDTH]);
    const double height = row_number(row, reader->column_of[HEIGHT]);
    char size[32];

    for (size_t i = 0; i < COUNT_OF(note_names); i++)
        reader_note(reader, span_of(note_names[i]), row_cell(row, state->note_columns[i]));
    text_format(size, sizeof size, "%.0fx%.0f", width, height);
    if (width > 0 && height > 0)
        reader_note(reader, span_of("Resolution"), span_of(size));
}

/* What `interpret` gives for the text. */
static inline int spellings_read(struct spellings *spellings, struct span text,
                                 int (*interpret)(struct span text))
{
    struct spelling *item = spellings->items;

    for (; item < spellings->items + spellings->count; item++)
        if (span_equals(text, (struct span){item->text, item->length}))
            return item->meaning;
    if (text.length > sizeof item->text)
        return interpret(text);
    spellings->count %= SPELLINGS_MAX;
    item = &spellings->items[spellings->count++];
    *item = (struct spelling){.length = text.length, .meaning = interpret(text)};
    memcpy(item->text, text.text, text.length);
    return item->meaning;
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

static void derive_animation_error(struct presentmon *state, const struct reader *reader,
                                   const struct row *row, struct frame *frame)
{
    const int *columns = reader->column_of;

    animation_derive(present_timing_animation(&state->time, reader),
                     (struct present_times){row_number(row, columns[IN_PRESENT]),
                                            row_number(row, columns[UNTIL_DISPLAYED]),
                                            row_number(row, columns[DISPLAY_LATENCY])},
                     frame);
}

SELDOM_CALLED static void flush(struct reader *reader)
{
    present_timing_flush(&((struct presentmon *)reader->state)->time, reader);
}

static void end(struct reader *reader)
{
    present_timing_end(&((struct presentmon *)reader->state)->time, reader);
}

static void release(struct reader *reader)
{
    present_timing_free(&((struct presentmon *)reader->state)->time);
}

/* 0 for a text that is no size. */
static int hash_of_size(struct span text)
{
    return span_contains(text, "x") ? (int)(span_hash(text, 0) >> 33) | 1 : 0;
}

/* FrameView gives the size in each row, but "WINDOWED" in a few rows of many a full-screen run. */
static void follow_resolution(struct reader *reader, struct presentmon *state,
                              const struct row *row)
{
    const struct span cell = row_cell(row, state->resolution_column);
    const int hash = spellings_read(&state->resolutions, cell, hash_of_size);

    if (hash == state->resolution || hash == 0)
        return;
    state->resolution = hash;
    if (reader->is_first_row)
        return;
    flush(reader);
    reader_note(reader, span_of("Resolution"), cell);
}

/* The time is summed over threads. The share is that of the frame in which any of them compiled. */
static void read_compiling(const int *columns, const struct row *row, struct present *present)
{
    const double summed_ms = row_number(row, columns[COMPILE_TIME]);

    present->compiling_ns = 0;
    present->pipelines = 0;
    if (!(summed_ms > 0))
        return;

    const double count = row_number(row, columns[COMPILE_COUNT]);
    struct span busy = span_trim(row_cell(row, columns[COMPILE_BUSY]));
    busy.length -= span_ends_with(busy, "%");

    const double busy_pct = number_parse(busy, row->decimal_separator);
    const double busy_share = busy_pct > 0 && busy_pct < 100 ? busy_pct / 100 : 1;
    present->compiling_ns =
        interval_from_ms(fmin(summed_ms, busy_share * ns_to_ms(present_own_ns(&present->frame))));
    present->pipelines = count > 0 && count <= UINT32_MAX ? (uint64_t)count : 0;
}

CALLED_EACH_FRAME static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct presentmon *state = reader->state;
    const int *columns = reader->column_of;

    if (row->count > reader->columns || state->short_columns > 0)
        mend_name(reader, row);
    if (!fits(reader, state, row))
        return ROW_DAMAGED;

    struct present present; /* filled in by parts, since clearing it first slows every row */
    struct frame *frame = &present.frame;
    *frame = *sensor_columns_read(&state->sensors, row);
    const bool has_presents = columns[PRESENTED] != NO_COLUMN;
    const double cpu_busy_ms = row_number(row, columns[CPU_BUSY]);
    const double rendered_ms = columns[RENDERED] != NO_COLUMN
                                   ? row_number(row, columns[RENDERED])
                                   : cpu_busy_ms + row_number(row, columns[CPU_WAIT]);
    frame->interval_ns[SERIES_PRESENTED] = interval_from_ms(row_number(row, columns[PRESENTED]));
    const bool has_time = frame->interval_ns[SERIES_PRESENTED] > 0 || !has_presents;
    /* An image that the driver repeats is labelled "Application", but took the game no time. */
    const bool generated =
        spellings_read(&state->frame_types, row_cell(row, columns[FRAME_TYPE]), is_generated) ||
        (rendered_ms == 0 && (!has_presents || columns[FRAME_TYPE] != NO_COLUMN) &&
         row_number(row, columns[DISPLAYED]) > 0);
    frame->interval_ns[SERIES_RENDERED] = generated ? 0 : interval_from_ms(rendered_ms);
    if (!generated && (!has_time || (!has_presents && frame->interval_ns[SERIES_RENDERED] == 0)))
        return reader_bad_interval(reader, row_cell(row, interval_column(columns)));
    if (!read_stream(state, reader, row))
        return ROW_DAMAGED;

    value_columns_read(&state->times, row, frame);
    read_display(columns, row, generated ? NAN : cpu_busy_ms, frame);
    if (generated) {
        frame->flags |= FRAME_GENERATED;
        frame->known &= ~(1U << VALUE_GPU_BUSY_MS);
    } else {
        frame_set(frame, VALUE_CPU_BUSY_MS, cpu_busy_ms);
    }
    if (state->derives_animation_error)
        derive_animation_error(state, reader, row, frame);
    frame->mode =
        (uint8_t)spellings_read(&state->modes, row_cell(row, columns[PRESENT_MODE]), mode_named);
    present.step_ns = interval_from_ms(row_number(row, columns[SIMULATION]));
    read_compiling(columns, row, &present);

    const double reading = row_number(row, state->time.column);
    const double ticks = state->counter_column == state->time.column
                             ? reading
                             : row_number(row, state->counter_column);
    frame->counter_ticks = ticks > 0 ? (int64_t)MIN(ticks, 0x1p62) : 0;
    if (reader->is_first_row)
        read_notes(reader, state, row);

    const enum row_result result =
        present_timing_emit(&state->time, reader, row, reading, &present);
    if (result == ROW_TAKEN && state->resolution_column != NO_COLUMN)
        follow_resolution(reader, state, row);
    return result;
}

const struct log_format log_format_presentmon = {
    .name = "PresentMon",
    .state_size = sizeof(struct presentmon),
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .recognises = recognises,
    .start = start,
    .read = read_row,
    .flush = flush,
    .end = end,
    .release = release,
};
