/* What the user asks of a comparison or a trend. */
#ifndef FRAMETAIL_COMPARE_TERMS_H
#define FRAMETAIL_COMPARE_TERMS_H

#include "core/metric.h"

/* What the user says was changed between the sides. B lowered the first two. */
enum changed {
    CHANGED_RESOLUTION,
    CHANGED_TEXTURES,
    CHANGED_PROGRAM,
    CHANGED_GENERATION,
    CHANGED_COUNT
};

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

#endif
