#include "compare/review.h"

#include <math.h>
#include <stdlib.h>

size_t review_configuration(struct review *review, const char *name)
{
    char clean[RUN_NAME_SIZE];

    text_clean(clean, sizeof clean, span_of(name));
    return strings_add_once(&review->names, clean);
}

void review_add_run(struct review *review, struct run_record *record, size_t configuration,
                    const char *game)
{
    review->records =
        (struct run_record **)memory_grow((void *)review->records, review->record_count,
                                          &review->record_capacity, sizeof(struct run_record *));
    review->records[review->record_count++] = record;
    strings_add(&review->game_names, game);
    run_list_append(
        &review->runs,
        &(struct recorded_run){.record = record,
                               .figures = &record->counted,
                               .configuration = configuration,
                               .game = review->game_names.items[review->game_names.count - 1]});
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

void review_set_subject(const struct review *review, const char *game, size_t configuration,
                        struct messages *warnings, size_t first)
{
    const char *name = review->overall.standings[configuration].side.name;

    if (review->game_count > 1)
        messages_set_subject(warnings, first, "%s in %s", name, game);
    else
        messages_set_subject(warnings, first, "%s", name);
}

/* What was left out may be the very runs that went wrong, so it stands in the way of a pass. */
const char *review_why_not_whole(const struct review *review, size_t configuration)
{
    static const char *const reasons[] = {
        [EXCLUSION_ABORTED] = "a run is under half as long as the others",
        [EXCLUSION_OTHER_PROGRAM] = "a run of another program was set aside"};

    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++)
        if (run->exclusion != EXCLUSION_NONE && run->configuration == configuration)
            return reasons[run->exclusion];
    if (review->lack[0] != '\0')
        return review->lack;
    for (size_t i = 0; i < review->game_count; i++)
        if (!standing_has_runs(&review->games[i].standings[configuration]))
            return "a game was left out";
    return NULL;
}

enum status review_gate_in_game(const struct review *review, const struct review_game *game,
                                size_t configuration, size_t slot)
{
    const struct welch_test *test = &game->standings[configuration].contrast.tests[slot];

    if (review->overall.standings[configuration].games < 2 ||
        !review_game_is_shared_by(game, configuration) ||
        !welch_is_beyond(test, review->terms.allowed_pct))
        return STATUS_OK;
    return welch_gate(test, review->terms.allowed_pct);
}

bool review_has_holes(const struct review *review)
{
    for (size_t i = 0; i < review->names.count; i++)
        if (review->overall.standings[i].games > 0 &&
            review->overall.standings[i].games < review->compared_count)
            return true;
    return false;
}

bool review_guesses_generation(const struct review *review)
{
    for (size_t i = 0; review->generating.count == 0 && i < review->runs.count; i++)
        if (review->overall.standings[review->runs.items[i].configuration].generates &&
            !review->runs.items[i].record->traits.marks_generated)
            return true;
    return false;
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

bool review_shows_slot(const struct review *review, const struct review_game *game, size_t slot)
{
    return review_has_slot(review, game, slot) &&
           metric_row(terms_metric(&review->terms, slot))->reading_kind == NULL;
}

static void free_game(const struct review *review, struct review_game *game)
{
    for (size_t i = 0; game->standings != NULL && i < review->names.count; i++) {
        run_list_free(&game->standings[i].side.runs);
        free(game->standings[i].contrast.tests);
    }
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
    free(review->limit_findings);
    strings_free(&review->generating);
    strings_free(&review->left_out);
    free(review->games);
    run_list_free(&review->runs);
    for (size_t i = 0; i < review->record_count; i++)
        run_record_free(review->records[i]);
    free((void *)review->records);
    strings_free(&review->game_names);
    strings_free(&review->names);
    messages_free(&review->warnings);
}
