/* Cutting work into pieces on a full machine. */
#include <sys/resource.h>

#include "os/clock.h"
#include "os/giving_way.h"
#include "tests/unit/support.h"

static long sleeps_so_far(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

static long sleeps_in_a_hundred_pieces(void)
{
    const long before = sleeps_so_far();

    for (int i = 0; i < 100; i++) {
        for (const int64_t end_ns = clock_thread_ns() + NS_PER_MS / 10; clock_thread_ns() < end_ns;)
            continue;
        give_way();
    }
    return sleeps_so_far() - before;
}

static void a_machine_is_full_with_under_half_a_core_idle(void **state)
{
    const double core_pct = 100 / (double)system_cores();

    (void)state;
    giving_way_set_load(100 - 0.4 * core_pct);
    assert_true(giving_way_is_on());
    giving_way_set_load(100 - 0.6 * core_pct);
    assert_false(giving_way_is_on());
    giving_way_set_load(100);
    giving_way_set_load(NAN);
    assert_false(giving_way_is_on());
}

static void only_a_full_machine_gets_rests_and_not_while_the_user_waits(void **state)
{
    (void)state;
    giving_way_set_load(100);
    assert_true(sleeps_in_a_hundred_pieces() >= 90);
    giving_way_set_hurried(true);
    assert_true(sleeps_in_a_hundred_pieces() < 50);
    giving_way_set_hurried(false);
    giving_way_set_load(0);
    assert_true(sleeps_in_a_hundred_pieces() < 50);
}

RUN_TESTS(cmocka_unit_test(a_machine_is_full_with_under_half_a_core_idle),
          cmocka_unit_test(only_a_full_machine_gets_rests_and_not_while_the_user_waits))
