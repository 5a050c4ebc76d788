#include "core/limit/stretch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * A frame is a hitch if it takes this many times as long as nine in ten do. The mean would not do
 * as the base: with 3x frame generation, every third present takes three times the mean.
 */
#define HITCH_RATIO 2.5

/* Move the values below the limit to the front, with no branch for the CPU to mispredict. */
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

struct quantiles {
    double p25_ms, p50_ms, p75_ms, p90_ms;
};

static struct quantiles quantiles_of(const struct load_sample *samples, size_t count)
{
    float *values = memory_resize(NULL, count, sizeof *values);
    struct quantiles quantiles;

    for (size_t i = 0; i < count; i++)
        values[i] = samples[i].interval_ms;
    quantiles.p50_ms = select_rank(values, 0, count, count / 2);
    quantiles.p25_ms = select_rank(values, 0, count / 2, count / 4);
    quantiles.p75_ms = select_rank(values, count / 2 + 1, count, count * 3 / 4);
    quantiles.p90_ms = select_rank(values, count * 3 / 4 + 1, count, count * 9 / 10);
    free(values);
    return quantiles;
}

/*
 * The rate is the slope of the line that best fits the frames' end times. A limiter makes up for a
 * late frame in the next, so a plain mean would be off by the lateness of the first and the last.
 */
static void measure_rate(struct stretch *stretch, const struct load_sample *samples, size_t count,
                         double hitch_ms)
{
    double weights = 0, weighted_ms = 0;

    for (size_t i = 0; i < count; i++) {
        const double weight = (int)((i + 1) * (count - i));

        if (samples[i].interval_ms > hitch_ms)
            continue;
        weights += weight;
        weighted_ms += weight * samples[i].interval_ms;
        stretch->frames_ms += samples[i].interval_ms;
    }
    stretch->rate_fps = 1000 * weights / weighted_ms;
}

/* One reading, added up over the frames that have it. */
struct reading {
    double sum, of_ms;
    size_t frames;
};

static void add_reading(struct reading *reading, float value, float interval_ms)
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

struct stretch stretch_measure(const struct load_sample *samples, size_t count)
{
    struct reading busy = {0}, load = {0}, work = {0};
    double sum_ms = 0, span_ms = 0;

    ASSERT(count <= STRETCH_MOST_FRAMES);
    if (count < STRETCH_LEAST_FRAMES)
        return (struct stretch){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, .threads = {0}};
    for (const struct load_sample *sample = samples; sample < samples + count; sample++) {
        sum_ms += sample->interval_ms;
        span_ms += sample->step_ms;
        add_reading(&busy, sample->gpu_busy_ms, sample->interval_ms);
        add_reading(&load, sample->gpu_load_pct, sample->interval_ms);
        add_reading(&work, sample->thread_work_ms, sample->interval_ms);
    }
    const struct quantiles quantiles = quantiles_of(samples, count);
    struct stretch stretch = {
        .median_fps = 1000 / quantiles.p50_ms,
        .mean_fps = 1000 * (double)count / sum_ms,
        .spread = (quantiles.p75_ms - quantiles.p25_ms) / quantiles.p50_ms,
        .busy_share = time_share(busy, count),
        .load_share = load.frames * 2 >= count ? load.sum / (double)load.frames / 100 : NAN,
        .thread_share = time_share(work, count),
    };

    measure_rate(&stretch, samples, count, HITCH_RATIO * quantiles.p90_ms);
    if (sum_ms * 2 < span_ms)
        stretch.error_share = stretch.spread / sqrt((double)count);
    return stretch;
}

static double busy_share(const struct task_load *thread)
{
    return (thread->run_pct + thread->wait_pct) / 100.0;
}

static bool is_full(const struct task_load *thread)
{
    return busy_share(thread) >= FULL_SHARE;
}

static bool could_limit(const struct load_report *report, const struct task_load *thread)
{
    if (thread->presents)
        return true;
    return !thread_is_of_a_pool(thread, report->threads, report->thread_count) &&
           !thread_name_compiles_shaders(thread->name) &&
           !thread_name_renders_in_software(thread->name);
}

struct thread_shares thread_shares_of(const struct load_report *report)
{
    struct thread_shares shares = {.is_probed = true,
                                   .lacks_waits = report->lacks_waits,
                                   .software_share = report->software_pct / 100.0};
    const struct task_load *busiest = NULL;

    for (const struct task_load *thread = report->threads;
         thread < report->threads + report->thread_count; thread++) {
        if (!could_limit(report, thread))
            continue;
        shares.chain_share += busy_share(thread);
        /* Every frame passes through the thread that presents, so it wins among full ones. */
        if (busiest == NULL || (thread->presents && is_full(thread)))
            busiest = thread;
        if (thread->presents && !is_full(thread))
            shares.timer_share = report->timer_pct / 100.0 / (1 - busy_share(thread));
    }
    if (busiest != NULL) {
        memcpy(shares.name, busiest->name, sizeof shares.name);
        shares.run_share = busiest->run_pct / 100.0;
        shares.wait_share = busiest->wait_pct / 100.0;
    }
    return shares;
}

void thread_total_add(struct thread_total *total, const struct thread_shares *shares)
{
    if (shares->is_probed)
        thread_total_merge(total, &(struct thread_total){*shares, 1, 1});
}

void thread_total_merge(struct thread_total *total, const struct thread_total *more)
{
    struct thread_shares *sum = &total->sum;
    const struct thread_shares *shares = &more->sum;

    if (strcmp(sum->name, shares->name) == 0) {
        total->lead += more->lead;
    } else if (more->lead > total->lead) {
        memcpy(sum->name, shares->name, sizeof sum->name);
        total->lead = more->lead - total->lead;
    } else {
        total->lead -= more->lead;
    }
    total->count += more->count;
    sum->lacks_waits |= shares->lacks_waits;
    sum->run_share += shares->run_share;
    sum->wait_share += shares->wait_share;
    sum->chain_share += shares->chain_share;
    sum->software_share += shares->software_share;
    sum->timer_share += shares->timer_share;
}

struct thread_shares thread_total_mean(const struct thread_total *total)
{
    struct thread_shares mean = total->sum;
    const double count = (double)MAX(total->count, 1);

    mean.is_probed = total->count > 0;
    mean.run_share /= count;
    mean.wait_share /= count;
    mean.chain_share /= count;
    mean.software_share /= count;
    mean.timer_share /= count;
    return mean;
}
