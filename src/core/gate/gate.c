#include "core/gate/gate.h"

#include <math.h>

#include "base/base.h"

/* Why this figure cannot be had from these frames, or NULL. */
static const char *why_unknown(const struct snapshot *snapshot, enum metric metric, double measured)
{
    if (!snapshot->has_frames)
        return "no frames were counted";
    if (snapshot->warnings[WARNING_NO_SUCH_SERIES])
        return "the log lacks the series that --frames asks for";
    if (snapshot->warnings[WARNING_DOUBTFUL_UNIT])
        return "the numbers do not look like milliseconds; give --unit or --cumulative";
    if (!isnan(measured))
        return NULL;
    if (!snapshot_has_intervals(snapshot))
        return "the log's display times are faulty";
    return metric_row(metric)->why_unknown;
}

/* Why frames may be missing from this figure, or NULL. */
static const char *why_incomplete(const struct snapshot *snapshot, enum metric metric,
                                  const char *doubt)
{
    if (snapshot->sampled && metric_row(metric)->from_samples != SAMPLES_TELL_VALUE)
        return "the log holds samples, not every frame; set log_interval=0";
    if (snapshot->warnings[WARNING_LOST_DATAGRAMS])
        return "datagrams were lost";
    if (snapshot->log.damage.skipped_rows * 100 > snapshot->log.rows + 100)
        return "over 1% of the rows were damaged";
    if (snapshot->gap_s * 100 > snapshot->duration_s)
        return "the log's clock shows time that no frame covers";
    if (doubt != NULL)
        return doubt;

    const char *failure = snapshot_note(snapshot, GAME_FAILURE_NOTE);
    return failure != NULL ? failure : snapshot_note(snapshot, INCOMPLETE_TEST_NOTE);
}

static bool is_met(struct requirement requirement, double measured)
{
    /* Rounding in the last bits must not fail a run that is exactly at the limit. */
    const double slack = 1e-9 * requirement.limit;

    return requirement.is_maximum ? measured <= requirement.limit + slack
                                  : measured >= requirement.limit - slack;
}

static struct finding judge(struct requirement requirement, const struct snapshot *snapshot,
                            const char *doubt)
{
    const enum metric metric = requirement.metric;
    struct finding finding = {requirement, metric_value(snapshot, metric), STATUS_INCONCLUSIVE,
                              NULL};

    finding.reason = why_unknown(snapshot, metric, finding.measured);
    if (finding.reason != NULL) {
        finding.measured = NAN;
        if (!snapshot->has_frames && doubt != NULL)
            finding.reason = doubt;
        return finding;
    }
    const bool met = is_met(requirement, finding.measured);
    /* No missing frame could take back one that was seen to be too long. */
    const bool is_final =
        !met && requirement.is_maximum && metric_row(metric)->only_grows &&
        (!snapshot->sampled || metric_row(metric)->from_samples != SAMPLES_TELL_NOTHING);

    finding.reason = is_final ? NULL : why_incomplete(snapshot, metric, doubt);
    if (finding.reason == NULL)
        finding.status = met ? STATUS_OK : STATUS_FAILED;
    return finding;
}

struct gate_result gate_judge(const struct gate *gate, const struct snapshot *snapshot,
                              const char *doubt)
{
    struct gate_result result = {.count = gate->count,
                                 .covered_s = known_or(snapshot->duration_s, 0)};

    ASSERT(gate->count <= REQUIREMENTS_MAX);
    for (size_t i = 0; i < gate->count; i++) {
        result.findings[i] = judge(gate->requirements[i], snapshot, doubt);
        result.status = status_graver(result.status, result.findings[i].status);
    }
    return result;
}

void gate_withdraw(struct gate_result *result, const char *reason)
{
    for (size_t i = 0; i < result->count; i++) {
        result->findings[i].status = STATUS_INCONCLUSIVE;
        result->findings[i].reason = reason;
    }
    result->status = STATUS_INCONCLUSIVE;
}

void finding_set_measured(struct finding *finding, double measured)
{
    finding->measured = measured;
    if (finding->requirement.is_maximum && !is_met(finding->requirement, measured)) {
        finding->status = STATUS_FAILED;
        finding->reason = NULL;
    }
}

double gate_coverage(const struct gate_result *result)
{
    if (result->source[0] == '\0')
        return NAN;
    return result->covered_s > 0 ? fmin(result->covered_s / result->asked_s, 1) : 0;
}

enum status status_graver(enum status a, enum status b)
{
    static const int gravity[] = {[STATUS_OK] = 0,
                                  [STATUS_INCONCLUSIVE] = 1,
                                  [STATUS_FAILED] = 2,
                                  [STATUS_UNUSABLE] = 3,
                                  [STATUS_USAGE] = 4};

    return gravity[a] >= gravity[b] ? a : b;
}
