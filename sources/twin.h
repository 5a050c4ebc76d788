/* A log of which the Vulkan layer says that it repeats the layer's frames, wholly or in stretches.
 */
#ifndef FRAMETAIL_SOURCES_TWIN_H
#define FRAMETAIL_SOURCES_TWIN_H

#include "layer/log_format.h"
#include "sources/decode/decoder.h"

/* All zeros, but for the sinks, is a log that repeats nothing. */
struct twin {
    struct sink own, repeats;           /* where the frames of each kind of stretch go */
    char start[LAYER_TWIN_QUOTE_BYTES]; /* of the log, by which its marker is known */
    size_t start_bytes;
    bool is_marked;
    int64_t *offsets; /* at which a stretch ends; the first stretch repeats */
    size_t count, capacity;
    size_t stretch; /* that is being read */
};

/* Take the log's next bytes. */
void twin_add_bytes(struct twin *twin, struct span bytes);
/* Read what the layer says by now of a log that has this name and has begun with those bytes. */
void twin_update(struct twin *twin, const char *path);
/* Both, for a log as it is now. */
void twin_read(struct twin *twin, const char *path);
/* Whether the layer says that a log has no frames of its own. */
bool twin_only_repeats(const char *path);
/* The sink for the log's decoder. The twin must not be moved after this. */
struct sink twin_sink(struct twin *twin);
/* The decoder's next bytes are at this offset. Returns where their stretch ends. */
int64_t twin_enter(struct twin *twin, struct decoder *decoder, int64_t offset);
bool twin_is_repeating(const struct twin *twin);
/* It can then be used for another log, with the same sinks. */
void twin_free(struct twin *twin);

#endif
