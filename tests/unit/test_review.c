/* Several configurations and games: pairing, Holm's correction, and patterns of folders. */
#include <stdlib.h>

#include "compare/layout_pattern.h"
#include "compare/review.h"
#include "compare/review_judging.h"
#include "compare/statistics.h"
#include "tests/unit/support.h"

static void holm_gives_the_worked_values(void **state)
{
    double p[] = {0.04, 0.01, NAN, 0.03, 0.005, 0.9};
    static const double wanted[] = {0.12, 0.05, NAN, 0.12, 0.03, 1};

    (void)state;
    holm_correct(p, COUNT_OF(p));
    assert_true(isnan(p[2]));
    for (size_t i = 0; i < COUNT_OF(p); i++)
        if (i != 2)
            assert_near(p[i], wanted[i], 1e-12);
}

/* The ratios are 1.1, 1.2 and 1.3, and t for two degrees of freedom is 4.302653. */
static void games_are_paired_by_their_ratios(void **state)
{
    static const struct sample a[] = {{30, NAN, 1}, {100, NAN, 1}, {400, 2, 3}};
    static const struct sample b[] = {{33, NAN, 1}, {120, NAN, 1}, {520, 9, 3}};
    const struct welch_test test = paired_test_of((struct pairs){a, b, 3, false}, false, 1);

    (void)state;
    assert_near(test.a.mean, 106.265857, 1e-5);
    assert_near(test.change_pct, 19.722, 1e-3);
    assert_near(test.interval_pct[0], -2.717, 2e-2);
    assert_near(test.interval_pct[1], 47.337, 2e-2);
    assert_int_equal(test.b.runs, 5);
    assert_int_equal(test.outcome, OUTCOME_UNCLEAR);
}

static void a_rate_cannot_fall_by_more_than_all_of_it(void **state)
{
    const struct welch_test test =
        welch_test_of((struct sample){60, 30, 2}, (struct sample){40, 1, 2}, false, 1);

    (void)state;
    assert_near(test.interval_pct[0], -100, 1e-9);
    assert_int_equal(welch_gate(&test, 3), STATUS_INCONCLUSIVE);
}

/* Each run is a copy of one with another average, so that a trial needs no frames. */
static bool names_a_winner(struct run_record *model, struct random *random, size_t games,
                           size_t runs, double gain)
{
    struct review review = {.terms = {.tolerance_pct = 1, .allowed_pct = NAN},
                            .has_named_games = true};
    static const char *const game_names[] = {"0", "1", "2", "3"};
    struct run_figures *figures = memory_new(5 * games * runs, sizeof *figures);
    bool has_verdict = false;

    for (size_t i = 0; i < 5 * games * runs; i++) {
        const char name[] = {(char)('a' + i % 5), '\0'};

        figures[i] = model->counted;
        figures[i].values[METRIC_AVG_FPS] =
            60 * (double)(1 + i / 5 % games) * random_normal(random, i % 5 == 4 ? gain : 1, 0.02);
        run_list_append(&review.runs,
                        &(struct recorded_run){.record = model,
                                               .figures = &figures[i],
                                               .configuration = review_configuration(&review, name),
                                               .game = game_names[i / 5 % games]});
    }
    review_judge(&review);
    for (size_t i = 1; i < 5; i++) {
        const enum outcome outcome =
            review.overall.standings[i].contrast.tests[METRIC_AVG_FPS].outcome;

        has_verdict |= outcome == OUTCOME_BETTER || outcome == OUTCOME_WORSE;
    }
    review_free(&review);
    free(figures);
    return has_verdict;
}

static void five_equal_configurations_seldom_have_a_winner(void **state)
{
    enum { TRIALS = 400 };
    struct monitor *monitor = new_monitor();
    struct random random = {16};
    int by_runs = 0, by_games = 0, found = 0;

    (void)state;
    add_frames(monitor, 20, 10);

    const struct snapshot snapshot = main_snapshot(monitor);
    struct run_record *model =
        run_record_new("", &snapshot, &(struct comparison_terms){0}, &(struct gate){0});
    for (int trial = 0; trial < TRIALS; trial++) {
        by_runs += names_a_winner(model, &random, 1, 4, 1);
        by_games += names_a_winner(model, &random, 4, 1, 1);
        found += trial < 20 && names_a_winner(model, &random, 1, 4, 1.15);
    }
    print_message("false winners of %d: %d from runs, %d from games\n", TRIALS, by_runs, by_games);
    assert_in_range(by_runs, 1, TRIALS * 6 / 100);
    assert_in_range(by_games, 1, TRIALS * 6 / 100);
    assert_int_equal(found, 20);
    run_record_free(model);
    monitor_free(monitor);
}

static void a_pattern_matches_whole_names_and_joins_fields(void **state)
{
    static const char *const others[] = {"/Quarry/Capped/x/DLSS/Quality", "Quarry/Unlimited/x/DLSS",
                                         "Quarry/Unlimited/x/DLSS/Quality/old",
                                         "Quarry/unlimited/x/DLSS/Quality", ""};
    const char *pattern = "{game}/Unlimited/*/{config}/{config}/";
    struct layout_match match;
    struct error error;

    (void)state;
    assert_true(layout_pattern_check(pattern, &error));
    assert_true(layout_pattern_match(pattern, span_of("/Quarry 2//Unlimited/x/DLSS + FG/Quality/"),
                                     &match));
    assert_string_equal(match.game, "Quarry 2");
    assert_string_equal(match.configuration, "DLSS + FG Quality");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(layout_pattern_match(pattern, span_of(others[i]), &match));
    assert_false(layout_pattern_check("{game}/run-{config}", &error));
}

RUN_TESTS(cmocka_unit_test(holm_gives_the_worked_values),
          cmocka_unit_test(games_are_paired_by_their_ratios),
          cmocka_unit_test(a_rate_cannot_fall_by_more_than_all_of_it),
          cmocka_unit_test(five_equal_configurations_seldom_have_a_winner),
          cmocka_unit_test(a_pattern_matches_whole_names_and_joins_fields))
