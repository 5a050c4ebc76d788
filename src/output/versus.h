/* A comparison as words and as a page. */
#ifndef FRAMETAIL_OUTPUT_VERSUS_H
#define FRAMETAIL_OUTPUT_VERSUS_H

#include "core/comparison.h"
#include "output/page.h"
#include "output/phrase.h"

/* The answer: "B is 12.5% faster (95%: 9.9% to 15.1%)". */
struct sentence versus_headline(const struct comparison *comparison);
/* What the result says about the limit, given the setting that was lowered; empty for none. */
struct sentence versus_diagnosis(const struct comparison *comparison);
/* The regression gate's finding for one metric. */
struct sentence versus_finding(const struct comparison *comparison, enum metric metric);
/* The comparison's own warnings, and then each run's. */
void versus_warnings(const struct comparison *comparison, struct remarks *warnings);
void versus_page(struct page *page, const struct comparison *comparison);

#endif
