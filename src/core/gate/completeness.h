/* Whether a snapshot's frames are the whole of the run that was asked for. */
#ifndef FRAMETAIL_CORE_GATE_COMPLETENESS_H
#define FRAMETAIL_CORE_GATE_COMPLETENESS_H

#include "core/snapshot.h"

/* The share of the time asked for that frames must cover. */
#define GATE_LEAST_COVERAGE 0.5

/* The key of the note that says how a launched game failed. */
#define GAME_FAILURE_NOTE "Game failure"
/* The key of the note that says why a live test lacked frames, which its log alone cannot show. */
#define INCOMPLETE_TEST_NOTE "Incomplete test"

/* Its texts hold as long as the snapshot does. */
struct completeness {
    double covered_s, asked_s;
    const char *shortfall; /* why the frames do not fill that time, or NULL */
    const char *doubt;     /* that, or any other reason why frames may be missing; or NULL */
    double exit_s; /* a long time without frames before the game ended, which was allowed; or 0 */
};

struct completeness completeness_of(const struct snapshot *snapshot);

#endif
