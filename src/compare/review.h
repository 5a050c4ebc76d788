/* Any number of configurations in any number of games, each compared with a baseline. */
#ifndef FRAMETAIL_COMPARE_REVIEW_H
#define FRAMETAIL_COMPARE_REVIEW_H

#include "base/lists.h"
#include "compare/comparison.h"

/* One configuration in one game, or in all of them together. */
struct standing {
    struct side side;
    /* Against the baseline. A test's `b` is its own figure, and the baseline has no more than that.
     */
    struct contrast contrast;
    double corrected_p[METRIC_SLOTS_MAX]; /* by Holm, over the configurations */
};

struct review_game {
    char name[RUN_NAME_SIZE];
    struct standing *standings; /* one for each configuration */
    bool is_shared;             /* every configuration has runs of it */
};

/* The same tests on other frames of the runs. Its sides hold no runs, only how many they were. */
struct review_part {
    const struct review_game *game; /* of a section; NULL for every frame of all games */
    struct review_game tests;       /* under the section's name */
};

struct review {
    /* Set these before review_judge. */
    struct comparison_terms terms;
    struct strings names; /* of the configurations */
    size_t baseline;
    bool is_lettered;       /* sentences call its two sides A and B, not by their names */
    bool has_named_games;   /* else they are told apart by process */
    struct run_list runs;   /* each with its configuration, and its game if they are named */
    char lack[REASON_SIZE]; /* why runs that belong in it are not there, or empty */
    bool lacks_baseline;    /* the one that was meant has no run, and another stands in for it */
    struct sample typed[2]; /* in place of runs */

    struct review_game *games;
    size_t game_count, shared_count;
    struct review_game overall; /* over the shared games */
    struct review_part *parts;  /* once review_judge_parts has been called */
    size_t part_count;
    enum value_kind latency_kind;
    struct messages warnings;
    enum status status;
};

/* The index of the configuration of this name, which is added if it is new. */
size_t review_configuration(struct review *review, const char *name);
/* Sort the runs into games, make the tests in each and over all, and decide the gate. */
void review_judge(struct review *review);
/* A configuration as side B of a comparison with the baseline. */
struct comparison review_pair(const struct review *review, const struct review_game *game,
                              size_t configuration);
/* The configurations that have a figure in that slot, best first. The caller frees them. */
size_t *review_ranking(const struct review *review, const struct review_game *game, size_t slot,
                       size_t *count);
/* Whether outputs give a slot. Typed figures have only the average, and most logs have no readings.
 */
bool review_has_slot(const struct review *review, const struct review_game *game, size_t slot);
/* The regression gate in one of several games, which stands in the way only if it measured worse
 * than allowed. */
enum status review_gate_in_game(const struct review *review, const struct review_game *game,
                                size_t configuration, size_t slot);
void review_free(struct review *review);

static inline double standing_mean(const struct standing *standing, size_t slot)
{
    return standing->contrast.tests[slot].b.mean;
}

static inline bool standing_has_runs(const struct standing *standing)
{
    return standing->side.runs.count + standing->side.typed.runs > 0;
}

static inline bool review_part_is_gated(const struct review *review, const struct review_part *part)
{
    return part->game == NULL || review->terms.judges_each_section;
}

/* Whether its figures are means over games, and not over runs. */
static inline bool review_is_paired(const struct review *review, const struct review_game *game)
{
    return game == &review->overall && review->shared_count > 1;
}

/* Two configurations, in any number of games. Outputs give their tests in full. */
static inline bool review_is_two_sided(const struct review *review)
{
    return review->names.count == 2;
}

static inline struct comparison review_two_sides(const struct review *review,
                                                 const struct review_game *game)
{
    ASSERT(review_is_two_sided(review));
    return review_pair(review, game, 1 - review->baseline);
}

#endif
