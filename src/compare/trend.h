/* Figures over successive builds: a series for each game and named section, and where each changed.
 */
#ifndef FRAMETAIL_COMPARE_TREND_H
#define FRAMETAIL_COMPARE_TREND_H

#include "base/text_index.h"
#include "compare/builds.h"
#include "compare/levels.h"

/* One build of a series. */
struct point {
    size_t build;
    size_t runs;
    const struct build_run *run;     /* the first of them */
    double values[METRIC_SLOTS_MAX]; /* the mean of the runs; NAN if one lacks it */
};

/* One metric of a series, in the builds that have it. */
struct track {
    size_t slot;
    const struct point **points;
    double *values;
    size_t count;
    struct level_terms terms;
    struct levels levels;
    struct text_index routine_notes; /* their keys in lower case; see trend_find_routine_notes */
};

struct trend_series {
    const char *game, *section; /* either may be empty */
    enum frames_kind kind;
    struct point *points;
    size_t count, capacity;
    struct track tracks[METRIC_SLOTS_MAX]; /* that of the average is first */
    size_t track_count;
};

/* How the newest build of a series stands in one metric, or against one of --min and --max. */
struct trend_finding {
    const struct trend_series *series;
    size_t build;
    enum status status;
    bool is_limit;
    bool is_advice; /* about a section that is not gated */

    size_t slot;
    const struct track *track; /* NULL if no build has the metric */
    double value;              /* NAN if it could not be held against a level */
    struct level_check check;
    char reason[REASON_SIZE]; /* why it is inconclusive, or passes unchecked; or empty */

    struct finding_tally worst;
    const char *file; /* of the worst run, or NULL */
};

struct trend {
    /* Set these before trend_find_series. */
    struct comparison_terms terms; /* its `gates` are followed even without a gate */
    struct gate limits;
    enum low_kind lows;
    struct builds builds;   /* oldest first, with their games named */
    size_t accepted;        /* the build with which a new level begins; or 0 */
    char lack[REASON_SIZE]; /* why a run that may be the newest is not among them, or empty */
    char order_doubt[REASON_SIZE]; /* why the last build may not be the newest, or empty */
    struct messages warnings;

    struct trend_series *series;
    size_t series_count, game_count;
    struct trend_finding *findings;
    size_t finding_count;
    enum status status;
};

/* A step into one level of a track. */
struct step {
    const struct trend_series *series;
    const struct track *track;
    size_t level; /* from 1 */
};

/* Make the series, and find their levels. There are none if no run has figures. */
void trend_find_series(struct trend *trend);
/* Those of all series that are shown, the latest first. The caller frees them. */
struct step *trend_steps(const struct trend *trend, size_t *count);
void trend_free(struct trend *trend);

static inline bool trend_has_gate(const struct trend *trend)
{
    return !isnan(trend->terms.allowed_pct) || trend->limits.count > 0;
}

static inline const struct level *step_level(struct step step)
{
    return &step.track->levels.items[step.level];
}

/* The first build of the new level. */
static inline const struct point *step_point(struct step step)
{
    return step.track->points[step_level(step)->first];
}

/* NAN from a level of zero. */
static inline double change_pct_of(double before, double after)
{
    return before > 0 ? 100 * (after / before - 1) : NAN;
}

static inline double step_change_pct(struct step step)
{
    return change_pct_of(step_level(step)[-1].median, step_level(step)->median);
}

static inline bool step_is_worse(struct step step)
{
    return (step_level(step)->median > step_level(step)[-1].median) ==
           step.track->terms.lower_is_better;
}

/* The level that one of a track's builds belongs to. */
static inline double track_level_at(const struct track *track, size_t index)
{
    return track->levels.items[levels_index_at(&track->levels, index)].median;
}

/* As a percentage of the latest level. */
double track_noise_pct(const struct track *track);

#endif
