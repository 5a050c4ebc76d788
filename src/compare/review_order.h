/* The order of a judged review's configurations, and what would change it. */
#ifndef FRAMETAIL_COMPARE_REVIEW_ORDER_H
#define FRAMETAIL_COMPARE_REVIEW_ORDER_H

#include "compare/review.h"

/* What a configuration is ranked by: its mean, or if it lacks some of the baseline's games, the
 * baseline's mean with its own change. */
double review_merit(const struct review *review, const struct review_game *game,
                    size_t configuration, size_t slot);
/* How much faster one configuration is than another, in the compared games that both have. */
double review_lead_pct(const struct review *review, size_t one, size_t other);
/* The configuration that ranks below one, and yet leads it most; the one itself if there is none.
 */
size_t review_find_overtaker(const struct review *review, size_t configuration);
/* The configurations that have a figure in that slot, best first, and those that generate frames
 * after the others. The caller frees them. */
size_t *review_ranking(const struct review *review, const struct review_game *game, size_t slot,
                       size_t *count);
/* How many places a configuration would lose, among those that are ranked with it, if displayed
 * frames were counted. */
size_t review_places_lost(const struct review *review, const struct review_game *game,
                          size_t configuration);
/* Whether it drops many frames, or enough to lose a place. */
bool review_drops_matter(const struct review *review, const struct review_game *game,
                         size_t configuration);
/* Whether that is so of any configuration there. */
bool review_drops_frames(const struct review *review, const struct review_game *game);

#endif
