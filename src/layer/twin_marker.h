/* Which bytes of another logger's file repeat the layer's frames, and the marker that says so. */
#ifndef FRAMETAIL_LAYER_TWIN_MARKER_H
#define FRAMETAIL_LAYER_TWIN_MARKER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "layer/drawing.h"
#include "layer/files.h"

struct twin {
    struct statx status;   /* at the last look */
    struct drawing before; /* just before that look */
    uint64_t own_bytes;    /* while it does not repeat: how much is known to be its own */
    size_t marker_bytes;
    char name[NAME_MAX + 1];
    bool is_repeating;
    bool is_in_doubt; /* what follows `own_bytes` came just before a present, and may be a frame */
    bool has_marker;
    bool is_marker_void; /* one is still there from before the file shrank */
};

/* Start on a file that was not there when the drawing was as `before`. `twin` may have held one. */
void twin_start(struct twin *twin, const char *name, const struct statx *status,
                const struct drawing *before);
/* Bring its marker up to date. False if another file has taken its name. */
bool twin_follow(struct twin *twin);

#endif
