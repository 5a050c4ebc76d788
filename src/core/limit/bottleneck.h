/* Cuts a stream into two-second stretches, and keeps the run's and the present verdict. */
#ifndef FRAMETAIL_CORE_LIMIT_BOTTLENECK_H
#define FRAMETAIL_CORE_LIMIT_BOTTLENECK_H

#include "core/limit/verdict.h"

#define LOOKS_PER_STRETCH 4
#define CAPS_KEPT 8
#define STRETCHES_KEPT (2 * HOLD_SPAN - 1) /* one, and a span to either side that includes it */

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
    uint64_t stretches[VERDICT_COUNT];
    /* One for each reason, and then those of the capped stretches: one for each rate and reason. */
    struct reason_tally groups[REASON_COUNT + CAPS_KEPT];
};

struct bottleneck {
    double cap_fps;
    bool follows_present;
    struct load_sample *samples; /* the last whole stretch, if follows_present, then the open one */
    size_t count, capacity, open_from;
    int64_t now_ns, open_ns;
    struct thread_looks thread_looks;
    double open_frames_ms; /* far less than open_ns in a sampled log */

    /* A stretch is tallied once those that follow it have shown whether its rate is held. */
    struct signals recent[STRETCHES_KEPT]; /* oldest first */
    size_t recent_count, waiting;
    struct tallies tallies;

    /* The present verdict looks at the last two seconds, twice a second. */
    int64_t since_look_ns;
    uint64_t looks;
    struct pace look_paces[HOLD_SPAN * LOOKS_PER_STRETCH];
    struct evidence present;
    enum verdict challenger;
    int challenger_looks;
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
