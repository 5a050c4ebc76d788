/* One metric over the builds, with its levels, steps and bad nights. */
#ifndef FRAMETAIL_OUTPUT_TREND_CHART_H
#define FRAMETAIL_OUTPUT_TREND_CHART_H

#include "compare/trend.h"
#include "output/page.h"

/* As SVG in an HTML page, and otherwise in characters. */
void trend_chart_put(struct page *page, const struct trend *trend,
                     const struct trend_series *series, const struct track *track);

#endif
