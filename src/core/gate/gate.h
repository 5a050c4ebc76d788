/* Requirements on a run's totals. Missing evidence never passes one. */
#ifndef FRAMETAIL_CORE_GATE_GATE_H
#define FRAMETAIL_CORE_GATE_GATE_H

#include "core/gate/completeness.h"
#include "core/metric.h"

#define REQUIREMENTS_MAX 32
#define REASON_SIZE 400

struct requirement {
    enum metric metric;
    bool is_maximum;
    double limit;
};

struct gate {
    struct requirement requirements[REQUIREMENTS_MAX];
    size_t count;
    bool judges_each_section; /* the options must then keep sections */
};

struct finding {
    struct requirement requirement;
    double measured;                    /* NAN when unknown */
    enum status status;                 /* STATUS_OK, STATUS_FAILED or STATUS_INCONCLUSIVE */
    char reason[REASON_SIZE];           /* why it is inconclusive, else empty */
    char scope[SECTION_NAME_SIZE + 48]; /* of which frames that is, if others were judged too */
    struct latency latency;             /* it has no samples unless a latency was measured */
    enum value_kind latency_kind;
};

struct gate_result {
    struct finding findings[REQUIREMENTS_MAX];
    size_t count;
    enum status status;
    char source[2 * NAME_SIZE]; /* what was judged, or empty */
    struct completeness completeness;
};

/* A guess never helps: without --section, a requirement must hold on what counts and on every
 * frame. A finding is that of the worse. */
struct gate_result gate_judge(const struct gate *gate, const struct snapshot *snapshot);
/* One requirement, on what counts alone. */
struct finding requirement_judge(struct requirement requirement, const struct snapshot *snapshot);
/* Whether a run could pass at all. It is judged as a requirement that any average meets. */
struct finding gate_judge_whole(const struct snapshot *snapshot);

/* One requirement over several runs. All zeros has seen none. */
struct finding_tally {
    struct finding finding; /* the gravest, or else that with the worst figure */
    size_t runs, failed;
};

/* True if this finding is now the tally's. */
bool finding_tally_add(struct finding_tally *tally, const struct finding *finding);
/* End a tally. `doubt` says why runs may be missing, or is NULL; a tally without runs needs one. */
void finding_tally_doubt(struct finding_tally *tally, struct requirement requirement,
                         const char *doubt);

/* The share of the time asked for that the frames cover; NAN when nothing was judged. */
double gate_coverage(const struct gate_result *result);

/* The graver of two statuses: unusable, then failed, then inconclusive. */
enum status status_graver(enum status a, enum status b);

#endif
