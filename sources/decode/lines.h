/* Cuts text into lines at LF, CRLF or CR, and holds back one that is only half written. */
#ifndef FRAMETAIL_SOURCES_DECODE_LINES_H
#define FRAMETAIL_SOURCES_DECODE_LINES_H

#include "base/text.h"

#define LINE_MAX_BYTES 65536

enum line_kind {
    LINE_WHOLE,
    LINE_TOO_LONG, /* only its start is given */
    LINE_HOLE,     /* a run of NULs, left by truncation; the text is the line that it cut */
};

struct lines {
    void (*deliver)(void *context, enum line_kind kind, struct span line);
    void *context;
    uint64_t ended; /* the lines before the one being delivered */
    char *held;
    size_t held_length, held_capacity;
    bool overflowed;
    bool after_cr;
    uint64_t nul_run;
};

void lines_feed(struct lines *lines, struct span text);

/* Deliver a last line that has no line end. Feeding may go on afterwards. */
void lines_flush(struct lines *lines);

/* Forget such a line instead. Returns whether there was one. */
bool lines_drop_held(struct lines *lines);

void lines_free(struct lines *lines);

#endif
