/*
 * What changed at a run's latest mark: the stretch before it against the one since.
 *
 * Each is up to a minute of play. A setting may be changed a little before or after the mark, so
 * the seconds next to the mark are in neither if they are unlike those further off.
 */
#ifndef FRAMETAIL_CORE_MARK_EFFECT_H
#define FRAMETAIL_CORE_MARK_EFFECT_H

#include "core/snapshot.h"

/* A side needs so many seconds for an outcome. */
#define EFFECT_LEAST_S 10

enum effect_outcome {
    EFFECT_TOO_SHORT,
    EFFECT_TOO_VARIED,
    EFFECT_SAME,
    EFFECT_FASTER,
    EFFECT_SLOWER,
    EFFECT_OUTCOME_COUNT
};

/* In JSON. */
extern const char *const effect_outcome_keys[EFFECT_OUTCOME_COUNT];

/* Whatever is unknown is NAN. */
struct effect_side {
    int64_t from_ns, to_ns; /* on the run's clock; both 0 without frames */
    double length_s;        /* less what is left out between those */
    double avg_fps, low_1_fps, max_ms;
    double hitch_ms_per_s; /* against the slower side's average frame time */
    double swing_pct;      /* from its slow seconds' rate to its fast ones' */
    enum verdict limit;
    unsigned stalls; /* sections of loads or stalls that were left out of it */
};

struct mark_effect {
    int64_t mark_ns;
    const char *name; /* of the mark; empty for none */
    struct effect_side before, since;
    enum effect_outcome outcome; /* for the average */
    bool is_late;                /* the frames before the mark were forgotten when it was made */
};

/* False without a mark, or without intervals. The name holds as long as the snapshot does. */
bool mark_effect_of(const struct snapshot *snapshot, struct mark_effect *effect);

static inline double effect_change_pct(double before, double since)
{
    return 100 * (since / before - 1);
}

#endif
