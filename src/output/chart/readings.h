/* One run's animation error and sensors over time, as SVG. */
#ifndef FRAMETAIL_OUTPUT_CHART_READINGS_H
#define FRAMETAIL_OUTPUT_CHART_READINGS_H

#include "core/snapshot.h"
#include "output/page.h"

/* Nothing, unless readings were kept for the whole run. */
void chart_svg_readings(struct page *page, const char *name, const struct snapshot *snapshot);

#endif
