/* Which runs of bare numbers are doubted as milliseconds. */
#include "core/unit_doubt.h"
#include "tests/unit/support.h"

/* 500 uneven frames around a mean, written in a unit, as intervals or as a clock. */
static enum unit_doubt doubt_of(double mean_ms, double per_ms, bool is_clock)
{
    struct unit_signs signs = {0};
    double clock_ms = 0;

    for (int i = 0; i < 500; i++) {
        const double ms = mean_ms * (1 + (i * 7 % 11 - 5) * 0.02);
        clock_ms += ms;
        unit_signs_add(&signs, interval_from_ms((is_clock ? clock_ms : ms) * per_ms));
    }
    return unit_doubt_of(&signs);
}

static void test_milliseconds_are_plausible(void **state)
{
    (void)state;
    assert_int_equal(doubt_of(0.2, 1, false), UNIT_PLAUSIBLE);
    assert_int_equal(doubt_of(16.7, 1, false), UNIT_PLAUSIBLE);
    assert_int_equal(doubt_of(100, 1, false), UNIT_PLAUSIBLE);
}

static void test_other_units_are_doubted(void **state)
{
    (void)state;
    assert_int_equal(doubt_of(4, 1e-3, false), UNIT_SECONDS);
    assert_int_equal(doubt_of(100, 1e-3, false), UNIT_SECONDS);
    assert_int_equal(doubt_of(2, 1e3, false), UNIT_MICROSECONDS);
    assert_int_equal(doubt_of(0.9, 1e3, false), UNIT_MICROSECONDS);
    assert_int_equal(doubt_of(0.15, 1e3, false), UNIT_MICROSECONDS);
    assert_int_not_equal(doubt_of(2, 1e6, false), UNIT_PLAUSIBLE);
}

static void test_a_clock_is_doubted_in_any_unit(void **state)
{
    (void)state;
    assert_int_equal(doubt_of(5, 1e-3, true), UNIT_CLOCK);
    assert_int_equal(doubt_of(5, 1, true), UNIT_CLOCK);
    assert_int_equal(doubt_of(5, 1e3, true), UNIT_CLOCK);
}

RUN_TESTS(cmocka_unit_test(test_milliseconds_are_plausible),
          cmocka_unit_test(test_other_units_are_doubted),
          cmocka_unit_test(test_a_clock_is_doubted_in_any_unit))
