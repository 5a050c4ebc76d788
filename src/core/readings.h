/* Readings added up: a time of one frame by frame, and a sensor by the time for which it held. */
#ifndef FRAMETAIL_CORE_READINGS_H
#define FRAMETAIL_CORE_READINGS_H

#include <string.h>

#include "core/frame.h"

#define READINGS_OF_FRAME ((UINT32_C(1) << VALUE_FIRST_SENSOR) - 1)

struct reading_total {
    double thousandths, weight;
    int32_t most;
};

/* All zeros is none. */
struct readings {
    struct reading_total totals[VALUE_COUNT];
    /* Sensors stay the same for many frames, and go into the totals when they change. */
    int32_t held[VALUE_COUNT - VALUE_FIRST_SENSOR];
    uint32_t held_known;
    int64_t held_ns;
};

static inline void reading_add(struct reading_total *total, int32_t thousandths, double weight)
{
    const int32_t size = thousandths < 0 ? -thousandths : thousandths;

    total->thousandths += size * weight;
    total->weight += weight;
    total->most = MAX(total->most, size);
}

/* Hold this frame's sensors in place of the earlier ones. */
void readings_hold(struct readings *readings, const struct frame *frame, uint32_t known);

/* Sixteen bytes at a time, of which the last overlap. Calling memcmp costs twice as much. */
static inline bool readings_are_held(const struct readings *readings, const struct frame *frame)
{
    uint64_t __attribute__((vector_size(16))) held, sensors, differences = {0};

#pragma GCC unroll 8
    for (size_t at = 0; at < sizeof readings->held; at += sizeof held) {
        const size_t start = MIN(at, sizeof readings->held - sizeof held);

        memcpy(&held, (const char *)readings->held + start, sizeof held);
        memcpy(&sensors, (const char *)(frame->thousandths + VALUE_FIRST_SENSOR) + start,
               sizeof held);
        differences |= held ^ sensors;
    }
    return (differences[0] | differences[1]) == 0;
}

/* Add a frame's readings whose bits are in `known`. Sizes count, not signs. */
static inline void readings_add(struct readings *readings, const struct frame *frame,
                                uint32_t known, int64_t step_ns)
{
    for (uint32_t left = known & READINGS_OF_FRAME; left != 0; left &= left - 1)
        reading_add(&readings->totals[__builtin_ctz(left)], frame->thousandths[__builtin_ctz(left)],
                    1);
    known &= ~READINGS_OF_FRAME;
    if (known == 0)
        return;
    if (known != readings->held_known || !readings_are_held(readings, frame))
        readings_hold(readings, frame, known);
    readings->held_ns += MAX(step_ns, 1);
}

void readings_merge(struct readings *readings, const struct readings *more);
/* Take back all of the readings with these bits. */
void readings_forget(struct readings *readings, uint32_t kinds);
/* Take back a frame's sensors, which were added for so long. */
void readings_take_back(struct readings *readings, const struct frame *frame, int64_t length_ns);

struct reading_total readings_total(const struct readings *readings, enum value_kind kind);
/* Both are NAN when there was no reading. */
double readings_mean(const struct readings *readings, enum value_kind kind);
double readings_max(const struct readings *readings, enum value_kind kind);

#endif
