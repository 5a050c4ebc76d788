/* Adding up the pauses between swap chains. */
#include "core/run/pauses.h"
#include "tests/unit/support.h"

static void of_many_pauses_none_is_lost(void **state)
{
    struct pauses pauses = {0};

    (void)state;
    for (int64_t i = 1; i <= 100; i++)
        pauses_add(&pauses, (struct placed_pause){i, (double)(i * 37 % 100 + 1) * 100});

    const struct pause_total total = pauses_total(&pauses, NULL);
    assert_int_equal(total.gaps, 70);
    assert_near(total.gap_s, 70 * 6.55, 1e-9);
    assert_near(total.longest_ms, 10000, 0);
    assert_near(pauses.others.longest_ms, 100 * (100 - PAUSES_PLACED), 0);
}

RUN_TESTS(cmocka_unit_test(of_many_pauses_none_is_lost))
