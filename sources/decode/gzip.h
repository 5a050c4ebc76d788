/* Unpacks input that starts as gzip does, and passes any other on as it is. */
#ifndef FRAMETAIL_SOURCES_DECODE_GZIP_H
#define FRAMETAIL_SOURCES_DECODE_GZIP_H

#include "base/text.h"

#define GZIP_SIGNATURE "\x1F\x8B"
#define GZIP_CUT_SHORT "the gzip data is cut short"

enum gzip_state {
    GZIP_UNDECIDED,
    GZIP_HALF_SIGNATURE, /* its first byte is held back */
    GZIP_ABSENT,
    GZIP_IN_MEMBER, /* input that ends here is cut short */
    GZIP_AFTER_MEMBER,
    GZIP_FAILED,
};

/* Set `deliver` and `context`, and leave the rest zero. */
struct gzip {
    void (*deliver)(void *context, struct span bytes);
    void *context;
    enum gzip_state state;
    struct z_stream_s *stream; /* NULL unless the input is gzip */
    uint64_t delivered_bytes;
    char failure[160]; /* for GZIP_FAILED */
};

void gzip_feed(struct gzip *gzip, struct span bytes);

/* The input has ended: deliver what was held back. */
void gzip_finish(struct gzip *gzip);

void gzip_free(struct gzip *gzip);

#endif
