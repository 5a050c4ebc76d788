/* Time in which another window is in front, with frames that arrive once a second. */
#include "core/run/focus.h"
#include "tests/unit/support.h"

#define GAME 7
#define BROWSER 9
#define FRAME_NS (20 * NS_PER_MS)

struct evening {
    struct front_change changes[4];
    int64_t freeze_at_ns, freeze_ns;
};

static struct monitor *watch(const struct evening *evening)
{
    const struct stream_id id = id_of("game.exe", GAME);
    struct monitor *monitor = new_monitor();
    struct focus focus = {0};
    int64_t drawn_ns = 0;

    for (int64_t now_ns = 0; now_ns <= 30 * NS_PER_S; now_ns += 100 * NS_PER_MS) {
        for (size_t i = 0; i < COUNT_OF(evening->changes); i++)
            if (evening->changes[i].at_ns == now_ns)
                focus_set_front(&focus, evening->changes[i].pid, now_ns);
        while (now_ns % NS_PER_S == 0) {
            const int64_t length_ns =
                drawn_ns == evening->freeze_at_ns && drawn_ns > 0 ? evening->freeze_ns : FRAME_NS;
            const struct frame frame = frame_of(ns_to_ms(length_ns), NAN);
            struct log_event event;

            if (drawn_ns + length_ns > now_ns)
                break;
            drawn_ns += length_ns;
            if (focus_add_frame(&focus, &id, &frame, now_ns, &event))
                monitor_event(monitor, &event);
            monitor_add(monitor, &id, &frame);
        }
    }
    return monitor;
}

static double set_aside_s(struct evening evening)
{
    struct monitor *monitor = watch(&evening);
    const struct snapshot snapshot = main_snapshot(monitor);
    const double aside_s = snapshot_set_aside_s(&snapshot);

    monitor_free(monitor);
    return aside_s;
}

static void the_frames_drawn_behind_another_window_are_set_aside(void **state)
{
    struct monitor *monitor = watch(&(struct evening){.changes = {{0, GAME},
                                                                  {10300 * NS_PER_MS, BROWSER},
                                                                  {12 * NS_PER_S, 0},
                                                                  {15700 * NS_PER_MS, GAME}}});
    const struct snapshot snapshot = main_snapshot(monitor);

    (void)state;
    assert_int_equal(snapshot_section_count(&snapshot), 3);

    const struct section *behind = account_section(snapshot.account, 1);
    assert_int_equal(behind->kind, SECTION_BACKGROUND);
    assert_true(behind->is_known && !section_counts(behind));
    assert_int_equal(behind->from_ns, 10300 * NS_PER_MS);
    assert_int_equal(behind->to_ns, 15700 * NS_PER_MS);
    monitor_free(monitor);
}

static void a_program_that_has_not_been_in_front_is_not_behind(void **state)
{
    (void)state;
    assert_near(set_aside_s((struct evening){.changes = {{0, BROWSER}, {20 * NS_PER_S, GAME}}}), 0,
                0);
}

static void a_look_away_does_not_excuse_a_freeze_but_a_minimised_game_has_none(void **state)
{
    struct evening evening = {
        {{0, GAME}, {14 * NS_PER_S, BROWSER}, {15 * NS_PER_S, GAME}}, 10 * NS_PER_S, 6 * NS_PER_S};

    (void)state;
    assert_near(set_aside_s(evening), 0, 0);
    evening.changes[1].at_ns = 10100 * NS_PER_MS;
    assert_near(set_aside_s(evening), 6, 1e-9);
}

RUN_TESTS(cmocka_unit_test(the_frames_drawn_behind_another_window_are_set_aside),
          cmocka_unit_test(a_program_that_has_not_been_in_front_is_not_behind),
          cmocka_unit_test(a_look_away_does_not_excuse_a_freeze_but_a_minimised_game_has_none))
