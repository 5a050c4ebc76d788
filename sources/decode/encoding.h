/* Takes a byte-order mark (BOM) off the input, and turns UTF-16 into UTF-8. */
#ifndef FRAMETAIL_SOURCES_DECODE_ENCODING_H
#define FRAMETAIL_SOURCES_DECODE_ENCODING_H

#include "base/text.h"

enum encoding_kind { ENCODING_UNDECIDED, ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE };

struct encoding {
    void (*deliver)(void *context, struct span text);
    void *context;
    enum encoding_kind kind;
    unsigned char held[4]; /* the first bytes until they decide, and later part of a character */
    size_t held_count;
    const char *failure; /* why the input cannot be read; else NULL */
};

void encoding_feed(struct encoding *encoding, struct span bytes);

/* The input has ended: deliver what was held back. */
void encoding_finish(struct encoding *encoding);

#endif
