#include "core/readings.h"

#include <math.h>

static void add_held(struct reading_total totals[VALUE_COUNT], const struct readings *readings)
{
    for (uint32_t left = readings->held_known; left != 0; left &= left - 1)
        reading_add(&totals[__builtin_ctz(left)],
                    readings->held[__builtin_ctz(left) - VALUE_FIRST_SENSOR],
                    (double)readings->held_ns);
}

SELDOM_CALLED void readings_hold(struct readings *readings, const struct frame *frame,
                                 uint32_t known)
{
    add_held(readings->totals, readings);
    memcpy(readings->held, frame->thousandths + VALUE_FIRST_SENSOR, sizeof readings->held);
    readings->held_known = known;
    readings->held_ns = 0;
}

void readings_merge(struct readings *readings, const struct readings *more)
{
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++) {
        struct reading_total *total = &readings->totals[kind];

        if (more->totals[kind].weight == 0)
            continue;
        total->thousandths += more->totals[kind].thousandths;
        total->weight += more->totals[kind].weight;
        total->most = MAX(total->most, more->totals[kind].most);
    }
    add_held(readings->totals, more);
}

void readings_forget(struct readings *readings, uint32_t kinds)
{
    readings->held_known &= ~kinds;
    for (; kinds != 0; kinds &= kinds - 1)
        readings->totals[__builtin_ctz(kinds)] = (struct reading_total){0};
}

void readings_take_back(struct readings *readings, const struct frame *frame, int64_t length_ns)
{
    readings_hold(readings, frame, 0);
    for (uint32_t left = frame->known; left != 0; left &= left - 1) {
        struct reading_total *total = &readings->totals[__builtin_ctz(left)];

        reading_add(total, frame->thousandths[__builtin_ctz(left)], -(double)length_ns);
        if (total->weight <= 0)
            *total = (struct reading_total){0};
    }
}

struct reading_total readings_total(const struct readings *readings, enum value_kind kind)
{
    struct reading_total total = readings->totals[kind];

    if (kind >= VALUE_FIRST_SENSOR && (readings->held_known >> kind & 1) != 0)
        reading_add(&total, readings->held[kind - VALUE_FIRST_SENSOR], (double)readings->held_ns);
    return total;
}

double readings_mean(const struct readings *readings, enum value_kind kind)
{
    const struct reading_total total = readings_total(readings, kind);

    return total.weight > 0 ? total.thousandths / total.weight / 1000 : NAN;
}

double readings_max(const struct readings *readings, enum value_kind kind)
{
    const struct reading_total total = readings_total(readings, kind);

    return total.weight > 0 ? total.most / 1000.0 : NAN;
}
