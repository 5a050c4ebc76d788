#include "core/section/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A histogram's table of pages alone is as large as a list of this many. */
#define LISTED_MOST 512
#define FIRST_CAPACITY 128

SELDOM_CALLED static void make_room(struct series_tally *series, size_t count)
{
    series->capacity = MAX(MAX(2 * series->capacity, count), FIRST_CAPACITY);
    series->list_ns = memory_resize(series->list_ns, series->capacity, sizeof *series->list_ns);
}

static inline void add_interval(struct series_tally *series, int64_t interval_ns,
                                int64_t *previous_ns)
{
    if (series->listed == series->capacity)
        make_room(series, 0);
    series->list_ns[series->listed++] = interval_ns;
    series->total.sum_ns += (uint64_t)interval_ns;
    series->max_ns = MAX(series->max_ns, interval_ns);
    if (*previous_ns > 0)
        series->change_ns += llabs(interval_ns - *previous_ns);
    if (series->total.count++ == 0)
        series->first_change_ns = series->change_ns;
    *previous_ns = interval_ns;
}

void tally_add_row(struct tally *tally, const struct timed_frame *row,
                   int64_t previous_ns[SERIES_COUNT])
{
    const struct frame *frame = &row->frame;

    tally->rows++;
    tally->generated_rows += (frame->flags & FRAME_GENERATED) != 0;
    tally->shown_rows += (frame->flags & FRAME_SHOWN) != 0;
    tally->dropped_rows += (frame->flags & FRAME_DROPPED) != 0;
    tally->length_ns += row->step_ns;
    tally->mode_ns[frame->mode] += row->step_ns;
#pragma GCC unroll 3
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (frame->interval_ns[kind] > 0)
            add_interval(&tally->series[kind], frame->interval_ns[kind], &previous_ns[kind]);
    readings_add(&tally->readings, frame, frame->known, row->step_ns);
#pragma GCC unroll 3
    for (int i = 0; i < LATENCY_KINDS; i++)
        if (frame_has(frame, VALUE_FIRST_LATENCY + i))
            median_tally_add(&tally->latencies[i],
                             (uint32_t)frame->thousandths[VALUE_FIRST_LATENCY + i]);
    if (row->timing == TIMING_OWN || frame->interval_ns[SERIES_PRESENTED] == 0)
        return;
    tally->sample_rows++;
    if (row->timing == TIMING_FIRST)
        tally->unclocked_ns += row->step_ns;
    else
        sample_sums_add(&tally->samples, frame->interval_ns[SERIES_PRESENTED], row->step_ns);
}

static struct hitches *hitches_of(struct series_tally *series)
{
    if (series->hitches == NULL)
        series->hitches = memory_new(1, sizeof *series->hitches);
    return series->hitches;
}

static struct limit_tally *limit_of(struct tally *tally)
{
    if (tally->limit == NULL)
        tally->limit = memory_new(1, sizeof *tally->limit);
    return tally->limit;
}

void tally_add_hitch(struct tally *tally, enum series_kind kind, const struct hitch *hitch)
{
    hitches_add(hitches_of(&tally->series[kind]), hitch);
}

void tally_add_stretch(struct tally *tally, const struct judged_stretch *stretch)
{
    limit_tally_add(limit_of(tally), stretch);
}

/* Move its list into its histogram. */
static struct histogram *histogram_of(struct series_tally *series)
{
    if (series->histogram == NULL)
        series->histogram = memory_new(1, sizeof *series->histogram);
    histogram_add_all(series->histogram, series->list_ns, series->listed);
    free(series->list_ns);
    series->list_ns = NULL;
    series->listed = series->capacity = 0;
    return series->histogram;
}

static void merge_intervals(struct series_tally *series, const struct series_tally *more)
{
    const size_t listed = series->listed + more->listed;

    if (series->histogram != NULL || more->histogram != NULL || listed > LISTED_MOST) {
        struct histogram *histogram = histogram_of(series);

        histogram_add_all(histogram, more->list_ns, more->listed);
        if (more->histogram != NULL)
            histogram_merge(histogram, more->histogram);
    } else if (more->listed > 0) {
        if (listed > series->capacity)
            make_room(series, listed);
        memcpy(series->list_ns + series->listed, more->list_ns,
               more->listed * sizeof *more->list_ns);
        series->listed = listed;
    }
}

static void merge_series(struct series_tally *series, const struct series_tally *more,
                         enum tally_depth depth)
{
    if (series->total.count == 0)
        series->first_change_ns = more->first_change_ns;
    series->total.count += more->total.count;
    series->total.sum_ns += more->total.sum_ns;
    series->max_ns = MAX(series->max_ns, more->max_ns);
    series->change_ns += more->change_ns;
    if (more->hitches != NULL)
        hitches_merge(hitches_of(series), more->hitches);
    if (depth == TALLY_INTERVALS_TOO)
        merge_intervals(series, more);
}

void tally_merge(struct tally *tally, const struct tally *more, enum tally_depth depth)
{
    tally->rows += more->rows;
    tally->generated_rows += more->generated_rows;
    tally->shown_rows += more->shown_rows;
    tally->dropped_rows += more->dropped_rows;
    tally->length_ns += more->length_ns;
    for (enum present_mode mode = 0; mode < MODE_COUNT; mode++)
        tally->mode_ns[mode] += more->mode_ns[mode];
    tally->sample_rows += more->sample_rows;
    tally->samples.frames += sample_sums_frames(&more->samples);
    tally->unclocked_ns += more->unclocked_ns;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        merge_series(&tally->series[kind], &more->series[kind], depth);
    readings_merge(&tally->readings, &more->readings);
    for (int i = 0; i < LATENCY_KINDS; i++)
        median_tally_merge(&tally->latencies[i], &more->latencies[i]);
    if (more->limit != NULL)
        limit_tally_merge(limit_of(tally), more->limit);
}

void tally_extend(struct tally *tally, struct tally *next)
{
    sample_sums_extend(&tally->samples, &next->samples);
    next->samples = (struct sample_sums){0};
    tally_merge(tally, next, TALLY_INTERVALS_TOO);
    tally_free(next);
}

void tally_move_first_change(struct tally *tally, const struct tally *first, struct tally *to)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        tally->series[kind].change_ns -= first->series[kind].first_change_ns;
        if (to != NULL)
            to->series[kind].change_ns += first->series[kind].first_change_ns;
    }
}

void tally_take_out_of(const struct tally *tally, enum series_kind kind,
                       struct histogram *histogram)
{
    const struct series_tally *series = &tally->series[kind];

    for (size_t i = 0; i < series->listed; i++)
        histogram_remove(histogram, series->list_ns[i]);
    if (series->histogram != NULL)
        histogram_subtract(histogram, series->histogram);
}

const struct hitches *tally_hitches(const struct tally *tally, enum series_kind kind)
{
    static const struct hitches none;

    return tally->series[kind].hitches != NULL ? tally->series[kind].hitches : &none;
}

static double sampled_s(const struct tally *tally)
{
    return ns_to_s(tally->length_ns - tally->unclocked_ns);
}

struct histogram *tally_weigh_samples(const struct tally *tally, const struct histogram *histogram)
{
    const double step_ms = 1000 * sampled_s(tally) / (double)MAX(histogram->total.count, 1);
    const struct bucket whole = histogram_above(histogram, step_ms);
    const double times = (sampled_s(tally) * NS_PER_S - (double)whole.sum_ns) /
                         (double)MAX(histogram->total.sum_ns - whole.sum_ns, 1);

    if (whole.count == 0 || whole.count == histogram->total.count || times < 1.5)
        return NULL;

    struct histogram *weighed = histogram_copy(histogram);
    histogram_multiply(weighed, step_ms, (uint64_t)round(times));
    return weighed;
}

static void measure_series(struct measures *measures, enum series_kind kind,
                           const struct tally *tally, const struct histogram *histogram,
                           const struct tally_terms *terms)
{
    const struct series_tally *series = &tally->series[kind];
    const struct hitches *hitches = tally_hitches(tally, kind);
    const bool is_sampled = kind == SERIES_PRESENTED && terms->is_sampled;
    struct histogram *weighed = is_sampled ? tally_weigh_samples(tally, histogram) : NULL;

    ASSERT(histogram->total.count == series->total.count);
    histogram = weighed != NULL ? weighed : histogram;
    measures->totals[kind] =
        figures_of(histogram, series->max_ns,
                   &(struct pacing_sums){hitches->count, hitches->frames, hitches->total_ns,
                                         hitches->excess_ns, series->change_ns});
    if (is_sampled)
        figures_set_sampled(&measures->totals[kind], series->total.count,
                            (double)(series->total.count - tally->sample_rows) +
                                sample_sums_frames(&tally->samples),
                            sampled_s(tally));
    for (size_t i = 0; i < terms->percentiles.count; i++)
        measures->percentiles_ms[kind][i] =
            histogram_percentile_ms(histogram, (double)terms->percentiles.items[i] / PER_PERCENT);
    histogram_delete(weighed);
}

static void measure_readings(struct measures *measures, const struct tally *tally,
                             const struct tally_terms *terms)
{
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        measures->means[kind] = readings_mean(&tally->readings, kind);
    /* A generated frame that is not marked would be taken for a step of the simulation. */
    if (terms->has_faulty_display || (terms->has_uneven_presents && !terms->marks_generation))
        measures->means[VALUE_ANIMATION_ERROR_MS] = NAN;
    for (int i = 0; i < LATENCY_KINDS; i++)
        measures->latencies[i] =
            (struct latency){median_tally_ms(&tally->latencies[i]),
                             (uint64_t)tally->readings.totals[VALUE_FIRST_LATENCY + i].weight};
    measures->dropped_share =
        tally->shown_rows > 0
            ? (double)tally->dropped_rows / (double)(tally->shown_rows + tally->dropped_rows)
            : NAN;
}

enum series_kind tally_paced_series(const struct figures totals[SERIES_COUNT],
                                    const struct tally_terms *terms)
{
    enum series_kind seen = SERIES_COUNT;

    for (enum series_kind kind = 0; !terms->marks_generation && kind < SERIES_COUNT; kind++)
        if (!isnan(totals[kind].calm_variation_ms) &&
            (kind == SERIES_DISPLAYED || !terms->has_uneven_presents))
            seen = kind;
    return seen;
}

static void find_bad_pacing(struct measures *measures,
                            const struct histogram *const histograms[SERIES_COUNT],
                            const struct tally_terms *terms)
{
    const enum series_kind seen = tally_paced_series(measures->totals, terms);

    if (seen == SERIES_COUNT)
        return;

    const struct bad_pacing pacing = bad_pacing_of(histograms[seen], &measures->run.evidence);
    if (!bad_pacing_is_scattered(&pacing, measures->totals[seen].variation_ms))
        return;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        measures->totals[kind].bad_pacing = pacing;
}

struct measures tally_measure_with(const struct tally *tally,
                                   const struct histogram *const histograms[SERIES_COUNT],
                                   const struct tally_terms *terms)
{
    struct measures measures = {.run = limit_tally_verdict(tally->limit)};

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        const bool is_faulty = kind == SERIES_DISPLAYED && terms->has_faulty_display;

        measures.totals[kind] =
            figures_from_count(is_faulty ? tally->shown_rows : 0, ns_to_s(tally->length_ns));
        for (size_t i = 0; i < PERCENTILES_MAX; i++)
            measures.percentiles_ms[kind][i] = NAN;
        if (!is_faulty && histograms[kind] != NULL && histograms[kind]->total.count > 0)
            measure_series(&measures, kind, tally, histograms[kind], terms);
    }
    if (terms->has_uneven_presents)
        figures_borrow_pacing(&measures.totals[SERIES_PRESENTED],
                              &measures.totals[SERIES_DISPLAYED]);
    find_bad_pacing(&measures, histograms, terms);
    measure_readings(&measures, tally, terms);
    return measures;
}

struct measures tally_measure(struct tally *tally, const struct tally_terms *terms)
{
    const struct histogram *histograms[SERIES_COUNT] = {0};

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (tally->series[kind].total.count > 0)
            histograms[kind] = histogram_of(&tally->series[kind]);
    return tally_measure_with(tally, histograms, terms);
}

size_t tally_bytes(const struct tally *tally)
{
    size_t bytes = limit_tally_bytes(tally->limit);

    for (int i = 0; i < LATENCY_KINDS; i++)
        bytes += tally->latencies[i].count * sizeof(struct bucket);
    for (const struct series_tally *series = tally->series; series < tally->series + SERIES_COUNT;
         series++) {
        bytes += series->capacity * sizeof *series->list_ns;
        bytes += series->hitches != NULL ? sizeof *series->hitches : 0;
        bytes +=
            series->histogram != NULL ? sizeof *series->histogram + series->histogram->bytes : 0;
    }
    return bytes;
}

void tally_unshare(struct tally *tally)
{
    tally->limit = limit_tally_copy(tally->limit);
    for (int i = 0; i < LATENCY_KINDS; i++)
        tally->latencies[i].buckets = memory_copy(tally->latencies[i].buckets,
                                                  tally->latencies[i].count, sizeof(struct bucket));
    for (struct series_tally *series = tally->series; series < tally->series + SERIES_COUNT;
         series++) {
        series->capacity = series->listed;
        series->list_ns = memory_copy(series->list_ns, series->listed, sizeof *series->list_ns);
        series->hitches = memory_copy(series->hitches, 1, sizeof *series->hitches);
        series->histogram = histogram_copy(series->histogram);
    }
}

void tally_free(struct tally *tally)
{
    limit_tally_delete(tally->limit);
    for (int i = 0; i < LATENCY_KINDS; i++)
        free(tally->latencies[i].buckets);
    for (struct series_tally *series = tally->series; series < tally->series + SERIES_COUNT;
         series++) {
        histogram_delete(series->histogram);
        free(series->hitches);
        free(series->list_ns);
    }
    *tally = (struct tally){0};
}
