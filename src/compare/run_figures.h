/* What is said of a run, in plain values that outlast its monitor. */
#ifndef FRAMETAIL_COMPARE_RUN_FIGURES_H
#define FRAMETAIL_COMPARE_RUN_FIGURES_H

#include "base/lists.h"
#include "core/metric.h"

/* Of some frames of a run: those that count, all of them, or those of a section. */
struct run_figures {
    double values[METRIC_SLOTS_MAX]; /* in the slots of the run's percentiles */
    double duration_s;
    /* These two are of the test as it was made: of every frame, unless --section picks some. */
    double test_s, test_frames;
    enum verdict verdict;
    enum reason reason;
    double verdict_shares[VERDICT_COUNT];
    enum value_kind latency_kind; /* that latency_ms stands for; VALUE_COUNT for none */
    struct latency latencies[LATENCY_KINDS];
    char resolution[NOTE_TEXT_SIZE];
    bool has_resolution;
};

/* What holds for all frames of a run, and how they were measured. */
struct run_traits {
    char process[NAME_SIZE];
    enum series_kind basis;
    bool is_sampled;
    bool marks_generated, has_uneven_presents;
    bool skips_start, has_until, picks_sections;
    struct set_aside set_aside;
    struct display_options display;
    struct percentiles percentiles;
};

/* For these three the snapshot must have frames. */
struct run_figures run_figures_of(const struct snapshot *snapshot);
struct run_traits run_traits_of(const struct snapshot *snapshot);
/* Keys and texts by turns. The caller frees them. */
struct strings run_notes_of(const struct snapshot *snapshot);

/* The text of a note, or NULL. */
const char *run_notes_find(const struct strings *notes, const char *key);
/* A note's text; NULL if it has none, or one that tells nothing. */
const char *run_note_if_telling(const char *key, const char *text);

static inline struct latency run_figures_latency(const struct run_figures *figures,
                                                 enum value_kind kind)
{
    ASSERT(value_is_latency(kind));
    return figures->latencies[kind - VALUE_FIRST_LATENCY];
}

static inline bool run_traits_may_generate(const struct run_traits *traits)
{
    return traits->marks_generated || traits->has_uneven_presents;
}

#endif
