/* What a trend found, in the words that its outputs share. */
#ifndef FRAMETAIL_OUTPUT_TREND_WORDING_H
#define FRAMETAIL_OUTPUT_TREND_WORDING_H

#include "compare/trend.h"
#include "output/wording.h"

/* "build 37", or a name that says so itself. */
struct sentence trend_words_build(const struct trend *trend, size_t build);
/* "Quarry", "Quarry, forest" or "section forest". Empty for the only game as a whole. */
struct sentence trend_words_series(const struct trend *trend, const struct trend_series *series);
/* "average", or for a latency its kind. */
struct metric_name trend_words_metric(const struct trend *trend, const struct trend_series *series,
                                      size_t slot);
/* In percent, or where that cannot be had in the metric's unit. */
struct short_text trend_words_change(double before, double after);
/* "Driver changed from 550 to 555 there"; empty if no note changed near the step. */
struct sentence trend_words_notes(const struct trend *trend, struct step step);
/* "Average fell 3.1% at build 37", and those notes. */
struct sentence trend_words_step(const struct trend *trend, struct step step);
/* The step that matters most, or that there is none. */
struct sentence trend_words_headline(const struct trend *trend);
/* The newest build of a series, if it lies far from its level; else empty. */
struct sentence trend_words_newest(const struct trend *trend, const struct trend_series *series);
/* "avg_fps at most 3% worse", or "low_1 >= 60" */
struct short_text trend_words_requirement(const struct trend *trend,
                                          const struct trend_finding *finding);
struct sentence trend_words_finding(const struct trend *trend, const struct trend_finding *finding);

#endif
