/* The planning estimator: from a reference result and a list of differences to a range. */
#ifndef FRAMETAIL_CALC_ESTIMATE_H
#define FRAMETAIL_CALC_ESTIMATE_H

#include "base/lists.h"
#include "core/snapshot.h"

#define PLAN_FACTORS_MAX 16
#define ESTIMATE_STEPS_MAX (PLAN_FACTORS_MAX + 16)
#define CHECK_SUSPICIOUS_PCT 15

/* A setting as it was given, and what it stands for. A setting that was not given is all zeros. */
struct choice {
    const char *text;
    double value;
    double pixels; /* of a resolution, unless it was given as a factor */
};

/* Numbers that were not given are 0, except cpu_weight, which may be and is then NAN. */
struct plan {
    double reference_fps;
    double cpu_ratio, gpu_ratio;
    double cpu_weight;
    struct choice profile;
    struct choice resolution, reference_resolution, quality, reference_quality;
    struct choice upscaling, aa, memory_speed, storage;
    struct plan_factors {
        double values[PLAN_FACTORS_MAX];
        size_t count;
    } factors;
    double vram_gb, vram_need_gb, ram_gb, ram_need_gb;
    double cpu_ceiling_fps, gpu_ceiling_fps, cap_fps;
    double framegen;
    double target_fps;
    bool pixel_scaling, speculative;
};

enum prospect { PROSPECT_NONE, PROSPECT_LIKELY, PROSPECT_BORDERLINE, PROSPECT_UNLIKELY };

struct estimate_step {
    char what[120];
    double factor; /* NAN for a starting figure or a ceiling */
    double fps;
};

/* Whatever does not apply is NAN. */
struct estimate {
    struct estimate_step steps[ESTIMATE_STEPS_MAX];
    size_t step_count;
    double hardware_factor, cpu_weight;
    double midpoint_fps, range_fps[2];
    double margin;      /* of the range, as a share of the midpoint */
    enum verdict limit; /* VERDICT_UNKNOWN when no ceiling binds */
    bool is_upscaled, is_upper_bound;
    bool starts_generated; /* from a rate that may count generated frames */
    double planning_low_fps;
    double framegen; /* displayed frames for each rendered one */
    double target_fps;
    enum prospect prospect;
    struct messages warnings;
};

/* A recording compared with an estimate. */
struct estimate_check {
    double measured_fps;
    const char *frames; /* which were measured */
    bool against_displayed;
    double range_fps[2];
    double outside_pct; /* from the nearer end: negative below, 0 within */
};

/* `from` is a recorded run that stands in for the reference, or NULL. Free the notes afterwards. */
void estimate_work(struct estimate *estimate, const struct plan *plan, const struct snapshot *from);
/* This adds to the notes. */
struct estimate_check estimate_check(struct estimate *estimate, const struct snapshot *log);

#endif
