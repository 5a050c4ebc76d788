/* A comparison as words and as a page. */
#ifndef FRAMETAIL_OUTPUT_COMPARE_COMPARE_REPORT_H
#define FRAMETAIL_OUTPUT_COMPARE_COMPARE_REPORT_H

#include "compare/comparison.h"
#include "output/page.h"
#include "output/wording.h"

/* The answer: "B is 12.5% faster (95%: 9.9% to 15.1%)". */
struct sentence compare_report_headline(const struct comparison *comparison);
/* What the result says about the limit, given the setting that was lowered; empty for none. */
struct sentence compare_report_diagnosis(const struct comparison *comparison);
/* The regression gate's finding for one metric. */
struct sentence compare_report_finding(const struct comparison *comparison, size_t slot);
/* "latency rose from 39 to 87 ms"; empty if it changed little, or is unknown. */
struct short_text compare_report_latency(const struct contrast *contrast);
/* In percent, or for what should be low in its own unit. */
struct short_text compare_report_interval(const struct welch_test *test, const char *between);
/* The two halves of the page: the answer with its tests, and the charts with the runs. */
void compare_report_tests(struct page *page, const struct comparison *comparison);
void compare_report_runs(struct page *page, const struct comparison *comparison);
/* A change and its interval, both in per cent unless A is 0. */
struct short_text compare_report_change(const struct welch_test *test);

#endif
