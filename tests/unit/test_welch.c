/* Welch's test on runs: its worked values, its gate, and how often it cries wolf. */
#include "compare/statistics.h"
#include "tests/unit/support.h"

static struct welch_test of_runs(struct sample a, struct sample b)
{
    return welch_test_of(a, b, false, 1);
}

static void a_clear_gain_has_its_worked_values(void **state)
{
    const struct welch_test test =
        of_runs((struct sample){120, 3, 10}, (struct sample){135, 3.5, 10});

    (void)state;
    assert_near(test.change_pct, 12.5, 1e-9);
    assert_near(test.standard_error, 1.4577, 5e-5);
    assert_near(test.score, 10.2899, 5e-5);
    assert_near(test.df, 17.589, 5e-4);
    assert_near(test.p, 7.2e-9, 5e-11);
    assert_near(test.interval[0], 11.932, 5e-4);
    assert_near(test.interval[1], 18.068, 5e-4);
    assert_int_equal(test.outcome, OUTCOME_BETTER);
}

static void a_score_above_two_is_not_enough(void **state)
{
    const struct welch_test test = of_runs(sample_of((const double[]){118, 120, 122}, 3),
                                           sample_of((const double[]){122, 124, 126}, 3));

    (void)state;
    assert_near(test.score, 2.4495, 5e-5);
    assert_near(test.df, 4, 1e-9);
    assert_near(test.p, 0.0705, 5e-5);
    assert_near(test.interval[0], -0.534, 5e-4);
    assert_int_equal(test.outcome, OUTCOME_UNCLEAR);
    assert_near(test.runs_needed, 5, 0);
}

static void small_missing_and_reversed_evidence_is_named(void **state)
{
    const struct welch_test one_run =
        of_runs(sample_of((const double[]){100}, 1), (struct sample){150, 1, 5});
    const struct welch_test no_spread =
        of_runs(sample_of((const double[]){0.1, 0.1, 0.1}, 3), (struct sample){150, 0, 3});
    const struct welch_test from_none =
        welch_test_of((struct sample){0, 0, 5}, (struct sample){6, 1, 5}, true, 1);

    (void)state;
    assert_int_equal(of_runs((struct sample){100, 0.1, 5}, (struct sample){100.5, 0.1, 5}).outcome,
                     OUTCOME_SAME);
    assert_true(one_run.outcome == OUTCOME_UNCLEAR && isnan(one_run.interval[0]) &&
                one_run.change_pct == 50);
    assert_true(no_spread.outcome == OUTCOME_UNCLEAR && isnan(no_spread.score));
    assert_true(from_none.outcome == OUTCOME_WORSE && isnan(from_none.change_pct));
}

static void the_gate_passes_fails_or_cannot_tell(void **state)
{
    static const struct {
        struct sample b;
        bool lower_is_better;
        enum status status;
    } cases[] = {
        {{99, 0.5, 5}, false, STATUS_OK},
        {{95, 0.5, 5}, false, STATUS_FAILED},
        {{97.5, 0.5, 5}, false, STATUS_INCONCLUSIVE},
        {{95, 9, 5}, false, STATUS_INCONCLUSIVE},
        {{150, NAN, 1}, false, STATUS_INCONCLUSIVE},
        {{95, 0.5, 5}, true, STATUS_OK},
        {{105, 0.5, 5}, true, STATUS_FAILED},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct welch_test test =
            welch_test_of((struct sample){100, 0.5, 5}, cases[i].b, cases[i].lower_is_better, 1);

        assert_int_equal(welch_gate(&test, 3), cases[i].status);
    }
}

static void no_real_change_is_called_one_in_under_six_percent(void **state)
{
    enum { TRIALS = 5000 };
    static const size_t sizes[] = {3, 5, 10};
    struct random random = {42};

    (void)state;
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        int alarms = 0;

        for (int trial = 0; trial < TRIALS; trial++) {
            double runs[20];

            for (size_t i = 0; i < COUNT_OF(runs); i++)
                runs[i] = random_normal(&random, 120, 3);
            const enum outcome outcome =
                of_runs(sample_of(runs, sizes[size]), sample_of(runs + 10, sizes[size])).outcome;
            alarms += outcome == OUTCOME_BETTER || outcome == OUTCOME_WORSE;
        }
        print_message("# %d runs a side: %.1f%% false alarms\n", (int)sizes[size],
                      100.0 * alarms / TRIALS);
        assert_in_range(alarms, TRIALS * 2 / 100, TRIALS * 6 / 100);
    }
}

RUN_TESTS(cmocka_unit_test(a_clear_gain_has_its_worked_values),
          cmocka_unit_test(a_score_above_two_is_not_enough),
          cmocka_unit_test(small_missing_and_reversed_evidence_is_named),
          cmocka_unit_test(the_gate_passes_fails_or_cannot_tell),
          cmocka_unit_test(no_real_change_is_called_one_in_under_six_percent))
