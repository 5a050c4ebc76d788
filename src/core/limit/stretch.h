/* What about a second of frames, and the game's threads, show before anything is concluded. */
#ifndef FRAMETAIL_CORE_LIMIT_STRETCH_H
#define FRAMETAIL_CORE_LIMIT_STRETCH_H

#include "core/cause/load.h"

#define STRETCH_LEAST_FRAMES 15
#define STRETCH_MOST_FRAMES 16384 /* bounds memory at absurd rates */

/*
 * A GPU or a thread that works for this share of the time is full. Of 107 uncapped FrameView runs
 * 92 have a GPU load above it, and OpenArena's thread without a cap is at 98%.
 */
#define FULL_SHARE 0.90

/* A frame as the rule sees it. Whatever is unknown is NAN. */
struct load_sample {
    float interval_ms;
    float step_ms; /* how far it moved the time axis */
    float gpu_busy_ms;
    float gpu_load_pct;
    float thread_work_ms; /* of the slowest CPU thread, without its waiting */
};

/* Shares are of one core's time. All zeros was not probed. */
struct thread_shares {
    bool is_probed;
    /* The busiest thread that frames could be waiting for. Pools and compilers are passed over. */
    char name[TASK_NAME_SIZE];
    double run_share, wait_share;
    double chain_share;    /* all such threads' running and waiting together */
    double software_share; /* a software renderer's threads together */
    double timer_share;    /* of the presenting thread's idle time, spent asleep on a timer */
    bool lacks_waits;      /* the system does not count them */
};

/* Shares added up. The name is the one that most of them had, if one had a majority. */
struct thread_total {
    struct thread_shares sum;
    uint64_t count, lead;
};

/* Whatever is unknown is NAN, as is every figure of a stretch with too few frames. */
struct stretch {
    double frames_ms, rate_fps; /* their time and their rate, without the hitches */
    double median_fps, mean_fps;
    double spread;       /* interquartile range of frame time over its median */
    double error_share;  /* how far off the rate may be in a sampled log; else 0 */
    double busy_share;   /* the game's own GPU time over frame time */
    double load_share;   /* the load reading, which is usually the whole device's */
    double thread_share; /* the working time of the busiest CPU thread over frame time, as logged */
    struct thread_shares threads;
};

/* Whether a row's step on the logger's clock shows that it is the very next frame. */
static inline bool step_matches_interval(double step_ms, double interval_ms)
{
    return __builtin_fabs(step_ms - interval_ms) <= MAX(0.5, 0.1 * interval_ms);
}

/* It leaves the threads as not probed. */
struct stretch stretch_measure(const struct load_sample *samples, size_t count);

struct thread_shares thread_shares_of(const struct load_report *report);
void thread_total_add(struct thread_total *total, const struct thread_shares *shares);
void thread_total_merge(struct thread_total *total, const struct thread_total *more);
struct thread_shares thread_total_mean(const struct thread_total *total);

#endif
