#include "output/trend/wording.h"

#include <math.h>
#include <stdlib.h>

#include "compare/trend_notes.h"

#define NOTES_NAMED 3

struct sentence trend_words_build(const struct trend *trend, size_t build)
{
    const char *name = trend->builds.items[build].name;
    struct sentence text = {""};

    SAY(text, "%s%s", span_starts_with(span_of(name), "build") ? "" : "build ", name);
    return text;
}

struct sentence trend_words_series(const struct trend *trend, const struct trend_series *series)
{
    struct sentence text = {""};

    if (trend->game_count > 1)
        SAY(text, "%s%s", series->game[0] != '\0' ? series->game : "unnamed",
            series->kind != FRAMES_COUNTED ? ", " : "");
    if (series->kind == FRAMES_SECTION)
        SAY(text, "%s%s", trend->game_count > 1 ? "" : "section ", series->section);
    if (series->kind == FRAMES_EVERY)
        SAY(text, "every frame");
    return text;
}

struct metric_name trend_words_metric(const struct trend *trend, const struct trend_series *series,
                                      size_t slot)
{
    const enum metric metric = terms_metric(&trend->terms, slot);
    const enum value_kind latency = series->points[series->count - 1].run->latency_kind;

    return metric_name(metric, metric == METRIC_LATENCY_MS && latency != VALUE_COUNT
                                   ? value_info[latency].label
                                   : metric_row(metric)->phrase);
}

struct short_text trend_words_change(double before, double after)
{
    return before > 0 ? format_change(change_pct_of(before, after))
                      : format_signed(after - before, 1);
}

static void say_note(struct sentence *text, const struct note_change *change)
{
    if (change->before != NULL && change->after != NULL)
        SAY(*text, "%s changed from %s to %s", change->key, change->before, change->after);
    else if (change->after != NULL)
        SAY(*text, "%s became %s", change->key, change->after);
    else
        SAY(*text, "%s was no longer noted", change->key);
}

/* A note that seldom changes tells more than one that always does. */
struct sentence trend_words_notes(const struct trend *trend, struct step step)
{
    struct note_change changes[NOTE_CHANGES_MAX];
    const size_t count = step_find_notes(trend, step, changes);
    char whole[NOTES_NAMED * MESSAGE_SIZE] = "";
    struct sentence text = {""};
    size_t named = 0;

    for (int is_routine = 0; is_routine < 2; is_routine++) {
        for (const struct note_change *change = changes; change < changes + count; change++) {
            struct sentence own = {""};

            if (change->is_routine != is_routine || named++ >= NOTES_NAMED)
                continue;
            say_note(&own, change);
            if (change->build == step_point(step)->build)
                SAY(own, " there");
            else
                SAY(own, " nearby, at %s", trend_words_build(trend, change->build).text);
            text_append(whole, sizeof whole, "%s%s", named > 1 ? "; " : "", own.text);
        }
    }
    if (named > NOTES_NAMED)
        text_append(whole, sizeof whole, "; and %zu more note%s", named - NOTES_NAMED,
                    text_plural(named - NOTES_NAMED));
    text_clean_words(text.text, sizeof text.text, whole);
    return text;
}

/* A sentence about a series begins with its name, or else with a capital. */
static struct sentence about(const struct trend *trend, const struct trend_series *series,
                             const char *words)
{
    const struct sentence name = trend_words_series(trend, series);
    char whole[3 * MESSAGE_SIZE];
    struct sentence text;

    text_format(whole, sizeof whole, "%s%s%s", name.text, name.text[0] != '\0' ? ": " : "", words);
    if (trend->game_count == 1 && whole[0] >= 'a' && whole[0] <= 'z')
        whole[0] += 'A' - 'a';
    text_clean_words(text.text, sizeof text.text, whole);
    return text;
}

struct sentence trend_words_step(const struct trend *trend, struct step step)
{
    const enum metric metric = terms_metric(&trend->terms, step.track->slot);
    const double before = step_level(step)[-1].median, after = step_level(step)->median;
    const struct sentence notes = trend_words_notes(trend, step);
    struct short_text size = format_short("%.1f%%", fabs(step_change_pct(step)));
    char words[2 * MESSAGE_SIZE];

    if (step.track->terms.can_be_zero)
        size = format_short("from %s to %s", wording_metric(metric, before).text,
                            wording_metric(metric, after).text);
    text_format(words, sizeof words, "%s %s %s at %s%s%s%s",
                trend_words_metric(trend, step.series, step.track->slot).text,
                after < before ? "fell" : "rose", size.text,
                trend_words_build(trend, step_point(step)->build).text,
                isnan(step_level(step)->p) ? ", which is accepted" : "",
                notes.text[0] != '\0' ? "; " : "", notes.text);
    return about(trend, step.series, words);
}

struct sentence trend_words_newest(const struct trend *trend, const struct trend_series *series)
{
    const struct track *average = series->tracks;
    const size_t last = average->count - 1;
    const double change_pct = change_pct_of(track_level_at(average, last), average->values[last]);
    struct sentence words = {""};

    if (average->count < HISTORY_LEAST_BUILDS || !average->levels.is_outlier[last])
        return words;
    SAY(words,
        "the newest, %s, is %.1f%% %s than its level. It takes %d builds to tell a step from a%s "
        "night",
        trend_words_build(trend, average->points[last]->build).text, fabs(change_pct),
        change_pct < 0 ? "slower" : "faster", LEVEL_LEAST_BUILDS,
        change_pct < 0 ? " bad" : "n odd");
    return about(trend, series, words.text);
}

/* A step in a game's average comes before one in a section or in another metric. */
static int weight_of(struct step step)
{
    return (step.track->slot == METRIC_AVG_FPS) * 2 + (step.series->kind == FRAMES_COUNTED);
}

static struct sentence say_no_step(const struct trend *trend)
{
    const struct track *average = trend->series->tracks;
    struct sentence text = {""};
    size_t builds = 0;

    for (size_t i = 0; i < trend->series_count; i++)
        builds = MAX(builds, trend->series[i].count);
    if (builds < HISTORY_LEAST_BUILDS) {
        SAY(text, "Too few builds to find a step: there %s %zu, and it takes %zu",
            builds == 1 ? "is" : "are", builds, HISTORY_LEAST_BUILDS);
        return text;
    }
    SAY(text, "No step found in %zu builds", builds);
    if (trend->game_count > 1)
        SAY(text, " of %zu games", trend->game_count);
    else
        SAY(text, ": the average is about %s FPS, with %.1f%% noise",
            format_fps(track_level_at(average, average->count - 1)).text, track_noise_pct(average));
    return text;
}

struct sentence trend_words_headline(const struct trend *trend)
{
    size_t count = 0;
    struct step *steps = trend_steps(trend, &count), *leader = steps;

    for (size_t i = 1; i < count; i++)
        leader = weight_of(steps[i]) > weight_of(*leader) ? &steps[i] : leader;

    const struct sentence text = count > 0 ? trend_words_step(trend, *leader) : say_no_step(trend);
    free(steps);
    return text;
}

struct short_text trend_words_requirement(const struct trend *trend,
                                          const struct trend_finding *finding)
{
    if (finding->is_limit)
        return wording_requirement(finding->worst.finding.requirement);
    return wording_allowance(terms_metric(&trend->terms, finding->slot), trend->terms.allowed_pct);
}

static void say_check(struct sentence *text, const struct trend *trend,
                      const struct trend_finding *finding)
{
    const enum metric metric = terms_metric(&trend->terms, finding->slot);
    const struct level_check *check = &finding->check;
    const struct track *track = finding->track;

    SAY(*text, ", measured %s (%s against a level of %s; noise %s)",
        trend_words_change(check->level.median, finding->value).text,
        wording_metric(metric, finding->value).text,
        wording_metric(metric, check->level.median).text,
        track->terms.can_be_zero ? wording_metric(metric, check->noise).text
                                 : format_short("%.1f%%", 100 * check->noise).text);
    if (metric == METRIC_LATENCY_MS)
        SAY(*text, " in %s", trend_words_metric(trend, finding->series, finding->slot).text);
    if (check->loss_first > 0 && finding->status != STATUS_OK)
        SAY(*text, "; it has been worse since %s, with no --accept for it",
            trend_words_build(trend, track->points[check->loss_first]->build).text);
}

struct sentence trend_words_finding(const struct trend *trend, const struct trend_finding *finding)
{
    const struct sentence series = trend_words_series(trend, finding->series);
    struct sentence text = {""};

    if (finding->is_limit) {
        text = wording_finding_tally(&finding->worst, finding->file != NULL ? finding->file : "");
    } else {
        SAY(text, "%s: %s",
            finding->is_advice ? "would fail with --each-section" : wording_status(finding->status),
            trend_words_requirement(trend, finding).text);
        if (!isnan(finding->value))
            say_check(&text, trend, finding);
        if (finding->reason[0] != '\0')
            SAY(text, "; %s", finding->reason);
    }
    SAY(text, " [%s%s%s]", series.text, series.text[0] != '\0' ? ", " : "",
        trend_words_build(trend, finding->build).text);
    return text;
}
