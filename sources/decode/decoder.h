/* Bytes of any supported format in, gzipped or not, and frames out. How the bytes are cut up
 * changes nothing. */
#ifndef FRAMETAIL_SOURCES_DECODE_DECODER_H
#define FRAMETAIL_SOURCES_DECODE_DECODER_H

#include "base/text.h"
#include "core/sink.h"
#include "sources/decode/column_choice.h"

struct decoder;

struct decoder_options {
    const char *origin;  /* for the streams' ids; may be NULL */
    const char *process; /* for a log that names none; may be NULL */
    const char *path;    /* of the file, whose name may state the unit; may be NULL */
    struct column_choice column;
    bool is_datagrams; /* junk before a header is counted, and is no reason to give up */
};

enum decoder_progress {
    DECODER_EMPTY,      /* nothing but blanks so far */
    DECODER_PENDING,    /* nothing wrong, and no header yet */
    DECODER_UNFINISHED, /* the same, and in the middle of a line */
    DECODER_DOUBTFUL,   /* lines that are not understood, and no frame */
    DECODER_READY,      /* a header, and no frame yet */
    DECODER_READING,
};

struct decoder *decoder_new(struct sink sink, struct decoder_options options);

/* Show it the last bytes of a file before the first, for a format that names columns there. */
void decoder_preview_ending(struct decoder *decoder, struct span bytes);
/* Whether the format that it has found is such a one. */
bool decoder_reads_ending(const struct decoder *decoder);

/* For a pipe or a device: give up on a line that is too long and does not end soon. */
void decoder_refuse_endless_lines(struct decoder *decoder);

/* False once the input has proved unusable. The error does not name the file. */
bool decoder_feed(struct decoder *decoder, struct span bytes, struct error *error);
/* After that: whether to feed it the rest even so, since a checksum may show damage as the cause.
 */
bool decoder_awaits_checksum(const struct decoder *decoder);
/* How much it has been fed, as measured after unpacking. */
uint64_t decoder_unpacked_bytes(const struct decoder *decoder);

/*
 * No more bytes are at hand. A frame of over a second may be waiting for the next row to confirm
 * it; pass it on now, so that a game's last stall is never missed. The decoder may be NULL.
 */
void decoder_flush(struct decoder *decoder);

/* Take what has been fed as ending a line, as each datagram does, and flush. */
bool decoder_end_line(struct decoder *decoder, struct error *error);

/* The input has ended. False if it was unusable, or held no frame. */
bool decoder_finish(struct decoder *decoder, struct error *error);
/* Part of that: pass on a doubt if the input so far is a recording or gzip that lacks its end. */
void decoder_check_closed(const struct decoder *decoder);
/* Likewise: false if the rows so far are not frames, by their clock. The decoder may be NULL. */
bool decoder_check_rows(struct decoder *decoder, struct error *error);

/* NULL is DECODER_EMPTY. */
enum decoder_progress decoder_progress(const struct decoder *decoder);

/* Whether it failed on a tool's summary of a run, which a wildcard sweeps in with the logs. */
bool decoder_found_summary(const struct decoder *decoder);

void decoder_free(struct decoder *decoder);

#endif
