/* What is said about a set of frames, and the word for how they looked. */
#ifndef FRAMETAIL_CORE_FIGURES_H
#define FRAMETAIL_CORE_FIGURES_H

#include "core/bad_pacing.h"

enum low_depth { LOW_1, LOW_01, LOW_DEPTH_COUNT };

/* What a histogram does not tell of its frames. */
struct pacing_sums {
    uint64_t hitches, hitch_frames;
    int64_t hitch_ns, excess_ns; /* the time of those frames, and the part beyond the baseline */
    int64_t change_ns;           /* the differences between each interval and the one before */
};

/* Whatever is unknown is NAN. */
struct figures {
    uint64_t frames;
    double duration_s;
    double avg_fps, avg_ms, max_ms;
    double hitches, hitches_per_min;
    double hitch_share; /* of the time, in their frames */
    double hitch_ms_per_s;
    double low_fps[LOW_DEPTH_COUNT][LOW_KIND_COUNT];
    double variation_ms; /* the mean difference between one frame's time and the next one's */
    /* These three leave the hitches out. */
    double calm_variation_ms, calm_avg_ms;
    double calm_low_share; /* the 1% low over the average */
    struct bad_pacing bad_pacing;
};

/* Worst first, after unknown. */
enum feel {
    FEEL_UNKNOWN,
    FEEL_HEAVY_HITCHING,
    FEEL_HITCHING,
    FEEL_UNEVEN,
    FEEL_VARYING,
    FEEL_SOME_HITCHES,
    FEEL_SMOOTH,
    FEEL_COUNT
};

extern const struct feel_info {
    const char *name; /* NULL for unknown */
    enum tone tone;
} feel_info[FEEL_COUNT];

#define PERCENTILE_COUNT 6
extern const double usual_percentiles[PERCENTILE_COUNT];

/* For frames of which only the number and the time they took are known. */
struct figures figures_from_count(uint64_t frames, double duration_s);
struct figures figures_of(const struct histogram *histogram, int64_t max_ns,
                          const struct pacing_sums *sums);
/* There were only so many samples, of about so many frames, which took so long. */
void figures_set_sampled(struct figures *figures, uint64_t samples, double frames,
                         double duration_s);
/* Go by the pacing of other frames, such as those that reached the screen. */
void figures_borrow_pacing(struct figures *figures, const struct figures *other);

enum feel figures_feel(const struct figures *figures);
/* The 1% low as a percentage of the average. */
double figures_low_pct(const struct figures *figures, enum low_kind kind);

#endif
