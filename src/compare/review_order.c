#include "compare/review_order.h"

#include <math.h>

/* A smaller lead in displayed frames changes no order, and nor do fewer dropped ones. */
#define DISPLAYED_LEAST_PCT 1.0

double review_merit(const struct review *review, const struct review_game *game,
                    size_t configuration, size_t slot)
{
    const struct standing *standing = &game->standings[configuration];
    const struct welch_test *test = &standing->contrast.tests[slot];
    const double baseline = standing_mean(&game->standings[review->baseline], slot);

    if (game != &review->overall || standing->games == review->compared_count)
        return test->b.mean;
    return known_or(metric_row(terms_metric(&review->terms, slot))->can_be_zero
                        ? baseline + test->difference
                        : baseline * test->b.mean / test->a.mean,
                    test->b.mean);
}

double review_lead_pct(const struct review *review, size_t one, size_t other)
{
    double logarithms = 0, count = 0;

    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        if (!review_game_is_shared_by(game, one) || !review_game_is_shared_by(game, other))
            continue;
        logarithms += log(standing_mean(&game->standings[one], METRIC_AVG_FPS) /
                          standing_mean(&game->standings[other], METRIC_AVG_FPS));
        count++;
    }
    return count > 0 ? 100 * expm1(logarithms / count) : NAN;
}

size_t review_find_overtaker(const struct review *review, size_t configuration)
{
    const struct standing *standings = review->overall.standings;
    size_t best = configuration;
    double best_pct = 0;

    for (size_t i = 0; review_has_holes(review) && i < review->names.count; i++) {
        const double lead_pct = review_lead_pct(review, i, configuration);

        if (i != review->baseline && standings[i].generates == standings[configuration].generates &&
            lead_pct > best_pct &&
            review_merit(review, &review->overall, i, METRIC_AVG_FPS) <
                review_merit(review, &review->overall, configuration, METRIC_AVG_FPS)) {
            best = i;
            best_pct = lead_pct;
        }
    }
    return best;
}

static bool ranks_before(const struct review *review, const struct review_game *game, size_t slot,
                         size_t one, size_t other)
{
    const double sign = metric_row(terms_metric(&review->terms, slot))->lower_is_better ? -1 : 1;

    if (game->standings[one].generates != game->standings[other].generates)
        return game->standings[other].generates;
    return sign * review_merit(review, game, one, slot) >
           sign * review_merit(review, game, other, slot);
}

size_t *review_ranking(const struct review *review, const struct review_game *game, size_t slot,
                       size_t *count)
{
    size_t *order = memory_new(review->names.count, sizeof *order);

    *count = 0;
    for (size_t i = 0; i < review->names.count; i++) {
        size_t place = *count;

        if (isnan(standing_mean(&game->standings[i], slot)))
            continue;
        for (; place > 0 && ranks_before(review, game, slot, i, order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = i;
        (*count)++;
    }
    return order;
}

size_t review_places_lost(const struct review *review, const struct review_game *game,
                          size_t configuration)
{
    const struct standing *own = &game->standings[configuration];
    const double displayed_fps = review_merit(review, game, configuration, METRIC_DISPLAYED_FPS);
    size_t lost = 0, won = 0;

    if (!(side_dropped_pct(&own->side) > DISPLAYED_LEAST_PCT))
        return 0;
    for (size_t i = 0; i < review->names.count; i++) {
        const double lead_pct =
            100 * (review_merit(review, game, i, METRIC_DISPLAYED_FPS) / displayed_fps - 1);

        if (game->standings[i].generates != own->generates)
            continue;
        if (ranks_before(review, game, METRIC_AVG_FPS, i, configuration))
            won += lead_pct < -DISPLAYED_LEAST_PCT;
        else
            lost += lead_pct > DISPLAYED_LEAST_PCT;
    }
    return lost - MIN(lost, won);
}

bool review_drops_matter(const struct review *review, const struct review_game *game,
                         size_t configuration)
{
    return side_drops_frames(&game->standings[configuration].side) ||
           review_places_lost(review, game, configuration) > 0;
}

bool review_drops_frames(const struct review *review, const struct review_game *game)
{
    for (size_t i = 0; i < review->names.count; i++)
        if (review_drops_matter(review, game, i))
            return true;
    return false;
}
