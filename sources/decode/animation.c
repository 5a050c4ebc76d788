#include "sources/decode/animation.h"

#include <math.h>

/* Logs round to 0.01 ms at worst, and several dropped frames may lie between two displayed ones. */
#define ROUNDING_MS 0.1

struct animation animation_start(void)
{
    return (struct animation){NAN, NAN, NAN, NAN};
}

static double known_interval_ms(const struct frame *frame, enum series_kind kind)
{
    return frame->interval_ns[kind] > 0 ? ns_to_ms(frame->interval_ns[kind]) : NAN;
}

void animation_derive(struct animation *animation, struct present_times times, struct frame *frame)
{
    /* A generated frame has no step of the simulation. */
    if (frame->flags & FRAME_GENERATED) {
        *animation = animation_start();
        return;
    }

    const double presented_ms = known_interval_ms(frame, SERIES_PRESENTED);
    const double start_ms = animation->in_present_ms - presented_ms;

    animation->in_present_ms = times.in_present_ms;
    animation->shown_start_ms -= presented_ms;
    animation->shown_at_ms -= presented_ms;
    if (!(frame->flags & FRAME_SHOWN))
        return;

    /* The display's step can be had in two ways, which differ if a row is missing or faulty. */
    const double displayed_ms = known_interval_ms(frame, SERIES_DISPLAYED);
    const bool is_faulty =
        fabs(times.until_displayed_ms - animation->shown_at_ms - displayed_ms) > ROUNDING_MS;

    if (!is_faulty)
        frame_set(frame, VALUE_ANIMATION_ERROR_MS,
                  known_or(animation->shown_latency_ms - times.display_latency_ms,
                           start_ms - animation->shown_start_ms - displayed_ms));
    animation->shown_start_ms = is_faulty ? NAN : start_ms;
    animation->shown_at_ms = times.until_displayed_ms;
    animation->shown_latency_ms = times.display_latency_ms;
}
