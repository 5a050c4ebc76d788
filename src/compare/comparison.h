/* Two sides of repeated runs, compared metric by metric. */
#ifndef FRAMETAIL_COMPARE_COMPARISON_H
#define FRAMETAIL_COMPARE_COMPARISON_H

#include "base/lists.h"
#include "compare/runs.h"
#include "core/gate/gate.h"

/* Why two sides are not comparable. */
struct unlikeness {
    char text[REASON_SIZE]; /* empty if they are */
    const char *advice;
};

/* How B stands against A, in each slot of a metric that is compared. */
struct contrast {
    struct welch_test *tests; /* a standing owns them; a review can have thousands */
    enum status gate_statuses[METRIC_SLOTS_MAX];
    const char *gate_doubts[METRIC_SLOTS_MAX]; /* why the runs are no evidence, or NULL */
    struct unlikeness unlikeness;
};

/* It owns nothing. */
struct comparison {
    struct side sides[2];
    const struct comparison_terms *terms;
    struct contrast contrast;
};

static inline bool comparison_has_logs(const struct comparison *comparison)
{
    return comparison->sides[0].runs.count > 0 && comparison->sides[1].runs.count > 0;
}

/* The change in frame time that a change in a rate comes to; NAN for what is no frame rate. */
double comparison_frame_time_change_ms(const struct comparison *comparison, size_t slot);
/* Make the tests, and find the doubts that a gate would have. */
void comparison_judge(struct comparison *comparison);

#define GENERATION_CAUTION "Generated frames raise the rate without making the game respond faster."

/* What makes one side, or the two together, less than fair or less than they seem. */
void side_find_warnings(const struct side *side, struct messages *warnings);
void comparison_find_warnings(const struct comparison *pair, struct messages *warnings);
/* Only the one of those about sides that were not interleaved. */
void comparison_warn_of_order(const struct comparison *pair, struct messages *warnings);

#endif
