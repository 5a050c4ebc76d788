/* What a review found, in the words that its outputs share. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_WORDING_H
#define FRAMETAIL_OUTPUT_COMPARE_WORDING_H

#include "compare/review.h"
#include "output/page.h"
#include "output/wording.h"

/* What was measured; what that cannot prove, or NULL; and both in one line. */
struct sentence review_words_answer(const struct review *review);
const char *review_words_caution(const struct review *review);
struct sentence review_words_headline(const struct review *review);
/* What two sides show about the limit, given the setting that was lowered; empty for none. */
struct sentence review_words_diagnosis(const struct review *review);
/* "PC latency rose from 39 to 87 ms"; empty if it changed little, or is unknown. */
struct short_text review_words_latency(const struct review *review, const struct comparison *pair);
/* In percent, or for what should be low in its own unit. */
struct short_text review_words_interval(const struct welch_test *test, const char *between);
/* These three are for tables, in which a question mark stands for unknown. */
struct short_text review_words_cell(double value, struct short_text text);
struct short_text review_words_p(double p);
struct short_text review_words_interval_cell(const struct page *page,
                                             const struct welch_test *test);
struct short_text review_words_dropped(const struct standing *standing);
/* That it ranks above a faster one, or empty. */
struct sentence review_words_overtaker(const struct review *review, size_t configuration);
/* "Geometric mean of 2 games: Quarry, Tundra", or the name of the one game. */
struct sentence review_words_scope(const struct review *review, const struct review_game *game,
                                   enum metric metric);
/* The name of a section, after that of its game if there are several. */
struct sentence review_words_part(const struct review *review, const struct review_part *part);
/* What does not count in the runs, added up; empty for nothing. */
struct sentence review_words_set_aside(const struct review *review);
/* The review's own warnings, and then each run's, with its side. */
void review_words_warnings(const struct review *review, struct messages *warnings);
/* The regression gate's finding for one configuration and metric. */
struct sentence review_words_finding(const struct review *review, size_t configuration,
                                     size_t slot);
/* The same for one of --min and --max. */
struct sentence review_words_limit(const struct review *review, const struct limit_finding *limit);

#endif
