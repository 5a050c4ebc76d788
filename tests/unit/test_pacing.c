/* What is a hitch, the word for smoothness, and signs of frame generation. */
#include "tests/unit/support.h"

static void an_early_hitch_is_judged_by_the_frames_that_follow(void **state)
{
    (void)state;
    for (size_t before = 0; before < 40; before++) {
        struct monitor *monitor = new_monitor();
        struct slice whole;

        add_frames(monitor, before, 10);
        add_frames(monitor, 1, 153);
        add_frames(monitor, 50, 10);

        const struct snapshot snapshot = main_snapshot(monitor);
        timeline_columns(&snapshot.series->timeline, 0, snapshot.to_ns, &whole, 1);
        assert_near(snapshot_total(&snapshot)->hitches, 1, 0);
        assert_near(snapshot.window.hitches, 1, 0);
        assert_near(snapshot.window.hitch_share, snapshot_total(&snapshot)->hitch_share, 0);
        assert_int_equal(whole.hitches, 1);
        assert_int_equal(snapshot.hitches->worst[0].start_ns, before * 10 * NS_PER_MS);
        assert_int_equal(snapshot.hitches->worst[0].length_ns, 153 * NS_PER_MS);
        monitor_free(monitor);
    }
}

static void generated_bursts_warn_and_are_no_hitches_from_any_start(void **state)
{
    (void)state;
    for (int times = 2; times <= 6; times++) {
        for (int start = 0; start < times; start++) {
            struct monitor *monitor = new_monitor();

            for (int i = start; i < 600; i++)
                add_frames(monitor, 1, i % times == 0 ? 24 : 0.3);

            const struct snapshot snapshot = main_snapshot(monitor);
            assert_true(snapshot.warnings[WARNING_UNEVEN_PRESENTS]);
            assert_near(snapshot_total(&snapshot)->hitches + snapshot.window.hitches, 0, 0);
            monitor_free(monitor);
        }
    }
}

static bool is_suspected(double swing_ms, double noise_ms, size_t menu_frames, int stall_every)
{
    struct monitor *monitor = new_monitor();
    struct random random = {3};

    add_frames(monitor, menu_frames, 1);
    for (int i = 1; i <= 1200; i++)
        add_frames(
            monitor, 1,
            i % stall_every == 0 ? 400 : random_normal(&random, 16 + (i % 2) * swing_ms, noise_ms));

    const bool warns = main_snapshot(monitor).warnings[WARNING_UNEVEN_PRESENTS];
    monitor_free(monitor);
    return warns;
}

static void alternation_is_suspected_but_not_noise_a_menu_or_stalls(void **state)
{
    (void)state;
    assert_true(is_suspected(0.8, 0.2, 0, 9999));
    assert_false(is_suspected(0, 2, 0, 9999));
    assert_false(is_suspected(0.002, 0, 0, 9999));
    assert_false(is_suspected(0, 0.1, 3000, 9999));
    assert_false(is_suspected(0, 0.1, 0, 12));
}

static const char *word_of(const struct figures *figures)
{
    return feel_info[figures_feel(figures)].name;
}

static void the_word_goes_by_hitch_time(void **state)
{
    static const struct {
        double stall_ms;
        const char *word;
    } cases[] = {{10, "smooth"},    {110, "some hitches"},   {112, "hitching"},
                 {530, "hitching"}, {540, "heavy hitching"}, {20000, "heavy hitching"}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, 1000, 10);
        add_frames(monitor, 1, cases[i].stall_ms);

        const struct snapshot snapshot = main_snapshot(monitor);
        assert_near(snapshot_total(&snapshot)->hitch_ms_per_s,
                    (cases[i].stall_ms - 10) / (10 + cases[i].stall_ms / 1000), 1e-9);
        assert_string_equal(word_of(snapshot_total(&snapshot)), cases[i].word);
        assert_string_equal(word_of(&snapshot.window), cases[i].word);
        monitor_free(monitor);
    }
}

static void a_rate_that_varies_or_frames_that_do_are_no_hitching(void **state)
{
    struct monitor *varying = new_monitor(), *uneven = new_monitor();
    struct random random = {1};

    (void)state;
    for (int i = 0; i < 2000; i++) {
        add_frames(varying, 1, 4 + 16 * pow(i / 2000.0, 4));
        add_frames(uneven, 1, 6 + 14 * random_uniform(&random));
    }

    const struct snapshot snapshots[] = {main_snapshot(varying), main_snapshot(uneven)};
    for (size_t i = 0; i < COUNT_OF(snapshots); i++) {
        assert_int_equal(snapshots[i].hitches->count, 0);
        assert_string_equal(word_of(snapshot_total(&snapshots[i])),
                            i == 0 ? "varying rate" : "uneven pacing");
        assert_string_equal(word_of(&snapshots[i].window),
                            i == 0 ? "varying rate" : "uneven pacing");
    }
    monitor_free(varying);
    monitor_free(uneven);
}

static void generated_frames_are_judged_as_they_were_shown(void **state)
{
    (void)state;
    for (int has_display = 0; has_display < 2; has_display++) {
        struct monitor *monitor = new_monitor();

        for (int i = 0; i < 600; i++) {
            struct frame frame = frame_of(i % 2 == 0 ? 29.8 : 0.2, NAN);

            frame.interval_ns[SERIES_DISPLAYED] = has_display * 15 * NS_PER_MS;
            add_frame(monitor, frame);
        }

        const struct snapshot snapshot = main_snapshot(monitor);
        assert_int_equal(figures_feel(snapshot_total(&snapshot)),
                         has_display ? FEEL_SMOOTH : FEEL_UNKNOWN);
        assert_int_equal(figures_feel(&snapshot.window), has_display ? FEEL_SMOOTH : FEEL_UNKNOWN);
        monitor_free(monitor);
    }
}

/* The same count in the totals, the window and the timeline. */
static uint64_t hitches_in(const struct monitor *monitor)
{
    const struct snapshot snapshot = main_snapshot(monitor);
    struct slice whole;

    timeline_columns(&snapshot.series->timeline, 0, snapshot.to_ns, &whole, 1);
    assert_int_equal(whole.hitches, snapshot.hitches->count);
    assert_near(snapshot.window.hitches, (double)snapshot.hitches->count, 0);
    return snapshot.hitches->count;
}

static void a_change_of_pace_is_shown_at_once_and_then_withdrawn(void **state)
{
    (void)state;
    for (int ratio = 3; ratio <= 20; ratio++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, 500, 5);
        add_frames(monitor, 1, 5 * ratio);
        assert_int_equal(hitches_in(monitor), 1);
        add_frames(monitor, 90, 5 * ratio);
        assert_int_equal(hitches_in(monitor), 0);
        assert_int_equal(main_snapshot(monitor).series->finder.settled_count, 0);
        monitor_free(monitor);
    }
}

static void a_burst_is_a_hitch_and_a_longer_stretch_is_none(void **state)
{
    (void)state;
    for (size_t frames = 1; frames <= 60; frames++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, 500, 10);
        add_frames(monitor, frames, 110);
        add_frames(monitor, 100, 10);
        assert_int_equal(hitches_in(monitor), frames <= 32);
        if (frames <= 24)
            assert_int_equal(main_snapshot(monitor).hitches->frames, frames);
        monitor_free(monitor);
    }
}

static void a_stall_that_leads_to_a_slower_pace_is_a_hitch(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_frames(monitor, 500, 5);
    add_frames(monitor, 1, 300);
    add_frames(monitor, 100, 40);
    assert_int_equal(hitches_in(monitor), 1);
    assert_int_equal(main_snapshot(monitor).hitches->total_ns, 300 * NS_PER_MS);
    assert_int_equal(main_snapshot(monitor).hitches->excess_ns, 260 * NS_PER_MS);
    monitor_free(monitor);
}

static void the_factor_and_the_floor_can_be_set(void **state)
{
    static const struct {
        struct hitch_rule rule;
        uint64_t hitches;
    } cases[] = {
        {{0, 0}, 1}, {{2, 0}, 2}, {{2, NS_PER_MS}, 3}, {{4, 0}, 0}, {{0, 30 * NS_PER_MS}, 0}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = monitor_new(
            &(struct measure_options){.window_ns = 30 * NS_PER_S, .hitch_rule = cases[i].rule},
            NULL);

        add_frames(monitor, 50, 10);
        add_frames(monitor, 1, 30);
        add_frames(monitor, 50, 10);
        add_frames(monitor, 1, 22);
        add_frames(monitor, 100, 2);
        add_frames(monitor, 1, 6);
        add_frames(monitor, 50, 2);
        assert_int_equal(hitches_in(monitor), cases[i].hitches);
        monitor_free(monitor);
    }
}

RUN_TESTS(cmocka_unit_test(an_early_hitch_is_judged_by_the_frames_that_follow),
          cmocka_unit_test(generated_bursts_warn_and_are_no_hitches_from_any_start),
          cmocka_unit_test(alternation_is_suspected_but_not_noise_a_menu_or_stalls),
          cmocka_unit_test(the_word_goes_by_hitch_time),
          cmocka_unit_test(a_rate_that_varies_or_frames_that_do_are_no_hitching),
          cmocka_unit_test(generated_frames_are_judged_as_they_were_shown),
          cmocka_unit_test(a_change_of_pace_is_shown_at_once_and_then_withdrawn),
          cmocka_unit_test(a_burst_is_a_hitch_and_a_longer_stretch_is_none),
          cmocka_unit_test(a_stall_that_leads_to_a_slower_pace_is_a_hitch),
          cmocka_unit_test(the_factor_and_the_floor_can_be_set))
