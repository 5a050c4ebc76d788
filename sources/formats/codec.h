/* Writing frametail's own rows, for recordings and datagrams. recording.c reads them back. */
#ifndef FRAMETAIL_FORMATS_CODEC_H
#define FRAMETAIL_FORMATS_CODEC_H

#include "core/sink.h"
#include "core/text.h"

#define CODEC_VERSION 1
#define RECORDING_MARK "#frametail-recording"
#define DATAGRAM_MARK "#frametail-datagram"
#define DATAGRAM_MAX_BYTES 1199
#define STREAM_REMARK "#stream"

/* No line is longer, whatever its cells hold. */
#define CODEC_LINE_SIZE 1024

enum codec_column {
    CODEC_PROCESS,
    CODEC_PID,
    CODEC_SWAP_CHAIN,
    CODEC_ORIGIN,
    CODEC_FORMAT,
    CODEC_FIRST_INTERVAL,
    CODEC_ELAPSED = CODEC_FIRST_INTERVAL + SERIES_COUNT,
    CODEC_FLAGS,
    CODEC_MODE,
    CODEC_FIRST_VALUE,
    CODEC_COLUMNS = CODEC_FIRST_VALUE + VALUE_COUNT
};

/* A set of columns has one bit for each. */
#define CODEC_ALL_COLUMNS ((1U << CODEC_COLUMNS) - 1)

/* One letter for each frame_flag, from the lowest bit up. */
#define CODEC_FLAG_LETTERS "GSDBPT"

/* The first cell of each event's line. */
extern const char *const codec_remarks[EVENT_COUNT];

const char *codec_column_name(enum codec_column column);

/* The columns, after those of the stream, in which a frame has something. */
uint32_t codec_columns_of(const struct frame *frame);

/* Each of these writes one line into CODEC_LINE_SIZE bytes, and returns its length. */
size_t codec_write_header(char *out, uint32_t columns);
size_t codec_write_row(char *out, uint32_t columns, const struct stream_id *id,
                       const struct frame *frame);
size_t codec_write_event(char *out, const struct log_event *event);
/* Names the stream of the rows that follow, when they lack its columns. */
size_t codec_write_stream(char *out, const struct stream_id *id);

#endif
