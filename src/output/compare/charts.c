#include "output/compare/charts.h"

#include <math.h>
#include <stdlib.h>

#include "compare/review_order.h"
#include "output/chart/bars.h"
#include "output/chart/traces.h"
#include "output/compare/wording.h"

/* One for each configuration. The caller frees them. */
static struct pen *pens_of(const struct review *review, enum pen_use use)
{
    struct pen *pens = pens_by_group(&review->names, use);

    /* Two sides differ in colour, and without it too. */
    for (unsigned i = 0; review_is_two_sided(review) && i < 2; i++)
        pens[i] = (struct pen){.colour = i != review->baseline, .dash = i != review->baseline};
    return pens;
}

/* Over games the interval is that of the change, about the baseline. In one game it is that of the
 * mean, and each of several runs gets a dot. */
static struct bar bar_of(const struct standing *standing, enum metric metric, size_t slot,
                         bool is_paired)
{
    const struct welch_test *test = &standing->contrast.tests[slot];
    const struct run_list *runs = &standing->side.runs;
    struct bar bar = {.value = test->b.mean, .change_pct = test->change_pct};

    for (int end = 0; end < 2; end++)
        bar.interval[end] = is_paired ? test->a.mean + test->interval[end]
                                      : test->b.mean + (2 * end - 1) * sample_margin(test->b);
    if (is_paired || runs->count < 2 || isnan(bar.value))
        return bar;
    bar.dots = memory_new(runs->count, sizeof *bar.dots);
    for (; bar.dot_count < runs->count; bar.dot_count++)
        bar.dots[bar.dot_count] = run_value(&runs->items[bar.dot_count], metric);
    return bar;
}

/* For a row whose bar shows something else. */
static struct short_text measured(enum metric metric, double value)
{
    const enum metric_unit unit = metric_row(metric)->unit;

    return format_short("%s%s", wording_metric(metric, value).text,
                        unit == METRIC_UNIT_FPS  ? " FPS"
                        : unit == METRIC_UNIT_MS ? " ms"
                                                 : " measured");
}

static void add_row(struct bar_chart *chart, const struct review *review,
                    const struct review_game *game, size_t configuration, size_t slot,
                    struct pen pen)
{
    const struct standing *standing = &game->standings[configuration];
    const struct welch_test *first = &standing->contrast.tests[slot];
    const enum value_kind latency = metric_own_latency(chart->metrics[0]);
    const bool is_baseline = configuration == review->baseline,
               is_paired = review_is_paired(review, game);
    const double scale =
        !chart->is_relative ? 1 : 100 / (is_baseline ? first->b.mean : first->a.mean);
    /* A figure that can be zero has no percentage, so it is drawn as what it is ranked by. */
    const double shift =
        chart->is_relative
            ? 0
            : known_or(fmax(review_merit(review, game, configuration, slot), 0) - first->b.mean, 0);
    struct bar_row *row = bar_chart_add(chart, review->names.items[configuration], pen);

    row->is_baseline = is_baseline;
    row->generates = standing->generates;
    if (chart->is_relative || shift != 0)
        bar_row_add_detail(row, measured(chart->metrics[0], first->b.mean).text);
    if (game == &review->overall && standing->games < review->compared_count)
        bar_row_add_detail(
            row, format_short("in %zu of %zu games", standing->games, review->compared_count).text);
    if (slot == METRIC_AVG_FPS && review_drops_matter(review, game, configuration))
        bar_row_add_detail(row, review_words_dropped(standing).text);
    if (latency != VALUE_COUNT)
        bar_row_add_detail(row, wording_latency(side_latency(&standing->side, latency)).text);
    for (size_t part = 0; part < chart->part_count; part++) {
        struct bar *bar = &row->bars[part];

        *bar = bar_of(standing, chart->metrics[part], part == 0 ? slot : chart->metrics[part],
                      is_paired);
        bar->value = bar->value * scale + shift;
        /* Over a few games, the lows' intervals are too wide to tell anything. */
        for (int end = 0; end < 2; end++)
            bar->interval[end] = is_paired && part > 0 ? NAN : bar->interval[end] * scale + shift;
    }
}

static void add_remarks(struct bar_chart *chart, const struct review *review,
                        const struct review_game *game, size_t slot)
{
    char text[2 * MESSAGE_SIZE] = "";

    if (chart->is_relative)
        text_append(text, sizeof text,
                    "Each is held against the baseline in the games that both have. ");
    else if (game == &review->overall && review_has_holes(review))
        text_append(text, sizeof text,
                    "One that lacks a game has the baseline's figure, with its own difference in "
                    "the games that both have. ");
    for (size_t i = 0;
         game == &review->overall && slot == METRIC_AVG_FPS && i < review->names.count; i++) {
        const struct sentence overtaker = review_words_overtaker(review, i);

        if (overtaker.text[0] != '\0')
            text_append(text, sizeof text, "%s ", overtaker.text);
    }
    for (size_t i = 0, said = 0; i < review->names.count; i++)
        if (isnan(standing_mean(&game->standings[i], slot)))
            text_append(text, sizeof text, "%s%s", said++ == 0 ? "No figure for: " : ", ",
                        review->names.items[i]);
    text_clean_words(chart->remarks.text, sizeof chart->remarks.text, text);
}

void review_chart_bars(struct page *page, const struct review *review,
                       const struct review_game *game, size_t slot)
{
    if (page->format != PAGE_HTML)
        return;

    const enum metric metric = terms_metric(&review->terms, slot);
    const struct sentence scope = review_words_scope(review, game, metric);
    struct bar_chart chart = bar_chart_new(metric, review->names.count);
    struct pen *pens = pens_of(review, PENS_FOR_BARS);
    size_t count = 0, *order = review_ranking(review, game, slot, &count);

    chart.game = review->game_count > 1 ? game->name : "";
    chart.is_generation_guessed = review_guesses_generation(review);
    chart.scope = scope.text;
    chart.whiskers = review_is_paired(review, game) ? "change against the baseline, across games"
                                                    : "mean of the runs";
    if (review->runs.count > 0)
        chart.lows = review->runs.items[0].record->traits.display.lows;
    /* Means over different games cannot share an axis. */
    chart.is_relative = game == &review->overall && review_has_holes(review) &&
                        !metric_row(metric)->can_be_zero &&
                        !isnan(standing_mean(&game->standings[review->baseline], slot));
    for (size_t i = 0; i < count; i++)
        add_row(&chart, review, game, order[i], slot, pens[order[i]]);
    add_remarks(&chart, review, game, slot);
    if (count > 0 || slot == METRIC_AVG_FPS)
        bar_chart_put(page, &chart);
    else
        free(chart.rows);
    free(order);
    free(pens);
}

void review_chart_other_bars(struct page *page, const struct review *review,
                             const struct review_game *game)
{
    const bool charts_all = review_is_two_sided(review) && game == &review->overall;

    for (size_t slot = METRIC_LOW_01 + 1; slot < terms_slot_count(&review->terms); slot++)
        if (review_shows_slot(review, game, slot) &&
            (charts_all || review->terms.gates[slot] ||
             metric_row(terms_metric(&review->terms, slot))->is_charted ||
             (slot == METRIC_DISPLAYED_FPS && review_drops_frames(review, game))))
            review_chart_bars(page, review, game, slot);
}

void review_chart_overlay(struct page *page, const struct review *review,
                          const struct review_game *game)
{
    if (page->format != PAGE_HTML)
        return;

    struct trace *traces = NULL;
    struct sentence *names = memory_new(review->names.count, sizeof *names);
    struct pen *pens = pens_of(review, PENS_FOR_LINES);
    size_t count = 0, capacity = 0;

    for (size_t i = 0; i < review->names.count; i++) {
        const struct run_list *runs = &game->standings[i].side.runs;

        SAY(names[i], "%s%s", review->names.items[i],
            game->standings[i].generates ? " (frame generation)" : "");
        for (size_t k = 0; k < runs->count; k++) {
            const struct run_record *record = runs->items[k].record;

            if (record->sketch == NULL)
                continue;
            traces = memory_grow(traces, count, &capacity, sizeof *traces);
            traces[count++] =
                (struct trace){record->sketch, record->name, names[i].text, pens[i], NULL};
        }
    }
    chart_svg_overlay(page, review->game_count > 1 ? game->name : "", traces, count);
    free(traces);
    free(names);
    free(pens);
}
