/* Cuts a stream into stretches of about a second, judges each, and adds the verdicts up. */
#ifndef FRAMETAIL_CORE_LIMIT_BOTTLENECK_H
#define FRAMETAIL_CORE_LIMIT_BOTTLENECK_H

#include "core/limit/verdict.h"

#define CAPS_KEPT 8
/* The most stretches that wait for their verdict, with the neighbours that they need. */
#define STRETCHES_KEPT (VERDICT_SPAN + 64)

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

/* All zeros is an empty one. */
struct limit_tally {
    double length_ms[VERDICT_COUNT];
    /* One for each reason, and then those of the capped stretches: one for each rate and reason.
     * Each is NULL until it has a stretch, since most tallies are of a single second. */
    struct reason_tally *groups[REASON_COUNT + CAPS_KEPT];
};

struct judged_stretch {
    struct evidence evidence;
    double frames_ms;
    int64_t middle_ns; /* on the run's clock */
};

struct bottleneck {
    double cap_fps;
    bool follows_present;

    /* The open stretch. */
    struct load_sample *samples;
    size_t count, capacity;
    int64_t open_ns, end_ns;
    struct thread_total threads;

    /* A stretch is judged once it is in the middle of VERDICT_SPAN of these. */
    struct stretch recent[STRETCHES_KEPT]; /* oldest first */
    int64_t middles_ns[STRETCHES_KEPT];
    size_t recent_count, unjudged;
    int stretches_unprobed; /* in a row, for which no report on the threads came */

    struct evidence present;
    enum verdict latest_verdict; /* which is not shown until the next stretch has it too */
};

/* The verdict on a whole run. Shares are NAN when nothing was judged. */
struct run_verdict {
    struct evidence evidence; /* averaged over the stretches of this verdict's main reason */
    double shares[VERDICT_COUNT];
};

void bottleneck_init(struct bottleneck *bottleneck, double cap_fps, bool follows_present);

/* Add a frame that is not generated, and that moved the time axis by this step, to this end. True
 * if that closed a stretch. */
bool bottleneck_add(struct bottleneck *bottleneck, struct load_sample sample, int64_t step_ns,
                    int64_t end_ns);
/* Judge the next stretch that has enough neighbours. False if there is none. Those after
 * `sure_until_ns` wait while there is room, since their readings may be taken back. */
bool bottleneck_take(struct bottleneck *bottleneck, int64_t sure_until_ns,
                     struct judged_stretch *judged);
/* Judge those that are left, as if the run ended here, and return how many. The open one is among
 * them only if no other lies after a given moment. */
size_t bottleneck_rest(const struct bottleneck *bottleneck, int64_t after_ns,
                       struct judged_stretch judged[STRETCHES_KEPT]);

/* Take back the GPU's load from a moment on, where its stretch has not been judged. */
void bottleneck_forget_gpu_load(struct bottleneck *bottleneck, int64_t since_ns);

/* Add what the game's threads did up to the latest frame. */
void bottleneck_add_load(struct bottleneck *bottleneck, const struct load_report *report);

/* The verdict on the latest frames. The present must be followed. */
struct evidence bottleneck_present(const struct bottleneck *bottleneck);

/* The memory that it holds beside its struct. */
size_t bottleneck_bytes(const struct bottleneck *bottleneck);

/* Give a struct that was copied by assignment its own memory. */
void bottleneck_unshare(struct bottleneck *bottleneck);

void bottleneck_free(struct bottleneck *bottleneck);

void limit_tally_add(struct limit_tally *tally, const struct judged_stretch *stretch);
void limit_tally_merge(struct limit_tally *tally, const struct limit_tally *more);
/* NULL is an empty tally. */
struct run_verdict limit_tally_verdict(const struct limit_tally *tally);
/* These three are for one on the heap, and take NULL too. */
size_t limit_tally_bytes(const struct limit_tally *tally);
struct limit_tally *limit_tally_copy(const struct limit_tally *tally);
void limit_tally_delete(struct limit_tally *tally);

#endif
