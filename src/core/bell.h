/* When to ring for a hitch. */
#ifndef FRAMETAIL_CORE_BELL_H
#define FRAMETAIL_CORE_BELL_H

#include "core/snapshot.h"

/* All zeros has not rung. */
struct bell {
    uint64_t run_key;
    int64_t heard_ns; /* on that run's clock: hitches that ended by then are dealt with */
    int64_t quiet_until_ns;
};

/* Call it often, with the caller's clock. What a run had before the first call rings no bell. */
bool bell_is_due(struct bell *bell, const struct snapshot *snapshot, int64_t now_ns);

#endif
