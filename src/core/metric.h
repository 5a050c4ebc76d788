/* The figures of a run that can be required of it and compared. */
#ifndef FRAMETAIL_CORE_METRIC_H
#define FRAMETAIL_CORE_METRIC_H

#include "base/text.h"
#include "core/snapshot.h"

enum metric {
    METRIC_AVG_FPS,
    METRIC_LOW_1,
    METRIC_LOW_01,
    METRIC_HITCHES_PER_MIN,
    METRIC_MAX_MS,
    METRIC_HITCHES,
    METRIC_LATENCY_MS,
    METRIC_GPU_POWER_W,
    METRIC_CPU_POWER_W,
    METRIC_FRAMES_PER_JOULE,
    METRIC_HITCH_MS_PER_S,
    METRIC_ANIMATION_ERROR_MS,
    METRIC_DISPLAYED_FPS,
    METRIC_DROPPED_PCT,
    METRIC_PC_LATENCY_MS,
    METRIC_INPUT_LATENCY_MS,
    METRIC_DISPLAY_LATENCY_MS,
    METRIC_COUNT,
    /* Those before it have places of their own in outputs, and the rest are listed in order. So a
     * new metric goes at the end. */
    METRIC_FIRST_LISTED = METRIC_LATENCY_MS,
    METRIC_FIRST_LATER = METRIC_HITCH_MS_PER_S, /* in CSV, these follow the percentiles */
    /* The percentiles of frame time follow, in thousandths of a percent. They share one row. */
    METRIC_PERCENTILE = METRIC_COUNT,
    METRIC_LAST_PERCENTILE = METRIC_PERCENTILE + 99999
};

/* An output has a slot for each metric of the table, and then one for each chosen percentile. */
#define METRIC_SLOTS_MAX (METRIC_COUNT + PERCENTILES_MAX)

enum metric_unit {
    METRIC_UNIT_NONE,
    METRIC_UNIT_FPS,
    METRIC_UNIT_MS,
    METRIC_UNIT_WATTS,
    METRIC_UNIT_PERCENT
};

/* What a log of samples, and not of every frame, tells of a metric. */
enum from_samples {
    SAMPLES_TELL_NOTHING,
    SAMPLES_TELL_AT_LEAST, /* the true value is no less */
    SAMPLES_TELL_VALUE
};

struct metric_info {
    const char *key;    /* in options, JSON and CSV */
    const char *label;  /* in a table */
    const char *phrase; /* in a sentence */
    const char *chart_title;
    const char *fact_name, *fact_unit; /* for a line in one run's report; NULL for none */
    const char *prometheus_name;       /* a counter's ends in "_total" */
    double prometheus_scale;           /* to the base unit */
    /* If one of several readings may stand for it: which does in this run, or VALUE_COUNT.
     * Pages give the rows of those readings in its place. */
    enum value_kind (*reading_kind)(const struct snapshot *snapshot);
    const char *why_unknown; /* when there are frames and yet no value */
    enum metric_unit unit;
    int decimals;       /* in a gate's finding */
    int table_decimals; /* in tables and charts */
    enum from_samples from_samples;
    bool lower_is_better;
    bool is_compared;
    bool is_charted;     /* in a ranking, beside the average; two sides have all charted */
    bool needs_readings; /* most logs lack it, so tables leave it out when it is unknown */
    bool can_be_zero;    /* so it has no geometric mean */
    bool only_grows;     /* so exceeding a maximum is final, even with frames missing */
};

extern const struct metric_info metric_info[METRIC_COUNT + 1];

struct metric_name {
    char text[64];
};

static inline const struct metric_info *metric_row(enum metric metric)
{
    return &metric_info[MIN(metric, METRIC_PERCENTILE)];
}

/* One of its row's names, with the number in it for a percentile. */
struct metric_name metric_name(enum metric metric, const char *name);

static inline struct metric_name metric_key(enum metric metric)
{
    return metric_name(metric, metric_row(metric)->key);
}

static inline struct metric_name metric_label(enum metric metric)
{
    return metric_name(metric, metric_row(metric)->label);
}

/* Both are false if there is no such metric. */
bool metric_of_key(struct span key, enum metric *metric);
bool metric_of_percentile(double percent, enum metric *metric);

/* Over the frames that count; NAN when unknown. */
double metric_value(const struct snapshot *snapshot, enum metric metric);
/* Why a snapshot with frames has no value for it. */
const char *metric_why_unknown(const struct snapshot *snapshot, enum metric metric);
/* Whether its readings were left out as stale for over half of the counted time. */
bool metric_is_mostly_stale(const struct snapshot *snapshot, enum metric metric);
/* The latency whose mean it is; VALUE_COUNT for any other metric, and for latency_ms. */
enum value_kind metric_own_latency(enum metric metric);
/* The reading that latency_ms stands for in a run; VALUE_COUNT if it has none. */
enum value_kind metric_latency_kind(const struct snapshot *snapshot);

static inline size_t metric_slot_count(const struct percentiles *chosen)
{
    return METRIC_COUNT + chosen->count;
}

enum metric metric_in_slot(const struct percentiles *chosen, size_t slot);
/* A percentile is added to the chosen ones if need be. False if there is no room. */
bool metric_find_slot(struct percentiles *chosen, enum metric metric, size_t *slot);

#endif
