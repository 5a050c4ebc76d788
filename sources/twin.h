/* A log of which the Vulkan layer says that it repeats the layer's frames, wholly or in stretches.
 */
#ifndef FRAMETAIL_SOURCES_TWIN_H
#define FRAMETAIL_SOURCES_TWIN_H

#include "sources/decode/decoder.h"

/* All zeros, but for the sinks, is a log that repeats nothing. */
struct twin {
    struct sink own, repeats; /* where the frames of each kind of stretch go */
    bool is_marked;
    bool
        was_marked; /* the layer takes its word back when the log is erased, and may give it anew */
    int64_t *offsets; /* at which a stretch ends; the first stretch repeats */
    size_t count, capacity;
    size_t stretch; /* that is being read */
};

/* Read what the layer says of a log by now. */
void twin_update(struct twin *twin, const char *path);
/* The sink for the log's decoder. The twin must not be moved after this. */
struct sink twin_sink(struct twin *twin);
/* The decoder's next bytes are at this offset. Returns where their stretch ends. */
int64_t twin_enter(struct twin *twin, struct decoder *decoder, int64_t offset);
bool twin_is_repeating(const struct twin *twin);
/* Whether the layer may yet say something of the latest bytes that changes where they go. */
bool twin_awaits_word(const struct twin *twin);
void twin_free(struct twin *twin);

#endif
