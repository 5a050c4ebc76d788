#include "compare/review_programs.h"

#include <math.h>
#include <stdlib.h>

#include "compare/likeness.h"
#include "core/run/process_name.h"

#define EVERY_CONFIGURATION SIZE_MAX

/* Each configuration has one vote in a game, which its runs share. So a few misfiled logs never
 * outvote another configuration's one right log. */
static double votes_for(const struct review *review, const struct review_game *game,
                        size_t configuration, const char *program)
{
    double votes = 0;

    for (size_t i = 0; i < review->names.count; i++) {
        const struct run_list *runs = &game->standings[i].side.runs;

        for (size_t k = 0;
             (configuration == EVERY_CONFIGURATION || i == configuration) && k < runs->count; k++) {
            const char *own = runs->items[k].record->program;

            votes += own != NULL && process_name_is(own, program) ? 1.0 / (double)runs->count : 0;
        }
    }
    return votes;
}

/* Positive if one program is likelier to be a game's than another: by the votes there, then by
 * having fewer in other games, then by the baseline's. */
static double lead_of(const struct review *review, const struct review_game *game,
                      size_t configuration, const char *one, const char *other)
{
    double leads[3] = {votes_for(review, game, configuration, one) -
                           votes_for(review, game, configuration, other),
                       0,
                       votes_for(review, game, review->baseline, one) -
                           votes_for(review, game, review->baseline, other)};

    for (const struct review_game *each = review->games; each < review->games + review->game_count;
         each++)
        if (each != game)
            leads[1] += votes_for(review, each, configuration, other) -
                        votes_for(review, each, configuration, one);
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (fabs(leads[i]) > 1e-9)
            return leads[i];
    return 0;
}

/* NULL if no run names one, or two are as likely. */
static const char *usual_program(const struct review *review, const struct review_game *game,
                                 size_t configuration)
{
    const char *leader = NULL, *beaten = NULL; /* the latest that did not beat the leader */
    bool is_tied = false;

    for (size_t i = 0; i < review->names.count; i++) {
        const struct run_list *runs = &game->standings[i].side.runs;

        for (size_t k = 0;
             (configuration == EVERY_CONFIGURATION || i == configuration) && k < runs->count; k++) {
            const char *own = runs->items[k].record->program;

            if (own == NULL || (leader != NULL && process_name_is(own, leader)) ||
                (beaten != NULL && process_name_is(own, beaten)))
                continue;

            const double lead =
                leader != NULL ? lead_of(review, game, configuration, own, leader) : 1;
            leader = lead > 0 ? own : leader;
            beaten = lead > 0 ? NULL : own;
            is_tied = lead == 0 || (lead < 0 && is_tied);
        }
    }
    return is_tied ? NULL : leader;
}

/* The usual program for each configuration of each game, game by game. The caller frees the list.
 */
static const char **usual_programs(const struct review *review, bool votes_alone)
{
    const size_t count = review->names.count;
    const char **programs = (const char **)memory_new(review->game_count * count, sizeof *programs);

    for (size_t i = 0; i < review->game_count; i++) {
        const struct review_game *game = &review->games[i];
        const char *common = votes_alone ? NULL : usual_program(review, game, EVERY_CONFIGURATION);

        for (size_t k = 0; k < count; k++)
            programs[i * count + k] = votes_alone ? usual_program(review, game, k) : common;
    }
    return programs;
}

/* A configuration that never has the usual program is a program of its own, and is kept. If all are
 * meant to be, each votes alone. */
void review_set_other_programs_aside(struct review *review)
{
    const bool votes_alone = likeness_compares_programs(&review->terms);
    const char **others = (const char **)memory_new(review->runs.count, sizeof *others);
    bool *has_usual = memory_new(review->names.count, sizeof *has_usual);
    const char **usuals = usual_programs(review, votes_alone);

    for (size_t i = 0; i < review->runs.count; i++) {
        const struct recorded_run *run = &review->runs.items[i];
        const char *own = run->record->program;
        const char *usual = usuals[run->game_index * review->names.count + run->configuration];

        if (own != NULL && usual != NULL && process_name_is(own, usual))
            has_usual[run->configuration] = true;
        else if (own != NULL)
            others[i] = usual;
    }
    for (size_t i = 0; i < review->runs.count; i++) {
        struct recorded_run *run = &review->runs.items[i];

        if (others[i] == NULL || !has_usual[run->configuration])
            continue;
        run->exclusion = EXCLUSION_OTHER_PROGRAM;
        messages_add(&review->warnings, "other-program",
                     "%s was set aside: it is a run of %s, where %s is usual.%s", run->record->name,
                     run->record->program, others[i],
                     votes_alone ? "" : " If that is meant, give --changed program.");
        review_set_subject(review, run->game, run->configuration, &review->warnings,
                           review->warnings.count - 1);
    }
    free((void *)others);
    free((void *)usuals);
    free(has_usual);
}
