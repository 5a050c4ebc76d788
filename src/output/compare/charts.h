/* The charts of a review. Nothing is written unless the page is HTML. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_CHARTS_H
#define FRAMETAIL_OUTPUT_COMPARE_CHARTS_H

#include "compare/review.h"
#include "output/chart/figure.h"

/* One metric, with a bar for each configuration. */
void review_chart_bars(struct page *page, const struct review *review,
                       const struct review_game *game, size_t slot);
/* Those for the metrics after the average and the lows. */
void review_chart_other_bars(struct page *page, const struct review *review,
                             const struct review_game *game);
/* The frame times of a game's runs over each other. */
void review_chart_overlay(struct page *page, const struct review *review,
                          const struct review_game *game);

#endif
