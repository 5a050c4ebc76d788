#include "output/compare/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/chart/bars.h"
#include "output/chart/traces.h"
#include "output/compare/wording.h"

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

static bool generates(const struct standing *standing)
{
    return 2 * side_generating_runs(&standing->side) > standing->side.runs.count;
}

static void add_name(struct table *table, const struct standing *standing)
{
    table_addf(table, "%s%s", standing->side.name, generates(standing) ? " (g)" : "");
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

static void add_test(struct table *table, const struct page *page, const struct standing *standing,
                     bool is_baseline)
{
    const struct welch_test *test = &standing->contrast.tests[METRIC_AVG_FPS];
    const double p = standing->corrected_p[METRIC_AVG_FPS];
    const bool is_known = !is_baseline && !isnan(test->interval[0]);

    if (page->format == PAGE_TEXT) {
        table_add(table, is_known ? compare_report_interval(test, "..").text : "");
        table_add(table, !is_known || test->outcome == OUTCOME_UNCLEAR ? ""
                         : test->outcome == OUTCOME_SAME               ? "="
                                                                       : "*");
        return;
    }
    table_add(table, is_known ? compare_report_interval(test, " to ").text : "");
    table_add(table, !is_known ? "" : p < 0.001 ? "<.001" : format_number(p, 3).text);
    table_add(table, is_baseline ? "" : outcome_names[test->outcome]);
}

static void put_rates(struct page *page, const struct ranking *ranking)
{
    const bool has_bars = page->format != PAGE_HTML;
    bool has_tests = false;
    int bar_columns = PAGE_COLUMNS - FIGURES_COLUMNS - text_width("Configuration");
    struct sentence header = {""};

    for (size_t place = 0; place < ranking->count; place++) {
        has_tests |= ranking->order[place] != ranking->review->baseline &&
                     !isnan(standing_at(ranking, place)->corrected_p[METRIC_AVG_FPS]);
        bar_columns = MIN(bar_columns, PAGE_COLUMNS - FIGURES_COLUMNS -
                                           text_width(standing_at(ranking, place)->side.name) -
                                           4 * generates(standing_at(ranking, place)));
    }
    SAY(header, "Configuration%s|avg FPS|1%% low|change%s", has_bars ? "|" : "",
        !has_tests                  ? ""
        : page->format == PAGE_TEXT ? "|95% interval|"
                                    : "|95% interval|p|verdict");

    struct table table = table_with_header(header.text);
    table.left_columns = has_bars ? 1U << 1 : 0;
    for (size_t place = 0; place < ranking->count; place++) {
        const struct standing *standing = standing_at(ranking, place);
        const struct welch_test *test = &standing->contrast.tests[METRIC_AVG_FPS];
        const bool is_baseline = ranking->order[place] == ranking->review->baseline;

        add_name(&table, standing);
        if (has_bars)
            add_bar(&table, page,
                    clamp_int(bar_columns - has_tests * INTERVAL_COLUMNS, BAR_LEAST_COLUMNS,
                              BAR_MOST_COLUMNS),
                    test->b.mean / standing_mean(standing_at(ranking, 0), METRIC_AVG_FPS));
        table_add(&table, wording_metric(METRIC_AVG_FPS, test->b.mean).text);
        table_add(&table, wording_metric(METRIC_LOW_1, standing_mean(standing, METRIC_LOW_1)).text);
        table_add(&table, is_baseline ? "base"
                          : isnan(test->change_pct)
                              ? "?"
                              : format_short("%s%%", format_signed(test->change_pct, 1).text).text);
        if (has_tests)
            add_test(&table, page, standing, is_baseline);
    }
    page_table(page, &table);
}

/* The other metrics, in as many tables as it takes to keep to the page's width. */
static void put_details(struct page *page, const struct ranking *ranking)
{
    const struct comparison_terms *terms = &ranking->review->terms;
    const size_t most = page->format == PAGE_TEXT ? 5 : 9;
    size_t slots[METRIC_SLOTS_MAX], count = 0;

    for (size_t slot = METRIC_LOW_01; slot < terms_slot_count(terms); slot++)
        if (review_has_slot(ranking->review, ranking->game, slot))
            slots[count++] = slot;
    for (size_t first = 0, each = (count + (count - 1) / most) / ((count - 1) / most + 1);
         first < count; first += each) {
        const size_t end = MIN(first + each, count);
        struct table table = {.columns = end - first + 1};

        table_add(&table, "Configuration");
        for (size_t i = first; i < end; i++)
            table_add(&table, metric_name(terms_metric(terms, slots[i]),
                                          metric_row(terms_metric(terms, slots[i]))->label)
                                  .text);
        for (size_t place = 0; place < ranking->count; place++) {
            add_name(&table, standing_at(ranking, place));
            for (size_t i = first; i < end; i++)
                table_add(&table,
                          wording_metric(terms_metric(terms, slots[i]),
                                         standing_mean(standing_at(ranking, place), slots[i]))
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

static void put_figures(struct page *page, const struct review *review,
                        const struct review_game *game)
{
    struct ranking ranking = {.review = review, .game = game};
    const bool is_overall = game == &review->overall;

    ranking.order = review_ranking(review, game, METRIC_AVG_FPS, &ranking.count);
    if (ranking.count > 0) {
        chart_bars_put(page, review, game, METRIC_AVG_FPS);
        put_rates(page, &ranking);
        chart_bars_put(page, review, game, METRIC_LATENCY_MS);
        chart_bars_put(page, review, game, METRIC_FRAMES_PER_JOULE);
        if (is_overall || page->format != PAGE_TEXT)
            put_details(page, &ranking);
    }
    if (!is_overall || review->game_count == 1)
        put_overlay(page, review, is_overall ? review->games : game);
    free(ranking.order);
}

static void put_ranking_in_words(struct page *page, const struct review *review)
{
    char text[RANKED_IN_WORDS * (RUN_NAME_SIZE + 1)] = "";
    size_t count = 0, *order = review_ranking(review, &review->overall, METRIC_AVG_FPS, &count);

    for (size_t place = 0; place < MIN(count, RANKED_IN_WORDS); place++) {
        const struct standing *standing = &review->overall.standings[order[place]];
        const struct welch_test *latency = &standing->contrast.tests[METRIC_LATENCY_MS];
        const bool lags =
            latency->difference > 0 && compare_report_latency(&standing->contrast).text[0] != '\0';

        text_append(
            text, sizeof text, "%s%s (%s%s%s)", place > 0 ? ", " : "", standing->side.name,
            order[place] == review->baseline
                ? "the baseline"
                : format_short(
                      "%s%%",
                      format_signed(standing->contrast.tests[METRIC_AVG_FPS].change_pct, 1).text)
                      .text,
            lags ? ", but " : "", lags ? compare_report_latency(&standing->contrast).text : "");
    }
    if (count > 2)
        page_paragraph(page, "By average: %s%s.", text,
                       count > RANKED_IN_WORDS
                           ? format_short(", and %zu more", count - RANKED_IN_WORDS).text
                           : "");
    free(order);
}

static void put_key(struct page *page, const struct review *review)
{
    struct sentence key = {""};
    bool has_generation = false;

    for (size_t i = 0; i < review->game_count * review->names.count; i++)
        has_generation |=
            generates(&review->games[i / review->names.count].standings[i % review->names.count]);
    if (!review_is_two_sided(review))
        SAY(key,
            "Changes are of the average, against %s. %s after Holm's correction for %zu "
            "comparison%s. ",
            review->overall.standings[review->baseline].side.name,
            page->format == PAGE_TEXT ? "= marks no difference, and * one that stands out"
                                      : "Verdicts and p are given",
            review->names.count - 1, text_plural(review->names.count - 1));
    if (has_generation && !review_is_two_sided(review))
        SAY(key, "(g) seems to use frame generation. ");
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

static void put_two_sides(struct page *page, const struct review *review,
                          const struct messages *warnings)
{
    const struct comparison pair = review_pair(review, &review->overall, 1 - review->baseline);

    compare_report_tests(page, &pair);
    if (review->latency_kind != VALUE_COUNT)
        put_key(page, review);
    page_messages(page, "Warning", warnings);
    chart_bars_put(page, review, &review->overall, METRIC_AVG_FPS);
    put_overlay(page, review, review->games);
    compare_report_runs(page, &pair);
}

static void put_many(struct page *page, const struct review *review,
                     const struct messages *warnings)
{
    page_headline(page, review_words_answer(review).text);
    if (review_words_caution(review) != NULL)
        page_paragraph(page, "%s.", review_words_caution(review));
    put_ranking_in_words(page, review);
    page_gap(page);
    put_warnings(page, warnings, true);
    if (review->game_count > 1)
        page_heading(page, "All games");
    if (page->format != PAGE_HTML && review_words_scope(review, &review->overall).text[0] != '\0')
        page_paragraph(page, "%s", review_words_scope(review, &review->overall).text);
    put_figures(page, review, &review->overall);
    put_key(page, review);
    for (size_t i = 0; review->game_count > 1 && i < review->game_count; i++) {
        page_heading(page, review->games[i].name);
        if (page->format == PAGE_TEXT)
            page_paragraph(page, "%s", review->games[i].name);
        put_figures(page, review, &review->games[i]);
    }
    if (page->format == PAGE_HTML && warnings->count > 0)
        page_heading(page, "Before you rely on this");
    put_warnings(page, warnings, false);
}

void review_report_page(struct page *page, const struct review *review)
{
    struct messages warnings = {0};

    review_words_warnings(review, &warnings);
    (review_is_two_sided(review) ? put_two_sides : put_many)(page, review, &warnings);
    messages_free(&warnings);
}
