/* One series of frame intervals: its totals, and its rolling window. */
#ifndef FRAMETAIL_CORE_SERIES_H
#define FRAMETAIL_CORE_SERIES_H

#include "core/frame.h"
#include "core/hitch.h"
#include "core/timeline.h"
#include "core/window.h"

_Static_assert(INTERVAL_MAX_NS < INT64_C(1) << HISTOGRAM_RANGE_BITS,
               "a histogram must have a bucket for every interval");

enum low_depth { LOW_1, LOW_01, LOW_DEPTH_COUNT };

/* What is said about a set of frames. Whatever is unknown is NAN. */
struct figures {
    uint64_t frames;
    double duration_s;
    double avg_fps, avg_ms, max_ms;
    double hitches, hitches_per_min;
    double hitch_share; /* of the time */
    double low_fps[LOW_DEPTH_COUNT][LOW_KIND_COUNT];
};

/* The first frames. Each new one is a better baseline for those before it, so all are judged again.
 */
struct opening {
    int64_t intervals_ns[HITCH_BASELINE_FRAMES], ends_ns[HITCH_BASELINE_FRAMES];
    struct busy_growth growths[HITCH_BASELINE_FRAMES];
    enum hitch_step steps[HITCH_BASELINE_FRAMES];
    size_t count;
    struct hitches *before; /* as they were at the start of a later stream; else NULL */
};

/* All zeros is an empty series. */
struct series {
    struct histogram histogram;
    int64_t max_ns;
    int64_t previous_ns;
    uint64_t change_sum_ns; /* of the difference between each interval and the one before */
    struct hitches hitches;
    struct opening opening;
    struct window window;
    struct timeline timeline;
};

/* Judge the next frames by themselves, as those of a new scene or resolution must be. */
void series_reopen(struct series *series);
/* Count an interval in the totals. */
enum hitch_step series_add(struct series *series, int64_t interval_ns, int64_t end_ns,
                           const struct busy_growth *growth);

struct figures series_total_figures(const struct series *series);
struct figures series_window_figures(const struct series *series);

/* Figures for frames of which only the number and the time they took are known. */
struct figures figures_from_count(uint64_t frames, double duration_s);

#define PERCENTILE_COUNT 6
extern const double usual_percentiles[PERCENTILE_COUNT];

/* NAN with too few frames for one to lie beyond it. */
double series_percentile_ms(const struct series *series, double percentile);
/* The mean difference between one frame's time and the next one's. */
double series_variation_ms(const struct series *series);

/* The share of time spent in frames whose rate, rounded, is below this one. */
double series_share_below(const struct series *series, double fps);

/* A deep copy; NULL for NULL. */
struct series *series_copy(const struct series *series);
size_t series_bytes(const struct series *series);
void series_free(struct series *series);

/* Smoothness is the 1% low as a share of the average. */
#define SMOOTHNESS_BANDS 5
#define HITCHING_PCT 50 /* where the band "noticeable hitching" starts */

struct smoothness_band {
    int from_pct;
    const char *name;
    const char *short_name;
};

/* Best first. */
extern const struct smoothness_band smoothness_bands[SMOOTHNESS_BANDS];

static inline double smoothness_pct(double low_fps, double avg_fps)
{
    return 100 * low_fps / avg_fps;
}

/* The band of the rounded percentage; NULL for NAN. */
const struct smoothness_band *smoothness_band(double pct);

#endif
