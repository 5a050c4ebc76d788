/* What makes a comparison less than fair, or less than it seems. */
#ifndef FRAMETAIL_COMPARE_WARNINGS_H
#define FRAMETAIL_COMPARE_WARNINGS_H

#include "base/lists.h"
#include "compare/comparison.h"

void comparison_find_warnings(const struct comparison *pair, struct messages *warnings);

#endif
