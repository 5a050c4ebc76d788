/* frametail's own rows, in recordings and datagrams. */
#ifndef FRAMETAIL_SOURCES_FORMATS_RECORDING_H
#define FRAMETAIL_SOURCES_FORMATS_RECORDING_H

#include "base/text.h"
#include "core/sink.h"

#define RECORDING_VERSION 1
#define RECORDING_SIGNATURE "#frametail-recording"
#define DATAGRAM_SIGNATURE "#frametail-datagram"
#define DATAGRAM_MAX_BYTES 1199
#define STREAM_DIRECTIVE "#stream"
/* A recording or a journal that has the first of these lines is whole only with the second. */
#define OPEN_DIRECTIVE "#open"
#define CLOSED_DIRECTIVE "#closed"

/* No line is longer, whatever its cells hold. */
#define RECORDING_LINE_SIZE 1088

enum recording_column {
    RECORDING_PROCESS,
    RECORDING_PID,
    RECORDING_SWAP_CHAIN,
    RECORDING_ORIGIN,
    RECORDING_FORMAT,
    RECORDING_FIRST_INTERVAL,
    RECORDING_ELAPSED = RECORDING_FIRST_INTERVAL + SERIES_COUNT,
    RECORDING_FLAGS,
    RECORDING_MODE,
    RECORDING_FIRST_VALUE,
    RECORDING_COLUMNS = RECORDING_FIRST_VALUE + VALUE_LOGGED_COUNT
};

/* A set of columns has one bit for each. */
#define RECORDING_ALL_COLUMNS ((UINT64_C(1) << RECORDING_COLUMNS) - 1)

_Static_assert(RECORDING_COLUMNS < 64, "a set of columns has 64 bits");
/* A stream's cells are at their longest when every byte is a quote, and a value has 12 bytes. */
_Static_assert(CSV_CELL_SIZE(NAME_SIZE) + CSV_CELL_SIZE(ORIGIN_SIZE) + 220 +
                       13 * VALUE_LOGGED_COUNT <=
                   RECORDING_LINE_SIZE,
               "a row must fit in a line");

/* One letter for each frame_flag, from the lowest bit up; a blank for one that has a column. */
#define RECORDING_FLAG_LETTERS "GSDBPT UWO"

/* A cause and a load each take several cells, up to the line's end. */
enum event_cell {
    CELL_NONE,
    CELL_KEY,
    CELL_NAME, /* of a section; it is the event's key */
    CELL_TEXT,
    CELL_ORIGIN,
    CELL_COUNT,
    CELL_COUNT_IF_ANY, /* left out for 0 */
    CELL_LINE,
    CELL_SKIP_MS,
    CELL_UNTIL_MS,
    CELL_CAUSE,
    CELL_LOAD,
};

/* The line of each kind of event: its first cell, and what follows. NULL for one that has none. */
extern const struct directive {
    const char *name;
    enum event_cell cells[4];
} recording_directives[EVENT_COUNT];

extern const char *const recording_game_states[GAME_STATE_COUNT];

/* A load's flags are stored as readings of 1, which older versions pass over. */
#define RECORDING_POWER_LIMITED "power_limited"
#define RECORDING_HEAT_LIMITED "heat_limited"
/* Windows does not count a thread's waits for a core, so each WAIT_PCT of such a load is 0. */
#define RECORDING_WAITS_UNKNOWN "waits_unknown"

const char *recording_column_name(enum recording_column column);

/* The columns, after those of the stream, in which a frame has something. */
uint64_t recording_columns_of(const struct frame *frame);

/* Each of these writes one line into RECORDING_LINE_SIZE bytes, and returns its length. */
size_t recording_write_header(char *out, uint64_t columns);
size_t recording_write_row(char *out, uint64_t columns, const struct stream_id *id,
                           const struct frame *frame);
/* An event that is not stored has a length of 0. */
size_t recording_write_event(char *out, const struct log_event *event);
/* Names the stream of the rows that follow, when they lack its columns. */
size_t recording_write_stream(char *out, const struct stream_id *id);

#endif
