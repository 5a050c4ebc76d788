/* What changed at the latest mark, in words and as a table. */
#ifndef FRAMETAIL_OUTPUT_RUN_EFFECT_WORDING_H
#define FRAMETAIL_OUTPUT_RUN_EFFECT_WORDING_H

#include "core/mark/effect.h"
#include "output/format.h"
#include "output/page.h"

enum effect_figure {
    EFFECT_AVERAGE,
    EFFECT_LOW_1,
    EFFECT_HITCH_TIME,
    EFFECT_LIMIT,
    EFFECT_WORST,
    EFFECT_SWING,
    EFFECT_FIGURE_COUNT
};

struct effect_row {
    const char *label;
    struct short_text before, since, change; /* the last is empty where it says nothing */
};

struct effect_row wording_effect_row(const struct snapshot *snapshot,
                                     const struct mark_effect *effect, enum effect_figure figure);
/* "faster", "too short to tell" */
const char *wording_effect_outcome(const struct mark_effect *effect);
/* What that rests on, in a few words. More frames may come if it `goes_on`. */
struct short_text wording_effect_reason(const struct mark_effect *effect, bool goes_on);

/* Nothing for a run without a mark. */
void effect_put(struct page *page, const struct snapshot *snapshot);

#endif
