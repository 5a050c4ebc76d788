#include "compare/review.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    return (struct comparison){
        {game->standings[review->baseline].side, game->standings[configuration].side},
        &review->terms,
        game->standings[configuration].contrast};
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
    for (size_t i = 0; i < review->names.count; i++) {
        const struct standing *standing = &game->standings[i];

        if (comparison_has_slot(&(struct comparison){{standing->side, standing->side},
                                                     &review->terms,
                                                     standing->contrast},
                                slot))
            return true;
    }
    return false;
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
    free(review->games);
    run_list_free(&review->runs);
    strings_free(&review->names);
    messages_free(&review->warnings);
}
