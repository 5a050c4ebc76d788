/* The reasons why a snapshot's frames may not be the whole of the run. With none, it is whole. */
#ifndef FRAMETAIL_CORE_GATE_COMPLETENESS_H
#define FRAMETAIL_CORE_GATE_COMPLETENESS_H

#include "core/snapshot.h"

/* The share of the time asked for that frames must cover. */
#define GATE_LEAST_COVERAGE 0.5
#define DOUBTS_MAX 16

struct doubt {
    char text[NOTE_TEXT_SIZE];
    /* For one that only the watching showed: the note that it must be stored as. Else NULL. */
    const char *note_key;
};

struct completeness {
    double covered_s, asked_s;
    struct doubt doubts[DOUBTS_MAX];
    size_t count;
};

struct completeness completeness_of(const struct snapshot *snapshot);

#endif
