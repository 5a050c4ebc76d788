/* Tests of one metric between two sides. The unit is the run, or the game, and never the frame. */
#ifndef FRAMETAIL_COMPARE_STATISTICS_H
#define FRAMETAIL_COMPARE_STATISTICS_H

#include <math.h>

#include "base/base.h"

#define ALPHA 0.05
#define RUNS_NEEDED_MAX 1000

struct sample {
    double mean;
    double sd; /* NAN for one run */
    size_t runs;
};

#define NO_SAMPLE ((struct sample){NAN, NAN, 0})

enum outcome { OUTCOME_UNCLEAR, OUTCOME_SAME, OUTCOME_BETTER, OUTCOME_WORSE, OUTCOME_COUNT };
extern const char *const outcome_names[OUTCOME_COUNT];

/* Whatever cannot be had is NAN. */
struct welch_test {
    struct sample a, b;
    bool lower_is_better;
    double difference, change_pct;
    double standard_error, score, df, p;
    double interval[2];     /* 95%, of the difference */
    double interval_pct[2]; /* the same as a share of A */
    enum outcome outcome;
    double runs_needed; /* on each side, to settle an unclear outcome */
};

/* Student's t: the chance of a score at least this far from zero, on either side. */
double student_t_two_sided_p(double score, double df);
/* The score whose two-sided chance is p. */
double student_t_critical(double p, double df);

/* The mean is NAN if any value is. */
struct sample sample_of(const double *values, size_t count);
/* Half the width of the 95% interval of its mean. */
double sample_margin(struct sample sample);

struct welch_test welch_test_of(struct sample a, struct sample b, bool lower_is_better,
                                double tolerance_pct);
/* Whether B measured worse than allowed, however unsure that is. */
bool welch_is_beyond(const struct welch_test *test, double allowed_pct);
/* STATUS_OK if B is surely no worse than allowed, STATUS_FAILED if it is worse, or else neither. */
enum status welch_gate(const struct welch_test *test, double allowed_pct);

/* One metric over several games. Each has the same weight. */
struct pairs {
    const struct sample *a, *b; /* one of each for each game */
    size_t count;
    bool is_arithmetic; /* means and differences, for a metric that can be zero; else geometric
                           means and ratios */
};

/* Student's t on the games' log ratios, or on their differences. It needs two games. */
struct welch_test paired_test_of(struct pairs pairs, bool lower_is_better, double tolerance_pct);
/* Holm's correction of so many p-values, in place. One that is NAN counts as a test, and stays. */
void holm_correct(double *p, size_t count);

#endif
