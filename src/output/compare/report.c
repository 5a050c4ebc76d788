#include "output/compare/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/chart/bars.h"
#include "output/chart/text.h"
#include "output/chart/traces.h"
#include "output/compare/causes.h"
#include "output/compare/wording.h"
#include "output/run/limit_wording.h"
#include "output/run/table.h"

#define BAR_LEAST_COLUMNS 8
#define BAR_MOST_COLUMNS 24
#define FIGURES_COLUMNS 28 /* of the three figures, and the gutters */
#define INTERVAL_COLUMNS 18
#define RANKED_IN_WORDS 12
#define WARNINGS_OF_A_KIND 2

/* The configurations that have runs in a game, fastest first. */
struct ranking {
    const struct review *review;
    const struct review_game *game;
    size_t *order, count;
};

static const struct standing *standing_at(const struct ranking *ranking, size_t place)
{
    return &ranking->game->standings[ranking->order[place]];
}

static struct sentence name_of(const struct standing *standing)
{
    struct sentence name = {""};

    SAY(name, "%s%s", standing->side.name, side_generates(&standing->side) ? " (g)" : "");
    return name;
}

/* Where a table has no room for the word, a question mark stands for unknown. */
static void add_figure(struct table *table, double value, struct short_text word)
{
    table_add(table, isnan(value) ? "?" : word.text);
}

static struct short_text write_p(double p)
{
    return p < 0.001 ? (struct short_text){"<.001"} : format_number(p, 3);
}

static struct short_text write_interval(const struct page *page, const struct welch_test *test)
{
    return review_words_interval(test, page->format == PAGE_TEXT ? ".." : " to ");
}

static void add_bar(struct table *table, const struct page *page, int columns, double share)
{
    char bar[4 * BAR_MOST_COLUMNS + 1];
    size_t length = 0;

    for (int x = 0; x < columns; x++)
        length += text_encode(bar + length, plot_bar_cell(page->glyphs, x, columns, share));
    bar[length] = '\0';
    table_add(table, bar);
}

static void add_verdict(struct table *table, const struct page *page,
                        const struct standing *standing, bool is_baseline)
{
    static const char *const signs[OUTCOME_COUNT] = {[OUTCOME_UNCLEAR] = "",
                                                     [OUTCOME_SAME] = "=",
                                                     [OUTCOME_BETTER] = "*",
                                                     [OUTCOME_WORSE] = "*"};
    const struct welch_test *test = &standing->contrast.tests[METRIC_AVG_FPS];
    const bool is_known = !isnan(test->interval[0]);

    table_add(table, is_known ? write_interval(page, test).text : "");
    if (page->format == PAGE_TEXT) {
        table_add(table, is_known ? signs[test->outcome] : "");
        return;
    }
    table_add(table, is_known ? write_p(standing->corrected_p[METRIC_AVG_FPS]).text : "");
    table_add(table, is_baseline ? "" : outcome_names[test->outcome]);
}

static void put_rates(struct page *page, const struct ranking *ranking)
{
    const bool has_bars = page->format != PAGE_HTML;
    bool has_tests = false;
    int name_columns = text_width("Configuration");
    struct sentence header = {""};

    for (size_t place = 0; place < ranking->count; place++) {
        const struct standing *standing = standing_at(ranking, place);

        has_tests |= !isnan(standing->corrected_p[METRIC_AVG_FPS]);
        name_columns = MAX(name_columns, text_width(name_of(standing).text));
    }
    SAY(header, "Configuration%s|avg FPS|1%% low|change", has_bars ? "|" : "");
    if (has_tests)
        SAY(header, "|95%% interval|%s", page->format == PAGE_TEXT ? "" : "p|verdict");

    const int bar_columns =
        clamp_int(PAGE_COLUMNS - name_columns - FIGURES_COLUMNS - has_tests * INTERVAL_COLUMNS,
                  BAR_LEAST_COLUMNS, BAR_MOST_COLUMNS);
    struct table table = table_with_header(header.text);
    table.left_columns = has_bars ? 1U << 1 : 0;
    for (size_t place = 0; place < ranking->count; place++) {
        const struct standing *standing = standing_at(ranking, place);
        const struct welch_test *test = &standing->contrast.tests[METRIC_AVG_FPS];
        const bool is_baseline = ranking->order[place] == ranking->review->baseline;

        table_add(&table, name_of(standing).text);
        if (has_bars)
            add_bar(&table, page, bar_columns,
                    test->b.mean / standing_mean(standing_at(ranking, 0), METRIC_AVG_FPS));
        table_add(&table, wording_metric(METRIC_AVG_FPS, test->b.mean).text);
        table_add(&table, wording_metric(METRIC_LOW_1, standing_mean(standing, METRIC_LOW_1)).text);
        if (is_baseline)
            table_add(&table, "base");
        else
            add_figure(&table, test->change_pct, format_change(test->change_pct));
        if (has_tests)
            add_verdict(&table, page, standing, is_baseline);
    }
    page_table(page, &table);
}

/* The other metrics, shared evenly among as many tables as it takes to keep to the page's width. */
static void put_details(struct page *page, const struct ranking *ranking)
{
    const struct comparison_terms *terms = &ranking->review->terms;
    const size_t most = page->format == PAGE_TEXT ? 5 : 9;
    size_t slots[METRIC_SLOTS_MAX], count = 0;

    for (size_t slot = METRIC_LOW_1 + 1; slot < terms_slot_count(terms); slot++)
        if (review_has_slot(ranking->review, ranking->game, slot))
            slots[count++] = slot;
    ASSERT(count > 0);

    const size_t tables = (count + most - 1) / most, each = (count + tables - 1) / tables;
    for (size_t first = 0; first < count; first += each) {
        const size_t end = MIN(first + each, count);
        struct table table = table_with_header("Configuration");

        for (size_t i = first; i < end; i++)
            table_add_column(&table, metric_label(terms_metric(terms, slots[i])).text);
        for (size_t place = 0; place < ranking->count; place++) {
            const struct standing *standing = standing_at(ranking, place);

            table_add(&table, name_of(standing).text);
            for (size_t i = first; i < end; i++)
                table_add(&table, wording_metric(terms_metric(terms, slots[i]),
                                                 standing_mean(standing, slots[i]))
                                      .text);
        }
        page_table(page, &table);
    }
}

static void put_overlay(struct page *page, const struct review *review,
                        const struct review_game *game)
{
    struct trace *traces = memory_new(review->runs.count, sizeof *traces);
    size_t count = 0;

    for (unsigned i = 0; i < review->names.count; i++) {
        const struct run_list *runs = &game->standings[i].side.runs;

        for (size_t k = 0; k < runs->count; k++)
            if (snapshot_has_intervals(&runs->items[k].snapshot))
                traces[count++] = (struct trace){&runs->items[k].snapshot, runs->items[k].name,
                                                 review->names.items[i], i};
    }
    if (page->format == PAGE_HTML && count > 0)
        page_paragraph(page, "The average frame time through each run. Lower is faster.");
    chart_svg_overlay(page, traces, count);
    free(traces);
}

/* The 1% low has no chart of its own, being in that of the average. */
static void put_other_charts(struct page *page, const struct review *review,
                             const struct review_game *game)
{
    const bool charts_all = review_is_two_sided(review) && game == &review->overall;

    for (size_t slot = METRIC_LOW_1 + 1; slot < terms_slot_count(&review->terms); slot++)
        if (review_has_slot(review, game, slot) &&
            (charts_all || metric_row(terms_metric(&review->terms, slot))->is_charted))
            chart_bars_put(page, review, game, slot);
}

static void put_ranking(struct page *page, const struct review *review,
                        const struct review_game *game)
{
    struct ranking ranking = {.review = review, .game = game};

    ranking.order = review_ranking(review, game, METRIC_AVG_FPS, &ranking.count);
    if (ranking.count > 0) {
        chart_bars_put(page, review, game, METRIC_AVG_FPS);
        put_rates(page, &ranking);
        put_other_charts(page, review, game);
        if (game == &review->overall || page->format != PAGE_TEXT)
            put_details(page, &ranking);
    }
    free(ranking.order);
}

static void put_ranking_in_words(struct page *page, const struct review *review)
{
    char text[RANKED_IN_WORDS * (RUN_NAME_SIZE + 1)] = "";
    size_t count = 0, *order = review_ranking(review, &review->overall, METRIC_AVG_FPS, &count);

    for (size_t place = 0; place < MIN(count, RANKED_IN_WORDS); place++) {
        const struct standing *standing = &review->overall.standings[order[place]];
        const struct welch_test *tests = standing->contrast.tests;
        const struct short_text latency = review_words_latency(&standing->contrast);
        const bool lags = tests[METRIC_LATENCY_MS].difference > 0 && latency.text[0] != '\0';

        text_append(text, sizeof text, "%s%s (%s%s%s)", place > 0 ? ", " : "", standing->side.name,
                    order[place] == review->baseline
                        ? "the baseline"
                        : format_change(tests[METRIC_AVG_FPS].change_pct).text,
                    lags ? ", but " : "", lags ? latency.text : "");
    }
    if (count > RANKED_IN_WORDS)
        text_append(text, sizeof text, ", and %zu more", count - RANKED_IN_WORDS);
    if (count > 2)
        page_paragraph(page, "By average: %s.", text);
    free(order);
}

static void put_key(struct page *page, const struct review *review, bool has_rankings)
{
    struct sentence key = {""};
    bool has_generation = false;

    for (size_t game = 0; game < review->game_count; game++)
        for (size_t i = 0; i < review->names.count; i++)
            has_generation |= side_generates(&review->games[game].standings[i].side);
    if (has_rankings)
        SAY(key,
            "Changes are of the average, against %s. %s after Holm's correction for %zu "
            "comparison%s. %s",
            review->overall.standings[review->baseline].side.name,
            page->format == PAGE_TEXT ? "= marks no difference, and * one that stands out"
                                      : "Verdicts and p are given",
            review->names.count - 1, text_plural(review->names.count - 1),
            has_generation ? "(g) seems to use frame generation. " : "");
    if (review->latency_kind != VALUE_COUNT)
        SAY(key, "Latency is the log's %s. ", value_info[review->latency_kind].label);
    if (key.text[0] != '\0')
        page_paragraph(page, "%.*s", (int)strlen(key.text) - 1, key.text);
    page_gap(page);
}

static bool names_what_is_left_out(const char *code)
{
    return strcmp(code, "aborted-run") == 0 || strcmp(code, "crashed-run") == 0 ||
           strcmp(code, "disturbed-run") == 0 || strcmp(code, "game-left-out") == 0 ||
           strcmp(code, "unmatched-logs") == 0;
}

/* A large review repeats most warnings for each run, so only the first few of a kind are given. */
static void put_warnings(struct page *page, const struct messages *all, bool left_out)
{
    struct messages shown = {0};

    for (size_t i = 0; i < all->count; i++) {
        const struct message *each = &all->items[i];
        size_t before = 0, total = 0;

        for (size_t k = 0; k < all->count; k++) {
            total += strcmp(all->items[k].code, each->code) == 0;
            before += k < i && strcmp(all->items[k].code, each->code) == 0;
        }
        if (names_what_is_left_out(each->code) != left_out)
            continue;
        if (left_out || total <= WARNINGS_OF_A_KIND)
            messages_add(&shown, each->code, "%s", each->text);
        else if (before == 0)
            messages_add(&shown, each->code, "%s (%zu more like this are in --json.)", each->text,
                         total - 1);
    }
    page_messages(page, "Warning", &shown);
    messages_free(&shown);
    page_gap(page);
}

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
        add_figure(table, test->difference, format_signed(test->difference, 1));
    else
        add_figure(table, test->change_pct, format_change(test->change_pct));
    add_figure(table, test->interval[0], write_interval(page, test));
    add_figure(table, test->standard_error, format_ms(test->standard_error));
    add_figure(table, test->score, format_number(test->score, test->score < 99.995 ? 2 : 0));
    add_figure(table, test->p, write_p(test->p));
    table_add(table, outcome_names[test->outcome]);
}

static void add_frame_time(struct table *table, const struct comparison *pair)
{
    const struct welch_test *average = &pair->contrast.tests[METRIC_AVG_FPS];

    table_add(table, "frame ms");
    table_add(table, format_number(1000 / average->a.mean, 2).text);
    table_add(table, format_number(1000 / average->b.mean, 2).text);
    table_add(table, format_signed(comparison_frame_time_change_ms(pair, METRIC_AVG_FPS), 2).text);
    while (table->cells.count % table->columns != 0)
        table_add(table, "");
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
        if (review_has_slot(review, &review->overall, slot))
            add_test(&table, page, terms_metric(pair.terms, slot), &pair.contrast.tests[slot]);
        if (slot == METRIC_AVG_FPS)
            add_frame_time(&table, &pair);
    }
    page_table(page, &table);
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
    add_figure(table, average->change_pct, format_change(average->change_pct));
    add_figure(table, average->interval[0], write_interval(page, average));
    table_add(table, outcome_names[average->outcome]);
    add_figure(table, low->change_pct, format_change(low->change_pct));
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
            if (i != review->baseline && (part->game != NULL || review->terms.is_of_sections))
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
            const struct snapshot *snapshot = &side->runs.items[i].snapshot;

            text_format(labels[count].text, sizeof labels[count].text, "%c: %s", "AB"[s],
                        text_base_name(side->runs.items[i].name));
            run_table_add(&runs, labels[count].text, snapshot);
            if (i < CHART_TRACES_MAX / 2 && snapshot_has_intervals(snapshot)) {
                traces[count] = (struct trace){snapshot, labels[count].text, side->name, s};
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
    if (page->format == PAGE_HTML && count < pair->sides[0].runs.count + pair->sides[1].runs.count)
        page_paragraph(page, "The charts below show %zu of the runs.", count);
    chart_svg_traces(page, traces, count);
}

static void put_scope(struct page *page, const struct review *review,
                      const struct messages *warnings)
{
    const struct sentence scope = review_words_scope(review, &review->overall, METRIC_AVG_FPS);

    put_warnings(page, warnings, true);
    if (review->game_count > 1)
        page_heading(page, "All games");
    if (page->format != PAGE_HTML && scope.text[0] != '\0')
        page_paragraph(page, "%s", scope.text);
}

static void put_games(struct page *page, const struct review *review,
                      const struct messages *warnings)
{
    put_key(page, review, true);
    for (size_t i = 0; review->game_count > 1 && i < review->game_count; i++) {
        page_heading(page, review->games[i].name);
        if (page->format == PAGE_TEXT)
            page_paragraph(page, "%s", review->games[i].name);
        put_ranking(page, review, &review->games[i]);
        put_overlay(page, review, &review->games[i]);
    }
    if (page->format == PAGE_HTML && warnings->count > 0)
        page_heading(page, "Before you rely on this");
    put_warnings(page, warnings, false);
}

/* The tests are followed by the games, or by the runs of the only game. */
static void put_two_sides(struct page *page, const struct review *review,
                          const struct messages *warnings)
{
    const struct comparison pair = review_two_sides(review, &review->overall);
    const bool has_games = review->game_count > 1;

    if (has_games)
        put_scope(page, review, warnings);
    if (review->shared_count > 0)
        put_tests(page, review);
    put_sections(page, review);
    cause_table_put(page, review);
    if (!has_games) {
        put_key(page, review, false);
        page_messages(page, "Warning", warnings);
    }
    chart_bars_put(page, review, &review->overall, METRIC_AVG_FPS);
    put_other_charts(page, review, &review->overall);
    if (has_games) {
        put_games(page, review, warnings);
    } else if (comparison_has_logs(&pair)) {
        put_overlay(page, review, review->games);
        put_runs(page, &pair);
    }
}

static void put_ranked(struct page *page, const struct review *review,
                       const struct messages *warnings)
{
    put_scope(page, review, warnings);
    put_ranking(page, review, &review->overall);
    put_sections(page, review);
    cause_table_put(page, review);
    if (review->game_count == 1)
        put_overlay(page, review, review->games);
    put_games(page, review, warnings);
}

void review_report_page(struct page *page, const struct review *review)
{
    const struct sentence diagnosis = review_words_diagnosis(review),
                          set_aside = review_words_set_aside(review);
    const char *caution = review_words_caution(review);
    struct messages warnings = {0};

    page_headline(page, review_words_answer(review).text);
    if (caution != NULL)
        page_paragraph(page, "%s.", caution);
    if (diagnosis.text[0] != '\0')
        page_paragraph(page, "%s", diagnosis.text);
    put_ranking_in_words(page, review);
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
