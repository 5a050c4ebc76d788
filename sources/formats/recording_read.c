/* Reading frametail's own rows, as recording_write.c writes them into recordings and datagrams. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "core/metadata.h"
#include "sources/formats/format.h"
#include "sources/formats/recording_probe.h"
#include "sources/formats/recording_write.h"

#define COUNT_MAX 1e12

struct recording {
    int columns[RECORDING_COLUMNS];
    struct value_columns values;
    bool names_streams;
    uint64_t last_names;   /* a hash of the previous row's stream cells */
    uint16_t stream_flags; /* that every frame of the current stream has */
};

static bool recognises(const struct header *header)
{
    return header_has(header, recording_column_name(RECORDING_FIRST_INTERVAL + SERIES_PRESENTED)) ||
           header_has(header, recording_column_name(RECORDING_FIRST_INTERVAL + SERIES_RENDERED));
}

static const char *start(struct reader *reader, const struct header *header)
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
    return "frametail";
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

static uint64_t read_count(const struct row *row, int column)
{
    const double count = row_number(row, column);

    return count >= 0 ? (uint64_t)fmin(count, COUNT_MAX) : 0;
}

static int64_t read_limit_ns(const struct row *row, int column)
{
    const double limit_ms = row_number(row, column);

    return limit_ms > 0 ? round_to_int64(fmin(limit_ms, COUNT_MAX) * NS_PER_MS) : 0;
}

static void read_probe_event(struct reader *reader, const struct row *row, enum log_event_kind kind)
{
    char origin[ORIGIN_SIZE];
    struct cause_report cause;
    struct load_report load;

    read_origin(reader, row, PROBE_ORIGIN_COLUMN, origin);
    if (kind == EVENT_CAUSE && recording_read_cause(row, &cause))
        sink_event(&reader->sink,
                   (struct log_event){.kind = kind, .origin = origin, .cause = &cause});
    if (kind == EVENT_LOAD && recording_read_load(row, &load))
        sink_event(&reader->sink,
                   (struct log_event){.kind = kind, .origin = origin, .load = &load});
}

static void read_event(struct reader *reader, const struct row *row, enum log_event_kind kind)
{
    char key[NOTE_KEY_SIZE], text[NOTE_TEXT_SIZE], origin[ORIGIN_SIZE];
    struct log_event event = {.kind = kind, .key = key, .text = text, .origin = origin};

    read_text(row, 1, key, sizeof key);
    read_text(row, kind == EVENT_MARK ? 1 : kind == EVENT_NOTE ? 2 : 3, text, sizeof text);
    read_origin(reader, row, kind == EVENT_MARK ? 2 : 3, origin);
    if (kind == EVENT_LIMITS)
        event.limits = (struct time_limits){read_limit_ns(row, 1), read_limit_ns(row, 2)};
    event.count = read_count(row, kind == EVENT_MARK ? 3 : 1);
    event.line = read_count(row, 2);
    sink_event(&reader->sink, event);
}

/* Any other line that starts with "#" is left to preamble.c, so later versions may add some. */
static enum row_result read_directive(struct reader *reader, const struct row *row)
{
    static const int stream_columns[RECORDING_FIRST_INTERVAL] = {1, 2, 3, 4, 5};
    const struct span name = span_trim(row_cell(row, 0));

    if (span_equals_ignoring_case(name, STREAM_DIRECTIVE)) {
        read_stream(reader, row, stream_columns);
        return ROW_TAKEN;
    }
    for (enum log_event_kind kind = 0; kind < EVENT_COUNT; kind++) {
        if (recording_directives[kind] != NULL &&
            span_equals_ignoring_case(name, recording_directives[kind])) {
            (kind == EVENT_CAUSE || kind == EVENT_LOAD ? read_probe_event : read_event)(reader, row,
                                                                                        kind);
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
    if ((frame.flags & ~(FRAME_UNIT_ASSUMED | FRAME_CPU_BUSY_IS_WORK)) == 0 &&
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
    .state_size = sizeof(struct recording),
    .recognises = recognises,
    .start = start,
    .read = read_row,
};
