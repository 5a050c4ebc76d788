/* Whether another program got in the way of a run. */
#ifndef FRAMETAIL_CORE_CAUSE_DISTURBANCE_H
#define FRAMETAIL_CORE_CAUSE_DISTURBANCE_H

#include "core/snapshot.h"

/* That program's name, which points into the snapshot; NULL if none did, or if it was not probed.
 */
const char *disturbance_culprit(const struct snapshot *snapshot);

#endif
