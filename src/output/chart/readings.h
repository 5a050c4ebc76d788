/* A run's sensors and latencies as inline SVG, on the time axis of its frame-time chart. */
#ifndef FRAMETAIL_OUTPUT_CHART_READINGS_H
#define FRAMETAIL_OUTPUT_CHART_READINGS_H

#include "core/snapshot.h"
#include "output/page.h"

/* Nothing, unless the page is HTML and there are readings that were kept for the whole run. */
void chart_readings(struct page *page, const struct snapshot *snapshot);

#endif
