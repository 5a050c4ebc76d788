#include "core/reading_timeline.h"

#include <math.h>
#include <stdlib.h>

#define FIRST_SLICE_BITS 20 /* about a millisecond */

static const struct reading_slice no_reading;

static struct reading_slice merged(struct reading_slice a, struct reading_slice b)
{
    if (a.weight == 0 || b.weight == 0)
        return a.weight == 0 ? b : a;
    return (struct reading_slice){a.thousandths + b.thousandths, a.weight + b.weight,
                                  MIN(a.least, b.least), MAX(a.most, b.most)};
}

static void halve(struct reading_timeline *timeline)
{
    for (size_t i = 0; i < READING_SLICES; i++) {
        const bool is_used = i < READING_SLICES / 2;

        timeline->has_frames[i] =
            is_used && (timeline->has_frames[2 * i] || timeline->has_frames[2 * i + 1]);
        for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++) {
            struct reading_slice *slices = timeline->slices[kind];

            if (slices != NULL)
                slices[i] = is_used ? merged(slices[2 * i], slices[2 * i + 1]) : no_reading;
        }
    }
    timeline->doublings++;
}

static int64_t slice_at(const struct reading_timeline *timeline, int64_t at_ns)
{
    return MAX(at_ns - timeline->first_ns, 0) >> (FIRST_SLICE_BITS + timeline->doublings);
}

SELDOM_CALLED void reading_timeline_add(struct reading_timeline *timeline,
                                        const struct timed_frame *row)
{
    const int64_t end_ns = row->end_ns;

    if (!timeline->has_frames[0])
        timeline->first_ns = end_ns;
    while (slice_at(timeline, end_ns) >= READING_SLICES)
        halve(timeline);

    const int64_t at = slice_at(timeline, end_ns);
    timeline->has_frames[at] = true;
    for (uint32_t known = row->frame.known; known != 0; known &= known - 1) {
        const int kind = __builtin_ctz(known);
        const int32_t reading = row->frame.thousandths[kind];
        const double weight = kind < VALUE_FIRST_SENSOR ? 1 : (double)MAX(row->step_ns, 1);

        if (timeline->slices[kind] == NULL)
            timeline->slices[kind] = memory_new(READING_SLICES, sizeof no_reading);
        timeline->slices[kind][at] =
            merged(timeline->slices[kind][at],
                   (struct reading_slice){abs(reading) * weight, weight, reading, reading});
    }
}

void reading_timeline_forget(struct reading_timeline *timeline, uint32_t kinds, int64_t since_ns)
{
    for (; kinds != 0; kinds &= kinds - 1) {
        struct reading_slice *slices = timeline->slices[__builtin_ctz(kinds)];

        if (since_ns < timeline->first_ns) {
            free(slices);
            timeline->slices[__builtin_ctz(kinds)] = NULL;
            continue;
        }
        for (int64_t at = slice_at(timeline, since_ns); slices != NULL && at < READING_SLICES; at++)
            slices[at] = no_reading;
    }
}

void reading_timeline_columns(const struct reading_timeline *timeline, enum value_kind kind,
                              int64_t from_ns, int64_t to_ns, struct reading_column *columns,
                              size_t count)
{
    const double column_ns = (double)(to_ns - from_ns) / (double)count;
    const int bits = FIRST_SLICE_BITS + timeline->doublings;
    int64_t next = slice_at(timeline, from_ns);

    for (size_t i = 0; i < count; i++) {
        const int64_t until_ns =
            i + 1 < count ? from_ns + round_to_int64(column_ns * (double)(i + 1)) : to_ns + 1;
        struct reading_slice sum = no_reading;
        bool has_frames = false;

        for (; next < READING_SLICES && timeline->first_ns + (next << bits) < until_ns; next++) {
            has_frames |= timeline->has_frames[next];
            if (timeline->slices[kind] != NULL)
                sum = merged(sum, timeline->slices[kind][next]);
        }
        columns[i] = (struct reading_column){has_frames, NAN, NAN, NAN};
        if (sum.weight > 0)
            columns[i] = (struct reading_column){has_frames, sum.thousandths / 1000 / sum.weight,
                                                 sum.least / 1000.0, sum.most / 1000.0};
    }
}

struct reading_timeline *reading_timeline_copy(const struct reading_timeline *timeline)
{
    struct reading_timeline *copy = memory_copy(timeline, 1, sizeof *timeline);

    for (enum value_kind kind = 0; copy != NULL && kind < VALUE_COUNT; kind++)
        copy->slices[kind] = memory_copy(copy->slices[kind], READING_SLICES, sizeof no_reading);
    return copy;
}

void reading_timeline_free(struct reading_timeline *timeline)
{
    for (enum value_kind kind = 0; timeline != NULL && kind < VALUE_COUNT; kind++)
        free(timeline->slices[kind]);
    free(timeline);
}
