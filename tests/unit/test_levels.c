/* Steps, bad nights and the gate of a series of builds, and the dates that order builds. */
#include "compare/levels.h"
#include "sources/dates.h"
#include "tests/unit/support.h"

#define BUILDS 90
#define TRIALS 200

static const struct level_terms rate = {.most_p = AVERAGE_MOST_P};
static const struct level_terms hitch_time = {
    .can_be_zero = true, .lower_is_better = true, .most_p = OTHERS_MOST_P};

/* 100 FPS with 1% noise. */
static void fill(double *fps, size_t count, uint64_t seed)
{
    struct random random = {seed};

    for (size_t i = 0; i < count; i++)
        fps[i] = random_normal(&random, 100, 1);
}

static void scale(double *fps, size_t first, size_t end, double factor)
{
    for (size_t i = first; i < end; i++)
        fps[i] *= factor;
}

static void add_bad_nights(double *fps, size_t count, uint64_t seed)
{
    struct random random = {~seed};

    for (size_t i = 0; i < count; i++)
        fps[i] *= random_uniform(&random) < 0.03 ? 0.9 : 1;
}

static size_t count_levels(const double *values, size_t count, struct level_terms terms)
{
    struct levels levels = levels_find(values, count, terms);
    const size_t found = levels.count;

    levels_free(&levels);
    return found;
}

static void a_step_is_placed_and_a_bad_night_is_no_step(void **state)
{
    double fps[BUILDS];

    (void)state;
    fill(fps, BUILDS, 1);
    scale(fps, 36, BUILDS, 0.94);
    fps[11] *= 0.9;
    fps[70] *= 0.5;

    struct levels levels = levels_find(fps, BUILDS, rate);
    assert_int_equal(levels.count, 2);
    assert_int_equal(levels.items[1].first, 36);
    assert_near(levels.items[0].median, 100, 0.5);
    assert_near(levels.items[1].median, 94, 0.5);
    assert_near(levels.items[1].p, 0.001, 1e-12);
    assert_near(levels.noise, 0.01, 0.003);
    for (size_t i = 0; i < BUILDS; i++)
        assert_int_equal(levels.is_outlier[i], i == 11 || i == 70);
    assert_int_equal(levels_index_at(&levels, 35), 0);
    assert_int_equal(levels_index_at(&levels, 36), 1);
    levels_free(&levels);
}

static void noise_seldom_alarms_and_a_small_step_is_mostly_found(void **state)
{
    double fps[BUILDS];
    int alarms = 0, found = 0;

    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        fill(fps, BUILDS, seed);
        add_bad_nights(fps, BUILDS, seed);
        alarms += count_levels(fps, BUILDS, rate) > 1;
        scale(fps, BUILDS - 7, BUILDS, 0.97);
        found += count_levels(fps, BUILDS, rate) > 1;
    }
    assert_in_range(alarms, 0, TRIALS / 50);
    assert_in_range(found, TRIALS * 9 / 10, TRIALS);
}

static void a_sure_step_under_two_percent_is_none(void **state)
{
    double fps[40];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(fps); i++)
        fps[i] = (i < 20 ? 100 : 98.5) + 0.01 * (double)(i % 3);
    assert_int_equal(count_levels(fps, COUNT_OF(fps), rate), 1);
    scale(fps, 20, COUNT_OF(fps), 0.99);
    assert_int_equal(count_levels(fps, COUNT_OF(fps), rate), 2);
}

static void a_slowdown_that_was_mended_has_two_steps(void **state)
{
    double fps[BUILDS];

    (void)state;
    fill(fps, BUILDS, 2);
    scale(fps, 40, 46, 0.92);

    struct levels levels = levels_find(fps, BUILDS, rate);
    assert_int_equal(levels.count, 3);
    assert_int_equal(levels.items[1].first, 40);
    assert_int_equal(levels.items[2].first, 46);
    levels_free(&levels);
}

static void six_builds_show_a_plain_step(void **state)
{
    static const double fps[] = {100, 101, 99.5, 80, 80.5, 79};

    (void)state;
    assert_int_equal(count_levels(fps, 6, rate), 2);
    assert_int_equal(count_levels(fps, 5, rate), 1);
    assert_int_equal(count_levels(fps, 1, rate), 1);
}

/* Under vsync a low is 60 or 30, by chance. */
static void a_figure_that_jumps_between_two_values_has_no_steps(void **state)
{
    double fps[BUILDS];
    int alarms = 0;

    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct random random = {seed};

        for (size_t i = 0; i < BUILDS; i++)
            fps[i] = (random_uniform(&random) < 0.3 ? 30 : 60) * random_normal(&random, 1, 0.001);
        alarms += count_levels(fps, BUILDS, rate) > 1;
    }
    assert_in_range(alarms, 0, TRIALS / 20);
}

static void hitches_that_begin_are_a_step_from_zero(void **state)
{
    double ms_per_s[30] = {0};

    (void)state;
    assert_int_equal(count_levels(ms_per_s, 30, hitch_time), 1);
    assert_int_equal(levels_check_newest(ms_per_s, 30, hitch_time, 3).status, STATUS_OK);
    for (size_t i = 20; i < 30; i++)
        ms_per_s[i] = 8 + (double)(i % 2);
    assert_int_equal(levels_check_newest(ms_per_s, 21, hitch_time, 3).status, STATUS_FAILED);

    struct levels levels = levels_find(ms_per_s, 30, hitch_time);
    assert_int_equal(levels.count, 2);
    assert_near(levels.items[0].median, 0, 0);
    assert_near(levels.items[1].median, 8.5, 0);
    levels_free(&levels);
}

static void the_gate_passes_the_unchanged_and_never_a_large_loss(void **state)
{
    double fps[31];
    int passes = 0, failures = 0;

    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        fill(fps, 31, seed);
        add_bad_nights(fps, 31, seed);
        passes += levels_check_newest(fps, 31, rate, 3).status == STATUS_OK;
        fps[30] *= 0.92;
        failures += levels_check_newest(fps, 31, rate, 3).status == STATUS_FAILED;
    }
    assert_in_range(passes, TRIALS * 9 / 10, TRIALS);
    assert_int_equal(failures, TRIALS);
}

static void a_loss_within_the_noise_of_the_limit_neither_passes_nor_fails(void **state)
{
    static const struct {
        double newest_fps;
        enum status status;
    } cases[] = {{104, STATUS_OK},
                 {100, STATUS_INCONCLUSIVE},
                 {95, STATUS_INCONCLUSIVE},
                 {90, STATUS_FAILED}};
    double fps[21];

    (void)state;
    for (size_t i = 0; i < 20; i++)
        fps[i] = i % 2 == 0 ? 98 : 102;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fps[20] = cases[i].newest_fps;
        assert_int_equal(levels_check_newest(fps, 21, rate, 3).status, cases[i].status);
    }
}

static void a_slowdown_fails_until_it_is_accepted(void **state)
{
    struct level_terms accepting = rate;
    double fps[60];

    (void)state;
    fill(fps, 60, 3);
    scale(fps, 30, 50, 0.85);
    for (size_t count = 31; count <= 60; count++)
        assert_int_equal(levels_check_newest(fps, count, rate, 5).status,
                         count <= 50 ? STATUS_FAILED : STATUS_OK);
    assert_int_equal(levels_check_newest(fps, 50, rate, 5).loss_first, 30);
    assert_int_equal(levels_check_newest(fps, 50, rate, 20).level.first, 30);
    accepting.accepted = 30;
    assert_int_equal(levels_check_newest(fps, 32, accepting, 5).status, STATUS_OK);
    assert_int_equal(levels_check_newest(fps, 50, accepting, 5).status, STATUS_OK);
}

static void two_slow_builds_never_become_the_level(void **state)
{
    double fps[15];
    int passes = 0;

    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        fill(fps, COUNT_OF(fps), seed);
        scale(fps, COUNT_OF(fps) - 3, COUNT_OF(fps), 0.9);
        passes += levels_check_newest(fps, COUNT_OF(fps), rate, 3).status != STATUS_FAILED;
    }
    assert_int_equal(passes, 0);
}

static void a_date_with_a_zone_is_the_same_moment_however_it_is_written(void **state)
{
    static const char *const texts[] = {"2026-03-01T12:30:00Z", "2026-03-01T12:30:00.000Z",
                                        "2026-03-01T13:30:00+0100", "2026-03-01 18:00+05:30",
                                        "2026-03-01T04:30:00-08"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(date_of_note_s(texts[i]), 1772368200);
    assert_int_equal(date_of_note_s("2026-03-02") - date_of_note_s("2026-03-01 12:00"), 12 * 3600);
    assert_int_equal(
        date_of_name_s("2001-01-01_00-00-00/FrameView_Game2077.exe_2026_03_01T123000_Log.csv"),
        date_of_note_s("2026-03-01 12:30"));
    assert_int_equal(date_of_note_s("last Tuesday"), 0);
    assert_int_equal(date_of_name_s("2026-03-01_12-30-00/run.csv"), 0);
}

RUN_TESTS(cmocka_unit_test(a_step_is_placed_and_a_bad_night_is_no_step),
          cmocka_unit_test(noise_seldom_alarms_and_a_small_step_is_mostly_found),
          cmocka_unit_test(a_sure_step_under_two_percent_is_none),
          cmocka_unit_test(a_slowdown_that_was_mended_has_two_steps),
          cmocka_unit_test(six_builds_show_a_plain_step),
          cmocka_unit_test(a_figure_that_jumps_between_two_values_has_no_steps),
          cmocka_unit_test(hitches_that_begin_are_a_step_from_zero),
          cmocka_unit_test(the_gate_passes_the_unchanged_and_never_a_large_loss),
          cmocka_unit_test(a_loss_within_the_noise_of_the_limit_neither_passes_nor_fails),
          cmocka_unit_test(a_slowdown_fails_until_it_is_accepted),
          cmocka_unit_test(two_slow_builds_never_become_the_level),
          cmocka_unit_test(a_date_with_a_zone_is_the_same_moment_however_it_is_written))
