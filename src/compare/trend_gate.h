/* The gate of a trend: the newest build against the level before it, and against absolute limits.
 */
#ifndef FRAMETAIL_COMPARE_TREND_GATE_H
#define FRAMETAIL_COMPARE_TREND_GATE_H

#include "compare/trend.h"

/* Fill in the findings and the status, once the series have their tracks. */
void trend_gate_judge(struct trend *trend);

#endif
