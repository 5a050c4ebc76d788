#include "core/series.h"

#include <math.h>
#include <stdlib.h>

SELDOM_CALLED static enum hitch_step judge_opening(struct series *series, int64_t interval_ns,
                                                   int64_t end_ns, const struct busy_growth *growth)
{
    const size_t last = series->opening.count++;
    struct opening *opening = &series->opening;
    struct hitches *hitches = &series->hitches;

    opening->intervals_ns[last] = interval_ns;
    opening->ends_ns[last] = end_ns;
    opening->growths[last] = *growth;

    struct hitch latest[HITCH_BASELINE_FRAMES]; /* for their causes */
    size_t latest_count = 0;

    for (; latest_count < COUNT_OF(latest) && latest_count < hitches->count; latest_count++)
        latest[latest_count] = *hitches_recent(hitches, latest_count);
    hitches_restart(hitches, opening->before, hitches_opening_ns(opening->intervals_ns, last + 1));
    for (size_t i = 0; i <= last; i++) {
        const enum hitch_step step = hitches_add(hitches, opening->intervals_ns[i],
                                                 opening->ends_ns[i], &opening->growths[i]);

        if (i < last && step != opening->steps[i]) {
            timeline_count_hitch(&series->timeline, opening->ends_ns[i],
                                 (step == HITCH_BEGINS) - (opening->steps[i] == HITCH_BEGINS));
            window_set_hitch(&series->window, opening->ends_ns[i], step != HITCH_NONE,
                             step == HITCH_BEGINS);
        }
        opening->steps[i] = step;
    }
    for (size_t i = 0; i < latest_count; i++)
        hitches_set_cause(hitches, &latest[i].cause, 0, latest[i].first_end_ns);
    return opening->steps[last];
}

void series_reopen(struct series *series)
{
    free(series->opening.before);
    series->opening.before = memory_copy(&series->hitches, 1, sizeof series->hitches);
    series->opening.count = 0;
}

enum hitch_step series_add(struct series *series, int64_t interval_ns, int64_t end_ns,
                           const struct busy_growth *growth)
{
    const enum hitch_step step = series->opening.count < HITCH_BASELINE_FRAMES
                                     ? judge_opening(series, interval_ns, end_ns, growth)
                                     : hitches_add(&series->hitches, interval_ns, end_ns, growth);

    if (series->previous_ns > 0)
        series->change_sum_ns += (uint64_t)llabs(interval_ns - series->previous_ns);
    series->previous_ns = interval_ns;
    series->max_ns = MAX(series->max_ns, interval_ns);
    histogram_add(&series->histogram, interval_ns);
    timeline_add(&series->timeline, interval_ns, end_ns, step == HITCH_BEGINS);
    return step;
}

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
        .low_fps = {{NAN, NAN, NAN}, {NAN, NAN, NAN}},
    };
}

static struct figures figures_of(const struct histogram *histogram, int64_t max_ns,
                                 uint64_t hitches, int64_t hitch_ns)
{
    struct figures figures =
        figures_from_count(histogram->total.count, (double)histogram->total.sum_ns / NS_PER_S);

    if (figures.frames == 0)
        return figures;
    figures.max_ms = ns_to_ms(max_ns);
    figures.hitches = (double)hitches;
    figures.hitch_share = (double)hitch_ns / (double)histogram->total.sum_ns;
    figures.hitches_per_min = 60 * figures.hitches / figures.duration_s;
    for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++) {
        figures.low_fps[LOW_1][kind] = histogram_low_fps(histogram, kind, 100);
        figures.low_fps[LOW_01][kind] = histogram_low_fps(histogram, kind, 1000);
    }
    return figures;
}

struct figures series_total_figures(const struct series *series)
{
    return figures_of(&series->histogram, series->max_ns, series->hitches.count,
                      series->hitches.total_ns);
}

struct figures series_window_figures(const struct series *series)
{
    return figures_of(&series->window.histogram, window_max_ns(&series->window),
                      series->window.hitches, series->window.hitch_ns);
}

const double usual_percentiles[PERCENTILE_COUNT] = {50, 75, 90, 95, 99, 99.9};

double series_percentile_ms(const struct series *series, double percentile)
{
    const bool has_enough =
        (double)series->histogram.total.count * (100 - percentile) >= 100 - 1e-6;

    return has_enough ? histogram_quantile_ms(&series->histogram, percentile / 100) : NAN;
}

double series_variation_ms(const struct series *series)
{
    const uint64_t frames = series->histogram.total.count;

    return frames > 1 ? (double)series->change_sum_ns / (double)(frames - 1) / NS_PER_MS : NAN;
}

double series_share_below(const struct series *series, double fps)
{
    const struct bucket slow = histogram_above(&series->histogram, 1000 / fmax(fps - 0.5, fps / 2));

    return (double)slow.sum_ns / (double)series->histogram.total.sum_ns;
}

struct series *series_copy(const struct series *series)
{
    struct series *copy = memory_copy(series, 1, sizeof *series);

    if (copy != NULL) {
        histogram_unshare(&copy->histogram);
        window_unshare(&copy->window);
        copy->opening.before = memory_copy(series->opening.before, 1, sizeof series->hitches);
        copy->hitches.all = memory_copy(series->hitches.all, series->hitches.all_capacity,
                                        sizeof *series->hitches.all);
    }
    return copy;
}

static size_t histogram_bytes(const struct histogram *histogram)
{
    size_t pages = 0;

    for (size_t i = 0; i < HISTOGRAM_PAGES; i++)
        pages += histogram->pages[i] != NULL;
    return pages * sizeof(struct histogram_page);
}

size_t series_bytes(const struct series *series)
{
    return sizeof *series + histogram_bytes(&series->histogram) +
           histogram_bytes(&series->window.histogram) +
           series->window.capacity * sizeof *series->window.entries +
           series->hitches.all_capacity * sizeof *series->hitches.all;
}

void series_free(struct series *series)
{
    if (series == NULL)
        return;
    histogram_free(&series->histogram);
    window_free(&series->window);
    free(series->hitches.all);
    free(series->opening.before);
    free(series);
}

const struct smoothness_band smoothness_bands[SMOOTHNESS_BANDS] = {
    {90, "very smooth", "very smooth"}, {75, "smooth", "smooth"},
    {65, "acceptable", "acceptable"},   {HITCHING_PCT, "noticeable hitching", "hitching"},
    {0, "uneven pacing", "uneven"},
};

const struct smoothness_band *smoothness_band(double pct)
{
    for (size_t i = 0; i < SMOOTHNESS_BANDS; i++)
        if (round(pct) >= smoothness_bands[i].from_pct)
            return &smoothness_bands[i];
    return NULL;
}
