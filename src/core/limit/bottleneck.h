/* Cuts a stream into stretches of about a second, and keeps the run's and the present verdict. */
#ifndef FRAMETAIL_CORE_LIMIT_BOTTLENECK_H
#define FRAMETAIL_CORE_LIMIT_BOTTLENECK_H

#include "core/limit/verdict.h"

#define CAPS_KEPT 8

struct mean {
    double sum;
    uint64_t count;
};

/* Stretches that got one verdict for one reason. */
struct reason_tally {
    enum reason reason;
    uint64_t stretches, from_busy_time, doubtful;
    struct mean gpu_share, gpu_ceiling_fps, load_share, thread_share, spread, rate_fps;
    struct thread_total threads;
};

struct tallies {
    double length_ms[VERDICT_COUNT];
    /* One for each reason, and then those of the capped stretches: one for each rate and reason. */
    struct reason_tally groups[REASON_COUNT + CAPS_KEPT];
};

struct bottleneck {
    double cap_fps;
    bool follows_present;

    /* The open stretch. */
    struct load_sample *samples;
    size_t count, capacity;
    int64_t open_ns;
    struct thread_total threads;

    /* A stretch is tallied once it is in the middle of these. */
    struct stretch recent[VERDICT_SPAN]; /* oldest first */
    size_t recent_count, untallied;
    int stretches_unprobed; /* in a row, for which no report on the threads came */
    struct tallies tallies;

    struct evidence present;
    enum verdict latest_verdict; /* which is not shown until the next stretch has it too */
};

/* The verdict on a whole run. Shares are NAN when nothing was judged. */
struct run_verdict {
    struct evidence evidence; /* averaged over the stretches of this verdict's main reason */
    double shares[VERDICT_COUNT];
};

void bottleneck_init(struct bottleneck *bottleneck, double cap_fps, bool follows_present);

/* Add a frame that is not generated, and that moved the time axis by this step. */
void bottleneck_add(struct bottleneck *bottleneck, struct load_sample sample, int64_t step_ns);

/* Add what the game's threads did up to the latest frame. */
void bottleneck_add_load(struct bottleneck *bottleneck, const struct load_report *report);

struct run_verdict bottleneck_run_verdict(const struct bottleneck *bottleneck);

/* The verdict on the latest frames, or on the whole run where the present is not followed. */
struct evidence bottleneck_present(const struct bottleneck *bottleneck);

/* The memory that it holds beside its struct. */
size_t bottleneck_bytes(const struct bottleneck *bottleneck);

/* Give a struct that was copied by assignment its own memory. */
void bottleneck_unshare(struct bottleneck *bottleneck);

void bottleneck_free(struct bottleneck *bottleneck);

#endif
