/* Cuts a stream into two-second stretches, and keeps the run's and the present verdict. */
#ifndef FRAMETAIL_CORE_BOTTLENECK_H
#define FRAMETAIL_CORE_BOTTLENECK_H

#include "core/verdict.h"

#define LOOKS_PER_STRETCH 4

struct mean {
    double sum;
    uint64_t count;
};

/* The stretches that got one verdict. */
struct verdict_tally {
    uint64_t stretches;
    uint64_t from_busy_time;
    struct mean gpu_share, gpu_ceiling_fps, spread, rate_fps;
};

struct bottleneck {
    double cap_fps;
    bool follows_present;
    struct load_sample *samples; /* the last whole stretch, if follows_present, then the open one */
    size_t count, capacity, open_from;
    int64_t open_ns;
    double previous_rate_fps;
    struct verdict_tally tallies[VERDICT_COUNT];

    /* The present verdict looks at the last two seconds, twice a second. */
    int64_t since_look_ns;
    uint64_t looks;
    double look_rates_fps[LOOKS_PER_STRETCH];
    struct evidence present;
    enum verdict challenger;
    int challenger_looks;
};

/* The verdict on a whole run. Shares are NAN when nothing was judged. */
struct run_verdict {
    struct evidence evidence; /* averaged over the stretches that got this verdict */
    double shares[VERDICT_COUNT];
};

void bottleneck_init(struct bottleneck *bottleneck, double cap_fps, bool follows_present);

/* Add a frame that is not generated, and that moved the time axis by this step. */
void bottleneck_add(struct bottleneck *bottleneck, struct load_sample sample, int64_t step_ns);

struct run_verdict bottleneck_run_verdict(const struct bottleneck *bottleneck);

/* Give a struct that was copied by assignment its own memory. */
void bottleneck_unshare(struct bottleneck *bottleneck);

void bottleneck_free(struct bottleneck *bottleneck);

#endif
