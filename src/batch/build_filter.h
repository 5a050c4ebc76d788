/* Leaving builds, games and sections out of a trend, by --only and --exclude. */
#ifndef FRAMETAIL_BATCH_BUILD_FILTER_H
#define FRAMETAIL_BATCH_BUILD_FILTER_H

#include "batch/name_filter.h"
#include "compare/trend.h"

/* The games must be named. A build that goes takes its warnings along. False if a pattern matches
 * nothing. */
bool build_filter_apply(const struct name_filter *filter, struct trend *trend, struct error *error);

#endif
