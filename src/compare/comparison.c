#include "compare/comparison.h"

#include <math.h>

#include "base/text.h"
#include "core/gate/gate_conclusion.h"

#define OTHER_STREAMS_SLACK 0.01

_Static_assert(METRIC_SLOTS_MAX <= REQUIREMENTS_MAX, "each metric may be gated");

/* A run that could not pass a requirement by itself is no evidence in a comparison either. */
static const char *doubt_about(const struct recorded_run *run, enum metric metric, double usual_s)
{
    const struct gate anything = {{{metric, false, 0}}, 1};
    const struct gate_result alone = gate_judge(&anything, &run->snapshot, NULL);

    if (alone.status != STATUS_OK)
        return alone.findings[0].reason;
    if (isnan(run_value(run, metric)))
        return "the logs have different kinds of latency";
    if (run->snapshot.coverage < GATE_LEAST_COVERAGE)
        return "a run's swap chain covers under half of its program's time";
    if (run->doubt[0] != '\0')
        return run->doubt;
    return run_duration_s(run) < GATE_LEAST_COVERAGE * usual_s
               ? "a run is under half as long as the others"
               : NULL;
}

void comparison_check_run(struct recorded_run *run, const struct comparison_terms *terms,
                          struct gate_sink *log)
{
    struct gate as_good = {0};

    for (size_t slot = 0; slot < terms_slot_count(terms); slot++) {
        const enum metric metric = terms_metric(terms, slot);
        const bool is_maximum = metric_row(metric)->lower_is_better;
        const double value = metric_value(&run->snapshot, metric);

        if (terms->gates[slot] && !isnan(value))
            as_good.requirements[as_good.count++] = (struct requirement){
                metric, is_maximum,
                value * (is_maximum ? 1 + OTHER_STREAMS_SLACK : 1 - OTHER_STREAMS_SLACK)};
    }

    const struct gate_result result =
        gate_conclude(log, &as_good, run->snapshot.display, &(struct test_course){0});
    for (size_t i = 0; i < result.count; i++)
        if (result.findings[i].status != STATUS_OK)
            text_format(
                run->doubt, sizeof run->doubt, "%s: %s", text_base_name(run->name),
                result.findings[i].reason != NULL
                    ? result.findings[i].reason
                    : "one swap chain or log of it is compared, and the run as a whole is worse");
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
