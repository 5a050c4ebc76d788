#include "output/compare/wording.h"

#include <math.h>
#include <stdlib.h>

static void say_certainty(struct sentence *line, const struct review *review,
                          const struct welch_test *test)
{
    const struct short_text interval = compare_report_interval(test, "% to ");

    if (test->outcome == OUTCOME_BETTER || test->outcome == OUTCOME_WORSE)
        SAY(*line, " (95%%: %s)", interval.text);
    else if (test->outcome == OUTCOME_SAME)
        SAY(*line, ", which is the same within %g%%", review->terms.tolerance_pct);
    else if (review->shared_count > 1)
        SAY(*line, " over %zu games", review->shared_count);
    else if (test->a.runs == 1 && test->b.runs == 1)
        SAY(*line, " in one run each");
}

static size_t best_of_the_others(const struct review *review)
{
    size_t count = 0, *order = review_ranking(review, &review->overall, METRIC_AVG_FPS, &count);
    const size_t best = order[order[0] == review->baseline];

    free(order);
    return best;
}

/* That the best beats the second best is not tested, so it is held only against the baseline. */
struct sentence review_words_answer(const struct review *review)
{
    struct sentence line = {""};

    if (review_is_two_sided(review)) {
        const struct comparison pair = review_pair(review, &review->overall, 1 - review->baseline);

        return compare_report_headline(&pair);
    }
    if (review->shared_count == 0) {
        SAY(line, "No game has runs of every configuration, so there is no overall ranking");
        return line;
    }

    const size_t index = best_of_the_others(review);
    const struct standing *best = &review->overall.standings[index];
    const struct welch_test *test = &best->contrast.tests[METRIC_AVG_FPS];
    const bool baseline_leads = test->difference < 0;
    const struct short_text latency = compare_report_latency(&best->contrast);
    const struct comparison pair = review_pair(review, &review->overall, index);
    const bool is_sure = test->outcome == OUTCOME_BETTER || test->outcome == OUTCOME_WORSE;

    SAY(line, "%s%s %s %.1f%% %s than %s", best->side.name,
        review->names.count == 2 ? ""
        : baseline_leads         ? ", the best of the others,"
                                 : ", with the highest average,",
        is_sure ? "is" : "was", fabs(test->change_pct), baseline_leads ? "slower" : "faster",
        pair.sides[0].name);
    say_certainty(&line, review, test);
    if (latency.text[0] != '\0')
        SAY(line, "; %s", latency.text);
    if (side_alone_generating(pair.sides) != NULL)
        SAY(line, "; %s seems to use frame generation",
            side_alone_generating(pair.sides) == pair.sides ? "the baseline" : "it");
    return line;
}

const char *review_words_caution(const struct review *review)
{
    if (review_is_two_sided(review) || review->shared_count == 0 ||
        review->overall.standings[best_of_the_others(review)]
                .contrast.tests[METRIC_AVG_FPS]
                .outcome != OUTCOME_UNCLEAR)
        return NULL;
    return review->shared_count > 1
               ? "The games are too few, or differ too much, to prove that for other games"
               : "The runs cannot tell that from chance";
}

struct sentence review_words_headline(const struct review *review)
{
    struct sentence line = review_words_answer(review);

    if (review_words_caution(review) != NULL)
        SAY(line, ". %s", review_words_caution(review));
    return line;
}

struct sentence review_words_scope(const struct review *review, const struct review_game *game)
{
    struct sentence line = {""};

    if (review_words_is_paired(review, game))
        SAY(line, "Geometric mean of %zu games", review->shared_count);
    for (size_t i = 0, said = 0; i < review->game_count; i++) {
        const struct review_game *each = &review->games[i];

        if (game == &review->overall ? each->is_shared : each == game)
            SAY(line, "%s%s", said++ > 0 ? ", " : line.text[0] != '\0' ? ": " : "", each->name);
    }
    if (text_width(line.text) > 120 && review_words_is_paired(review, game))
        text_format(line.text, sizeof line.text, "Geometric mean of %zu games",
                    review->shared_count);
    return line;
}

void review_words_warnings(const struct review *review, struct messages *warnings)
{
    for (size_t i = 0; i < review->warnings.count; i++)
        messages_add(warnings, review->warnings.items[i].code, "%s",
                     review->warnings.items[i].text);
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++) {
        struct sentence name = {""};

        SAY(name, "%s%s%s: %s", review->game_count > 1 ? run->game : "",
            review->game_count > 1 ? ": " : "",
            review->overall.standings[run->configuration].side.name, text_base_name(run->name));
        if (!run->is_set_aside)
            wording_run_warnings(&run->snapshot, name.text, warnings);
    }
}

struct sentence review_words_finding(const struct review *review, size_t configuration, size_t slot)
{
    const struct comparison pair = review_pair(review, &review->overall, configuration);
    struct sentence line = compare_report_finding(&pair, slot);
    const struct review_game *worse = review->overall.standings[configuration].worse_games[slot];

    if (worse != NULL)
        SAY(line, "; in %s alone %s", worse->name,
            compare_report_change(&worse->standings[configuration].contrast.tests[slot]).text);
    if (!review->is_lettered && review->runs.count > 0)
        SAY(line, " [%s against %s]", pair.sides[1].name, pair.sides[0].name);
    return line;
}
