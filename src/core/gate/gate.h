/* Requirements on a run's totals. Missing evidence never passes one. */
#ifndef FRAMETAIL_CORE_GATE_GATE_H
#define FRAMETAIL_CORE_GATE_GATE_H

#include "core/metric.h"
#include "core/snapshot.h"

#define REQUIREMENTS_MAX 32
/* The share of the time asked for that frames must cover. */
#define GATE_LEAST_COVERAGE 0.5

/* The key of the note that says how a launched game failed. */
#define GAME_FAILURE_NOTE "Game failure"
/* The key of the note that says why a live test lacked frames, which its log alone cannot show. */
#define INCOMPLETE_TEST_NOTE "Incomplete test"

struct requirement {
    enum metric metric;
    bool is_maximum;
    double limit;
};

struct gate {
    struct requirement requirements[REQUIREMENTS_MAX];
    size_t count;
};

struct finding {
    struct requirement requirement;
    double measured;    /* NAN when unknown */
    enum status status; /* STATUS_OK, STATUS_FAILED or STATUS_INCONCLUSIVE */
    const char *reason; /* why it is inconclusive, else NULL */
};

struct gate_result {
    struct finding findings[REQUIREMENTS_MAX];
    size_t count;
    enum status status;
    /* Of a whole test: what was judged, or empty, and for how long it has frames. */
    char source[2 * NAME_SIZE];
    double covered_s, asked_s;
    const char *shortfall; /* why the frames do not fill that time, or NULL */
    double exit_s; /* a long time without frames before the game ended, which was allowed; or 0 */
};

/* `doubt` says why the frames may not be the whole run, or is NULL. The result points to it. */
struct gate_result gate_judge(const struct gate *gate, const struct snapshot *snapshot,
                              const char *doubt);

/* Make every finding inconclusive, even a failure, since it may be another program's. */
void gate_withdraw(struct gate_result *result, const char *reason);
/* Put in a larger count. A maximum that it exceeds fails. */
void finding_set_measured(struct finding *finding, double measured);
/* The share of the time asked for that the frames cover; NAN when nothing was judged. */
double gate_coverage(const struct gate_result *result);

/* The graver of two statuses: unusable, then failed, then inconclusive. */
enum status status_graver(enum status a, enum status b);

#endif
