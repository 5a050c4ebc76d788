#include "compare/review.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/likeness.h"
#include "core/run/process_name.h"

#define ABORTED_SHARE 0.5       /* of the usual length, and of the longest that was made alike */
#define ABORTED_ALONE_SHARE 0.2 /* of the usual length, whatever else was made alike */

size_t review_configuration(struct review *review, const char *name)
{
    char clean[RUN_NAME_SIZE];

    text_clean(clean, sizeof clean, span_of(name));
    for (size_t i = 0; i < review->names.count; i++)
        if (strcmp(review->names.items[i], clean) == 0)
            return i;
    strings_add(&review->names, clean);
    return review->names.count - 1;
}

struct comparison review_pair(const struct review *review, const struct review_game *game,
                              size_t configuration)
{
    ASSERT(configuration < review->names.count && review->baseline < review->names.count);
    return (struct comparison){
        {game->standings[review->baseline].side, game->standings[configuration].side},
        &review->terms,
        game->standings[configuration].contrast};
}

static bool holds_several_processes(const struct review *review)
{
    const struct recorded_run *runs = review->runs.items;

    for (size_t i = 0; i < review->runs.count; i++)
        for (size_t k = 0; k < i; k++)
            if (runs[i].configuration == runs[k].configuration &&
                runs[i].snapshot.id->process[0] != '\0' &&
                runs[k].snapshot.id->process[0] != '\0' &&
                !process_name_is(runs[i].snapshot.id->process, runs[k].snapshot.id->process))
                return true;
    return false;
}

static void name_games_by_process(struct review *review)
{
    const bool tells_apart = holds_several_processes(review);
    struct recorded_run *runs = review->runs.items;
    const char *common = review->runs.count > 0 ? runs[0].snapshot.id->process : "";

    for (size_t i = 0; i < review->runs.count; i++)
        common = process_name_is(common, runs[i].snapshot.id->process) ? common : "";
    for (size_t i = 0; i < review->runs.count; i++) {
        size_t first = 0;

        while (!process_name_is(runs[first].snapshot.id->process, runs[i].snapshot.id->process))
            first++;

        const char *process = runs[first].snapshot.id->process;
        if (process[0] == '\0')
            process = "unnamed";
        text_format(runs[i].game, sizeof runs[i].game, "%s", tells_apart ? process : common);
    }
}

static struct review_game new_game(const struct review *review, const char *name)
{
    struct review_game game = {.standings =
                                   memory_new(review->names.count, sizeof *game.standings)};

    text_format(game.name, sizeof game.name, "%s", name);
    for (size_t i = 0; i < review->names.count; i++) {
        struct side *side = &game.standings[i].side;
        const char *letter = i == review->baseline ? "A" : "B";

        text_format(side->name, sizeof side->name, "%s",
                    review->is_lettered ? letter : review->names.items[i]);
        side->typed = review->runs.count == 0 ? review->typed[i] : NO_SAMPLE;
    }
    return game;
}

static struct review_game *game_named(struct review *review, const char *name)
{
    for (size_t i = 0; i < review->game_count; i++)
        if (span_equals_ignoring_case(span_of(name), review->games[i].name))
            return &review->games[i];
    review->games = memory_resize(review->games, review->game_count + 1, sizeof *review->games);
    review->games[review->game_count] = new_game(review, name);
    return &review->games[review->game_count++];
}

static void fill_games(struct review *review)
{
    for (size_t i = 0; i < review->game_count; i++)
        for (size_t k = 0; k < review->names.count; k++)
            review->games[i].standings[k].side.runs.count = 0;
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (!run->is_set_aside)
            run_list_append(&game_named(review, run->game)->standings[run->configuration].side.runs,
                            run);
}

/* The median length of the runs that stand beside the longest ones. */
static double usual_length_s(const struct review *review, const struct review_game *game)
{
    double *lengths_s = memory_new(review->names.count, sizeof *lengths_s);
    size_t count = 0;

    for (size_t i = 0; i < review->names.count; i++)
        if (game->standings[i].side.runs.count > 0)
            lengths_s[count++] = side_median(&game->standings[i].side, run_duration_s);

    const double usual_s =
        count == 2 ? fmax(lengths_s[0], lengths_s[1]) : median_of(lengths_s, count);
    free(lengths_s);
    return usual_s;
}

/* A configuration keeps its longest run, so that it is never lost as a whole. */
static bool is_aborted(const struct review *review, const struct recorded_run *run, double usual_s)
{
    double alike_s = 0, anywhere_s = 0;

    for (const struct recorded_run *other = review->runs.items;
         other < review->runs.items + review->runs.count; other++) {
        if (other->configuration != run->configuration)
            continue;
        anywhere_s = fmax(anywhere_s, run_duration_s(other));
        if (span_equals_ignoring_case(span_of(other->game), run->game))
            alike_s = fmax(alike_s, run_duration_s(other));
    }
    return run_duration_s(run) < ABORTED_SHARE * fmin(usual_s, alike_s) ||
           run_duration_s(run) < fmin(ABORTED_ALONE_SHARE * usual_s, ABORTED_SHARE * anywhere_s);
}

static void set_aborted_aside(struct review *review)
{
    for (struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++) {
        const struct review_game *game = game_named(review, run->game);
        const double usual_s = usual_length_s(review, game);

        run->is_set_aside = is_aborted(review, run, usual_s);
        if (run->is_set_aside)
            messages_add(&review->warnings, "aborted-run",
                         "%s: %s was set aside as aborted: it lasts %.1f s, where %.1f s is usual.",
                         game->standings[run->configuration].side.name, run->name,
                         run_duration_s(run), usual_s);
    }
}

/* It is the baseline's kind, or failing that the first that any run has. */
static void choose_latency(struct review *review)
{
    struct recorded_run *runs = review->runs.items;

    review->latency_kind = VALUE_COUNT;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < review->runs.count && review->latency_kind == VALUE_COUNT; i++)
            if (pass == 1 || runs[i].configuration == review->baseline)
                review->latency_kind = metric_latency_kind(&runs[i].snapshot);
    for (size_t i = 0; i < review->runs.count; i++) {
        const enum value_kind kind = metric_latency_kind(&runs[i].snapshot);

        runs[i].has_other_latency = kind != VALUE_COUNT && kind != review->latency_kind;
        if (runs[i].has_other_latency)
            messages_add(&review->warnings, "different-latency",
                         "%s has %s and not %s, so its latency is not compared.", runs[i].name,
                         value_info[kind].label, value_info[review->latency_kind].label);
    }
}

static void share_game(struct review *review, struct review_game *game)
{
    char lacking[MESSAGE_SIZE] = "";

    for (size_t i = 0; i < review->names.count; i++)
        if (!standing_has_runs(&game->standings[i]))
            text_append(lacking, sizeof lacking, "%s%s", lacking[0] != '\0' ? ", " : "",
                        game->standings[i].side.name);
    game->is_shared = lacking[0] == '\0';
    review->shared_count += game->is_shared;
    if (!game->is_shared)
        messages_add(&review->warnings, "game-left-out",
                     "%s is left out of the overall figures: it has no run of %s.", game->name,
                     lacking);
    for (size_t i = 0; game->is_shared && i < review->names.count; i++)
        for (size_t k = 0; k < game->standings[i].side.runs.count; k++)
            run_list_append(&review->overall.standings[i].side.runs,
                            &game->standings[i].side.runs.items[k]);
}

/* Fill in the games and the sides of all standings, and warn of what is left out. */
static void sort_runs(struct review *review)
{
    if (!review->has_named_games)
        name_games_by_process(review);
    if (review->runs.count == 0)
        game_named(review, "");
    choose_latency(review);
    fill_games(review);
    set_aborted_aside(review);
    fill_games(review);
    review->overall = new_game(review, "");
    for (size_t i = 0; i < review->game_count; i++)
        share_game(review, &review->games[i]);
}

/* The same warning comes from each pair that the baseline is in. */
static void add_warnings(struct review *review, const struct review_game *game,
                         const struct comparison *pair)
{
    const struct unlikeness *unlikeness = &pair->contrast.unlikeness;
    struct messages found = {0};

    /* A ranking of many is expected to hold unlike ones. */
    if (unlikeness->text[0] != '\0' &&
        (review_is_two_sided(review) || !isnan(review->terms.allowed_pct)))
        messages_add(&found, "not-comparable", "Not comparable: %s. %s", unlikeness->text,
                     unlikeness->advice);
    comparison_find_warnings(pair, &found);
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
    size_t count = 0;

    overall->tests[slot] = welch_test_of(NO_SAMPLE, NO_SAMPLE, info->lower_is_better, 0);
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

/* Sides are alike only if they are so in every game that counts. */
static void gather_unlikeness(struct review *review, size_t configuration)
{
    struct unlikeness *overall = &review->overall.standings[configuration].contrast.unlikeness;
    size_t count = 0;

    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        const struct unlikeness *own = &game->standings[configuration].contrast.unlikeness;

        if (!game->is_shared || own->text[0] == '\0' || count++ > 0)
            continue;
        *overall = *own;
        if (review->game_count > 1)
            text_format(overall->text, sizeof overall->text, "in %s, %s", game->name, own->text);
    }
    if (count > 1)
        text_append(overall->text, sizeof overall->text, "; nor in %zu more game%s", count - 1,
                    text_plural(count - 1));
}

static bool is_tested(const struct review *review, const struct recorded_run *run,
                      size_t configuration)
{
    return run->configuration == configuration || run->configuration == review->baseline;
}

/* It would make the runs seem to be more, and to vary less, than they do. */
static bool counts_a_run_twice(const struct review *review, size_t configuration)
{
    const struct recorded_run *runs = review->runs.items;

    for (size_t i = 0; i < review->runs.count; i++)
        for (size_t k = 0; k < i && is_tested(review, &runs[i], configuration); k++)
            if (is_tested(review, &runs[k], configuration) &&
                likeness_is_same_run(&review->terms, &runs[i], &runs[k]))
                return true;
    return false;
}

/* What was left out may be the very runs that went wrong, so it stands in the way of a pass. */
static const char *why_not_whole(const struct review *review, size_t configuration)
{
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (run->is_set_aside && is_tested(review, run, configuration))
            return "a run is under half as long as the others";
    if (review->lack[0] != '\0')
        return review->lack;
    if (review->overall.standings[configuration].contrast.unlikeness.text[0] == '\0' &&
        counts_a_run_twice(review, configuration))
        return "the same run is given twice";
    return review->shared_count < review->game_count ? "a game was left out" : NULL;
}

enum status review_gate_in_game(const struct review *review, const struct review_game *game,
                                size_t configuration, size_t slot)
{
    const struct welch_test *test = &game->standings[configuration].contrast.tests[slot];

    if (review->shared_count < 2 || !game->is_shared ||
        !welch_is_beyond(test, review->terms.allowed_pct))
        return STATUS_OK;
    return welch_gate(test, review->terms.allowed_pct);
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
        overall->gate_doubts[slot] = why_not_whole(review, configuration);
    if (overall->gate_doubts[slot] != NULL || overall->unlikeness.text[0] != '\0')
        status = STATUS_INCONCLUSIVE;
    overall->gate_statuses[slot] = status;
    review->status = status_graver(review->status, overall->gate_statuses[slot]);
}

void review_judge(struct review *review)
{
    ASSERT(review->runs.count > 0 || review_is_two_sided(review));
    ASSERT(!review->is_lettered || review_is_two_sided(review));
    sort_runs(review);
    for (size_t i = 0; i < review->game_count; i++)
        judge_game(review, &review->games[i]);
    for (size_t i = 0; i < review->names.count; i++)
        gather_unlikeness(review, i);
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

size_t *review_ranking(const struct review *review, const struct review_game *game, size_t slot,
                       size_t *count)
{
    const double sign = metric_row(terms_metric(&review->terms, slot))->lower_is_better ? -1 : 1;
    size_t *order = memory_new(review->names.count, sizeof *order);

    *count = 0;
    for (size_t i = 0; i < review->names.count; i++) {
        const double merit = sign * standing_mean(&game->standings[i], slot);
        size_t place = *count;

        if (isnan(merit))
            continue;
        for (; place > 0 && sign * standing_mean(&game->standings[order[place - 1]], slot) < merit;
             place--)
            order[place] = order[place - 1];
        order[place] = i;
        (*count)++;
    }
    return order;
}

bool review_has_slot(const struct review *review, const struct review_game *game, size_t slot)
{
    const struct metric_info *info = metric_row(terms_metric(&review->terms, slot));
    bool has_logs = false, has_figure = false;

    for (size_t i = 0; i < review->names.count; i++) {
        has_logs |= game->standings[i].side.runs.count > 0;
        has_figure |= !isnan(standing_mean(&game->standings[i], slot));
    }
    if (!has_logs)
        return slot == METRIC_AVG_FPS;
    return info->is_compared && (!info->needs_readings || review->terms.gates[slot] || has_figure);
}

static void free_game(const struct review *review, struct review_game *game)
{
    for (size_t i = 0; game->standings != NULL && i < review->names.count; i++)
        free(game->standings[i].side.runs.items);
    free(game->standings);
}

void review_free(struct review *review)
{
    for (size_t i = 0; i < review->game_count; i++)
        free_game(review, &review->games[i]);
    free_game(review, &review->overall);
    for (size_t i = 0; i < review->part_count; i++)
        free_game(review, &review->parts[i].tests);
    free(review->parts);
    free(review->games);
    run_list_free(&review->runs);
    strings_free(&review->names);
    messages_free(&review->warnings);
}
