/* Averages, lows, smoothness and hitches, on the values that frametail-metrics(7) gives. */
#include "calc/calc.h"
#include "tests/unit/support.h"

static void lows_have_their_worked_values(void **state)
{
    static const struct {
        size_t tens;
        double slow_ms[7], average, lows[LOW_KIND_COUNT];
    } cases[] = {
        {245, {20, 25, 40, 50, 80}, 93.8086, {30.6279, 17.6471, 12.5}},
        {294, {16, 18, 20, 22, 25, 30}, 97.6880, {49.9500, 38.9610, 40}},
        {299, {100}, 97.0874, {100, 25, 10}},
        {999, {1000}, 90.9918, {100, 9.1743, 1}},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, cases[i].tens, 10);
        for (const double *ms = cases[i].slow_ms; *ms > 0; ms++)
            add_frames(monitor, 1, *ms);

        const struct snapshot snapshot = main_snapshot(monitor);
        assert_near(snapshot_total(&snapshot)->avg_fps, cases[i].average, 5e-5);
        for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++) {
            assert_near(snapshot_total(&snapshot)->low_fps[LOW_1][kind], cases[i].lows[kind], 5e-5);
            assert_near(snapshot.window.low_fps[LOW_1][kind], cases[i].lows[kind], 5e-5);
        }
        monitor_free(monitor);
    }
}

static void a_low_is_unknown_until_it_has_its_frames(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (size_t frames = 1; frames <= 1000; frames++) {
        add_frames(monitor, 1, 10);
        assert_int_equal(isnan(main_snapshot(monitor).window.low_fps[LOW_1][LOW_TIME]) != 0,
                         frames < 100);
        assert_int_equal(isnan(main_snapshot(monitor).window.low_fps[LOW_01][LOW_TIME]) != 0,
                         frames < 1000);
    }
    monitor_free(monitor);
}

static void bands_go_by_the_rounded_percentage(void **state)
{
    (void)state;
    assert_string_equal(smoothness_band(89.5)->name, "very smooth");
    assert_string_equal(smoothness_band(89.4)->name, "smooth");
    assert_string_equal(smoothness_band(74.4)->name, "acceptable");
    assert_string_equal(smoothness_band(50)->name, "noticeable hitching");
    assert_string_equal(smoothness_band(49.4)->name, "uneven pacing");
    assert_null(smoothness_band(NAN));
}

static void consecutive_hitch_frames_are_one_hitch(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_frames(monitor, 8, 5);
    add_frames(monitor, 1, 20);
    add_frames(monitor, 1, 40);

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot_total(&snapshot)->avg_fps, 100, 1e-9);
    assert_int_equal(snapshot.hitches->count, 1);
    assert_int_equal(snapshot.hitches->worst[0].frames, 2);
    assert_int_equal(snapshot.hitches->worst[0].length_ns, 60 * NS_PER_MS);
    monitor_free(monitor);
}

static void a_hitch_needs_a_baseline_a_ratio_and_eight_milliseconds(void **state)
{
    static const struct {
        size_t before;
        double usual_ms, slow_ms;
        uint64_t hitches;
    } cases[] = {{1, 10, 100, 0},    {2, 10, 100, 1},  {8, 10, 100, 1}, {40, 10, 25, 0},
                 {40, 10, 25.01, 1}, {40, 1, 8.99, 0}, {40, 1, 9, 1}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, cases[i].before, cases[i].usual_ms);
        add_frames(monitor, 1, cases[i].slow_ms);
        assert_int_equal(main_snapshot(monitor).hitches->count, cases[i].hitches);
        monitor_free(monitor);
    }
}

static void a_hitch_names_the_side_that_grew(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (int i = 1; i <= 100; i++) {
        struct frame frame = frame_of(i % 50 == 0 ? 60 : 10, i == 50 ? 58 : 9);

        frame_set(&frame, VALUE_CPU_BUSY_MS, i % 50 == 0 ? 59.9 : 9.9);
        add_frame(monitor, frame);
    }
    assert_int_equal(main_snapshot(monitor).hitch_list->items[0].slow_processor, PROCESSOR_GPU);
    assert_int_equal(main_snapshot(monitor).hitch_list->items[1].slow_processor, PROCESSOR_CPU);
    monitor_free(monitor);
}

static void only_regular_hitches_have_a_period(void **state)
{
    struct monitor *regular = new_monitor(), *irregular = new_monitor();

    (void)state;
    for (size_t i = 1; i <= 8; i++) {
        add_frames(regular, 295, 10);
        add_frames(regular, 1, 50);
        add_frames(irregular, 60 * i, 10);
        add_frames(irregular, 1, 50);
    }
    assert_near(hitch_list_period_s(main_snapshot(regular).hitch_list), 3, 1e-9);
    assert_true(isnan(hitch_list_period_s(main_snapshot(irregular).hitch_list)));
    monitor_free(regular);
    monitor_free(irregular);
}

static void the_windows_hold_two_million_frames_at_most(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_frames(monitor, WINDOW_FRAMES_MAX + 50000, 0.001);
    assert_in_range(main_snapshot(monitor).window.frames, WINDOW_FRAMES_MAX - 5000,
                    WINDOW_FRAMES_MAX);
    assert_int_equal(main_snapshot(monitor).totals[SERIES_PRESENTED].frames,
                     WINDOW_FRAMES_MAX + 50000);
    monitor_free(monitor);
}

/* The ring grows and wraps around as the rate changes. */
static void the_longest_frame_of_any_span_is_that_of_a_plain_search(void **state)
{
    struct random random = {1};
    struct window window = {0};
    int64_t now_ns = 0;

    (void)state;
    for (int64_t i = 0; i < 6000; i++) {
        const int64_t interval_ns = 1000 + (int64_t)(random_next(&random) % (uint64_t)(9000 - i));

        window_push(&window, interval_ns, now_ns += interval_ns);
        window_trim(&window, now_ns - 500000 - 1000 * i);

        const int64_t end_ns = now_ns - (int64_t)(random_next(&random) % 500000);
        size_t next = random_next(&random) % window.count, plain = next;
        uint64_t longest_ns = 0;
        for (; plain < window.count && window_at(&window, plain)->end_ns <= end_ns; plain++)
            longest_ns = MAX(longest_ns, (uint64_t)window_at(&window, plain)->interval_ns);
        assert_int_equal(window_longest_until(&window, &next, end_ns), longest_ns);
        assert_int_equal(next, plain);
    }
    window_free(&window);
}

RUN_TESTS(cmocka_unit_test(the_longest_frame_of_any_span_is_that_of_a_plain_search),
          cmocka_unit_test(lows_have_their_worked_values),
          cmocka_unit_test(a_low_is_unknown_until_it_has_its_frames),
          cmocka_unit_test(bands_go_by_the_rounded_percentage),
          cmocka_unit_test(consecutive_hitch_frames_are_one_hitch),
          cmocka_unit_test(a_hitch_needs_a_baseline_a_ratio_and_eight_milliseconds),

          cmocka_unit_test(a_hitch_names_the_side_that_grew),
          cmocka_unit_test(only_regular_hitches_have_a_period),
          cmocka_unit_test(the_windows_hold_two_million_frames_at_most))
