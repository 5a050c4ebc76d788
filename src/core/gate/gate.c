#include "core/gate/gate.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"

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

static bool is_met(struct requirement requirement, double measured)
{
    /* Rounding in the last bits must not fail a run that is exactly at the limit. */
    const double slack = 1e-9 * requirement.limit;

    return requirement.is_maximum ? measured <= requirement.limit + slack
                                  : measured >= requirement.limit - slack;
}

static struct finding inconclusive(struct finding finding, const char *reason)
{
    finding.status = STATUS_INCONCLUSIVE;
    text_format(finding.reason, sizeof finding.reason, "%s", reason);
    return finding;
}

/* `doubt` says why the frames may not be the whole run, or is NULL. */
static struct finding judge_figure(struct requirement requirement, const struct snapshot *snapshot,
                                   const char *doubt)
{
    const struct metric_info *info = metric_row(requirement.metric);
    struct finding finding = {requirement, metric_value(snapshot, requirement.metric), STATUS_OK,
                              ""};
    const char *unknown = why_unknown(snapshot, requirement.metric, finding.measured);

    if (unknown != NULL) {
        finding.measured = NAN;
        return inconclusive(finding, !snapshot->has_frames && doubt != NULL ? doubt : unknown);
    }
    if (!is_met(requirement, finding.measured))
        finding.status = STATUS_FAILED;
    /* No missing frame could take back one that was seen to be too long. */
    if (finding.status == STATUS_FAILED && requirement.is_maximum && info->only_grows &&
        (!snapshot->sampled || info->from_samples != SAMPLES_TELL_NOTHING))
        return finding;
    if (snapshot->sampled && info->from_samples != SAMPLES_TELL_VALUE)
        return inconclusive(finding, "the log holds samples, not every frame; set log_interval=0");
    return doubt != NULL ? inconclusive(finding, doubt) : finding;
}

/* Add a stream's name to a reason, with what tells it from another of that name. */
static void append_name(char reason[REASON_SIZE], const struct stream_id *id,
                        const struct stream_id *other)
{
    text_append(reason, REASON_SIZE, "%s", stream_id_name(id));
    if (strcmp(stream_id_name(id), stream_id_name(other)) != 0)
        return;
    if (id->pid != other->pid)
        text_append(reason, REASON_SIZE, " (PID %" PRId64 ")", id->pid);
    else if (id->origin[0] != '\0')
        text_append(reason, REASON_SIZE, " (%s)", id->origin);
}

/* A rival that leaves it open which program the requirement is about, or NULL. */
static const struct rival *find_rival(struct requirement requirement,
                                      const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->rival_count; i++) {
        const struct rival *rival = &snapshot->rivals[i];

        if (rival->is_beside)
            return rival;

        const struct snapshot other = snapshot_of_rival(snapshot, rival);
        if (judge_figure(requirement, &other, NULL).status !=
            judge_figure(requirement, snapshot, NULL).status)
            return rival;
    }
    return NULL;
}

struct finding requirement_judge(struct requirement requirement, const struct snapshot *snapshot)
{
    const struct completeness completeness = completeness_of(snapshot);
    char doubts[REASON_SIZE] = "";

    for (size_t i = 0; i < completeness.count; i++)
        text_append(doubts, sizeof doubts, "%s%s", i > 0 ? "; " : "", completeness.doubts[i].text);

    const char *doubt = completeness.count > 0 ? doubts : NULL;
    const struct rival *rival = find_rival(requirement, snapshot);
    struct finding finding = judge_figure(requirement, snapshot, doubt);

    if (snapshot->key != 0 && !snapshot->is_game) {
        finding.measured = NAN;
        if (doubt != NULL)
            return inconclusive(finding, doubt);
        finding = inconclusive(finding, "only programs that are not games presented, such as ");
        text_append(finding.reason, sizeof finding.reason,
                    "%s; to test one, name it with --process", stream_id_name(snapshot->id));
    } else if (rival != NULL) {
        /* Even a failure may be another program's. */
        finding = inconclusive(finding, "either ");
        append_name(finding.reason, snapshot->id, &rival->stream->id);
        text_append(finding.reason, sizeof finding.reason, " or ");
        append_name(finding.reason, &rival->stream->id, snapshot->id);
        text_append(finding.reason, sizeof finding.reason,
                    " could be the game; choose one with --process");
    }
    return finding;
}

struct finding gate_judge_whole(const struct snapshot *snapshot)
{
    return requirement_judge((struct requirement){METRIC_AVG_FPS, false, 0}, snapshot);
}

static void name_source(struct gate_result *result, const struct snapshot *snapshot)
{
    const struct stream_id *id = snapshot->id;

    if (id->process[0] != '\0' || id->origin[0] != '\0')
        text_format(result->source, sizeof result->source, "%s, ", stream_id_name(id));
    text_append(result->source, sizeof result->source, "%s", id->format);
    if (snapshot->stream_count > 1)
        text_append(result->source, sizeof result->source, ", %zu streams", snapshot->stream_count);
}

struct gate_result gate_judge(const struct gate *gate, const struct snapshot *snapshot)
{
    struct gate_result result = {.count = gate->count};

    ASSERT(gate->count <= REQUIREMENTS_MAX);
    for (size_t i = 0; i < gate->count; i++) {
        result.findings[i] = requirement_judge(gate->requirements[i], snapshot);
        result.status = status_graver(result.status, result.findings[i].status);
    }
    if (gate->count > 0 && snapshot->key != 0 && snapshot->is_game) {
        name_source(&result, snapshot);
        result.completeness = completeness_of(snapshot);
    }
    return result;
}

double gate_coverage(const struct gate_result *result)
{
    const struct completeness *completeness = &result->completeness;

    if (result->source[0] == '\0')
        return NAN;
    return completeness->covered_s > 0 ? fmin(completeness->covered_s / completeness->asked_s, 1)
                                       : 0;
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
