/* What makes a comparison less than fair, or less than it seems. */
#ifndef FRAMETAIL_CORE_CAVEATS_H
#define FRAMETAIL_CORE_CAVEATS_H

#include "core/comparison.h"

/* The contrasts must have been worked out. */
void caveats_find(const struct comparison *comparison, struct remarks *warnings);

#endif
