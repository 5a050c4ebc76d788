/* One series of frame intervals as a whole, whichever of its sections count. */
#ifndef FRAMETAIL_CORE_SERIES_H
#define FRAMETAIL_CORE_SERIES_H

#include "core/frame.h"
#include "core/hitch_finder.h"
#include "core/mark/trail.h"
#include "core/timeline.h"
#include "core/window.h"

_Static_assert(INTERVAL_MAX_NS < INT64_C(1) << HISTOGRAM_RANGE_BITS,
               "a histogram must have a bucket for every interval");

/* All zeros is an empty series. */
struct series {
    struct histogram histogram;
    struct hitch_finder finder;
    bool keeps_window;
    struct window window;
    struct timeline timeline;
    struct trails trails;
};

/* Count an interval. True if it is a hitch frame, as far as can be told yet. */
bool series_add(struct series *series, int64_t interval_ns, int64_t end_ns,
                const struct busy_growth *growth);

/* A deep copy; NULL for NULL. */
struct series *series_copy(const struct series *series);
size_t series_bytes(const struct series *series);
void series_free(struct series *series);

#endif
