/* What a review found, in the words that its outputs share. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_WORDING_H
#define FRAMETAIL_OUTPUT_COMPARE_WORDING_H

#include "compare/review.h"
#include "output/compare/compare_report.h"

/* What was measured; what that cannot prove, or NULL; and both in one line. */
struct sentence review_words_answer(const struct review *review);
const char *review_words_caution(const struct review *review);
struct sentence review_words_headline(const struct review *review);
/* "Geometric mean of 2 games: Quarry, Tundra", or the name of the one game. */
struct sentence review_words_scope(const struct review *review, const struct review_game *game);
/* The review's own warnings, and then each run's, with its side. */
void review_words_warnings(const struct review *review, struct messages *warnings);
/* The regression gate's finding for one configuration and metric. */
struct sentence review_words_finding(const struct review *review, size_t configuration,
                                     size_t slot);

/* Whether its figures are means over games, and not over runs. */
static inline bool review_words_is_paired(const struct review *review,
                                          const struct review_game *game)
{
    return game == &review->overall && review->shared_count > 1;
}

#endif
