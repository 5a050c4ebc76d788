#include "compare/review_judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/paired.h"
#include "compare/review_games.h"

/* The same warning comes from each pair that the baseline is in. */
static void add_warnings(struct review *review, const struct review_game *game,
                         const struct comparison *pair)
{
    const struct comparison_terms *terms = &review->terms;
    struct messages found = {0};

    pairing_find_warnings(
        &(struct pairing){pair->sides, terms->changed, terms->cap_fps, terms->varied_note}, &found);
    for (const struct message *each = found.items; each < found.items + found.count; each++) {
        char text[MESSAGE_SIZE];
        size_t known = 0;

        text_format(text, sizeof text, "%s%s%s", review->game_count > 1 ? game->name : "",
                    review->game_count > 1 ? ": " : "", each->text);
        while (known < review->warnings.count &&
               strcmp(review->warnings.items[known].text, text) != 0)
            known++;
        if (known == review->warnings.count)
            messages_add(&review->warnings, each->code, "%s", text);
    }
    messages_free(&found);
}

/* Each comparison with the baseline is another chance of a false alarm, so a verdict needs the
 * corrected p. */
static void correct(const struct review *review, struct review_game *game)
{
    double *p = memory_new(review->names.count, sizeof *p);

    for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++) {
        size_t count = 0;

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
    }
    free(p);
}

static void judge_game(struct review *review, struct review_game *game)
{
    for (size_t i = 0; i < review->names.count; i++) {
        struct comparison pair = review_pair(review, game, i);

        comparison_judge(&pair);
        game->standings[i].contrast = pair.contrast;
        if (i != review->baseline && standing_has_runs(&game->standings[i]) &&
            standing_has_runs(&game->standings[review->baseline]))
            add_warnings(review, game, &pair);
    }
}

static void judge_over_games(struct review *review, size_t configuration, size_t slot)
{
    const struct metric_info *info = metric_row(terms_metric(&review->terms, slot));
    struct contrast *overall = &review->overall.standings[configuration].contrast;
    struct sample *a = memory_new(2 * review->game_count, sizeof *a), *b = a + review->game_count;
    const struct sample none = {NAN, NAN, 0};
    size_t count = 0;

    overall->tests[slot] = welch_test_of(none, none, info->lower_is_better, 0);
    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        const struct contrast *own = &game->standings[configuration].contrast;

        if (!game->is_shared)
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

/* What was left out may be the very runs that went wrong, so it stands in the way of a pass. */
static const char *why_not_whole(const struct review *review, size_t configuration)
{
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (run->is_set_aside &&
            (run->configuration == configuration || run->configuration == review->baseline))
            return "a run is under half as long as the others";
    if (review->lacks_runs)
        return "a run crashed twice";
    return review->shared_count < review->game_count ? "a game was left out" : NULL;
}

/* A gain in some games does not excuse a loss in another. */
static enum status judge_each_game(struct review *review, size_t configuration, size_t slot)
{
    enum status gravest = STATUS_OK;

    for (const struct review_game *game = review->games;
         review->shared_count > 1 && game < review->games + review->game_count; game++) {
        const struct welch_test *test = &game->standings[configuration].contrast.tests[slot];

        if (gravest == STATUS_FAILED || !game->is_shared ||
            !welch_is_beyond(test, review->terms.allowed_pct))
            continue;
        gravest = welch_gate(test, review->terms.allowed_pct);
        review->overall.standings[configuration].worse_games[slot] = game;
    }
    return gravest;
}

static void judge_gate(struct review *review, size_t configuration, size_t slot)
{
    struct contrast *overall = &review->overall.standings[configuration].contrast;
    const enum status status =
        status_graver(welch_gate(&overall->tests[slot], review->terms.allowed_pct),
                      judge_each_game(review, configuration, slot));

    if (overall->gate_doubts[slot] == NULL && status != STATUS_FAILED)
        overall->gate_doubts[slot] = why_not_whole(review, configuration);
    overall->gate_statuses[slot] =
        overall->gate_doubts[slot] == NULL ? status : STATUS_INCONCLUSIVE;
    review->status = status_graver(review->status, overall->gate_statuses[slot]);
}

void review_judge(struct review *review)
{
    review_sort_runs(review);
    for (size_t i = 0; i < review->game_count; i++)
        judge_game(review, &review->games[i]);
    for (size_t i = 0; i < review->names.count; i++) {
        for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++) {
            judge_over_games(review, i, slot);
            if (i != review->baseline && review->terms.gates[slot])
                judge_gate(review, i, slot);
        }
    }
    for (size_t i = 0; i < review->game_count; i++)
        correct(review, &review->games[i]);
    correct(review, &review->overall);
}
