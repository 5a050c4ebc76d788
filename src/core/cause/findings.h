/* What the samples show of one hitch, before any rule is applied. */
#ifndef FRAMETAIL_CORE_CAUSE_FINDINGS_H
#define FRAMETAIL_CORE_CAUSE_FINDINGS_H

#include "core/cause/probe_sample.h"

#define USUAL_SAMPLES_MAX 40
#define SUSPECTS_MAX 64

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

enum counter { RUN_MS, WAIT_MS, READ_KIB, FAULTS, MEMORY_MS, GPU_MS, IDLE_MS, COUNTER_COUNT };

/* A thread during the hitch. The last three counters are the whole system's or the whole game's. */
struct suspect {
    const struct thread_sample *thread;
    double extra[COUNTER_COUNT]; /* over what it usually does in that time */
    double usual_busy_share;     /* running or waiting for a core */
    double rest_share;           /* of the time in which frames were smooth */
    double noise_ms;             /* by how much its busy time commonly differs from that */
    double burst_ms, burst_kib;  /* the most it has done extra in a sample without a hitch */
    double misfit_ms; /* how far its extra busy time is from the hitch's, sample by sample */
};

/* What each thread did during one hitch, beside what it usually does. */
struct findings {
    const struct hitch_samples *around;
    double span_ms, excess_ms;
    double step_ms;   /* of a coarse sample's run times; else 0 */
    double least_ms;  /* that counts as evidence */
    double others_ms; /* lost to other hitches in the same samples */
    /* So much extra time covers half of this hitch even if it also covers all the others. */
    double needed_ms;
    struct suspect suspects[SUSPECTS_MAX];
    size_t count;
    const struct suspect *presenter; /* never NULL */
    enum thread_rest rest;           /* of that, if all samples well inside the hitch agree */
    bool is_capped; /* it usually rests on a timer, so the frames wait for no other thread */
};

const struct thread_sample *sample_find_thread(const struct probe_sample *sample, int32_t id);
double sample_count_of(const struct probe_sample *sample, int32_t id, enum counter counter);
double sample_span_ms(const struct probe_sample *sample);
/* For each millisecond. The median passes over earlier hitches. */
double samples_usual_rate(const struct hitch_samples *around, int32_t id, enum counter counter);
/* Either end of a long frame may be ordinary work, or a limiter's sleep. */
bool sample_is_well_inside(const struct hitch_samples *around, size_t i);
void findings_gather(struct findings *findings, const struct hitch_samples *around);

#endif
