/* The planning estimator: from a reference result and a list of differences to a range. */
#ifndef FRAMETAIL_CALC_ESTIMATE_H
#define FRAMETAIL_CALC_ESTIMATE_H

#include "base/lists.h"
#include "core/snapshot.h"

#define PLAN_FACTORS_MAX 16
#define ESTIMATE_STEPS_MAX (PLAN_FACTORS_MAX + 16)
#define CHECK_SUSPICIOUS_PCT 15

enum factor_group {
    FACTOR_RESOLUTION,
    FACTOR_QUALITY,
    FACTOR_UPSCALING,
    FACTOR_AA,
    FACTOR_MEMORY_SPEED,
    FACTOR_STORAGE,
    FACTOR_PROFILE,
    FACTOR_WEIGHT_SCALE
};

struct factor {
    enum factor_group group;
    const char *name; /* NULL for a point that is only interpolated from */
    double value;
    double at; /* pixels or MT/s, in the groups that are interpolated */
};

/* The one after `factor` in a group, or the first for NULL; NULL past the last. */
const struct factor *factor_next(enum factor_group group, const struct factor *factor);
/* NULL if the group has no such name. */
const struct factor *factor_find(enum factor_group group, const char *name);
/* On a straight line between the group's points, and level outside them. */
double factor_between(enum factor_group group, double at);
/* The same for a resolution, but outside the table it goes on as the power of the nearest two. */
double factor_for_pixels(double pixels);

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
    double outside_pct; /* from the nearer end: negative below, 0 within */
};

/* `from` is a recorded run that stands in for the reference, or NULL. Free the notes afterwards. */
void estimate_work(struct estimate *estimate, const struct plan *plan, const struct snapshot *from);
/* This adds to the notes. */
struct estimate_check estimate_check(struct estimate *estimate, const struct snapshot *log);

#endif
