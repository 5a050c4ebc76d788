#include "sources/decode/gzip.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#define PIECE_BYTES (32 << 10)
#define ONLY_GZIP_WINDOW_BITS (16 + MAX_WBITS)

static void deliver(struct gzip *gzip, struct span bytes)
{
    gzip->delivered_bytes += bytes.length;
    if (bytes.length > 0)
        gzip->deliver(gzip->context, bytes);
}

static void fail(struct gzip *gzip, int status)
{
    gzip->state = GZIP_FAILED;
    if (status == Z_DATA_ERROR)
        text_format(gzip->failure, sizeof gzip->failure,
                    "the gzip data is damaged (%s); copy or compress the log again",
                    gzip->stream->msg);
    else
        text_format(gzip->failure, sizeof gzip->failure, "the gzip data cannot be unpacked: %s",
                    zError(status));
}

/* Up to the end of the member or of the bytes. Returns the bytes that are left. */
static struct span unpack_member(struct gzip *gzip, struct span bytes)
{
    z_stream *stream = gzip->stream;
    const size_t offered = MIN(bytes.length, UINT_MAX);
    unsigned char piece[PIECE_BYTES];
    int status = Z_OK;

    stream->next_in = (const unsigned char *)bytes.text;
    stream->avail_in = (uInt)offered;
    do {
        stream->next_out = piece;
        stream->avail_out = sizeof piece;
        status = inflate(stream, Z_NO_FLUSH);
        deliver(gzip, (struct span){(const char *)piece, sizeof piece - stream->avail_out});
    } while (status == Z_OK && stream->avail_out == 0);
    stream->next_out = NULL;

    if (status == Z_STREAM_END)
        gzip->state = GZIP_AFTER_MEMBER;
    else if (status != Z_OK && status != Z_BUF_ERROR)
        fail(gzip, status);
    return span_after(bytes, offered - stream->avail_in);
}

/* A member may be followed by NULs as padding, and by another member. */
SELDOM_CALLED static void unpack(struct gzip *gzip, struct span bytes)
{
    while (bytes.length > 0 && gzip->state != GZIP_FAILED) {
        if (gzip->state == GZIP_IN_MEMBER) {
            bytes = unpack_member(gzip, bytes);
        } else if (bytes.text[0] == '\0') {
            bytes = span_after(bytes, 1);
        } else {
            inflateReset(gzip->stream);
            gzip->state = GZIP_IN_MEMBER;
        }
    }
}

static void decide(struct gzip *gzip, bool is_gzip)
{
    const struct span held = {GZIP_SIGNATURE, gzip->state == GZIP_HALF_SIGNATURE};

    gzip->state = is_gzip ? GZIP_IN_MEMBER : GZIP_ABSENT;
    if (!is_gzip) {
        deliver(gzip, held);
        return;
    }
    gzip->stream = memory_new(1, sizeof *gzip->stream);

    const int status = inflateInit2(gzip->stream, ONLY_GZIP_WINDOW_BITS);
    if (status != Z_OK)
        fail(gzip, status);
    unpack(gzip, held);
}

void gzip_feed(struct gzip *gzip, struct span bytes)
{
    if (gzip->state == GZIP_UNDECIDED && bytes.length > 0) {
        if (bytes.text[0] == GZIP_SIGNATURE[0]) {
            gzip->state = GZIP_HALF_SIGNATURE;
            bytes = span_after(bytes, 1);
        } else {
            decide(gzip, false);
        }
    }
    if (bytes.length == 0)
        return;
    if (gzip->state == GZIP_HALF_SIGNATURE)
        decide(gzip, bytes.text[0] == GZIP_SIGNATURE[1]);
    if (gzip->state == GZIP_ABSENT)
        deliver(gzip, bytes);
    else
        unpack(gzip, bytes);
}

void gzip_finish(struct gzip *gzip)
{
    if (gzip->state == GZIP_HALF_SIGNATURE)
        decide(gzip, false);
}

void gzip_free(struct gzip *gzip)
{
    if (gzip->stream != NULL)
        inflateEnd(gzip->stream);
    free(gzip->stream);
}
