#include "compare/review_sorting.h"

#include <math.h>
#include <stdlib.h>

#include "compare/review_programs.h"
#include "core/run/process_name.h"

#define ABORTED_ALONE_SHARE 0.2 /* of the usual length, whatever else was made alike */

static bool holds_several_processes(const struct review *review)
{
    const char **firsts = (const char **)memory_new(review->names.count, sizeof *firsts);
    bool holds_several = false;

    for (size_t i = 0; i < review->runs.count; i++) {
        const char *process = review->runs.items[i].record->traits.process;
        const char **first = &firsts[review->runs.items[i].configuration];

        if (process[0] == '\0')
            continue;
        *first = *first != NULL ? *first : process;
        holds_several |= !process_name_is(*first, process);
    }
    free((void *)firsts);
    return holds_several;
}

/* Each game is called by the first spelling of its process. */
static void name_games_apart(struct review *review)
{
    struct strings *names = &review->game_names;
    const size_t first = names->count;

    for (size_t i = 0; i < review->runs.count; i++) {
        const char *process = review->runs.items[i].record->traits.process;
        size_t known = first;

        while (known < names->count && !process_name_is(names->items[known], process))
            known++;
        if (known == names->count)
            strings_add(names, process);
        review->runs.items[i].game =
            names->items[known][0] != '\0' ? names->items[known] : "unnamed";
    }
}

static void name_one_game(struct review *review)
{
    struct recorded_run *runs = review->runs.items;
    const char *common = review->runs.count > 0 ? runs[0].record->traits.process : "";

    for (size_t i = 0; i < review->runs.count; i++)
        common = process_name_is(common, runs[i].record->traits.process) ? common : "";
    for (size_t i = 0; i < review->runs.count; i++)
        runs[i].game = common;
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
        game.standings[i].contrast.tests =
            memory_new(terms_slot_count(&review->terms), sizeof(struct welch_test));
        side->typed = review->runs.count == 0 ? review->typed[i] : NO_SAMPLE;
        if (review->generating.count > 0)
            side->generation =
                strings_find(&review->generating, review->names.items[i]) < review->generating.count
                    ? GENERATION_ON
                    : GENERATION_OFF;
    }
    return game;
}

/* The index of the game of this name, which is added if it is new. The likeliest is the latest. */
static size_t game_named(struct review *review, const char *name)
{
    for (size_t i = review->game_count; i-- > 0;)
        if (span_equals_ignoring_case(span_of(name), review->games[i].name))
            return i;
    review->games = memory_resize(review->games, review->game_count + 1, sizeof *review->games);
    review->games[review->game_count] = new_game(review, name);
    return review->game_count++;
}

static void find_games(struct review *review)
{
    if (!review->has_named_games && holds_several_processes(review))
        name_games_apart(review);
    else if (!review->has_named_games)
        name_one_game(review);
    if (review->runs.count == 0)
        game_named(review, "");
    for (size_t i = 0; i < review->runs.count; i++)
        review->runs.items[i].game_index = game_named(review, review->runs.items[i].game);
}

static void fill_games(struct review *review)
{
    for (size_t i = 0; i < review->game_count; i++)
        for (size_t k = 0; k < review->names.count; k++)
            review->games[i].standings[k].side.runs.count = 0;
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (run->exclusion == EXCLUSION_NONE)
            run_list_append(&review->games[run->game_index].standings[run->configuration].side.runs,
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

static double longest_s(const struct side *side)
{
    double length_s = 0;

    for (size_t i = 0; i < side->runs.count; i++)
        length_s = fmax(length_s, run_duration_s(&side->runs.items[i]));
    return length_s;
}

/* What a configuration's runs in one game are held against. */
struct lengths {
    double usual_s;
    double least_s; /* a shorter run was aborted */
};

/* For each configuration of each game, game by game. A configuration keeps its longest run, so that
 * it is never lost as a whole. The caller frees them. */
static struct lengths *find_lengths(const struct review *review)
{
    const size_t count = review->names.count;
    struct lengths *lengths = memory_new(review->game_count * count, sizeof *lengths);
    double *anywhere_s = memory_new(count, sizeof *anywhere_s);

    for (size_t i = 0; i < review->game_count; i++)
        for (size_t k = 0; k < count; k++)
            anywhere_s[k] = fmax(anywhere_s[k], longest_s(&review->games[i].standings[k].side));
    for (size_t i = 0; review->runs.count > 0 && i < review->game_count; i++) {
        const double usual_s = usual_length_s(review, &review->games[i]);

        for (size_t k = 0; k < count; k++) {
            const double alike_s = longest_s(&review->games[i].standings[k].side);

            lengths[i * count + k] = (struct lengths){
                usual_s, fmax(ABORTED_SHARE * fmin(usual_s, alike_s),
                              fmin(ABORTED_ALONE_SHARE * usual_s, ABORTED_SHARE * anywhere_s[k]))};
        }
    }
    free(anywhere_s);
    return lengths;
}

static void set_aborted_aside(struct review *review)
{
    struct lengths *lengths = find_lengths(review);

    for (struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++) {
        const struct review_game *game = &review->games[run->game_index];
        const struct lengths own =
            lengths[run->game_index * review->names.count + run->configuration];

        if (run->exclusion != EXCLUSION_NONE || !(run_duration_s(run) < own.least_s))
            continue;
        run->exclusion = EXCLUSION_ABORTED;
        messages_add(&review->warnings, "aborted-run",
                     "%s: %s was set aside as aborted: it lasts %.1f s, where %.1f s is usual.",
                     game->standings[run->configuration].side.name, run->record->name,
                     run_duration_s(run), own.usual_s);
        review_set_subject(review, game->name, run->configuration, &review->warnings,
                           review->warnings.count - 1);
    }
    free(lengths);
}

/* It is the baseline's kind, or failing that the first that any run has. */
static void choose_latency(struct review *review)
{
    struct recorded_run *runs = review->runs.items;

    review->latency_kind = VALUE_COUNT;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < review->runs.count && review->latency_kind == VALUE_COUNT; i++)
            if (runs[i].exclusion == EXCLUSION_NONE &&
                (pass == 1 || runs[i].configuration == review->baseline))
                review->latency_kind = runs[i].figures->latency_kind;
    for (size_t i = 0; i < review->runs.count; i++) {
        const enum value_kind kind = runs[i].figures->latency_kind;

        runs[i].has_other_latency = kind != VALUE_COUNT && kind != review->latency_kind;
        if (!runs[i].has_other_latency || runs[i].exclusion != EXCLUSION_NONE)
            continue;
        messages_add(&review->warnings, "different-latency",
                     "%s has %s and not %s, so its latency is not compared.", runs[i].record->name,
                     value_info[kind].label, value_info[review->latency_kind].label);
        review_set_subject(review, runs[i].game, runs[i].configuration, &review->warnings,
                           review->warnings.count - 1);
    }
}

static void warn_of_holes(struct review *review, const struct review_game *game)
{
    const char *baseline = game->standings[review->baseline].side.name;

    for (size_t i = 0; i < review->names.count; i++) {
        const char *name = game->standings[i].side.name;
        const size_t first = review->warnings.count;

        if (standing_has_runs(&game->standings[i]) ||
            (i != review->baseline && !standing_has_runs(&game->standings[review->baseline])))
            continue;
        if (i == review->baseline || review_is_two_sided(review))
            messages_add(&review->warnings, "game-left-out",
                         "%s is left out of the overall figures: it has no run of %s.", game->name,
                         name);
        else
            messages_add(&review->warnings, "game-left-out",
                         "%s has no run of %s, which is held against %s without that game.",
                         game->name, name, baseline);
        review_set_subject(review, game->name, i, &review->warnings, first);
    }
}

/* Where games go by process, logs in a wrong folder make up a game that no other has. */
static void warn_of_lone_runs(struct review *review, const struct review_game *game)
{
    for (size_t i = 0; i < review->names.count; i++) {
        const struct side *side = &game->standings[i].side;

        for (size_t k = 0; k < side->runs.count; k++) {
            messages_add(&review->warnings, "other-program",
                         "%s was set aside: it is a run of %s, which only %s has.",
                         side->runs.items[k].record->name, game->name, side->name);
            review_set_subject(review, game->name, i, &review->warnings,
                               review->warnings.count - 1);
        }
    }
}

static void share_game(struct review *review, struct review_game *game)
{
    size_t present = 0;

    for (size_t i = 0; i < review->names.count; i++)
        present += standing_has_runs(&game->standings[i]);
    game->is_shared = present == review->names.count;
    game->is_compared = present > 1 && standing_has_runs(&game->standings[review->baseline]);
    review->compared_count += game->is_compared;
    if (present == 1 && !review->has_named_games &&
        !standing_has_runs(&game->standings[review->baseline]))
        warn_of_lone_runs(review, game);
    warn_of_holes(review, game);
    for (size_t i = 0; i < review->names.count; i++) {
        struct standing *overall = &review->overall.standings[i];

        if (!review_game_is_shared_by(game, i))
            continue;
        overall->games++;
        for (size_t k = 0; k < game->standings[i].side.runs.count; k++)
            run_list_append(&overall->side.runs, &game->standings[i].side.runs.items[k]);
    }
}

/* One run in fourteen is suspected wrongly, so a configuration is judged once, by all of its runs.
 */
static void find_generation(struct review *review, size_t configuration)
{
    struct standing *overall = &review->overall.standings[configuration];
    size_t generating = 0, runs = 0;

    for (size_t i = 0; i < review->game_count; i++) {
        generating += side_generating_runs(&review->games[i].standings[configuration].side);
        runs += review->games[i].standings[configuration].side.runs.count;
    }
    overall->generates = 2 * generating > runs || overall->side.generation == GENERATION_ON;
    for (size_t i = 0; i < review->game_count; i++)
        review->games[i].standings[configuration].generates = overall->generates;
    if (!overall->generates || !review->terms.is_ranking || review->generating.count > 0)
        return;
    messages_add(&review->warnings, "different-frame-generation",
                 "%s seems to use frame generation (in %zu of its %zu run%s), and is ranked "
                 "apart; --generated says which do. " GENERATION_CAUTION,
                 overall->side.name, generating, runs, text_plural(runs));
    messages_set_subject(&review->warnings, review->warnings.count - 1, "%s", overall->side.name);
}

static void apply_declared_generation(struct review *review)
{
    for (struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (review->overall.standings[run->configuration].side.generation == GENERATION_ON)
            run_record_declare_generation(run->record);
}

void review_sort_runs(struct review *review)
{
    find_games(review);
    review->overall = new_game(review, "");
    apply_declared_generation(review);
    fill_games(review);
    review_set_other_programs_aside(review);
    choose_latency(review);
    fill_games(review);
    set_aborted_aside(review);
    fill_games(review);
    for (size_t i = 0; i < review->game_count; i++)
        share_game(review, &review->games[i]);
    for (size_t i = 0; i < review->names.count; i++)
        find_generation(review, i);
}
