/* Reading frametail's own rows, as recording_write.c writes them into recordings and datagrams. */
#include <math.h>
#include <string.h>

#include "core/run/command_note.h"
#include "core/section/section.h"
#include "sources/decode/reader.h"
#include "sources/formats/formats.h"
#include "sources/formats/recording.h"

#define COUNT_MAX 1e12
#define PCT_MOST 60000
#define TASK_CELLS 4
#define FIRST_REPORT_COLUMN 2 /* of a cause or a load, after the name and the origin */

struct recording {
    int columns[RECORDING_COLUMNS];
    struct value_columns values;
    bool names_streams;
    uint64_t last_names;   /* a hash of the previous row's stream cells */
    uint16_t stream_flags; /* that every frame of the current stream has */
};

static enum row_result read_signature(struct reader *reader, struct span text, struct span line,
                                      struct row *row)
{
    (void)line, (void)row;
    return formats_read_signature(reader, text, RECORDING_SIGNATURE, "a recording",
                                  RECORDING_VERSION);
}

static bool recognises(const struct header *header)
{
    return header_has(header, recording_column_name(RECORDING_FIRST_INTERVAL + SERIES_PRESENTED)) ||
           header_has(header, recording_column_name(RECORDING_FIRST_INTERVAL + SERIES_RENDERED));
}

static void start(struct reader *reader, const struct header *header)
{
    struct recording *state = reader->state;

    for (enum recording_column column = 0; column < RECORDING_COLUMNS; column++) {
        state->columns[column] = header_find(header, recording_column_name(column));
        state->names_streams |=
            column < RECORDING_FIRST_INTERVAL && state->columns[column] != NO_COLUMN;
        if (column >= RECORDING_FIRST_VALUE && state->columns[column] != NO_COLUMN)
            state->values.items[state->values.count++] =
                (struct value_column){state->columns[column], column - RECORDING_FIRST_VALUE, 1};
    }
}

static void read_text(const struct row *row, int column, char *out, size_t size)
{
    text_clean(out, size, csv_unguard(span_trim(row_cell(row, column))));
}

/* An origin inside a recording or a relay lies within the one that it came through. */
static void read_origin(const struct reader *reader, const struct row *row, int column,
                        char out[ORIGIN_SIZE])
{
    const char *outer = reader->source.origin;
    char inner[ORIGIN_SIZE];

    read_text(row, column, inner, sizeof inner);
    if (strcmp(inner, ORIGIN_ANY) == 0 && outer[0] != '\0')
        inner[0] = '\0';
    text_format(out, ORIGIN_SIZE, "%s%s%s", outer, outer[0] != '\0' && inner[0] != '\0' ? " " : "",
                inner);
}

static void read_stream(struct reader *reader, const struct row *row, const int *columns)
{
    struct recording *state = reader->state;
    struct stream_id *id = &reader->id;
    const double pid = row_number(row, columns[RECORDING_PID]);

    read_text(row, columns[RECORDING_PROCESS], id->process, sizeof id->process);
    read_origin(reader, row, columns[RECORDING_ORIGIN], id->origin);
    if (span_trim(row_cell(row, columns[RECORDING_FORMAT])).length > 0)
        read_text(row, columns[RECORDING_FORMAT], id->format, sizeof id->format);
    id->pid = pid >= 0 && pid <= UINT32_MAX ? (int64_t)pid : PID_UNKNOWN;
    id->has_swap_chain =
        number_parse_address(row_cell(row, columns[RECORDING_SWAP_CHAIN]), &id->swap_chain);
    stream_id_seal(id);
    /* Recordings made before 1.2.0 lack this flag. */
    state->stream_flags = strcmp(id->format, "Unreal") == 0 ? FRAME_CPU_BUSY_IS_WORK : 0;
}

/* 0 for anything that is no number. */
static int64_t read_whole(const struct row *row, int column, double most)
{
    const double value = row_number(row, column);

    return value > 0 ? (int64_t)fmin(value, most) : 0;
}

static int64_t read_limit_ns(const struct row *row, int column)
{
    const double limit_ms = row_number(row, column);

    return limit_ms > 0 ? round_to_int64(fmin(limit_ms, COUNT_MAX) * NS_PER_MS) : 0;
}

static bool read_cause(const struct row *row, struct cause_report *report)
{
    enum { KIND = FIRST_REPORT_COLUMN, NAME, FRAME_US, AGO_US, FIRST_CLUE };
    const double most_us = (double)INTERVAL_MAX_NS / NS_PER_US;

    *report = (struct cause_report){.frame_ns = read_whole(row, FRAME_US, most_us) * NS_PER_US,
                                    .ago_ns = read_whole(row, AGO_US, most_us) * NS_PER_US};
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        if (row_cell_is(row, KIND, cause_info[kind].key))
            report->cause.kind = kind;
    read_text(row, NAME, report->cause.name, sizeof report->cause.name);
    for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
        report->cause.clues[clue] = (uint32_t)read_whole(row, FIRST_CLUE + (int)clue, UINT32_MAX);
    return report->cause.kind != CAUSE_NOT_PROBED && report->frame_ns > 0;
}

static struct task_load read_task(const struct row *row, int column)
{
    /* A thread has one core at most, and a process many. */
    const double most_pct = row_cell_is(row, column, "other") ? PCT_MOST : 100;
    struct task_load task = {.run_pct = (uint16_t)read_whole(row, column + 2, most_pct),
                             .wait_pct = (uint16_t)read_whole(row, column + 3, 100),
                             .presents = row_cell_is(row, column, "presenter")};

    read_text(row, column + 1, task.name, sizeof task.name);
    return task;
}

static void read_reading(const struct row *row, int column, struct frame *readings)
{
    const double value = row_number(row, column + 1) / 1000;

    if (value > 0 && row_cell_is(row, column, RECORDING_POWER_LIMITED))
        readings->flags |= FRAME_POWER_LIMITED;
    if (value > 0 && row_cell_is(row, column, RECORDING_HEAT_LIMITED))
        readings->flags |= FRAME_HEAT_LIMITED;
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        if (row_cell_is(row, column, value_info[kind].key))
            frame_set(readings, kind, value);
}

static bool read_load(const struct row *row, struct load_report *report)
{
    enum { STATE = FIRST_REPORT_COLUMN, SOFTWARE_PCT, TIMER_PCT, FIRST_ITEM };

    *report =
        (struct load_report){.software_pct = (uint16_t)read_whole(row, SOFTWARE_PCT, PCT_MOST),
                             .timer_pct = (uint16_t)read_whole(row, TIMER_PCT, 100)};
    while (report->state < GAME_STATE_COUNT &&
           !row_cell_is(row, STATE, recording_game_states[report->state]))
        report->state++;
    for (int column = FIRST_ITEM; column < MIN(row->count, ROW_MAX_CELLS);) {
        if (row_cell_is(row, column, "other")) {
            report->other = read_task(row, column);
            column += TASK_CELLS;
        } else if (row_cell_is(row, column, "thread") || row_cell_is(row, column, "presenter")) {
            if (report->thread_count < LOAD_THREADS_MAX)
                report->threads[report->thread_count++] = read_task(row, column);
            column += TASK_CELLS;
        } else {
            report->lacks_waits |= row_cell_is(row, column, RECORDING_WAITS_UNKNOWN);
            read_reading(row, column, &report->readings);
            column += 2;
        }
    }
    return report->state < GAME_STATE_COUNT;
}

/* A cause or a load that makes no sense is passed over. */
static void read_event(struct reader *reader, const struct row *row, enum log_event_kind kind)
{
    const struct directive *directive = &recording_directives[kind];
    char key[NOTE_KEY_SIZE], name[SECTION_NAME_SIZE], text[NOTE_TEXT_SIZE], origin[ORIGIN_SIZE];
    struct cause_report cause;
    struct load_report load;
    struct log_event event = {.kind = kind};

    for (int column = 1; column <= (int)COUNT_OF(directive->cells); column++) {
        switch (directive->cells[column - 1]) {
        case CELL_KEY:
            read_text(row, column, key, sizeof key);
            event.key = key;
            break;
        case CELL_NAME:
            read_text(row, column, name, sizeof name);
            event.key = name[0] != '\0' ? name : NULL;
            break;
        case CELL_TEXT:
            read_text(row, column, text, sizeof text);
            if (event.key != NULL && span_equals_ignoring_case(span_of(key), COMMAND_NOTE))
                command_note_cut(text);
            event.text = text;
            break;
        case CELL_ORIGIN:
            read_origin(reader, row, column, origin);
            event.origin = origin;
            break;
        case CELL_COUNT:
        case CELL_COUNT_IF_ANY:
            event.count = (uint64_t)read_whole(row, column, COUNT_MAX);
            break;
        case CELL_LINE:
            event.line = (uint64_t)read_whole(row, column, COUNT_MAX);
            break;
        case CELL_SKIP_MS:
            event.limits.skip_ns = read_limit_ns(row, column);
            break;
        case CELL_UNTIL_MS:
            event.limits.until_ns = read_limit_ns(row, column);
            break;
        case CELL_CAUSE:
            if (!read_cause(row, &cause))
                return;
            event.cause = &cause;
            break;
        case CELL_LOAD:
            if (!read_load(row, &load))
                return;
            event.load = &load;
            break;
        case CELL_NONE:
            break;
        }
    }
    sink_event(&reader->sink, event);
}

/* Any other line that starts with "#" is no row, and the decoder takes it for a comment. */
static enum row_result read_directive(struct reader *reader, const struct row *row)
{
    static const int stream_columns[RECORDING_FIRST_INTERVAL] = {1, 2, 3, 4, 5};

    if (row_cell_is(row, 0, OPEN_DIRECTIVE) || row_cell_is(row, 0, CLOSED_DIRECTIVE)) {
        reader->open_parts += row_cell_is(row, 0, OPEN_DIRECTIVE) ? 1 : -1;
        return ROW_TAKEN;
    }
    if (row_cell_is(row, 0, STREAM_DIRECTIVE)) {
        read_stream(reader, row, stream_columns);
        return ROW_TAKEN;
    }
    for (enum log_event_kind kind = 0; kind < EVENT_COUNT; kind++) {
        const char *name = recording_directives[kind].name;

        if (name != NULL && row_cell_is(row, 0, name)) {
            read_event(reader, row, kind);
            return ROW_TAKEN;
        }
    }
    return reader_damaged(reader, "not a row");
}

static uint16_t read_flags(struct span letters)
{
    unsigned flags = 0;

    for (size_t bit = 0; bit < sizeof RECORDING_FLAG_LETTERS - 1; bit++)
        for (size_t i = 0; i < letters.length; i++)
            flags |= (unsigned)(to_lower(letters.text[i]) == to_lower(RECORDING_FLAG_LETTERS[bit]))
                     << bit;
    return (uint16_t)(flags & ~(unsigned)FRAME_HAS_ELAPSED);
}

static void follow_stream(struct reader *reader, struct recording *state, const struct row *row)
{
    uint64_t names = 0;

    for (enum recording_column column = 0; column < RECORDING_FIRST_INTERVAL; column++)
        names = span_hash(row_cell(row, state->columns[column]), names + column);
    if (names != state->last_names)
        read_stream(reader, row, state->columns);
    state->last_names = names;
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct recording *state = reader->state;
    const int *columns = state->columns;
    struct frame frame = {0};

    if (span_starts_with(row_cell(row, 0), "#"))
        return read_directive(reader, row);
    if (!reader_fits(reader, row))
        return ROW_DAMAGED;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        const struct span cell = row_cell(row, columns[RECORDING_FIRST_INTERVAL + kind]);
        frame.interval_ns[kind] = interval_from_ms(number_parse(cell, row->decimal_separator));
        if (frame.interval_ns[kind] == 0 && !number_is_missing(cell))
            return reader_bad_interval(reader, cell);
    }
    frame.flags = read_flags(row_cell(row, columns[RECORDING_FLAGS]));
    if ((frame.flags & ~(FRAME_UNIT_ASSUMED | FRAME_CPU_BUSY_IS_WORK | FRAME_OLD)) == 0 &&
        frame.interval_ns[SERIES_PRESENTED] + frame.interval_ns[SERIES_RENDERED] == 0)
        return reader_bad_interval(reader, span_of(""));

    const double mode = row_number(row, columns[RECORDING_MODE]);
    frame_set_elapsed(&frame, row_number(row, columns[RECORDING_ELAPSED]) * NS_PER_MS);
    frame.mode = mode > 0 && mode < MODE_COUNT ? (uint8_t)mode : MODE_UNKNOWN;
    value_columns_read(&state->values, row, &frame);
    if (state->names_streams)
        follow_stream(reader, state, row);
    frame.flags |= state->stream_flags;
    return reader_emit(reader, &frame);
}

const struct log_format log_format_recording = {
    .name = "frametail",
    .state_size = sizeof(struct recording),
    .has_directives = true,
    .read_preamble = read_signature,
    .recognises = recognises,
    .start = start,
    .read = read_row,
};
