/* Which bytes of another logger's file repeat the layer's frames, and the marker that says so. */
#ifndef FRAMETAIL_LAYER_TWIN_MARKER_H
#define FRAMETAIL_LAYER_TWIN_MARKER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "layer/drawing.h"
#include "layer/files.h"
#include "layer/log_format.h"

struct twin {
    struct statx status;   /* at the last look */
    struct drawing before; /* just before that look */
    uint64_t own_bytes;    /* while it does not repeat: how much is known to be its own */
    size_t marker_bytes;
    size_t start_bytes, quoted_bytes; /* how much of `start` is known, and is in the marker */
    int fd;                           /* the other logger's */
    unsigned marker;                  /* its number; 0 while there is none */
    char name[NAME_MAX + 1];
    char start[LAYER_TWIN_QUOTE_BYTES];
    bool is_repeating;
    bool is_in_doubt; /* what follows `own_bytes` came just before a present, and may be a frame */
};

/* Start on a file that was not there when the drawing was as `before`. */
void twin_start(struct twin *twin, const char *name, int fd, const struct statx *status,
                const struct drawing *before);
/* The process has the file open here too. Of two descriptors, one that writes its end is taken. */
void twin_offer_descriptor(struct twin *twin, int fd);
/* Bring its marker up to date. False if it has been closed, or another file has taken its name. */
bool twin_follow(struct twin *twin);

#endif
