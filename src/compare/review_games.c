#include "compare/review_games.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ABORTED_SHARE 0.5       /* of the usual length, and of the longest that was made alike */
#define ABORTED_ALONE_SHARE 0.2 /* of the usual length, whatever else was made alike */

static bool holds_several_processes(const struct review *review)
{
    const struct recorded_run *runs = review->runs.items;

    for (size_t i = 0; i < review->runs.count; i++)
        for (size_t k = 0; k < i; k++)
            if (runs[i].configuration == runs[k].configuration &&
                runs[i].snapshot.id->process[0] != '\0' &&
                runs[k].snapshot.id->process[0] != '\0' &&
                !span_equals_ignoring_case(span_of(runs[i].snapshot.id->process),
                                           runs[k].snapshot.id->process))
                return true;
    return false;
}

static void name_games_by_process(struct review *review)
{
    const bool tells_apart = holds_several_processes(review);
    struct recorded_run *runs = review->runs.items;
    const char *common = review->runs.count > 0 ? runs[0].snapshot.id->process : "";

    for (size_t i = 0; i < review->runs.count; i++)
        common =
            span_equals_ignoring_case(span_of(common), runs[i].snapshot.id->process) ? common : "";
    for (size_t i = 0; i < review->runs.count; i++) {
        const char *process = runs[i].snapshot.id->process;

        text_format(runs[i].game, sizeof runs[i].game, "%s",
                    !tells_apart         ? common
                    : process[0] != '\0' ? process
                                         : "unnamed");
    }
}

static struct review_game new_game(const struct review *review, const char *name)
{
    struct review_game game = {.standings =
                                   memory_new(review->names.count, sizeof *game.standings)};

    text_format(game.name, sizeof game.name, "%s", name);
    for (size_t i = 0; i < review->names.count; i++) {
        struct side *side = &game.standings[i].side;

        text_format(side->name, sizeof side->name, "%s",
                    !review->is_lettered    ? review->names.items[i]
                    : i == review->baseline ? "A"
                                            : "B");
        side->typed = review->runs.count == 0 ? review->typed[i] : (struct sample){NAN, NAN, 0};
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

static void side_add(struct side *side, const struct recorded_run *run)
{
    struct run_list *runs = &side->runs;

    runs->items = memory_grow(runs->items, runs->count, &runs->capacity, sizeof *run);
    runs->items[runs->count++] = *run;
}

static void fill_games(struct review *review)
{
    for (size_t i = 0; i < review->game_count; i++)
        for (size_t k = 0; k < review->names.count; k++)
            review->games[i].standings[k].side.runs.count = 0;
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (!run->is_set_aside)
            side_add(&game_named(review, run->game)->standings[run->configuration].side, run);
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
            side_add(&review->overall.standings[i].side, &game->standings[i].side.runs.items[k]);
}

void review_sort_runs(struct review *review)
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
