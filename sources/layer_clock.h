/* The clock that all of the Vulkan layer's logs on one machine share, by which they are merged. */
#ifndef FRAMETAIL_SOURCES_LAYER_CLOCK_H
#define FRAMETAIL_SOURCES_LAYER_CLOCK_H

#include "base/text.h"

#define NO_CLOCK (-1)

/* When a log's own times begin; NO_CLOCK if the file is no log of the layer. */
int64_t layer_clock_start_ns(const char *path);

/*
 * The start of some text of such a log, up to the first row after a moment of its own time. That
 * row's time is put in `next_ns`. Without one it is the whole lines, or all if there are none.
 */
struct span layer_clock_cut(struct span text, int64_t until_ns, int64_t *next_ns);

#endif
