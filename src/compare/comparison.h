/* Two sides of repeated runs, compared metric by metric. */
#ifndef FRAMETAIL_COMPARE_COMPARISON_H
#define FRAMETAIL_COMPARE_COMPARISON_H

#include "base/lists.h"
#include "compare/runs.h"
#include "core/gate/gate.h"

/* What the user says was changed between the sides. B lowered the first two. */
enum changed {
    CHANGED_RESOLUTION,
    CHANGED_TEXTURES,
    CHANGED_PROGRAM,
    CHANGED_GENERATION,
    CHANGED_COUNT
};

/* What the user asks of a comparison. */
struct comparison_terms {
    double tolerance_pct;
    double cap_fps; /* 0 when unknown */
    bool changed[CHANGED_COUNT];
    double allowed_pct; /* for the regression gate; NAN for none */
    struct percentiles percentiles;
    bool gates[METRIC_SLOTS_MAX];
    bool judges_each_section;
    const char *varied_note; /* the key of one in which the sides are meant to differ, or NULL */
    bool is_ranking;         /* there are more than two configurations */
    bool is_of_sections;     /* the sides are two sections of the same runs */
    bool is_bench; /* one bench made all the runs, from commands that are meant to differ */
};

/* Why two sides are not comparable. */
struct unlikeness {
    char text[REASON_SIZE]; /* empty if they are */
    const char *advice;
};

/* How B stands against A, in each slot of a metric that is compared. */
struct contrast {
    struct welch_test tests[METRIC_SLOTS_MAX];
    enum status gate_statuses[METRIC_SLOTS_MAX];
    const char *gate_doubts[METRIC_SLOTS_MAX]; /* why the runs are no evidence, or NULL */
    struct unlikeness unlikeness;
};

/* It owns nothing. */
struct comparison {
    struct side sides[2];
    const struct comparison_terms *terms;
    struct contrast contrast;
};

static inline bool comparison_has_logs(const struct comparison *comparison)
{
    return comparison->sides[0].runs.count > 0 && comparison->sides[1].runs.count > 0;
}

static inline size_t terms_slot_count(const struct comparison_terms *terms)
{
    return metric_slot_count(&terms->percentiles);
}

static inline enum metric terms_metric(const struct comparison_terms *terms, size_t slot)
{
    return metric_in_slot(&terms->percentiles, slot);
}

static inline bool terms_name_metrics(const struct comparison_terms *terms)
{
    return memchr(terms->gates, true, sizeof terms->gates) != NULL;
}

/* The change in frame time that a change in a rate comes to; NAN for what is no frame rate. */
double comparison_frame_time_change_ms(const struct comparison *comparison, size_t slot);
/* Make the tests, and find the doubts that a gate would have. */
void comparison_judge(struct comparison *comparison);

#define GENERATION_CAUTION "Generated frames raise the rate without making the game respond faster."

/* What makes one side, or the two together, less than fair or less than they seem. */
void side_find_warnings(const struct side *side, struct messages *warnings);
void comparison_find_warnings(const struct comparison *pair, struct messages *warnings);
/* Only the one of those about sides that were not interleaved. */
void comparison_warn_of_order(const struct comparison *pair, struct messages *warnings);

/* A run that could not pass a requirement by itself is no evidence here either: give it a doubt. */
void comparison_check_run(struct recorded_run *run, const struct comparison_terms *terms);

#endif
