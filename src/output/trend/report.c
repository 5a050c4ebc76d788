#include "output/trend/report.h"

#include <math.h>
#include <stdlib.h>

#include "output/compare/problems.h"
#include "output/compare/wording.h"
#include "output/run/test_system.h"
#include "output/trend/chart.h"
#include "output/trend/wording.h"

#define STEPS_LISTED 20
#define OUTLIERS_LISTED 8
#define TEXT_CHARTS_MOST 8
#define ECHO_BUILDS 2
#define ECHO_POINTS 2

/* Whether the average of its game, or of its section, stepped about as far at about the same build.
 */
static bool is_echo(const struct step *steps, size_t count, const struct step *step)
{
    for (const struct step *other = steps; other < steps + count; other++) {
        const bool is_above =
            other->series == step->series ||
            (other->series->kind == FRAMES_COUNTED && other->series->game == step->series->game);

        if (is_above && other->track == other->series->tracks && other->track != step->track &&
            step_point(*other)->build + ECHO_BUILDS >= step_point(*step)->build &&
            step_point(*other)->build <= step_point(*step)->build + ECHO_BUILDS &&
            fabs(step_change_pct(*other) - step_change_pct(*step)) < ECHO_POINTS)
            return true;
    }
    return false;
}

/* Text has each game's average and what was asked for, and other charts only for a step of their
 * own. */
static bool is_charted(const struct page *page, const struct trend *trend,
                       const struct trend_series *series, const struct track *track,
                       const struct step *steps, size_t count)
{
    if (series->kind == FRAMES_EVERY)
        return false;
    if (page->format == PAGE_HTML || (series->kind == FRAMES_COUNTED &&
                                      (track == series->tracks || trend->terms.gates[track->slot])))
        return true;
    for (const struct step *step = steps; step < steps + count; step++)
        if (step->track == track && !is_echo(steps, count, step))
            return true;
    return false;
}

static void put_outliers(struct page *page, const struct trend *trend, const struct track *track)
{
    char text[OUTLIERS_LISTED * (RUN_NAME_SIZE + 32)] = "";
    size_t count = 0;

    for (size_t i = track->count; i-- > 0;)
        if (track->levels.is_outlier[i] && count++ < OUTLIERS_LISTED)
            text_append(text, sizeof text, "%s%s (%s)", count > 1 ? ", " : "",
                        trend->builds.items[track->points[i]->build].name,
                        trend_words_change(track_level_at(track, i), track->values[i]).text);
    if (count > OUTLIERS_LISTED)
        text_append(text, sizeof text, ", and %zu more", count - OUTLIERS_LISTED);
    if (count > 0)
        page_paragraph(page, "Far from their level, as on a bad night: %s.", text);
    page_gap(page);
}

static void put_charts(struct page *page, const struct trend *trend, const struct step *steps,
                       size_t count)
{
    size_t charts = 0;

    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++) {
        for (const struct track *track = series->tracks;
             track < series->tracks + series->track_count; track++) {
            if (!is_charted(page, trend, series, track, steps, count) ||
                (page->format != PAGE_HTML && charts++ >= TEXT_CHARTS_MOST))
                continue;
            trend_chart_put(page, trend, series, track);
            put_outliers(page, trend, track);
        }
    }
    if (page->format != PAGE_HTML)
        page_paragraph(
            page, "● a build  ━ its level  ┴ a step  × far from its level  ▼▲ and off the scale");
    if (charts > TEXT_CHARTS_MOST)
        page_paragraph(page, "--html and --charts have %zu more charts.",
                       charts - TEXT_CHARTS_MOST);
    page_gap(page);
}

static struct sentence label_of(const struct trend *trend, const struct trend_series *series,
                                size_t slot)
{
    struct sentence label = trend_words_series(trend, series);

    SAY(label, "%s%s", label.text[0] != '\0' ? ": " : "",
        trend_words_metric(trend, series, slot).text);
    return label;
}

static void put_steps(struct page *page, const struct trend *trend, const struct step *steps,
                      size_t count)
{
    struct table table = table_with_header("Step in|at build|from|to|change|p|verdict");
    size_t listed = 0, echoes = 0;

    table.left_columns = 1U << 1;
    for (const struct step *step = steps; step < steps + count; step++) {
        const enum metric metric = terms_metric(&trend->terms, step->track->slot);
        const struct level *level = step_level(*step);

        if (page->format == PAGE_TEXT && is_echo(steps, count, step)) {
            echoes++;
            continue;
        }
        if (page->format == PAGE_TEXT && listed++ >= STEPS_LISTED)
            continue;
        table_add(&table, label_of(trend, step->series, step->track->slot).text);
        table_add(&table, trend->builds.items[step_point(*step)->build].name);
        table_add(&table, wording_metric(metric, level[-1].median).text);
        table_add(&table, wording_metric(metric, level->median).text);
        table_add(&table, trend_words_change(level[-1].median, level->median).text);
        table_add(&table, isnan(level->p) ? "accepted" : review_words_p(level->p).text);
        table_add(&table, outcome_names[step_is_worse(*step) ? OUTCOME_WORSE : OUTCOME_BETTER]);
    }
    if (count > 0) {
        page_heading(page, "Steps");
        page_table_kept(page, &table);
    }
    if (listed > STEPS_LISTED)
        page_paragraph(page, "--json and --html have %zu earlier steps.", listed - STEPS_LISTED);
    if (echoes > 0)
        page_paragraph(
            page,
            "%zu step%s in other metrics or in sections went along; --json and --html have all.",
            echoes, text_plural(echoes));
    strings_free(&table.cells);
}

/* Each build at which something stepped is named once, unless the headline has done that. */
static void put_notes(struct page *page, const struct trend *trend, const struct step *steps,
                      size_t count, const char *headline)
{
    struct strings said = {0};

    for (const struct step *step = steps; step < steps + MIN(count, STEPS_LISTED); step++) {
        const struct sentence notes = trend_words_notes(trend, *step);

        if (notes.text[0] == '\0' || strstr(headline, notes.text) != NULL ||
            strings_find(&said, notes.text) < said.count)
            continue;
        strings_add(&said, notes.text);
        page_paragraph(page, "At %s: %s.", trend_words_build(trend, step_point(*step)->build).text,
                       notes.text);
    }
    strings_free(&said);
    page_gap(page);
}

static void put_levels(struct page *page, const struct trend *trend)
{
    struct table table = table_with_header("Now|builds|level|noise|newest|off by|since first");

    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++) {
        for (const struct track *track = series->tracks;
             series->kind != FRAMES_EVERY && track < series->tracks + series->track_count;
             track++) {
            const enum metric metric = terms_metric(&trend->terms, track->slot);
            const double level = track_level_at(track, track->count - 1),
                         newest = track->values[track->count - 1];
            const double noise = track->count >= HISTORY_LEAST_BUILDS ? track->levels.noise : NAN;

            if (series->kind == FRAMES_SECTION && track != series->tracks &&
                page->format == PAGE_TEXT)
                continue;
            table_add(&table, label_of(trend, series, track->slot).text);
            table_add(&table, format_count(track->count).text);
            table_add(&table, wording_metric(metric, level).text);
            table_add(&table, track->terms.can_be_zero || isnan(noise)
                                  ? wording_metric(metric, noise).text
                                  : format_short("%.1f%%", 100 * noise).text);
            table_add(&table, wording_metric(metric, newest).text);
            table_add(&table, trend_words_change(level, newest).text);
            table_add(&table, track->levels.count > 1
                                  ? trend_words_change(track->levels.items[0].median, level).text
                                  : "");
        }
    }
    page_heading(page, "The present levels");
    page_table(page, &table);
}

/* That of the newest build, since a note may have changed on the way. */
static void give_system(struct page *page, const struct trend *trend)
{
    const struct trend_series *series = trend->series;
    struct test_system system = {0};

    test_system_add_notes(&system, &series->points[series->count - 1].run->notes);
    test_system_give(&system, page);
}

void trend_report_page(struct page *page, const struct trend *trend)
{
    const struct sentence headline = trend_words_headline(trend);
    size_t count = 0;
    struct step *steps = trend_steps(trend, &count);

    give_system(page, trend);
    page_headline(page, headline.text);
    for (size_t i = 0; i < trend->series_count; i++) {
        const struct sentence newest = trend_words_newest(trend, &trend->series[i]);

        if (trend->series[i].kind != FRAMES_EVERY && newest.text[0] != '\0')
            page_paragraph(page, "%s.", newest.text);
    }
    page_gap(page);
    put_charts(page, trend, steps, count);
    put_steps(page, trend, steps, count);
    put_notes(page, trend, steps, count, headline.text);
    put_levels(page, trend);
    problems_put(page, &trend->warnings, PROBLEMS_IN_FULL_FEW);
    free(steps);
}
