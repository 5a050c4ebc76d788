/* The ring between the game's threads and the layer's writer. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "layer/ring.h"

static bool push(int64_t at_ns, bool is_rare)
{
    uint32_t place;

    if (!ring_reserve(1, is_rare, &place)) {
        ring_lose(1, 2);
        return false;
    }
    ring_fill(place, &(struct record){.kind = RECORD_PRESENT, .present.at_ns = at_ns});
    return true;
}

static int64_t fill(void)
{
    int64_t count = 0;

    while (push(count, false))
        count++;
    return count;
}

static void take_presents(int64_t first_ns, int64_t end_ns)
{
    struct record record;

    for (int64_t at_ns = first_ns; at_ns < end_ns; at_ns++) {
        assert_true(ring_take(&record));
        assert_int_equal(record.kind, RECORD_PRESENT);
        assert_int_equal(record.present.at_ns, at_ns);
    }
}

static void take_losses(uint64_t presents)
{
    struct record record;

    assert_true(ring_take(&record));
    assert_int_equal(record.kind, RECORD_DROPPED);
    assert_int_equal(record.dropped.presents, presents);
    assert_int_equal(record.dropped.other_lines, 2 * presents);
}

static int expect_empty(void **state)
{
    struct record record;

    (void)state;
    return ring_take(&record);
}

static void losses_lie_between_the_records_around_them(void **state)
{
    const int64_t count = fill();

    (void)state;
    assert_false(push(-1, false));
    take_presents(0, 10);
    assert_true(push(count, false));
    take_presents(10, count);
    take_losses(2);
    take_presents(count, count + 1);
}

static void losses_that_nothing_follows_come_last(void **state)
{
    (void)state;
    take_presents(0, fill());
    take_losses(1);
}

static void a_full_ring_has_room_for_what_is_rare(void **state)
{
    const int64_t count = fill();

    (void)state;
    assert_true(push(count, true));
    take_presents(0, count);
    take_losses(1);
    take_presents(count, count + 1);
}

static void a_place_that_is_not_filled_yet_holds_back_the_later_ones(void **state)
{
    struct record record;
    uint32_t place;

    (void)state;
    assert_true(ring_reserve(1, false, &place));
    assert_true(push(1, false));
    ring_lose(1, 2);
    assert_false(ring_take(&record));
    ring_fill(place, &(struct record){.kind = RECORD_PRESENT});
    take_presents(0, 2);
    take_losses(1);
}

static void a_child_starts_with_an_empty_ring(void **state)
{
    (void)state;
    fill();
    ring_forget();
    assert_true(push(0, false));
    take_presents(0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(losses_lie_between_the_records_around_them, expect_empty),
        cmocka_unit_test_teardown(losses_that_nothing_follows_come_last, expect_empty),
        cmocka_unit_test_teardown(a_full_ring_has_room_for_what_is_rare, expect_empty),
        cmocka_unit_test_teardown(a_place_that_is_not_filled_yet_holds_back_the_later_ones,
                                  expect_empty),
        cmocka_unit_test_teardown(a_child_starts_with_an_empty_ring, expect_empty),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
