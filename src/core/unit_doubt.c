#include "core/unit_doubt.h"

/* Most numbers lie outside these only if they are under 8 FPS or over 8,000 as milliseconds, and
 * then they are a likelier rate as seconds or microseconds. */
#define TINY_MOST_NS (125 * NS_PER_US)
#define HUGE_LEAST_NS (125 * NS_PER_MS)
#define CLOCK_LEAST_NUMBERS 8

void unit_signs_add(struct unit_signs *signs, int64_t interval_ns)
{
    if (signs->numbers++ == 0)
        signs->last_ns = interval_ns;
    signs->tiny += interval_ns <= TINY_MOST_NS;
    signs->huge += interval_ns >= HUGE_LEAST_NS;
    signs->rising += interval_ns > signs->last_ns;
    signs->falling += interval_ns < signs->last_ns;
    signs->last_ns = interval_ns;
}

enum unit_doubt unit_doubt_of(const struct unit_signs *signs)
{
    /* A clock may be too coarse to rise with every frame, and may start again now and then. */
    if (signs->rising >= CLOCK_LEAST_NUMBERS - 1 && signs->rising * 3 >= signs->numbers &&
        signs->falling * 50 <= signs->rising)
        return UNIT_CLOCK;
    if (signs->tiny * 2 > signs->numbers)
        return UNIT_SECONDS;
    return signs->huge * 2 > signs->numbers ? UNIT_MICROSECONDS : UNIT_PLAUSIBLE;
}
