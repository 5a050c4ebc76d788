#include "core/limit/signals.h"

#include <math.h>
#include <stdlib.h>

#define ERROR_MOST_SHARE 0.03

/* Move the values below the limit to the front. No branch depends on them: none would be predicted.
 */
static size_t partition(float *values, size_t from, size_t to, float limit)
{
    size_t split = from;

    for (size_t i = from; i < to; i++) {
        const float value = values[i];
        values[i] = values[split];
        values[split] = value;
        split += value < limit;
    }
    return split;
}

/* Quickselect: put the value of this rank in its place, with no larger one before it. */
static double select_rank(float *values, size_t from, size_t to, size_t rank)
{
    while (to - from > 1) {
        const float pivot = values[rank];
        const size_t below = partition(values, from, to, pivot);
        if (rank < below) {
            to = below;
        } else if (below > from) {
            from = below;
        } else {
            from = partition(values, from, to, nextafterf(pivot, INFINITY));
            if (rank < from)
                break;
        }
    }
    return values[rank];
}

static double spread_of(const struct load_sample *samples, size_t count)
{
    float *values = memory_resize(NULL, count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = samples[i].interval_ms;
    const size_t middle = count / 2;
    const double median = select_rank(values, 0, count, middle);
    const double lower = select_rank(values, 0, middle, count / 4);
    const double upper = select_rank(values, middle + 1, count, count * 3 / 4);
    free(values);
    return (upper - lower) / median;
}

static double rate_without_long_frames(const struct load_sample *samples, size_t count,
                                       double mean_ms)
{
    double sum_ms = 0;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (samples[i].interval_ms <= 2.5 * mean_ms) {
            sum_ms += samples[i].interval_ms;
            kept++;
        }
    }
    return 1000 * (double)kept / sum_ms;
}

/* One reading, added up over the frames that have it. */
struct reading {
    double sum, of_ms;
    size_t frames;
};

static void reading_add(struct reading *reading, float value, float interval_ms)
{
    if (!isnan(value)) {
        reading->sum += value;
        reading->of_ms += interval_ms;
        reading->frames++;
    }
}

/* A time that is always 0 was not measured. */
static double time_share(struct reading reading, size_t count)
{
    return reading.frames * 2 >= count && reading.sum > 0 ? reading.sum / reading.of_ms : NAN;
}

struct signals signals_measure(const struct load_sample *samples, size_t count)
{
    struct reading busy = {0}, load = {0}, work = {0};
    double sum_ms = 0;
    float least_pct = INFINITY, most_pct = 0;
    size_t consecutive = 0;

    if (count < SIGNALS_LEAST_FRAMES)
        return (struct signals){.pace = {.rate_fps = NAN, .mean_fps = NAN, .spread = NAN},
                                .busy_share = NAN,
                                .load_share = NAN,
                                .thread_share = NAN};
    for (const struct load_sample *sample = samples; sample < samples + count; sample++) {
        sum_ms += sample->interval_ms;
        consecutive += step_matches_interval(sample->step_ms, sample->interval_ms);
        reading_add(&busy, sample->gpu_busy_ms, sample->interval_ms);
        reading_add(&load, sample->gpu_load_pct, sample->interval_ms);
        reading_add(&work, sample->thread_work_ms, sample->interval_ms);
        least_pct = sample->gpu_load_pct < least_pct ? sample->gpu_load_pct : least_pct;
        most_pct = sample->gpu_load_pct > most_pct ? sample->gpu_load_pct : most_pct;
    }
    const double spread = spread_of(samples, count);
    const double error_share = fmin(2 * spread / sqrt((double)count), ERROR_MOST_SHARE);

    return (struct signals){
        .pace = {.rate_fps = rate_without_long_frames(samples, count, sum_ms / (double)count),
                 .mean_fps = 1000 * (double)count / sum_ms,
                 .spread = spread,
                 .error_share = consecutive * 2 >= count ? 0 : error_share},
        .busy_share = time_share(busy, count),
        .load_share = load.frames * 2 >= count ? load.sum / (double)load.frames / 100 : NAN,
        .is_load_flat = least_pct == most_pct,
        .thread_share = time_share(work, count),
    };
}
