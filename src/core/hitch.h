/* Finding the frames that took far longer than those before them. */
#ifndef FRAMETAIL_CORE_HITCH_H
#define FRAMETAIL_CORE_HITCH_H

#include "core/cause/cause.h"

#define HITCH_BASELINE_FRAMES 32
#define HITCHES_RECENT 100
#define HITCHES_WORST 10

enum processor { PROCESSOR_UNKNOWN, PROCESSOR_CPU, PROCESSOR_GPU };

/* In capitals for people, and in lower case for JSON and CSV. NULL for unknown. */
extern const char *const processor_names[], *const processor_keys[];

struct hitch {
    int64_t start_ns, end_ns; /* on the stream's time axis */
    int64_t first_end_ns;     /* of its first frame */
    int64_t length_ns;        /* its frames added up */
    uint32_t frames;
    enum processor slow_processor;
    struct cause cause;
};

/* How much busier than usual each processor has just been; NAN where the log has no busy time. */
struct busy_growth {
    double cpu_ms, gpu_ms;
};

enum hitch_step { HITCH_NONE, HITCH_BEGINS, HITCH_GOES_ON };

/* All zeros is a detector that has seen nothing. */
struct hitches {
    int64_t opening_ns; /* the baseline until there are frames enough for one; 0 judges none */
    int64_t baseline_ns[HITCH_BASELINE_FRAMES];
    int64_t baseline_sum_ns;
    uint64_t seen;
    int64_t carried_ns; /* a burst of tiny intervals, waiting for the next real one */
    bool open;          /* the last frame was a hitch frame */
    uint64_t count;
    uint64_t frames;
    int64_t total_ns;
    struct hitch recent[HITCHES_RECENT];
    struct hitch worst[HITCHES_WORST]; /* longest first */

    struct cause_tally causes[CAUSE_COUNT]; /* none for those that were not probed */

    bool keeps_all;
    struct hitch *all; /* `count` of them, oldest first, if it keeps all */
    size_t all_capacity;
};

enum hitch_step hitches_add(struct hitches *hitches, int64_t interval_ns, int64_t end_ns,
                            const struct busy_growth *growth);

/* Give a cause to the recent hitch that holds a frame of this length and end, unless it has one. */
void hitches_set_cause(struct hitches *hitches, const struct cause *cause, int64_t frame_ns,
                       int64_t end_ns);
/* The hitches that have no cause. */
uint64_t hitches_not_probed(const struct hitches *hitches);
/* The recent hitch that a moment lies in, or NULL. */
const struct hitch *hitches_at(const struct hitches *hitches, int64_t at_ns);
/* Go back to an earlier copy, or for NULL to no hitches, and forget the baseline. */
void hitches_restart(struct hitches *hitches, const struct hitches *before, int64_t opening_ns);
/* The usual length among a log's first frames, to judge those that have too few before them. */
int64_t hitches_opening_ns(const int64_t *intervals_ns, size_t count);

/* The latest hitch for age 0, the one before it for 1, and so on; NULL past those kept. */
const struct hitch *hitches_recent(const struct hitches *hitches, size_t age);

/* The period at which the latest hitches recur; NAN when they keep none. */
double hitches_period_s(const struct hitches *hitches);

#endif
