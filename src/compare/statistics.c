#include "compare/statistics.h"

#include <math.h>
#include <stdlib.h>

#define POWER_SCORE 0.8416 /* four chances in five that so many runs will do */
#define FRACTION_MOST_TERMS 20000
#define BISECTIONS 60

const char *const outcome_names[OUTCOME_COUNT] = {"unclear", "same", "better", "worse"};

static double off_zero(double value)
{
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* The incomplete beta function's continued fraction (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x)
{
    double value = 1, c = 1, d = 0;

    for (int term = 1; term < FRACTION_MOST_TERMS; term++) {
        const double m = floor(term / 2.0);
        const double above = term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
        const double numerator = above * x / ((a + term - 1) * (a + term));

        d = 1 / off_zero(1 + numerator * d);
        c = off_zero(1 + numerator / c);
        value *= c * d;
        if (fabs(c * d - 1) < 1e-15)
            break;
    }
    return 1 / value;
}

double student_t_two_sided_p(double score, double df)
{
    const double a = df / 2, b = 0.5;
    const double x = df / (df + score * score);
    const double rest = score * score / (df + score * score);
    const double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest));

    /* The fraction converges quickly on one side only; symmetry gives the other. */
    if (x < (a + 1) / (a + b + 2))
        return front * beta_fraction(a, b, x) / a;
    return 1 - front * beta_fraction(b, a, rest) / b;
}

double student_t_critical(double p, double df)
{
    double low = 0, high = 1;

    while (student_t_two_sided_p(high, df) > p) {
        low = high;
        high *= 2;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;

        if (student_t_two_sided_p(middle, df) > p)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

struct sample sample_of(const double *values, size_t count)
{
    double offsets = 0, squares = 0;

    /* Measured from the first, so that equal values have a spread of exactly zero. */
    for (size_t i = 0; i < count; i++)
        offsets += values[i] - values[0];
    const double mean = count > 0 ? values[0] + offsets / (double)count : NAN;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (struct sample){mean, count > 1 ? sqrt(squares / (double)(count - 1)) : NAN, count};
}

double sample_margin(struct sample sample)
{
    const double runs = (double)sample.runs;

    return sample.runs > 1 ? student_t_critical(ALPHA, runs - 1) * sample.sd / sqrt(runs) : NAN;
}

/* The arguments are the variance of each side's mean, and its runs. */
static double welch_df(double a, double a_runs, double b, double b_runs)
{
    return (a + b) * (a + b) / (a * a / (a_runs - 1) + b * b / (b_runs - 1));
}

/* The fewest runs at which this difference would stand out, or be seen to be within tolerance. */
static double runs_to_settle(const struct welch_test *test, double tolerance)
{
    const double a = test->a.sd * test->a.sd, b = test->b.sd * test->b.sd;
    const double room = fmax(fabs(test->difference), tolerance - fabs(test->difference));

    for (size_t runs = MIN(test->a.runs, test->b.runs) + 1; runs <= RUNS_NEEDED_MAX; runs++) {
        const double n = (double)runs;
        const double score = room / sqrt((a + b) / n) - POWER_SCORE;

        if (score > 0 && student_t_two_sided_p(score, welch_df(a, n, b, n)) < ALPHA)
            return n;
    }
    return NAN;
}

struct welch_test welch_test_of(struct sample a, struct sample b, bool lower_is_better,
                                double tolerance_pct)
{
    const double pct_per_unit = a.mean > 0 ? 100 / a.mean : NAN;
    const double a_variance = a.sd * a.sd / (double)a.runs,
                 b_variance = b.sd * b.sd / (double)b.runs;
    const double tolerance = a.mean * tolerance_pct / 100;
    struct welch_test test = {
        .a = a,
        .b = b,
        .lower_is_better = lower_is_better,
        .difference = b.mean - a.mean,
        .change_pct = (b.mean - a.mean) * pct_per_unit,
        .standard_error = a.runs > 1 && b.runs > 1 ? sqrt(a_variance + b_variance) : NAN,
        .score = NAN,
        .df = NAN,
        .p = NAN,
        .interval = {NAN, NAN},
        .interval_pct = {NAN, NAN},
        .runs_needed = NAN,
    };

    if (!(test.standard_error > 0))
        return test;
    test.score = fabs(test.difference) / test.standard_error;
    test.df = welch_df(a_variance, (double)a.runs, b_variance, (double)b.runs);
    test.p = student_t_two_sided_p(test.score, test.df);

    const double margin = student_t_critical(ALPHA, test.df) * test.standard_error;
    for (size_t end = 0; end < 2; end++) {
        /* No metric can fall below zero. */
        test.interval[end] =
            end == 0 ? fmax(test.difference - margin, -a.mean) : test.difference + margin;
        test.interval_pct[end] = test.interval[end] * pct_per_unit;
    }
    if (fabs(test.difference) + margin <= tolerance)
        test.outcome = OUTCOME_SAME;
    else if (fabs(test.difference) > margin)
        test.outcome = (test.difference < 0) == lower_is_better ? OUTCOME_BETTER : OUTCOME_WORSE;
    else
        test.runs_needed = runs_to_settle(&test, tolerance);
    return test;
}

bool welch_is_beyond(const struct welch_test *test, double allowed_pct)
{
    const double gain = test->lower_is_better ? -test->difference : test->difference;

    return gain < -test->a.mean * allowed_pct / 100;
}

enum status welch_gate(const struct welch_test *test, double allowed_pct)
{
    const double allowed = test->a.mean * allowed_pct / 100;
    const double least = test->lower_is_better ? -test->interval[1] : test->interval[0];
    const double most = test->lower_is_better ? -test->interval[0] : test->interval[1];

    if (least > -allowed)
        return STATUS_OK;
    return welch_is_beyond(test, allowed_pct) && most < 0 ? STATUS_FAILED : STATUS_INCONCLUSIVE;
}

static double scaled(const struct pairs *pairs, double value)
{
    return pairs->is_arithmetic ? value : log(value);
}

static struct sample mean_over_games(const struct pairs *pairs, const struct sample *games)
{
    struct sample mean = {0, NAN, 0};

    for (size_t i = 0; i < pairs->count; i++) {
        mean.mean += scaled(pairs, games[i].mean) / (double)pairs->count;
        mean.runs += games[i].runs;
    }
    mean.mean = pairs->is_arithmetic ? mean.mean : exp(mean.mean);
    return mean;
}

static struct sample changes_of(const struct pairs *pairs)
{
    double *changes = memory_new(pairs->count, sizeof *changes);

    for (size_t i = 0; i < pairs->count; i++)
        changes[i] = scaled(pairs, pairs->b[i].mean) - scaled(pairs, pairs->a[i].mean);

    const struct sample sample = sample_of(changes, pairs->count);
    free(changes);
    return sample;
}

struct welch_test paired_test_of(struct pairs pairs, bool lower_is_better, double tolerance_pct)
{
    ASSERT(pairs.count >= 2);

    const struct sample a = mean_over_games(&pairs, pairs.a), changes = changes_of(&pairs);
    const double error = changes.sd / sqrt((double)pairs.count), margin = sample_margin(changes);
    /* With no spread in the samples, this gives the change and leaves the rest unknown. */
    struct welch_test test =
        welch_test_of(a, mean_over_games(&pairs, pairs.b), lower_is_better, tolerance_pct);

    if (!(error > 1e-12))
        return test;
    test.standard_error = pairs.is_arithmetic ? error : error * test.b.mean;
    test.score = fabs(changes.mean) / error;
    test.df = (double)pairs.count - 1;
    test.p = student_t_two_sided_p(test.score, test.df);
    for (size_t end = 0; end < 2; end++) {
        const double change = changes.mean + (end == 0 ? -margin : margin);

        test.interval[end] = pairs.is_arithmetic ? fmax(change, -a.mean) : a.mean * expm1(change);
        test.interval_pct[end] = a.mean > 0 ? 100 * test.interval[end] / a.mean : NAN;
    }
    if (fabs(test.interval_pct[0]) <= tolerance_pct && fabs(test.interval_pct[1]) <= tolerance_pct)
        test.outcome = OUTCOME_SAME;
    else if (test.p < ALPHA)
        test.outcome = (test.difference < 0) == lower_is_better ? OUTCOME_BETTER : OUTCOME_WORSE;
    return test;
}

/* The k-th least is multiplied by the number from it on, and none may fall below an earlier one. */
void holm_correct(double *p, size_t count)
{
    double *plain = memory_copy(p, count, sizeof *p);

    for (size_t i = 0; i < count; i++) {
        size_t rest = 0;

        for (size_t k = 0; k < count; k++)
            rest += !(plain[k] < plain[i]);
        for (size_t k = 0; k < count; k++)
            if (plain[k] >= plain[i])
                p[k] = fmax(p[k], fmin((double)rest * plain[i], 1));
    }
    free(plain);
}
