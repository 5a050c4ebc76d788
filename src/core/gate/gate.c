#include "core/gate/gate.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "core/run/process_name.h"

/* Why this figure cannot be had from these frames, or NULL. */
static const char *why_unknown(const struct snapshot *snapshot, enum metric metric, double measured)
{
    if (!snapshot->has_frames)
        return "no frames were counted";
    if (snapshot->account->unmatched_pick != NULL)
        return "the run lacks a section that --section names";
    if (snapshot->warnings[WARNING_NO_SUCH_SERIES])
        return "the log lacks the series that --frames asks for";
    if (snapshot->warnings[WARNING_DOUBTFUL_UNIT])
        return snapshot->unit_doubt == UNIT_CLOCK
                   ? "the numbers look like a running clock; give --cumulative"
                   : "the numbers do not look like milliseconds; give --unit";
    return isnan(measured) || metric_is_mostly_stale(snapshot, metric)
               ? metric_why_unknown(snapshot, metric)
               : NULL;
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
static struct finding judge_value(struct requirement requirement, double measured,
                                  const struct snapshot *snapshot, const char *doubt)
{
    const struct metric_info *info = metric_row(requirement.metric);
    struct finding finding = {.requirement = requirement, .measured = measured};
    const char *unknown = why_unknown(snapshot, requirement.metric, finding.measured);

    if (unknown != NULL) {
        finding.measured = NAN;
        return inconclusive(finding, !snapshot->has_frames && doubt != NULL ? doubt : unknown);
    }
    finding.latency_kind = info->reading_kind != NULL ? info->reading_kind(snapshot)
                                                      : metric_own_latency(requirement.metric);
    if (finding.latency_kind != VALUE_COUNT)
        finding.latency = snapshot_latency(snapshot, finding.latency_kind);
    if (!is_met(requirement, finding.measured))
        finding.status = STATUS_FAILED;
    /* No missing frame could take back one that was seen to be too long. */
    if (finding.status == STATUS_FAILED && requirement.is_maximum && info->only_grows &&
        (!snapshot->sampled || info->from_samples != SAMPLES_TELL_NOTHING))
        return finding;
    if (snapshot->sampled && info->from_samples != SAMPLES_TELL_VALUE)
        return inconclusive(finding, "the log holds samples, not every frame; set log_interval=0");
    if (doubt != NULL)
        return inconclusive(finding, doubt);
    if (requirement.metric == METRIC_MAX_MS && requirement.is_maximum &&
        !is_met(requirement, snapshot->longest_pause_ms)) {
        finding = inconclusive(finding, "");
        text_format(finding.reason, sizeof finding.reason,
                    "the game presented nothing for %.0f ms between two swap chains",
                    snapshot->longest_pause_ms);
    }
    return finding;
}

static struct finding judge_figure(struct requirement requirement, const struct snapshot *snapshot,
                                   const char *doubt)
{
    return judge_value(requirement, metric_value(snapshot, requirement.metric), snapshot, doubt);
}

/* Whether a finding is graver than another, or else has a worse figure. */
static bool is_worse(const struct finding *finding, const struct finding *other)
{
    const double sign = finding->requirement.is_maximum ? 1 : -1;

    if (finding->status != other->status)
        return status_graver(other->status, finding->status) == finding->status;
    return sign * finding->measured > sign * other->measured;
}

static void keep_worse(struct finding *finding, const struct finding *other)
{
    if (is_worse(other, finding))
        *finding = *other;
}

bool finding_tally_add(struct finding_tally *tally, const struct finding *finding)
{
    const bool is_worst = tally->runs++ == 0 || is_worse(finding, &tally->finding);

    tally->failed += finding->status == STATUS_FAILED;
    if (is_worst)
        tally->finding = *finding;
    return is_worst;
}

void finding_tally_doubt(struct finding_tally *tally, struct requirement requirement,
                         const char *doubt)
{
    ASSERT(tally->runs > 0 || doubt != NULL);
    if (tally->runs == 0)
        tally->finding = (struct finding){.requirement = requirement, .measured = NAN};
    if (doubt != NULL && tally->finding.status == STATUS_OK)
        tally->finding = inconclusive(tally->finding, doubt);
}

/* A section that is too short for a low or a percentile is judged by its longest frame. */
static double section_value(const struct snapshot *section, enum metric metric)
{
    const double value = metric_value(section, metric), max_ms = snapshot_total(section)->max_ms;

    if (metric == METRIC_LOW_1 || metric == METRIC_LOW_01)
        return known_or(value, 1000 / max_ms);
    return metric >= METRIC_PERCENTILE ? known_or(value, max_ms) : value;
}

/* A slow scene that is taken for a background limit or a light screen is judged all the same. */
static bool must_pass_by_itself(const struct section *section, const struct selection *selection)
{
    return section_counts(section) || (selection->count == 0 && section_is_guessed_aside(section));
}

static void judge_each_section(struct finding *finding, const struct snapshot *snapshot,
                               const char *doubt)
{
    const struct requirement requirement = finding->requirement;
    struct snapshot run = *snapshot;
    size_t slot = 0;

    run.measure.percentiles.count = 0;
    metric_find_slot(&run.measure.percentiles, requirement.metric, &slot);
    for (size_t i = 0; i < snapshot_section_count(snapshot); i++) {
        const struct section *section = account_section(snapshot->account, i);

        if (!must_pass_by_itself(section, &snapshot->measure.selection))
            continue;

        const struct snapshot part = snapshot_of_section(&run, i);
        struct finding own =
            judge_value(requirement, section_value(&part, requirement.metric), &part, doubt);
        text_format(own.scope, sizeof own.scope, "in section %" PRIu64, section->number);
        if (section->name[0] != '\0' || section->kind != SECTION_PART)
            text_append(own.scope, sizeof own.scope, ", %s",
                        section->name[0] != '\0' ? section->name
                                                 : section_kind_info[section->kind].label);
        keep_worse(finding, &own);
    }
    if (snapshot->account->unlisted > 0 && finding->status == STATUS_OK)
        *finding = inconclusive(*finding, "the run has too many sections to judge each");
}

/* `gate` is NULL to judge only what counts. */
static struct finding judge_run(struct requirement requirement, const struct gate *gate,
                                const struct snapshot *snapshot, const char *doubt)
{
    struct finding finding = judge_figure(requirement, snapshot, doubt);

    if (gate == NULL || !snapshot->has_frames)
        return finding;
    if (snapshot_is_judged_whole_too(snapshot)) {
        const struct snapshot every = snapshot_of_every_frame(snapshot);
        struct finding whole = judge_figure(requirement, &every, doubt);

        text_format(finding.scope, sizeof finding.scope, "on what is counted");
        text_format(whole.scope, sizeof whole.scope, "on every frame");
        keep_worse(&finding, &whole);
    }
    if (gate->judges_each_section && snapshot_section_count(snapshot) > 1)
        judge_each_section(&finding, snapshot, doubt);
    return finding;
}

/* Add a stream's name to a reason, with what tells it from another of that name or none. */
static void append_name(char reason[REASON_SIZE], const struct stream_id *id,
                        const struct stream_id *other)
{
    text_append(reason, REASON_SIZE, "%s", stream_id_name(id));
    if (strcmp(stream_id_name(id), stream_id_name(other)) != 0 &&
        !process_name_is_stand_in(id->process))
        return;
    if (id->pid != other->pid)
        text_append(reason, REASON_SIZE, " (PID %" PRId64 ")", id->pid);
    else if (id->origin[0] != '\0')
        text_append(reason, REASON_SIZE, " (%s)", id->origin);
}

/* A rival that leaves it open which program the requirement is about, or NULL. */
static const struct rival *find_rival(struct requirement requirement, const struct gate *gate,
                                      const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->rival_count; i++) {
        const struct rival *rival = &snapshot->rivals[i];

        if (rival->is_beside)
            return rival;

        const struct snapshot other = snapshot_of_rival(snapshot, rival);
        if (judge_run(requirement, gate, &other, NULL).status !=
            judge_run(requirement, gate, snapshot, NULL).status)
            return rival;
    }
    return NULL;
}

static struct finding judge_game(struct requirement requirement, const struct gate *gate,
                                 const struct snapshot *snapshot)
{
    const struct completeness completeness = completeness_of(snapshot);
    char doubts[REASON_SIZE] = "";

    for (size_t i = 0; i < completeness.count; i++)
        text_append(doubts, sizeof doubts, "%s%s", i > 0 ? "; " : "", completeness.doubts[i].text);

    const char *doubt = completeness.count > 0 ? doubts : NULL;
    const struct rival *rival = find_rival(requirement, gate, snapshot);
    struct finding finding = judge_run(requirement, gate, snapshot, doubt);

    if (snapshot->key != 0 && !snapshot->is_game) {
        finding.measured = NAN;
        if (doubt != NULL)
            return inconclusive(finding, doubt);
        finding = inconclusive(finding, "only programs that are not games presented, such as ");
        text_append(finding.reason, sizeof finding.reason, "%s", stream_id_name(snapshot->id));
        if (process_name_is_unknown(snapshot->id->process))
            text_append(finding.reason, sizeof finding.reason, " (PID %" PRId64 ")",
                        snapshot->id->pid);
        text_append(finding.reason, sizeof finding.reason, "; to test one, name it with --process");
    } else if (rival != NULL) {
        /* Even a failure may be another program's. */
        finding = inconclusive(finding, "either ");
        append_name(finding.reason, snapshot->id, &rival->stream->id);
        text_append(finding.reason, sizeof finding.reason, " or ");
        append_name(finding.reason, &rival->stream->id, snapshot->id);
        text_append(finding.reason, sizeof finding.reason, " could be the game; %s",
                    snapshot_process_advice(snapshot));
    }
    return finding;
}

struct finding requirement_judge(struct requirement requirement, const struct snapshot *snapshot)
{
    return judge_game(requirement, NULL, snapshot);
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
        result.findings[i] = judge_game(gate->requirements[i], gate, snapshot);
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
