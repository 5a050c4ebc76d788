/* Marks, and the names that they are given later. */
#include "tests/unit/support.h"

static void mark(struct monitor *monitor, const char *name, uint64_t ago_ms)
{
    monitor_event(monitor,
                  &(struct log_event){
                      .kind = EVENT_MARK, .key = name, .text = "", .origin = "", .count = ago_ms});
}

/* The sections' names, each with a bar after it. */
static void assert_names(const struct monitor *monitor, const char *expected)
{
    const struct snapshot snapshot = main_snapshot(monitor);
    char names[200] = "";

    for (size_t i = 0; i < snapshot_section_count(&snapshot); i++)
        text_append(names, sizeof names, "%s|", account_section(snapshot.account, i)->name);
    assert_string_equal(names, expected);
}

static void a_late_name_adds_no_mark_and_no_cut(void **state)
{
    static const size_t delays_frames[] = {0, 3, 50, 700, 6000};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(delays_frames); i++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, 500, 10);
        mark(monitor, NULL, 0);
        add_frames(monitor, delays_frames[i], 10.0007);
        mark(monitor, "low", (uint64_t)((double)delays_frames[i] * 10.0007));
        add_frames(monitor, 500, 10);
        assert_names(monitor, "|low|");
        assert_int_equal(monitor->marks.count, 1);
        assert_string_equal(monitor->marks.items[0].name, "low");
        monitor_free(monitor);
    }
}

static void a_late_name_ends_at_the_next_mark(void **state)
{
    (void)state;
    for (size_t later_frames = 0; later_frames <= 200; later_frames += 200) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, 500, 10);
        mark(monitor, NULL, 0);
        add_frames(monitor, 500, 10);
        mark(monitor, "high", 0);
        add_frames(monitor, later_frames, 10);
        mark(monitor, "low", 5000 + 10 * later_frames);
        add_frames(monitor, 500, 10);
        assert_names(monitor, "|low|high|");
        monitor_free(monitor);
    }
}

static void a_mark_in_the_past_names_no_section(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_frames(monitor, 900, 10);
    mark(monitor, NULL, 4000);
    add_frames(monitor, 100, 10);
    mark(monitor, "there", 5000);
    add_frames(monitor, 100, 10);
    assert_names(monitor, "|");
    assert_int_equal(monitor->marks.count, 1);
    assert_string_equal(monitor->marks.items[0].name, "there");
    monitor_free(monitor);
}

static void marks_one_fast_frame_apart_are_two(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_frames(monitor, 2000, 1);
    mark(monitor, "a", 0);
    add_frames(monitor, 1, 1);
    mark(monitor, "b", 0);
    assert_int_equal(monitor->marks.count, 2);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(a_late_name_adds_no_mark_and_no_cut),
          cmocka_unit_test(a_late_name_ends_at_the_next_mark),
          cmocka_unit_test(a_mark_in_the_past_names_no_section),
          cmocka_unit_test(marks_one_fast_frame_apart_are_two))
