/* Animation error for logs that have no such column: between two displayed frames, the step of the
 * simulation minus the step of the display. */
#ifndef FRAMETAIL_SOURCES_DECODE_ANIMATION_H
#define FRAMETAIL_SOURCES_DECODE_ANIMATION_H

#include "core/frame.h"

/* What a row says of its present. Whatever the log lacks is NAN. */
struct present_times {
    double in_present_ms;
    double until_displayed_ms;
    double display_latency_ms; /* from the start of the frame, as PresentMon 2.0 gives it */
};

/* One stream so far. Its times count from the latest present. */
struct animation {
    double in_present_ms; /* the next frame starts when that call returns */
    /* Of the latest displayed frame. */
    double shown_start_ms, shown_at_ms, shown_latency_ms;
};

struct animation animation_start(void);
/* Take a stream's next frame, and give it its error if that follows from the rows so far. */
void animation_derive(struct animation *animation, struct present_times times, struct frame *frame);

#endif
