#include "output/compare/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/review_order.h"
#include "output/compare/charts.h"
#include "output/compare/wording.h"

#define BAR_LEAST_COLUMNS 6
#define BAR_MOST_COLUMNS 24
#define NAME_MOST_COLUMNS 28 /* a longer one may get a line of its own */
#define RANKED_IN_WORDS 12

/* The configurations that have runs in a game, fastest first. */
struct ranking {
    const struct review *review;
    const struct review_game *game;
    size_t *order, count;
    bool has_tests, counts_games, has_drops;
};

static const struct standing *standing_at(const struct ranking *ranking, size_t place)
{
    return &ranking->game->standings[ranking->order[place]];
}

static struct sentence name_of(const struct standing *standing)
{
    struct sentence name = {""};

    SAY(name, "%s%s", standing->side.name, standing->generates ? " (g)" : "");
    return name;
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

    table_add(table, is_known ? review_words_interval_cell(page, test).text : "");
    if (page->format == PAGE_TEXT) {
        table_add(table, is_known ? signs[test->outcome] : "");
        return;
    }
    table_add(table, is_known ? review_words_p(standing->corrected_p[METRIC_AVG_FPS]).text : "");
    table_add(table, is_baseline ? "" : outcome_names[test->outcome]);
}

static void add_rates(struct table *table, const struct page *page, const struct ranking *ranking,
                      size_t place)
{
    const struct standing *standing = standing_at(ranking, place);
    const struct welch_test *test = &standing->contrast.tests[METRIC_AVG_FPS];
    const bool is_baseline = ranking->order[place] == ranking->review->baseline;

    if (ranking->counts_games)
        table_addf(table, "%zu", standing->games);
    table_add(table, wording_metric(METRIC_AVG_FPS, test->b.mean).text);
    if (ranking->has_drops)
        table_add(table, wording_metric(METRIC_DISPLAYED_FPS,
                                        standing_mean(standing, METRIC_DISPLAYED_FPS))
                             .text);
    table_add(table, wording_metric(METRIC_LOW_1, standing_mean(standing, METRIC_LOW_1)).text);
    table_add(table,
              is_baseline
                  ? "base"
                  : review_words_cell(test->change_pct, format_change(test->change_pct)).text);
    if (ranking->has_tests)
        add_verdict(table, page, standing, is_baseline);
}

static double merit_at(const struct ranking *ranking, size_t place, size_t slot)
{
    return review_merit(ranking->review, ranking->game, ranking->order[place], slot);
}

/* With a column of bars, unless they are to have no width. */
static struct table rates_of(const struct page *page, const struct ranking *ranking,
                             int bar_columns)
{
    struct sentence header = {""};
    double *merits = memory_new(ranking->count, sizeof *merits);

    SAY(header, "Configuration%s%s|avg FPS%s|1%% low|change", bar_columns > 0 ? "|" : "",
        ranking->counts_games ? "|games" : "", ranking->has_drops ? "|displayed" : "");
    if (ranking->has_tests)
        SAY(header, "|95%% interval|%s", page->format == PAGE_TEXT ? "" : "p|verdict");

    struct table table = table_with_header(header.text);
    table.left_columns = bar_columns > 0 ? 1U << 1 : 0;
    for (size_t place = 0; place < ranking->count; place++)
        merits[place] = merit_at(ranking, place, METRIC_AVG_FPS);

    const double most = figure_top_of(merits, ranking->count);
    free(merits);
    for (size_t place = 0; place < ranking->count; place++) {
        if (place > 0 &&
            standing_at(ranking, place)->generates != standing_at(ranking, place - 1)->generates) {
            table_add(&table, "With frame generation:");
            table_end_row(&table);
        }
        table_add(&table, name_of(standing_at(ranking, place)).text);
        if (bar_columns > 0)
            add_bar(&table, page, bar_columns, merit_at(ranking, place, METRIC_AVG_FPS) / most);
        add_rates(&table, page, ranking, place);
    }
    return table;
}

/* The bars get what room the figures leave. */
static void put_rates(struct page *page, const struct ranking *ranking)
{
    struct table table = rates_of(page, ranking, 0);
    const int room = page->format == PAGE_TEXT
                         ? PAGE_COLUMNS - table_width(&table, NAME_MOST_COLUMNS) - 2
                         : BAR_MOST_COLUMNS / 2;

    if (page->format != PAGE_HTML && room >= BAR_LEAST_COLUMNS) {
        strings_free(&table.cells);
        table = rates_of(page, ranking, MIN(room, BAR_MOST_COLUMNS));
    }
    page_table(page, &table);
}

static void put_drops(struct page *page, const struct ranking *ranking)
{
    size_t plain = 0; /* those that generate frames come after these, with places of their own */

    while (plain < ranking->count && !standing_at(ranking, plain)->generates)
        plain++;
    for (size_t place = 0; place < ranking->count; place++) {
        const struct standing *standing = standing_at(ranking, place);
        const size_t lost =
            review_places_lost(ranking->review, ranking->game, ranking->order[place]);
        const size_t number = 1 + place - (standing->generates ? plain : 0);
        struct sentence text = {""};

        if (!review_drops_matter(ranking->review, ranking->game, ranking->order[place]))
            continue;
        SAY(text, "%s: %.0f%% of its frames were dropped", standing->side.name,
            side_dropped_pct(&standing->side));
        if (lost > 0)
            SAY(text,
                ". That changes the order: it is number %zu of %zu by its average, and number %zu "
                "by what was displayed",
                number, standing->generates ? ranking->count - plain : plain, number + lost);
        page_paragraph(page, "%s.", text.text);
    }
    page_gap(page);
}

static struct short_text detail_of(const struct standing *standing, enum metric metric, size_t slot)
{
    const enum value_kind latency = metric_own_latency(metric);

    if (latency != VALUE_COUNT)
        return wording_latency_cell(standing_mean(standing, slot),
                                    side_latency(&standing->side, latency));
    return wording_metric(metric, standing_mean(standing, slot));
}

static void put_details(struct page *page, const struct ranking *ranking)
{
    const struct comparison_terms *terms = &ranking->review->terms;
    struct table table =
        table_with_header(ranking->counts_games ? "Configuration|games" : "Configuration");
    const size_t repeated = table.columns;
    size_t slots[METRIC_SLOTS_MAX], count = 0;

    for (size_t slot = METRIC_LOW_1 + 1; slot < terms_slot_count(terms); slot++)
        if (review_shows_slot(ranking->review, ranking->game, slot))
            slots[count++] = slot;
    for (size_t i = 0; i < count; i++)
        table_add_column(&table, metric_label(terms_metric(terms, slots[i])).text);
    for (size_t place = 0; place < ranking->count; place++) {
        const struct standing *standing = standing_at(ranking, place);

        table_add(&table, name_of(standing).text);
        if (ranking->counts_games)
            table_addf(&table, "%zu", standing->games);
        for (size_t i = 0; i < count; i++)
            table_add(&table, detail_of(standing, terms_metric(terms, slots[i]), slots[i]).text);
    }
    page_wide_table(page, &table, repeated);
    strings_free(&table.cells);
}

void ranking_put_unknowns(struct page *page, const struct review *review,
                          const struct review_game *game)
{
    for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++) {
        const enum metric metric = terms_metric(&review->terms, slot);
        struct strings reasons = {0};
        struct sentence text = {""};
        const bool is_shown = review_shows_slot(review, game, slot);
        bool has_display = false;
        size_t lacking = 0, runs = 0;

        for (size_t i = 0;
             (is_shown || metric == METRIC_ANIMATION_ERROR_MS) && i < review->names.count; i++) {
            const struct run_list *own = &game->standings[i].side.runs;

            runs += own->count;
            for (const struct recorded_run *run = own->items; run < own->items + own->count;
                 run++) {
                if (!isnan(run_value(run, metric)))
                    continue;
                lacking++;
                has_display |= !isnan(run_value(run, METRIC_DROPPED_PCT));
                strings_add_once(
                    &reasons, run->record->statements.why_unknown[MIN(metric, METRIC_PERCENTILE)]);
            }
        }
        for (size_t i = 0; i < reasons.count; i++)
            SAY(text, "%s%s", i > 0 ? "; or " : "", reasons.items[i]);
        /* Many loggers see nothing of the screen, which needs no word. */
        if (lacking > 0 && (is_shown || has_display))
            page_paragraph(page, "? %s is unknown in %zu of %zu runs: %s.",
                           metric_name(metric, metric_row(metric)->phrase).text, lacking, runs,
                           text.text);
        strings_free(&reasons);
    }
    page_gap(page);
}

void ranking_put(struct page *page, const struct review *review, const struct review_game *game)
{
    struct ranking ranking = {.review = review,
                              .game = game,
                              .counts_games = game == &review->overall && review_has_holes(review),
                              .has_drops = review_drops_frames(review, game)};

    ranking.order = review_ranking(review, game, METRIC_AVG_FPS, &ranking.count);
    for (size_t place = 0; place < ranking.count; place++)
        ranking.has_tests |= !isnan(standing_at(&ranking, place)->corrected_p[METRIC_AVG_FPS]);
    if (ranking.count > 0) {
        review_chart_bars(page, review, game, METRIC_AVG_FPS);
        put_rates(page, &ranking);
        put_drops(page, &ranking);
        review_chart_other_bars(page, review, game);
    }
    if (ranking.count > 0 && (game == &review->overall || page->format != PAGE_TEXT)) {
        put_details(page, &ranking);
        ranking_put_unknowns(page, review, game);
    }
    free(ranking.order);
}

static void say_standing(char *text, size_t size, const struct review *review, size_t configuration)
{
    const struct standing *standing = &review->overall.standings[configuration];
    const struct comparison pair = review_pair(review, &review->overall, configuration);
    const struct short_text latency = review_words_latency(review, &pair);

    text_append(text, size, "%s (%s", standing->side.name,
                configuration == review->baseline
                    ? "the baseline"
                    : format_change(pair.contrast.tests[METRIC_AVG_FPS].change_pct).text);
    if (standing->games < review->compared_count)
        text_append(text, size, " in %zu of %zu games", standing->games, review->compared_count);
    if (review_drops_matter(review, &review->overall, configuration))
        text_append(text, size, ", with %.0f%% dropped", side_dropped_pct(&standing->side));
    if (pair.contrast.tests[METRIC_LATENCY_MS].difference > 0 && latency.text[0] != '\0')
        text_append(text, size, ", but %s", latency.text);
    text_append(text, size, ")");
}

void ranking_put_in_words(struct page *page, const struct review *review)
{
    size_t count = 0, *order = review_ranking(review, &review->overall, METRIC_AVG_FPS, &count);

    for (int generates = 0; count > 2 && generates < 2; generates++) {
        char text[RANKED_IN_WORDS * (RUN_NAME_SIZE + 1)] = "";
        size_t members = 0;

        for (size_t place = 0; place < count; place++) {
            if (review->overall.standings[order[place]].generates != generates ||
                members++ >= RANKED_IN_WORDS)
                continue;
            text_append(text, sizeof text, "%s", members > 1 ? ", " : "");
            say_standing(text, sizeof text, review, order[place]);
        }
        if (members > RANKED_IN_WORDS)
            text_append(text, sizeof text, ", and %zu more", members - RANKED_IN_WORDS);
        if (members > 0)
            page_paragraph(page, "%s: %s.", generates ? "With frame generation" : "By average",
                           text);
    }
    for (size_t place = 0; place < count; place++) {
        const struct sentence overtaker = review_words_overtaker(review, order[place]);

        if (overtaker.text[0] != '\0')
            page_paragraph(page, "%s", overtaker.text);
    }
    free(order);
}

void ranking_put_key(struct page *page, const struct review *review)
{
    struct sentence key = {""};
    bool has_generation = false;

    for (size_t i = 0; i < review->names.count; i++)
        has_generation |= review->overall.standings[i].generates;
    SAY(key,
        "Changes are of the average, against %s%s. %s after Holm's correction for %zu "
        "comparison%s.",
        review->overall.standings[review->baseline].side.name,
        review_has_holes(review) ? " in the games that both have, and give the order" : "",
        page->format == PAGE_TEXT ? "= marks no difference, and * one that stands out"
                                  : "Verdicts and p are given",
        review->names.count - 1, text_plural(review->names.count - 1));
    if (has_generation)
        SAY(key, " (g) %s frame generation.",
            review_guesses_generation(review) ? "seems to use" : "uses");
    if (review->latency_kind != VALUE_COUNT && !review_is_two_sided(review))
        SAY(key, " %s", WORDING_LATENCY_CELL);
    page_paragraph(page, "%s", key.text);
    page_gap(page);
}
