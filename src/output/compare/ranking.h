/* A review's configurations in the order of their averages. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_RANKING_H
#define FRAMETAIL_OUTPUT_COMPARE_RANKING_H

#include "compare/review.h"
#include "output/page.h"

/* The tables and the charts of one game, or of all. */
void ranking_put(struct page *page, const struct review *review, const struct review_game *game);
/* The overall order, as a sentence. */
void ranking_put_in_words(struct page *page, const struct review *review);
/* What the marks in the tables mean. */
void ranking_put_key(struct page *page, const struct review *review);
/* Why the figures that a game's tables lack are unknown. */
void ranking_put_unknowns(struct page *page, const struct review *review,
                          const struct review_game *game);

#endif
