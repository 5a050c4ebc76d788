/* Labels in lanes above a chart, each on a line down to its point. None touches another, and no
 * line crosses a label. */
#ifndef FRAMETAIL_OUTPUT_CHART_FLAGS_H
#define FRAMETAIL_OUTPUT_CHART_FLAGS_H

#include "output/chart/figure.h"
#include "output/format.h"

#define FLAGS_MAX 48
#define FLAG_LANE_HEIGHT 16

struct flag {
    double x, y;        /* of its point */
    double left, right; /* of its label and its line */
    int lane;           /* 0 is the highest, so that later flags fit under earlier ones */
    struct short_text label;
    struct sentence details;
};

/* The caller fills in the first three, and leaves the rest zero. */
struct flags {
    double left, right; /* between which labels must lie */
    int lanes_most;

    struct flag items[FLAGS_MAX];
    size_t count;
    int lanes;
};

/* Add the most important first. False if there is no room for it. */
bool flags_add(struct flags *flags, double x, double y, const char *label, const char *details);
/* The lowest lane ends at `bottom`. */
void flags_put(const struct page *page, const struct flags *flags, double bottom);

#endif
