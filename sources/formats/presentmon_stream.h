/* Which stream a PresentMon row belongs to. */
#ifndef FRAMETAIL_FORMATS_PRESENTMON_STREAM_H
#define FRAMETAIL_FORMATS_PRESENTMON_STREAM_H

#include "sources/decode/reader.h"

enum presentmon_stream_field {
    STREAM_CELL_NAME,
    STREAM_CELL_PID,
    STREAM_CELL_SWAP_CHAIN,
    STREAM_CELL_COUNT
};

#define KNOWN_STREAMS_MAX 16

struct presentmon_stream {
    int columns[STREAM_CELL_COUNT];
    /* Rows of a few streams take turns, and each one's id is worked out once. */
    size_t known_count;
    struct known_stream {
        size_t lengths[STREAM_CELL_COUNT];
        char cells[STREAM_CELL_COUNT][NAME_SIZE];
        struct stream_id id;
    } known[KNOWN_STREAMS_MAX];
};

void presentmon_stream_start(struct presentmon_stream *stream, const struct header *header);

/* PresentMon quotes nothing. Put back together a program name that its commas have split. */
void presentmon_stream_mend_name(const struct presentmon_stream *stream, struct row *row,
                                 int header_columns);

/* Set the reader's id from a row. False, with the reason, if the cells make no sense. */
bool presentmon_stream_read(struct presentmon_stream *stream, struct reader *reader,
                            const struct row *row);

#endif
