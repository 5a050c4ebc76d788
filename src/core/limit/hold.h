/* Whether a rate is held from stretch to stretch, as a limiter or vsync holds it. */
#ifndef FRAMETAIL_CORE_LIMIT_HOLD_H
#define FRAMETAIL_CORE_LIMIT_HOLD_H

#include "base/base.h"

/* How many stretches in a row are weighed together. */
#define HOLD_SPAN 8

/* The speed of one stretch. The rate is NAN if it had too few frames. */
struct pace {
    double rate_fps;    /* without the long frames */
    double mean_fps;    /* with them */
    double spread;      /* interquartile range over median */
    double error_share; /* how far off the rate may be for coming from samples; else 0 */
};

enum grip {
    GRIP_NONE,
    GRIP_NEAR,  /* it stays close to a usual cap, as a still scene may by chance */
    GRIP_STILL, /* it does not move, at whatever rate */
    GRIP_NEAR_AND_STILL,
    GRIP_ON_MARK, /* it sits on the given cap, or on one of the most usual ones */
};

struct hold {
    enum grip grip;
    double rate_fps; /* NAN with GRIP_NONE */
};

/* The hold on one of some consecutive stretches. The cap that the user gave may be 0. */
struct hold hold_find(const struct pace *paces, size_t count, size_t at, double cap_fps);

#endif
