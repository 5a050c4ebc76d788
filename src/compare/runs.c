#include "compare/runs.h"

#include <math.h>
#include <stdlib.h>

void run_list_append(struct run_list *runs, const struct recorded_run *run)
{
    runs->items = memory_grow(runs->items, runs->count, &runs->capacity, sizeof *run);
    runs->items[runs->count++] = *run;
}

void run_list_free(struct run_list *runs)
{
    free(runs->items);
    *runs = (struct run_list){0};
}

double run_value(const struct recorded_run *run, enum metric metric)
{
    size_t slot = MIN(metric, METRIC_PERCENTILE);

    while (metric_in_slot(&run->record->traits.percentiles, slot) != metric)
        slot++;
    return metric == METRIC_LATENCY_MS && run->has_other_latency ? NAN : run->figures->values[slot];
}

double run_duration_s(const struct recorded_run *run)
{
    return run->figures->test_s;
}

double run_frames(const struct recorded_run *run)
{
    return run->figures->test_frames;
}

double side_median(const struct side *side, double (*figure)(const struct recorded_run *run))
{
    double *values = memory_new(side->runs.count, sizeof *values);

    ASSERT(side->runs.count > 0);
    for (size_t i = 0; i < side->runs.count; i++)
        values[i] = figure(&side->runs.items[i]);
    const double median = median_of(values, side->runs.count);
    free(values);
    return median;
}

enum verdict side_verdict(const struct side *side, double *share)
{
    enum verdict leader = VERDICT_UNKNOWN;

    *share = 0;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        double mean = 0;

        for (size_t i = 0; i < side->runs.count; i++)
            mean += fmax(side->runs.items[i].figures->verdict_shares[verdict], 0) /
                    (double)side->runs.count;
        if (mean > *share) {
            leader = verdict;
            *share = mean;
        }
    }
    return leader;
}

struct evidence side_limit(const struct side *side, double *share)
{
    struct evidence limit = evidence_none();

    limit.verdict = side_verdict(side, share);
    for (size_t i = 0; i < side->runs.count; i++) {
        const struct run_figures *run = side->runs.items[i].figures;

        if (run->verdict != limit.verdict)
            continue;
        limit.reason = run->reason;
        if (!reason_info[run->reason].is_measured)
            break;
    }
    return limit;
}

struct sample side_sample(const struct side *side, enum metric metric)
{
    if (side->runs.count == 0)
        return metric == METRIC_AVG_FPS ? side->typed : NO_SAMPLE;

    double *values = memory_new(side->runs.count, sizeof *values);
    for (size_t i = 0; i < side->runs.count; i++)
        values[i] = run_value(&side->runs.items[i], metric);
    const struct sample sample = sample_of(values, side->runs.count);
    free(values);
    return sample;
}

size_t side_generating_runs(const struct side *side)
{
    size_t count = 0;

    if (side->generation != GENERATION_UNDECLARED)
        return side->generation == GENERATION_ON ? side->runs.count : 0;
    for (size_t i = 0; i < side->runs.count; i++)
        count += run_traits_may_generate(&side->runs.items[i].record->traits);
    return count;
}

bool side_generates(const struct side *side)
{
    return 2 * side_generating_runs(side) > side->runs.count;
}

const struct side *side_alone_generating(const struct side *sides)
{
    const bool is_b = side_generates(&sides[1]);

    return side_generates(&sides[0]) != is_b ? &sides[is_b] : NULL;
}

double side_dropped_pct(const struct side *side)
{
    double sum_pct = 0, count = 0;

    for (size_t i = 0; i < side->runs.count; i++) {
        const double pct = run_value(&side->runs.items[i], METRIC_DROPPED_PCT);

        sum_pct += known_or(pct, 0);
        count += !isnan(pct);
    }
    return count > 0 ? sum_pct / count : NAN;
}

struct latency side_latency(const struct side *side, enum value_kind kind)
{
    double logarithms = 0, count = 0;
    uint64_t samples = 0;

    for (size_t i = 0; i < side->runs.count; i++) {
        const struct latency own = run_figures_latency(side->runs.items[i].figures, kind);

        logarithms += own.samples > 0 ? log(own.median_ms) : 0;
        count += own.samples > 0;
        samples += own.samples;
    }
    return (struct latency){count > 0 ? exp(logarithms / count) : NAN, samples};
}

double run_list_cause_ms_per_s(const struct run_list *runs, enum cause_kind kind)
{
    double sum_ms_per_s = 0;
    bool has_causes = false;

    for (const struct recorded_run *run = runs->items; run < runs->items + runs->count; run++) {
        has_causes |= run->record->has_causes;
        sum_ms_per_s += run->record->cause_ms_per_s[kind];
    }
    return has_causes || (kind == CAUSE_NOT_PROBED && runs->count > 0)
               ? sum_ms_per_s / (double)runs->count
               : NAN;
}
