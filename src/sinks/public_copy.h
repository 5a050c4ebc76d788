/* A copy of a game's run, or of a part of it, that holds nothing private. */
#ifndef FRAMETAIL_SINKS_PUBLIC_COPY_H
#define FRAMETAIL_SINKS_PUBLIC_COPY_H

#include "base/lists.h"
#include "core/snapshot.h"
#include "sources/replay/excerpt.h"

struct copy_request {
    const struct replay_buffer *log;
    const struct snapshot *game; /* of that log; it must have frames */
    const char *path;            /* of that log */
    const struct strings *kept_notes;
    /* Whether it is to be read back, and so must give the game's figures with no option. Otherwise
     * it keeps the whole run on its own clock, and `parts` says what was asked for. */
    bool stands_alone;
};

/* It must not be moved. */
struct public_copy {
    struct replay_buffer buffer;
    struct snapshot snapshot;
    struct excerpt_parts parts; /* on the clock of the log that was copied */
    bool has_context;           /* it has the frames around those too, as dropped sections */
    struct messages removals;
};

void public_copy_make(struct public_copy *copy, const struct copy_request *request);
void public_copy_free(struct public_copy *copy);

#endif
