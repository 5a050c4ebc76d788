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
    size_t
        games; /* over all games: those that it shares with the baseline, which its tests are of */
    bool generates; /* by most of its runs in all games, so it is ranked apart */
};

/* How one configuration's runs stand against one of --min and --max. */
struct limit_finding {
    size_t configuration;
    struct finding_tally worst;
    const struct recorded_run *run; /* the worst; NULL if there is none */
};

struct review_game {
    char name[RUN_NAME_SIZE];
    struct standing *standings; /* one for each configuration */
    bool is_shared;             /* every configuration has runs of it */
    bool is_compared;           /* the baseline and another have */
};

/* The same tests on other frames of the runs. Its sides hold no runs, only how many they were. */
struct review_part {
    const struct review_game *game; /* of a section; NULL for every frame of all games */
    struct review_game tests;       /* under the section's name */
};

/* What the outputs and options will need of each run, beyond its figures. */
struct review_needs {
    bool has_charts, has_json;
    bool declares_generation;
    const char *grouping_note; /* whose values will be the configurations; or NULL */
};

struct review {
    /* What its runs point to, with that of runs which were left out. */
    struct run_record **records;
    size_t record_count, record_capacity;
    struct strings game_names;

    /* Set these before review_judge. */
    struct review_needs needs;
    struct comparison_terms terms;
    struct strings names; /* of the configurations */
    size_t baseline;
    struct gate limits;        /* for each run of every other configuration */
    struct strings generating; /* the names of those that the user says generate frames */
    struct strings left_out;   /* the names of those that --only and --exclude took away */
    bool is_lettered;          /* sentences call its two sides A and B, not by their names */
    bool has_named_games;      /* else they are told apart by process */
    struct run_list runs;      /* each with its configuration, and its game if they are named */
    char lack[REASON_SIZE];    /* why runs that belong in it are not there, or empty */
    bool lacks_baseline;       /* the one that was meant has no run, and another stands in for it */
    struct sample typed[2];    /* in place of runs */

    struct review_game *games;
    size_t game_count, compared_count;
    struct review_game overall; /* over the compared games */
    struct review_part *parts;  /* once review_judge_parts has been called */
    size_t part_count;
    struct limit_finding *limit_findings; /* once review_judge_limits has been called */
    size_t limit_finding_count;
    enum value_kind latency_kind;
    struct messages warnings;
    enum status status;
};

/* The index of the configuration of this name, which is added if it is new. */
size_t review_configuration(struct review *review, const char *name);
/* The review takes the record over. The game may be empty. */
void review_add_run(struct review *review, struct run_record *record, size_t configuration,
                    const char *game);
/* A configuration as side B of a comparison with the baseline. */
struct comparison review_pair(const struct review *review, const struct review_game *game,
                              size_t configuration);
/* Whether outputs give a slot. Typed figures have only the average, and most logs have no readings.
 */
bool review_has_slot(const struct review *review, const struct review_game *game, size_t slot);
/* Whether pages give it. They name each latency by its kind. */
bool review_shows_slot(const struct review *review, const struct review_game *game, size_t slot);
/* What a warning about a configuration in a game is about. */
void review_set_subject(const struct review *review, const char *game, size_t configuration,
                        struct messages *warnings, size_t first);
/* Why the runs that count for a configuration may not be all that it had, or NULL. */
const char *review_why_not_whole(const struct review *review, size_t configuration);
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

/* Whether both a configuration and the baseline have runs in a game. */
static inline bool review_game_is_shared_by(const struct review_game *game, size_t configuration)
{
    return game->is_compared && standing_has_runs(&game->standings[configuration]);
}

static inline bool review_has_gate(const struct review *review)
{
    return !isnan(review->terms.allowed_pct) || review->limits.count > 0;
}

static inline bool review_part_is_gated(const struct review *review, const struct review_part *part)
{
    return part->game == NULL || review->terms.judges_each_section;
}

/* Whether its figures are means over games, and not over runs. */
static inline bool review_is_paired(const struct review *review, const struct review_game *game)
{
    return game == &review->overall && review->compared_count > 1;
}

/* Whether the overall figures of some configurations are of other games than those of others. */
bool review_has_holes(const struct review *review);
/* Whether one is ranked apart although neither the user nor its logs say that it generates frames.
 */
bool review_guesses_generation(const struct review *review);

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
