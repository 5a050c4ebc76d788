#include "core/timeline.h"

#include <math.h>
#include <string.h>

#define FIRST_SLICE_BITS 20 /* about a millisecond */

static void merge(struct slice *slice, const struct slice *more)
{
    slice->sum_ns += more->sum_ns;
    slice->worst_ns = MAX(slice->worst_ns, more->worst_ns);
    slice->frames += more->frames;
    slice->hitches += more->hitches;
}

SELDOM_CALLED void timeline_halve(struct timeline *timeline)
{
    for (size_t i = 0; i < TIMELINE_SLICES / 2; i++) {
        timeline->slices[i] = timeline->slices[2 * i];
        merge(&timeline->slices[i], &timeline->slices[2 * i + 1]);
    }
    memset(&timeline->slices[TIMELINE_SLICES / 2], 0, sizeof timeline->slices / 2);
    timeline->doublings++;
}

void timeline_add(struct timeline *timeline, int64_t interval_ns, int64_t end_ns)
{
    ASSERT(end_ns >= 0);
    while (end_ns >> (FIRST_SLICE_BITS + timeline->doublings) >= TIMELINE_SLICES)
        timeline_halve(timeline);
    merge(&timeline->slices[end_ns >> (FIRST_SLICE_BITS + timeline->doublings)],
          &(struct slice){interval_ns, interval_ns, 1, 0});
}

void timeline_count_hitch(struct timeline *timeline, int64_t end_ns, int by)
{
    timeline->slices[end_ns >> (FIRST_SLICE_BITS + timeline->doublings)].hitches += (uint32_t)by;
}

void timeline_columns(const struct timeline *timeline, int64_t from_ns, int64_t to_ns,
                      struct slice *columns, size_t count)
{
    const int bits = FIRST_SLICE_BITS + timeline->doublings;
    const double columns_per_ns = (double)count / (double)MAX(to_ns - from_ns, 1);
    size_t next = 0;

    memset(columns, 0, count * sizeof *columns);
    for (int64_t i = from_ns >> bits; i < TIMELINE_SLICES; i++) {
        const struct slice *slice = &timeline->slices[i];
        if (slice->frames == 0)
            continue;
        const double place = (double)MAX((i << bits) - from_ns, 0) * columns_per_ns;
        const size_t column = (size_t)MIN(place, (double)(count - 1));
        for (; next < column; next++)
            columns[next] = (struct slice){slice->worst_ns, slice->worst_ns, 1, 0};
        merge(&columns[column], slice);
        next = column + 1;
    }
    /* The last slice starts before the end of the run, and stands for the rest of it. */
    const int64_t last = to_ns >> bits;
    if (next > 0 && last < TIMELINE_SLICES && timeline->slices[last].frames > 0)
        for (; next < count; next++)
            columns[next] =
                (struct slice){timeline->slices[last].sum_ns, timeline->slices[last].worst_ns,
                               timeline->slices[last].frames, 0};
}

double slice_mean_ms(const struct slice *slice)
{
    return slice->frames > 0 ? ns_to_ms(slice->sum_ns) / slice->frames : NAN;
}
