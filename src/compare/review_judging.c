#include "compare/review_judging.h"

#include <math.h>
#include <stdlib.h>

#include "base/text_index.h"
#include "compare/likeness.h"
#include "compare/review_sorting.h"
#include "compare/same_runs.h"

static void take_warnings(struct review *review, const struct review_game *game,
                          size_t configuration, struct messages *found)
{
    const bool names_game = review->game_count > 1 && game != &review->overall;

    review_set_subject(review, names_game ? game->name : "all games", configuration, found, 0);
    for (struct message *each = found->items; each < found->items + found->count; each++) {
        char text[2 * MESSAGE_SIZE];

        text_format(text, sizeof text, "%s%s%s", names_game ? game->name : "",
                    names_game ? ": " : "", each->text);
        text_clean_words(each->text, sizeof each->text, text);
        messages_append(&review->warnings, each);
    }
    messages_free(found);
}

/* A warning about two runs of the baseline comes from each pair that it is in. */
static void drop_repeated_warnings(struct messages *warnings, size_t first)
{
    struct text_index texts = {0};
    size_t kept = 0;

    for (size_t i = 0; i < warnings->count; i++) {
        const size_t known = texts.texts.count;

        if (text_index_add(&texts, warnings->items[i].text) == known || i < first)
            warnings->items[kept++] = warnings->items[i];
    }
    warnings->count = kept;
    text_index_free(&texts);
}

static void add_warnings(struct review *review, const struct review_game *game,
                         size_t configuration)
{
    const struct comparison pair = review_pair(review, game, configuration);
    const struct unlikeness *unlikeness = &pair.contrast.unlikeness;
    struct messages found = {0};

    /* A ranking of many is expected to hold unlike ones. */
    if (unlikeness->text[0] != '\0' &&
        (review_is_two_sided(review) || !isnan(review->terms.allowed_pct)))
        messages_add(&found, "not-comparable", "Not comparable: %s. %s", unlikeness->text,
                     unlikeness->advice);
    side_find_warnings(&pair.sides[1], &found);
    if (configuration != review->baseline && game->is_compared)
        comparison_find_warnings(&pair, &found);
    take_warnings(review, game, configuration, &found);
}

/* With one run in each game, only all games together show how the runs were ordered. */
static void warn_of_order_over_games(struct review *review, size_t configuration)
{
    const struct comparison pair = review_pair(review, &review->overall, configuration);
    const size_t games = review->overall.standings[configuration].games;
    struct messages found = {0};

    if (configuration != review->baseline && games > 1 &&
        MIN(pair.sides[0].runs.count, pair.sides[1].runs.count) < 2 * games)
        comparison_warn_of_order(&pair, &found);
    take_warnings(review, &review->overall, configuration, &found);
}

/* Each comparison with the baseline is another chance of a false alarm, so a verdict needs the
 * corrected p. The baseline's test against itself is emptied. */
static void correct(const struct review *review, struct review_game *game, size_t slot)
{
    struct welch_test *own = &game->standings[review->baseline].contrast.tests[slot];
    double *p = memory_new(review->names.count, sizeof *p);
    size_t count = 0;

    *own = welch_test_of(NO_SAMPLE, own->b, own->lower_is_better, 0);
    for (size_t i = 0; i < review->names.count; i++)
        if (i != review->baseline && standing_has_runs(&game->standings[i]))
            p[count++] = game->standings[i].contrast.tests[slot].p;
    holm_correct(p, count);
    count = 0;
    for (size_t i = 0; i < review->names.count; i++) {
        struct standing *standing = &game->standings[i];
        struct welch_test *test = &standing->contrast.tests[slot];

        standing->corrected_p[slot] =
            i != review->baseline && standing_has_runs(standing) ? p[count++] : NAN;
        if (test->outcome != OUTCOME_SAME && !(standing->corrected_p[slot] < ALPHA))
            test->outcome = OUTCOME_UNCLEAR;
    }
    free(p);
}

static void judge_game(struct review *review, struct review_game *game)
{
    for (size_t i = 0; i < review->names.count; i++) {
        struct comparison pair = review_pair(review, game, i);

        comparison_judge(&pair);
        if (i != review->baseline && comparison_has_logs(&pair))
            pair.contrast.unlikeness = likeness_judge(&pair);
        game->standings[i].contrast = pair.contrast;
        if (standing_has_runs(&game->standings[i]))
            add_warnings(review, game, i);
    }
}

static void judge_over_games(struct review *review, size_t configuration, size_t slot)
{
    const struct metric_info *info = metric_row(terms_metric(&review->terms, slot));
    struct contrast *overall = &review->overall.standings[configuration].contrast;
    struct sample *a = memory_new(2 * review->game_count, sizeof *a), *b = a + review->game_count;
    size_t count = 0;

    overall->tests[slot] = welch_test_of(NO_SAMPLE, NO_SAMPLE, info->lower_is_better, 0);
    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        const struct contrast *own = &game->standings[configuration].contrast;

        if (!review_game_is_shared_by(game, configuration))
            continue;
        overall->tests[slot] = own->tests[slot];
        a[count] = own->tests[slot].a;
        b[count++] = own->tests[slot].b;
        if (overall->gate_doubts[slot] == NULL)
            overall->gate_doubts[slot] = own->gate_doubts[slot];
    }
    if (count > 1)
        overall->tests[slot] = paired_test_of((struct pairs){a, b, count, info->can_be_zero},
                                              info->lower_is_better, review->terms.tolerance_pct);
    free(a);
}

/* Sides are alike only if they are so in every game that counts. */
static void gather_unlikeness(struct review *review, size_t configuration)
{
    struct unlikeness *overall = &review->overall.standings[configuration].contrast.unlikeness;
    char text[2 * REASON_SIZE] = "";
    size_t count = 0;

    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        const struct unlikeness *own = &game->standings[configuration].contrast.unlikeness;

        if (own->text[0] == '\0' || count++ > 0)
            continue;
        *overall = *own;
        if (review->game_count > 1)
            text_format(text, sizeof text, "in %s, %s", game->name, own->text);
    }
    if (count > 1)
        text_append(text, sizeof text, "; nor in %zu more game%s", count - 1,
                    text_plural(count - 1));
    if (text[0] != '\0')
        text_clean_words(overall->text, sizeof overall->text, text);
}

/* It would make the runs seem to be more, and to vary less, than they do. */
static bool counts_a_run_twice(const struct review *review, size_t configuration)
{
    struct run_list tested = {0};
    bool has_repeat = false;

    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (run->configuration == configuration || run->configuration == review->baseline)
            run_list_append(&tested, run);

    size_t *firsts = same_runs_find(&review->terms, &tested, &tested);
    for (size_t i = 0; i < tested.count; i++)
        has_repeat |= firsts[i] < i;
    free(firsts);
    run_list_free(&tested);
    return has_repeat;
}

static const char *why_not_tested_whole(const struct review *review, size_t configuration)
{
    const char *own = review_why_not_whole(review, configuration);
    const char *doubt = own != NULL ? own : review_why_not_whole(review, review->baseline);

    if (doubt == NULL &&
        review->overall.standings[configuration].contrast.unlikeness.text[0] == '\0' &&
        counts_a_run_twice(review, configuration))
        return "the same run is given twice";
    return doubt;
}

static void judge_gate(struct review *review, size_t configuration, size_t slot)
{
    struct contrast *overall = &review->overall.standings[configuration].contrast;
    enum status status = welch_gate(&overall->tests[slot], review->terms.allowed_pct);

    /* A gain in some games does not excuse a loss in another. */
    for (size_t i = 0; i < review->game_count; i++)
        status = status_graver(status,
                               review_gate_in_game(review, &review->games[i], configuration, slot));
    if (review->lacks_baseline)
        overall->gate_doubts[slot] = "the bench's first configuration, its baseline, has no run";
    if (overall->gate_doubts[slot] == NULL && status != STATUS_FAILED)
        overall->gate_doubts[slot] = why_not_tested_whole(review, configuration);
    if (overall->gate_doubts[slot] != NULL || overall->unlikeness.text[0] != '\0')
        status = STATUS_INCONCLUSIVE;
    overall->gate_statuses[slot] = status;
    review->status = status_graver(review->status, overall->gate_statuses[slot]);
}

void review_judge(struct review *review)
{
    ASSERT(review->runs.count > 0 || review_is_two_sided(review));
    ASSERT(!review->is_lettered || review_is_two_sided(review));
    review->terms.is_ranking = !review_is_two_sided(review);
    review_sort_runs(review);

    const size_t sorting_warnings = review->warnings.count;
    for (size_t i = 0; i < review->game_count; i++)
        judge_game(review, &review->games[i]);
    for (size_t i = 0; i < review->names.count; i++) {
        gather_unlikeness(review, i);
        warn_of_order_over_games(review, i);
    }
    drop_repeated_warnings(&review->warnings, sorting_warnings);
    for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++) {
        for (size_t i = 0; i < review->names.count; i++) {
            judge_over_games(review, i, slot);
            if (i != review->baseline && review->terms.gates[slot])
                judge_gate(review, i, slot);
        }
        for (size_t i = 0; i < review->game_count; i++)
            correct(review, &review->games[i], slot);
        correct(review, &review->overall, slot);
    }
}
