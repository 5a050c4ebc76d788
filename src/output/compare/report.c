#include "output/compare/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/chart/text.h"
#include "output/chart/traces.h"
#include "output/compare/causes.h"
#include "output/compare/charts.h"
#include "output/compare/problems.h"
#include "output/compare/ranking.h"
#include "output/compare/wording.h"
#include "output/run/limit_wording.h"
#include "output/run/table.h"
#include "output/run/test_system.h"

static void put_sides(struct page *page, const struct comparison *pair)
{
    const struct welch_test *test = &pair->contrast.tests[METRIC_AVG_FPS];
    struct table facts = table_of_facts();

    for (size_t s = 0; s < 2; s++) {
        const struct side *side = &pair->sides[s];
        const struct sample average = s == 0 ? test->a : test->b;
        const char *letter = s == 0 ? "A" : "B";
        struct sentence line = {""};
        double share = 0;
        const struct evidence limit = side_limit(side, &share);

        if (!span_equals_ignoring_case(span_of(side->name), letter))
            SAY(line, "%s: ", side->name);
        SAY(line, "%zu run%s, %s FPS", average.runs, text_plural(average.runs),
            format_fps(average.mean).text);
        if (!isnan(average.sd))
            SAY(line, ", standard deviation %s", format_number(average.sd, 2).text);
        if (side->runs.count > 0)
            SAY(line, "; %s %s of the time", wording_verdict(&limit), format_share(share).text);
        table_add(&facts, letter);
        table_add(&facts, line.text);
    }
    page_table(page, &facts);
}

static void add_test(struct table *table, const struct page *page, enum metric metric,
                     const struct welch_test *test)
{
    table_add(table, metric_label(metric).text);
    table_add(table, wording_metric(metric, test->a.mean).text);
    table_add(table, wording_metric(metric, test->b.mean).text);
    if (test->lower_is_better)
        table_add(table,
                  review_words_cell(test->difference, format_signed(test->difference, 1)).text);
    else
        table_add(table, review_words_cell(test->change_pct, format_change(test->change_pct)).text);
    table_add(table,
              review_words_cell(test->interval[0], review_words_interval_cell(page, test)).text);
    table_add(table, review_words_cell(test->standard_error, format_ms(test->standard_error)).text);
    table_add(table, review_words_cell(test->score,
                                       format_number(test->score, test->score < 99.995 ? 2 : 0))
                         .text);
    table_add(table, review_words_cell(test->p, review_words_p(test->p)).text);
    table_add(table, outcome_names[test->outcome]);
}

static void add_frame_time(struct table *table, const struct comparison *pair)
{
    const struct welch_test *average = &pair->contrast.tests[METRIC_AVG_FPS];

    table_add(table, "frame ms");
    table_add(table, format_number(1000 / average->a.mean, 2).text);
    table_add(table, format_number(1000 / average->b.mean, 2).text);
    table_add(table, format_signed(comparison_frame_time_change_ms(pair, METRIC_AVG_FPS), 2).text);
    table_end_row(table);
}

static void put_latencies(struct page *page, const struct review *review,
                          const struct comparison *pair)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const enum value_kind kind = metric_own_latency(metric);
        struct sentence text = {""};

        for (size_t s = 0; kind != VALUE_COUNT && s < 2; s++) {
            const struct latency latency = side_latency(&pair->sides[s], kind);

            if (latency.samples > 0)
                SAY(text, "%s %c has a %s", text.text[0] != '\0' ? ";" : "", "AB"[s],
                    wording_latency(latency).text);
        }
        if (review_shows_slot(review, &review->overall, metric) && text.text[0] != '\0')
            page_paragraph(page, "The %s above is the mean in ms.%s.", metric_info[metric].phrase,
                           text.text);
    }
}

/* Typed figures have their working too. */
static void put_tests(struct page *page, const struct review *review)
{
    const struct comparison pair = review_two_sides(review, &review->overall);
    const struct welch_test *average = &pair.contrast.tests[METRIC_AVG_FPS];
    struct table table =
        table_with_header(page->format == PAGE_TEXT
                              ? "|A|B|change|95% interval|SE|score|p|verdict"
                              : "Metric|A|B|change|95% interval|standard error|score|p|verdict");

    put_sides(page, &pair);
    for (size_t slot = 0; slot < terms_slot_count(pair.terms); slot++) {
        if (review_shows_slot(review, &review->overall, slot))
            add_test(&table, page, terms_metric(pair.terms, slot), &pair.contrast.tests[slot]);
        if (slot == METRIC_AVG_FPS)
            add_frame_time(&table, &pair);
    }
    page_table(page, &table);
    put_latencies(page, review, &pair);
    ranking_put_unknowns(page, review, &review->overall);
    if (review->runs.count > 0 || isnan(average->score))
        return;
    page_paragraph(page, "difference = %g - %g = %g FPS; 95%%: %.3f to %.3f", average->b.mean,
                   average->a.mean, average->difference, average->interval[0],
                   average->interval[1]);
    page_paragraph(page, "standard error = sqrt(%g^2 / %zu + %g^2 / %zu) = %.4f", average->a.sd,
                   average->a.runs, average->b.sd, average->b.runs, average->standard_error);
    page_paragraph(page,
                   "score = %g / %.4f = %.2f; Welch's t with %.1f degrees of freedom: p = %.2g",
                   fabs(average->difference), average->standard_error, average->score, average->df,
                   average->p);
    page_gap(page);
}

static void add_section_row(struct table *table, const struct page *page,
                            const struct review *review, const struct review_part *part,
                            size_t configuration)
{
    const struct standing *standing = &part->tests.standings[configuration];
    const struct welch_test *average = &standing->contrast.tests[METRIC_AVG_FPS],
                            *low = &standing->contrast.tests[METRIC_LOW_1];

    if (review_is_two_sided(review))
        table_add(table, review_words_part(review, part).text);
    else
        table_addf(table, "%s: %s", review_words_part(review, part).text, standing->side.name);
    table_add(table, wording_metric(METRIC_AVG_FPS, average->a.mean).text);
    table_add(table, wording_metric(METRIC_AVG_FPS, average->b.mean).text);
    table_add(table,
              review_words_cell(average->change_pct, format_change(average->change_pct)).text);
    table_add(
        table,
        review_words_cell(average->interval[0], review_words_interval_cell(page, average)).text);
    table_add(table, outcome_names[average->outcome]);
    table_add(table, review_words_cell(low->change_pct, format_change(low->change_pct)).text);
}

/* A row for each named section that the sides share. */
static void put_sections(struct page *page, const struct review *review)
{
    struct table table = table_with_header(
        review_is_two_sided(review) ? "Section|A FPS|B FPS|change|95% interval|verdict|1% low"
                                    : "Section|base FPS|FPS|change|95% interval|verdict|1% low");
    const size_t header_cells = table.cells.count;

    for (const struct review_part *part = review->parts; part < review->parts + review->part_count;
         part++)
        for (size_t i = 0; i < review->names.count; i++)
            if (i != review->baseline && standing_has_runs(&part->tests.standings[i]) &&
                (part->game != NULL || review->terms.is_of_sections))
                add_section_row(&table, page, review, part, i);
    if (table.cells.count > header_cells) {
        page_heading(page, "By section");
        page_table_kept(page, &table);
    }
    strings_free(&table.cells);
}

static void put_runs(struct page *page, const struct comparison *pair)
{
    struct trace traces[CHART_TRACES_MAX];
    struct sentence labels[CHART_TRACES_MAX + 1];
    struct run_table runs = {0};
    size_t count = 0;

    for (unsigned s = 0; s < 2; s++) {
        const struct side *side = &pair->sides[s];

        for (size_t i = 0; i < side->runs.count; i++) {
            const struct run_record *record = side->runs.items[i].record;

            text_format(labels[count].text, sizeof labels[count].text, "%c: %s", "AB"[s],
                        text_base_name(record->name));
            run_table_add(&runs, labels[count].text, &record->traits, &record->counted);
            if (i < CHART_TRACES_MAX / 2 && record->sketch != NULL &&
                record->sketch->detail != NULL) {
                traces[count] = (struct trace){
                    record->sketch, labels[count].text, side->name, {.colour = s, .dash = s}, NULL};
                count++;
            }
        }
    }
    page_heading(page, "The runs");
    chart_text_sides(page, pair);
    if (pair->terms->is_of_sections)
        runs.set_aside_count = 0;
    report_table(page, &runs);
    if (pair->terms->is_of_sections)
        page_paragraph(page, "* Only the side's section of the log counts.");
    run_table_free(&runs);
    if (page->format == PAGE_HTML && count > 0 &&
        count < pair->sides[0].runs.count + pair->sides[1].runs.count)
        page_paragraph(page, "The charts below show %zu of the runs.", count);
    chart_svg_traces(page, traces, count);
}

static void put_scope(struct page *page, const struct review *review)
{
    const struct sentence scope = review_words_scope(review, &review->overall, METRIC_AVG_FPS);

    if (review->game_count > 1)
        page_heading(page, "All games");
    if (page->format != PAGE_HTML && scope.text[0] != '\0')
        page_paragraph(page, "%s", scope.text);
}

static void put_games(struct page *page, const struct review *review)
{
    ranking_put_key(page, review);
    for (size_t i = 0; review->game_count > 1 && i < review->game_count; i++) {
        page_heading(page, review->games[i].name);
        if (page->format == PAGE_TEXT)
            page_paragraph(page, "%s", review->games[i].name);
        ranking_put(page, review, &review->games[i]);
        review_chart_overlay(page, review, &review->games[i]);
    }
}

/* The tests are followed by the games, or by the runs of the only game. */
static void put_two_sides(struct page *page, const struct review *review,
                          const struct messages *warnings)
{
    const struct comparison pair = review_two_sides(review, &review->overall);
    const bool has_games = review->game_count > 1;

    if (has_games) {
        problems_put(page, warnings, PROBLEMS_IN_FULL_FEW);
        put_scope(page, review);
    }
    if (review->compared_count > 0)
        put_tests(page, review);
    put_sections(page, review);
    cause_table_put(page, review);
    if (!has_games)
        problems_put(page, warnings, PROBLEMS_IN_FULL_MANY);
    review_chart_bars(page, review, &review->overall, METRIC_AVG_FPS);
    review_chart_other_bars(page, review, &review->overall);
    if (has_games) {
        put_games(page, review);
    } else if (comparison_has_logs(&pair)) {
        review_chart_overlay(page, review, review->games);
        put_runs(page, &pair);
    }
}

static void put_ranked(struct page *page, const struct review *review,
                       const struct messages *warnings)
{
    problems_put(page, warnings, PROBLEMS_IN_FULL_FEW);
    put_scope(page, review);
    ranking_put(page, review, &review->overall);
    put_sections(page, review);
    cause_table_put(page, review);
    if (review->game_count == 1)
        review_chart_overlay(page, review, review->games);
    put_games(page, review);
}

void review_report_page(struct page *page, const struct review *review)
{
    const struct sentence diagnosis = review_words_diagnosis(review),
                          set_aside = review_words_set_aside(review);
    const char *caution = review_words_caution(review);
    struct test_system system = {0};
    struct messages warnings = {0};

    for (size_t i = 0; i < review->runs.count; i++)
        if (review->runs.items[i].exclusion == EXCLUSION_NONE)
            test_system_add_notes(&system, &review->runs.items[i].record->notes);
    test_system_give(&system, page);
    page_headline(page, review_words_answer(review).text);
    if (caution != NULL)
        page_paragraph(page, "%s.", caution);
    if (diagnosis.text[0] != '\0')
        page_paragraph(page, "%s", diagnosis.text);
    ranking_put_in_words(page, review);
    if (set_aside.text[0] != '\0')
        page_paragraph(page, "%s", set_aside.text);
    page_gap(page);
    review_words_warnings(review, &warnings);
    if (review_is_two_sided(review))
        put_two_sides(page, review, &warnings);
    else
        put_ranked(page, review, &warnings);
    messages_free(&warnings);
}
