#include "compare/comparison.h"

#include <math.h>

static const char *doubt_about(const struct recorded_run *run, enum metric metric, double usual_s)
{
    if (run->record->doubt != NULL)
        return run->record->doubt;
    if (isnan(run_value(run, metric)))
        return "the logs have different kinds of latency";
    if (run_duration_s(run) < GATE_LEAST_COVERAGE * usual_s)
        return "a run is under half as long as the others";
    return NULL;
}

static const char *find_doubt(const struct comparison *comparison, enum metric metric)
{
    const char *doubt = NULL;

    if (!comparison_has_logs(comparison))
        return NULL;

    const double usual_s = fmax(side_median(&comparison->sides[0], run_duration_s),
                                side_median(&comparison->sides[1], run_duration_s));
    for (const struct side *side = comparison->sides; side < comparison->sides + 2; side++)
        for (size_t i = 0; doubt == NULL && i < side->runs.count; i++)
            doubt = doubt_about(&side->runs.items[i], metric, usual_s);
    return doubt;
}

double comparison_frame_time_change_ms(const struct comparison *comparison, size_t slot)
{
    const struct welch_test *test = &comparison->contrast.tests[slot];

    if (metric_row(terms_metric(comparison->terms, slot))->unit != METRIC_UNIT_FPS)
        return NAN;
    return 1000 / test->b.mean - 1000 / test->a.mean;
}

void comparison_judge(struct comparison *comparison)
{
    const struct comparison_terms *terms = comparison->terms;
    const struct side *a = &comparison->sides[0], *b = &comparison->sides[1];

    for (size_t slot = 0; slot < terms_slot_count(terms); slot++) {
        const enum metric metric = terms_metric(terms, slot);

        comparison->contrast.tests[slot] =
            welch_test_of(side_sample(a, metric), side_sample(b, metric),
                          metric_row(metric)->lower_is_better, terms->tolerance_pct);
        comparison->contrast.gate_doubts[slot] =
            terms->gates[slot] ? find_doubt(comparison, metric) : NULL;
    }
}
