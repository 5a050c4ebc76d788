#include "compare/trend_gate.h"

#include <string.h>

#include "compare/likeness.h"

#define LIKENESS_BUILDS 5

static bool is_of_game(const struct build_run *run, const char *game)
{
    return strcmp(run->game, game) == 0;
}

static bool has_game(const struct build *build, const char *game)
{
    for (size_t i = 0; i < build->run_count; i++)
        if (is_of_game(&build->runs[i], game))
            return true;
    return false;
}

/* Whether a build should have a game: it has another that was tested beside it, or none at all. */
static bool expects(const struct trend *trend, const struct build *build,
                    const struct trend_series *series)
{
    if (build_first_run(build) == NULL)
        return true;
    for (size_t i = 0; i < build->run_count; i++) {
        if (is_of_game(&build->runs[i], series->game))
            return true;
        for (size_t k = series->count; build->runs[i].part_count > 0 && k-- > 0;)
            if (has_game(&trend->builds.items[series->points[k].build], build->runs[i].game))
                return true;
    }
    return false;
}

/* Where each log is a build of its own, each game has its own newest. */
static size_t newest_build_of(const struct trend *trend, const struct trend_series *series)
{
    size_t build = trend->builds.count - 1;

    while (!expects(trend, &trend->builds.items[build], series))
        build--;
    return build;
}

static bool has_series_of_builds(const struct trend *trend)
{
    for (size_t i = 0; i < trend->series_count; i++)
        if (trend->series[i].count > 1)
            return true;
    return false;
}

/* What was in one build only, and not lately, was a stray log and no test. */
static bool is_gated(const struct trend *trend, const struct trend_series *series)
{
    return series->count > 1 || series->points[0].build + 2 >= trend->builds.count ||
           !has_series_of_builds(trend);
}

/* Where games take turns, one that has missed its turn. */
static bool is_overdue(const struct trend *trend, const struct trend_series *series)
{
    size_t longest_wait = 0;

    for (size_t i = 1; i < series->count; i++)
        longest_wait = MAX(longest_wait, series->points[i].build - series->points[i - 1].build);
    return longest_wait > 1 &&
           series->points[series->count - 1].build + longest_wait < trend->builds.count;
}

/* Why the newest build is no evidence for a series. False if it is. */
static bool find_doubt(const struct trend *trend, const struct trend_series *series, size_t newest,
                       bool with_metrics, char reason[REASON_SIZE])
{
    const struct build *build = &trend->builds.items[newest];

    text_format(reason, REASON_SIZE, "%s", trend->order_doubt);
    for (const struct build_run *run = build->runs;
         reason[0] == '\0' && run < build->runs + build->run_count; run++) {
        const bool is_own = is_of_game(run, series->game) || build_first_run(build) == NULL;

        if (is_own && run->part_count == 0)
            text_format(reason, REASON_SIZE, "%s", run->flaw);
        else if (is_own && run->flaw[0] != '\0')
            text_format(reason, REASON_SIZE, "%s is not whole: %s", text_base_name(run->file),
                        run->flaw);
        else if (is_own && with_metrics)
            text_format(reason, REASON_SIZE, "%s", run->doubt);
    }
    if (reason[0] == '\0' && series->points[series->count - 1].build != newest)
        text_format(reason, REASON_SIZE, "the build lacks this %s; --exclude retires one",
                    series->kind == FRAMES_SECTION ? "section" : "game");
    if (reason[0] == '\0' && is_overdue(trend, series))
        text_format(reason, REASON_SIZE, "the other games have run since; --exclude retires one");
    return reason[0] != '\0';
}

/* A log that was not read may be the very run that went wrong, whichever game it was of. */
static const char *find_lack(const struct trend *trend, size_t newest)
{
    for (size_t i = newest; i < trend->builds.count; i++)
        for (size_t k = 0; k < trend->builds.items[i].run_count; k++)
            if (trend->builds.items[i].runs[k].part_count == 0)
                return trend->builds.items[i].runs[k].flaw;
    return trend->lack[0] != '\0' ? trend->lack : NULL;
}

static bool differ_in_note(const struct build_run *a, const struct build_run *b, const char *key,
                           bool (*is_same)(const char *a, const char *b))
{
    const char *a_text = build_run_note(a, key), *b_text = build_run_note(b, key);

    return a_text != NULL && b_text != NULL && !is_same(a_text, b_text);
}

/* In what two runs are unlike, so that one is no measure of the other; or NULL. */
static const char *find_unlikeness(const struct build_run *a, const struct build_run *b)
{
    if (differ_in_note(a, b, picture_keys[PICTURE_RESOLUTION], likeness_is_same_resolution))
        return "resolution";
    if (differ_in_note(a, b, "GPU", likeness_is_same_text) ||
        differ_in_note(a, b, "CPU", likeness_is_same_text))
        return "the GPU or the CPU";
    if (a->generates != b->generates)
        return "frame generation";
    if (a->basis != b->basis)
        return "the frames that are counted";
    if (a->is_sampled != b->is_sampled)
        return "sampling";
    if (!likeness_lengths_agree(a->duration_s, b->duration_s) &&
        !likeness_lengths_agree(a->frames, b->frames))
        return "length, by over 5% in time and in frames";
    return NULL;
}

/* In what a run is unlike most of the latest builds of the level; or NULL. */
static const char *find_unlikeness_to_level(const struct track *track, const struct level *level,
                                            const struct build_run *run)
{
    const size_t end = track->count - 1, first = MAX(level->first, end - MIN(end, LIKENESS_BUILDS));
    const char *way = NULL;
    size_t unlike = 0;

    for (size_t i = first; i < end; i++) {
        const char *own = find_unlikeness(track->points[i]->run, run);

        way = own != NULL ? own : way;
        unlike += own != NULL;
    }
    return 2 * unlike > end - first ? way : NULL;
}

static const char *find_unlike_run(const struct trend *trend, const struct trend_finding *finding)
{
    const struct build *build = &trend->builds.items[finding->build];
    const char *way = NULL;

    for (size_t i = 0; way == NULL && i < build->run_count; i++)
        if (build->runs[i].part_count > 0 && is_of_game(&build->runs[i], finding->series->game))
            way = find_unlikeness_to_level(finding->track, &finding->check.level, &build->runs[i]);
    return way;
}

static void check_level(const struct trend *trend, struct trend_finding *finding)
{
    const struct track *track = finding->track;

    if (track == NULL || track->points[track->count - 1]->build != finding->build) {
        text_format(finding->reason, sizeof finding->reason, "%s",
                    metric_row(terms_metric(&trend->terms, finding->slot))->why_unknown);
    } else if (trend->accepted > 0 && finding->build == trend->accepted) {
        finding->status = STATUS_OK;
        text_format(finding->reason, sizeof finding->reason, "accepted as a new level");
    } else if (track->terms.accepted > 0 && track->terms.accepted == track->count - 1) {
        text_format(finding->reason, sizeof finding->reason,
                    "the accepted build has no figure to hold it against");
    } else if (track->count <= HISTORY_LEAST_BUILDS) {
        text_format(
            finding->reason, sizeof finding->reason,
            "the history is too short: %zu build%s before it, and the noise is learnt from %zu",
            track->count - 1, track->count == 2 ? " comes" : "s come", HISTORY_LEAST_BUILDS);
    } else {
        finding->value = track->values[track->count - 1];
        finding->check = levels_check_newest(track->values, track->count, track->terms,
                                             trend->terms.allowed_pct);

        const char *way = find_unlike_run(trend, finding);
        finding->status = way != NULL ? STATUS_INCONCLUSIVE : finding->check.status;
        if (way != NULL)
            text_format(finding->reason, sizeof finding->reason,
                        "not comparable: it differs from the builds before it in %s", way);
        else if (finding->status == STATUS_INCONCLUSIVE)
            text_format(finding->reason, sizeof finding->reason,
                        "within the noise of the limit, so more runs may tell");
    }
}

static void add_finding(struct trend *trend, const struct trend_finding *finding)
{
    trend->findings = memory_resize(trend->findings, trend->finding_count + 1, sizeof *finding);
    trend->findings[trend->finding_count++] = *finding;
    if (!finding->is_advice)
        trend->status = status_graver(trend->status, finding->status);
}

static void judge_metric(struct trend *trend, const struct trend_series *series, size_t newest,
                         size_t slot)
{
    const char *lack = find_lack(trend, newest);
    struct trend_finding finding = {.series = series,
                                    .build = newest,
                                    .status = STATUS_INCONCLUSIVE,
                                    .is_advice = series->kind == FRAMES_SECTION &&
                                                 !trend->terms.judges_each_section,
                                    .slot = slot,
                                    .value = NAN};

    for (size_t i = 0; i < series->track_count; i++)
        finding.track = series->tracks[i].slot == slot ? &series->tracks[i] : finding.track;
    if (!find_doubt(trend, series, newest, true, finding.reason))
        check_level(trend, &finding);
    if (finding.status == STATUS_OK && lack != NULL) {
        finding.status = STATUS_INCONCLUSIVE;
        text_format(finding.reason, sizeof finding.reason, "%s", lack);
    }
    if (!finding.is_advice || finding.status == STATUS_FAILED)
        add_finding(trend, &finding);
}

static void judge_limit(struct trend *trend, const struct trend_series *series, size_t newest,
                        size_t index)
{
    const struct build *build = &trend->builds.items[newest];
    struct trend_finding finding = {.series = series, .build = newest, .is_limit = true};
    char doubt[REASON_SIZE];

    for (const struct build_run *run = build->runs; run < build->runs + build->run_count; run++)
        if (run->part_count > 0 && is_of_game(run, series->game) &&
            finding_tally_add(&finding.worst, &run->findings[index]))
            finding.file = run->file;
    finding_tally_doubt(&finding.worst, trend->limits.requirements[index],
                        find_doubt(trend, series, newest, false, doubt) ? doubt
                                                                        : find_lack(trend, newest));
    finding.status = finding.worst.finding.status;
    add_finding(trend, &finding);
}

void trend_gate_judge(struct trend *trend)
{
    for (const struct trend_series *series = trend->series;
         trend_has_gate(trend) && series < trend->series + trend->series_count; series++) {
        const size_t newest = newest_build_of(trend, series);

        if (!is_gated(trend, series))
            continue;
        for (size_t slot = 0;
             !isnan(trend->terms.allowed_pct) && slot < terms_slot_count(&trend->terms); slot++)
            if (trend->terms.gates[slot])
                judge_metric(trend, series, newest, slot);
        for (size_t i = 0; series->kind == FRAMES_COUNTED && i < trend->limits.count; i++)
            judge_limit(trend, series, newest, i);
    }
}
