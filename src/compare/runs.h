/* Recorded runs with their figures, and the sides of a comparison that they make up. */
#ifndef FRAMETAIL_COMPARE_RUNS_H
#define FRAMETAIL_COMPARE_RUNS_H

#include "compare/run_record.h"
#include "compare/statistics.h"
#include "core/loaded_run.h"

/* A configuration drops frames if more than this many in a hundred never reach the screen. */
#define DROPPING_LEAST_PCT 10

/* A run was aborted if it lasts under this share of those that were made like it. */
#define ABORTED_SHARE 0.5

/* Why a run is left out of its configuration. */
enum exclusion { EXCLUSION_NONE, EXCLUSION_ABORTED, EXCLUSION_OTHER_PROGRAM };

/* What the user has said of a configuration's frame generation. */
enum generation { GENERATION_UNDECLARED, GENERATION_ON, GENERATION_OFF };

/* A run in its place in a review. It owns nothing. */
struct recorded_run {
    struct run_record *record;
    const struct run_figures *figures; /* those of the record that are compared */
    size_t configuration;
    const char *game;
    size_t game_index; /* among the review's games, once it has sorted its runs */
    enum exclusion exclusion;
    bool has_other_latency; /* than the kind that is compared */
};

/* All zeros is an empty list. */
struct run_list {
    struct recorded_run *items;
    size_t count, capacity;
};

void run_list_append(struct run_list *runs, const struct recorded_run *run);
void run_list_free(struct run_list *runs);

/* Its runs, or the figures that were typed in for them. */
struct side {
    char name[RUN_NAME_SIZE];
    struct run_list runs; /* none when it was typed in */
    struct sample typed;
    enum generation generation;
};

/* A percentile must be one of those that were chosen. */
double run_value(const struct recorded_run *run, enum metric metric);
/* These two are of the test as it was made: of every frame, unless --section picks some. */
double run_duration_s(const struct recorded_run *run);
double run_frames(const struct recorded_run *run);
/* The median of a figure over a side's runs, of which there is at least one. */
double side_median(const struct side *side, double (*figure)(const struct recorded_run *run));
/* The verdict with the largest share over a side's runs, and that share. */
enum verdict side_verdict(const struct side *side, double *share);
/* That verdict, with no figures. Its reason is a measured one only if it is so in every run. */
struct evidence side_limit(const struct side *side, double *share);
/* How many of its runs have generated frames, or seem to, unless the user has said. */
size_t side_generating_runs(const struct side *side);
/* Whether most do. */
bool side_generates(const struct side *side);
/* Of two sides, the only one that does; else NULL. */
const struct side *side_alone_generating(const struct side *sides);
/* Of those of its runs that tell; NAN if none does. */
double side_dropped_pct(const struct side *side);

static inline bool side_drops_frames(const struct side *side)
{
    return side_dropped_pct(side) > DROPPING_LEAST_PCT;
}

/* The geometric mean of its runs' medians, as of games, and all their samples. */
struct latency side_latency(const struct side *side, enum value_kind kind);
/* A metric over a side's runs. A side that was typed in has only the average. */
struct sample side_sample(const struct side *side, enum metric metric);

/* The runs' mean hitch time of one cause. NAN if none of them has causes. */
double run_list_cause_ms_per_s(const struct run_list *runs, enum cause_kind kind);

#endif
