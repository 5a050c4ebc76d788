#include "core/figures.h"

#include <math.h>

/* Of 773 real logs these call 13 heavy, 21 hitching, 18 uneven and 3 varying. No viewer has
 * checked them. */
#define HEAVY_MS_PER_S 50
#define HITCHING_MS_PER_S 10
#define UNEVEN_LEAST_MS 4
#define UNEVEN_LEAST_SHARE 0.15
#define VARYING_BELOW_SHARE 0.5

const struct feel_info feel_info[FEEL_COUNT] = {
    [FEEL_UNKNOWN] = {NULL, TONE_MUTED},
    [FEEL_HEAVY_HITCHING] = {"heavy hitching", TONE_WARN},
    [FEEL_HITCHING] = {"hitching", TONE_WARN},
    [FEEL_UNEVEN] = {"uneven pacing", TONE_WARN},
    [FEEL_VARYING] = {"varying rate", TONE_NEUTRAL},
    [FEEL_SOME_HITCHES] = {"some hitches", TONE_NEUTRAL},
    [FEEL_SMOOTH] = {"smooth", TONE_GOOD},
};

const double usual_percentiles[PERCENTILE_COUNT] = {50, 75, 90, 95, 99, 99.9};

struct figures figures_from_count(uint64_t frames, double duration_s)
{
    const bool any = frames > 0 && duration_s > 0;

    return (struct figures){
        .frames = frames,
        .duration_s = any ? duration_s : NAN,
        .avg_fps = any ? (double)frames / duration_s : NAN,
        .avg_ms = any ? 1000 * duration_s / (double)frames : NAN,
        .max_ms = NAN,
        .hitches = NAN,
        .hitches_per_min = NAN,
        .hitch_share = NAN,
        .hitch_ms_per_s = NAN,
        .low_fps = {{NAN, NAN, NAN}, {NAN, NAN, NAN}},
        .variation_ms = NAN,
        .calm_variation_ms = NAN,
        .calm_avg_ms = NAN,
        .calm_low_share = NAN,
    };
}

/* A hitch adds about twice its excess to the changes, and its frames are among the slowest. */
static void leave_hitches_out(struct figures *figures, const struct histogram *histogram,
                              const struct pacing_sums *sums)
{
    const double frames = (double)figures->frames, calm = frames - (double)sums->hitch_frames;

    if (calm < 100)
        return;
    figures->calm_variation_ms = ns_to_ms(MAX(sums->change_ns - 2 * sums->excess_ns, 0)) / frames;
    figures->calm_avg_ms = (1000 * figures->duration_s - ns_to_ms(sums->hitch_ns)) / calm;

    const double low_ms = histogram_quantile_ms(histogram, 0.99 * (calm - 1) / (frames - 1));
    const double time_low_ms =
        histogram_time_low_ms(histogram, (uint64_t)(0.99 * (double)sums->hitch_ns +
                                                    0.01 * (double)histogram->total.sum_ns));
    /* A very slow stretch has too few frames to show in a percentile. */
    figures->calm_low_share = figures->calm_avg_ms / fmax(low_ms, time_low_ms / 2);
}

struct figures figures_of(const struct histogram *histogram, int64_t max_ns,
                          const struct pacing_sums *sums)
{
    struct figures figures =
        figures_from_count(histogram->total.count, (double)histogram->total.sum_ns / NS_PER_S);

    if (figures.frames == 0)
        return figures;
    figures.max_ms = ns_to_ms(max_ns);
    figures.hitches = (double)sums->hitches;
    figures.hitches_per_min = 60 * figures.hitches / figures.duration_s;
    figures.hitch_share = fmin(ns_to_s(sums->hitch_ns) / figures.duration_s, 1);
    figures.hitch_ms_per_s = fmin(ns_to_ms(sums->excess_ns) / figures.duration_s, 1000);
    for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++) {
        figures.low_fps[LOW_1][kind] = histogram_low_fps(histogram, kind, 100);
        figures.low_fps[LOW_01][kind] = histogram_low_fps(histogram, kind, 1000);
    }
    if (figures.frames > 1)
        figures.variation_ms = ns_to_ms(sums->change_ns) / (double)(figures.frames - 1);
    leave_hitches_out(&figures, histogram, sums);
    return figures;
}

void figures_set_sampled(struct figures *figures, uint64_t samples, double frames,
                         double duration_s)
{
    const double scale = duration_s > 0 ? figures->duration_s / duration_s : NAN;

    figures->variation_ms *= (double)(figures->frames - 1) / (double)MAX(samples - 1, 1);
    figures->frames = samples;
    figures->duration_s = duration_s;
    figures->hitches_per_min *= scale;
    figures->hitch_share = MIN(1, scale * figures->hitch_share);
    figures->hitch_ms_per_s = MIN(1000, scale * figures->hitch_ms_per_s);
    for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++) {
        if (samples < 100)
            figures->low_fps[LOW_1][kind] = NAN;
        if (samples < 1000)
            figures->low_fps[LOW_01][kind] = NAN;
    }
    figures->calm_variation_ms = NAN;
    if (duration_s > 0 && frames > 0) {
        figures->avg_fps = frames / duration_s;
        figures->avg_ms = 1000 / figures->avg_fps;
    }
}

void figures_borrow_pacing(struct figures *figures, const struct figures *other)
{
    figures->calm_variation_ms = other->calm_variation_ms;
    figures->calm_avg_ms = other->calm_avg_ms;
    figures->calm_low_share = other->calm_low_share;
}

enum feel figures_feel(const struct figures *figures)
{
    if (figures->hitches > 0 && figures->hitch_ms_per_s >= HITCHING_MS_PER_S)
        return figures->hitch_ms_per_s >= HEAVY_MS_PER_S ? FEEL_HEAVY_HITCHING : FEEL_HITCHING;
    if (bad_pacing_is_seen(&figures->bad_pacing) ||
        (figures->calm_variation_ms >= UNEVEN_LEAST_MS &&
         figures->calm_variation_ms >= UNEVEN_LEAST_SHARE * figures->calm_avg_ms))
        return FEEL_UNEVEN;
    if (figures->calm_low_share < VARYING_BELOW_SHARE)
        return FEEL_VARYING;
    if (figures->hitches > 0)
        return FEEL_SOME_HITCHES;
    return isnan(figures->calm_variation_ms) ? FEEL_UNKNOWN : FEEL_SMOOTH;
}

double figures_low_pct(const struct figures *figures, enum low_kind kind)
{
    const double pct = 100 * figures->low_fps[LOW_1][kind] / figures->avg_fps;

    /* A rare stall lowers the average, and leaves a percentile where it was. */
    return pct > 100 ? 100 : pct;
}
