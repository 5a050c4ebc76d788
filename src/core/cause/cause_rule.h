/* The rule that names what was going on during one hitch. */
#ifndef FRAMETAIL_CORE_CAUSE_CAUSE_RULE_H
#define FRAMETAIL_CORE_CAUSE_CAUSE_RULE_H

#include "core/cause/probe_sample.h"

/* The samples around a hitch, oldest first. Later ones stand in where there is none before it. */
struct hitch_samples {
    const struct probe_sample *const *samples;
    const int64_t *stalled_ns; /* for each sample, the time lost in it to other hitches */
    size_t first, end; /* those from `first` on span the hitch; those before show what is usual */
    const struct probe_sample *next; /* the one after those; may be NULL */
    int64_t start_ns, end_ns;        /* of the hitch, on the samples' clock */
    int64_t excess_ns;               /* its length over the usual */
    int64_t usual_ns;                /* of a frame */
    double gpu_extra_ms;             /* by the log, in its frames; 0 if that does not say */
    const int32_t *bystanders;       /* the inner ids of threads that the game did not wait for */
    size_t bystander_count;
};

struct cause cause_judge(const struct hitch_samples *around);

#endif
