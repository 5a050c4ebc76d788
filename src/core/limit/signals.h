/* What one short stretch of frames shows about its limit, before anything is concluded. */
#ifndef FRAMETAIL_CORE_LIMIT_SIGNALS_H
#define FRAMETAIL_CORE_LIMIT_SIGNALS_H

#include "core/limit/hold.h"
#include "core/limit/thread_signal.h"

#define SIGNALS_LEAST_FRAMES 15

/* A frame as the rule sees it. Whatever is unknown is NAN. */
struct load_sample {
    float interval_ms;
    float step_ms; /* how far it moved the time axis */
    float gpu_busy_ms;
    float gpu_load_pct;
    float thread_work_ms; /* of the slowest CPU thread, without its waiting */
};

/* Whatever is unknown is NAN. */
struct signals {
    struct pace pace;
    double busy_share;   /* the game's own GPU time over frame time */
    double load_share;   /* the load reading, which is usually the whole device's */
    bool is_load_flat;   /* that reading never changed */
    double thread_share; /* the working time of the busiest CPU thread over frame time, as logged */
    struct thread_signal threads;
};

/* Whether a row's step on the logger's clock shows that it is the very next frame. */
static inline bool step_matches_interval(double step_ms, double interval_ms)
{
    return __builtin_fabs(step_ms - interval_ms) <= MAX(0.5, 0.1 * interval_ms);
}

struct signals signals_measure(const struct load_sample *samples, size_t count);

#endif
