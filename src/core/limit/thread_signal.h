/* What the probed threads of a game show about its limit. */
#ifndef FRAMETAIL_CORE_LIMIT_THREAD_SIGNAL_H
#define FRAMETAIL_CORE_LIMIT_THREAD_SIGNAL_H

#include "core/cause/load.h"

#define THREAD_LOOKS_KEPT 8

/* Shares are of one core's time. All zeros was not probed. */
struct thread_signal {
    bool is_probed;
    /* The busiest thread that frames could be waiting for. Pools and compilers are passed over. */
    char name[TASK_NAME_SIZE];
    double run_share, wait_share;
    double chain_share;    /* all such threads' running and waiting together */
    double software_share; /* a software renderer's threads together */
    double timer_share;    /* of the presenting thread's idle time, spent asleep on a timer */
};

/* Signals added up. The name is the one that most of them had, if one had a majority. */
struct thread_total {
    struct thread_signal sum;
    uint64_t count, lead;
};

/* The latest reports, on the clock of the frames. */
struct thread_looks {
    struct thread_signal signals[THREAD_LOOKS_KEPT];
    int64_t at_ns[THREAD_LOOKS_KEPT];
    uint64_t count;
};

void thread_total_add(struct thread_total *total, const struct thread_signal *signal);
struct thread_signal thread_total_mean(const struct thread_total *total);

void thread_looks_add(struct thread_looks *looks, const struct load_report *report, int64_t at_ns);
struct thread_signal thread_looks_since(const struct thread_looks *looks, int64_t from_ns);

static inline bool thread_signal_shows_software(const struct thread_signal *signal)
{
    return signal->software_share >= 0.02;
}

#endif
