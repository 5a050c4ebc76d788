/* The order of builds: by the dates that their runs or their names carry, or else by name. */
#ifndef FRAMETAIL_BATCH_BUILD_ORDER_H
#define FRAMETAIL_BATCH_BUILD_ORDER_H

#include "compare/trend.h"

/* Put the oldest first, and say if that order is in doubt. The games must be named. */
void build_order_sort(struct trend *trend);
/* For a log that could not be read: the date in its name, or else when it was written; or 0. */
int64_t build_order_guess_date_s(const char *path);
/* Whether two names are alike up to a number that both have. */
bool build_names_are_numbered_alike(const char *a, const char *b);

#endif
