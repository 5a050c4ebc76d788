/* The order of builds: by the dates that their runs carry, or else by name. */
#ifndef FRAMETAIL_BATCH_BUILD_ORDER_H
#define FRAMETAIL_BATCH_BUILD_ORDER_H

#include "compare/builds.h"

/* Oldest first. */
void build_order_sort(struct builds *builds, struct messages *warnings);
/* For a log that could not be read: the date in its name, or else when it was written; or 0. */
int64_t build_order_guess_date_s(const char *path);

#endif
