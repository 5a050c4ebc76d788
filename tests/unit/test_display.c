/* What reaches the screen: medians of latency, bad pacing, and changes of present mode. */
#include <stdlib.h>

#include "core/metric.h"
#include "tests/unit/support.h"

static void a_median_is_near_the_exact_one_however_its_tally_was_joined(void **state)
{
    struct random random = {1};

    (void)state;
    for (size_t count = 1; count < 3000; count = count * 3 / 2 + 1) {
        struct median_tally whole = {0}, parts[2] = {0};
        double *ms = memory_new(count, sizeof *ms);

        for (size_t i = 0; i < count; i++) {
            const uint32_t thousandths =
                (uint32_t)(1000 * exp(random_normal(&random, 3.5, count % 2 == 0 ? 0.05 : 1)));

            ms[i] = thousandths / 1000.0;
            median_tally_add(&whole, thousandths);
            median_tally_add(&parts[i % 2], thousandths);
        }
        median_tally_merge(&parts[1], &parts[0]);
        assert_near(median_tally_ms(&whole) / median_of(ms, count), 1, 0.01);
        assert_near(median_tally_ms(&parts[1]), median_tally_ms(&whole), 0);
        free(whole.buckets);
        free(parts[0].buckets);
        free(parts[1].buckets);
        free(ms);
    }
    assert_true(isnan(median_tally_ms(&(struct median_tally){0})));
}

/* Of 1,000 frames at a cap, so many are early by so much and as many late, all with some scatter.
 */
static struct bad_pacing pacing_of(enum verdict verdict, double cap_fps, int early, double by_ms,
                                   double scatter_ms)
{
    struct histogram *histogram = memory_new(1, sizeof *histogram);
    struct random random = {2};

    for (int i = 0; i < 1000; i++) {
        const double off_ms = i < 2 * early ? by_ms * (i % 2 * 2 - 1) : 0;

        histogram_add(
            histogram,
            interval_from_ms(fmax(random_normal(&random, 1000 / cap_fps + off_ms, scatter_ms), 1)));
    }

    const struct bad_pacing pacing =
        bad_pacing_of(histogram, &(struct evidence){.verdict = verdict, .rate_fps = cap_fps});
    histogram_delete(histogram);
    return pacing;
}

static void frames_that_are_whole_refreshes_off_give_the_refresh_rate(void **state)
{
    static const double rates[][2] = {{30, 60}, {40, 120}, {30, 120}, {60, 120}, {45, 90}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const struct bad_pacing pacing =
            pacing_of(VERDICT_CAPPED, rates[i][0], 50, 1000 / rates[i][1], 0.2);

        assert_near(pacing.refresh_hz, rates[i][1], 1e-9);
        assert_near(pacing.early_share, 0.05, 1e-9);
        assert_near(pacing.late_share, 0.05, 1e-9);
    }
}

static void scatter_a_few_frames_and_an_uncapped_game_are_no_bad_pacing(void **state)
{
    (void)state;
    assert_near(pacing_of(VERDICT_CAPPED, 30, 0, 0, 6).refresh_hz, 0, 0);
    assert_near(pacing_of(VERDICT_CAPPED, 30, 7, 1000 / 60.0, 0.2).refresh_hz, 0, 0);
    assert_near(pacing_of(VERDICT_GPU, 30, 50, 1000 / 60.0, 0.2).refresh_hz, 0, 0);
}

static void add_in_mode(struct monitor *monitor, size_t count, enum present_mode mode)
{
    struct frame frame = frame_of(10, NAN);

    frame.mode = (uint8_t)mode;
    for (size_t i = 0; i < count; i++)
        add_frame(monitor, frame);
}

static void a_mode_that_lasts_is_a_change_and_a_flicker_is_only_a_share(void **state)
{
    struct monitor *monitor = new_monitor();
    struct mode_change changes[PICTURE_CHANGES_MAX];
    struct mode_share shares[MODE_COUNT];

    (void)state;
    add_in_mode(monitor, 300, MODE_INDEPENDENT_FLIP);
    add_in_mode(monitor, 10, MODE_OTHER);
    add_in_mode(monitor, 90, MODE_INDEPENDENT_FLIP);
    add_in_mode(monitor, 600, MODE_COMPOSED_FLIP);

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot_mode_changes(&snapshot, changes), 1);
    assert_int_equal(changes[0].at_ns, 4 * NS_PER_S);
    assert_string_equal(changes[0].from, "Hardware: Independent Flip");
    assert_string_equal(changes[0].to, "Composed: Flip");
    assert_int_equal(snapshot_mode_shares(&snapshot, shares), 3);
    assert_near(shares[0].share, 0.6, 1e-9);
    assert_string_equal(shares[2].name, "Other");
    assert_near(shares[2].share, 0.01, 1e-9);
    monitor_free(monitor);
}

static void the_live_window_knows_bad_pacing_too(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (int i = 0; i < 40; i++) {
        add_frames(monitor, 1, 25);
        add_frames(monitor, 1, 25 / 3.0);
        add_frames(monitor, 58, 50 / 3.0);
    }

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot.window.bad_pacing.refresh_hz, 120, 0.5);
    assert_int_equal(figures_feel(&snapshot.window), FEEL_UNEVEN);
    monitor_free(monitor);
}

static char text[1 << 17];

static void begin_log(void)
{
    text_format(text, sizeof text,
                "Application,MsBetweenPresents,MsBetweenAppStart,MsGPUBusy,MsUntilDisplayed,"
                "MsBetweenSimulationStart\n");
}

/* Frames of the game, each as so many presents, of which the last has the step or NAN. */
static void add_groups(int count, int presents, double present_ms, double step_ms)
{
    for (int row = 1; row <= count * presents; row++)
        text_append(text, sizeof text, "game.exe,%g,%g,%g,5,%g\n", present_ms, present_ms,
                    0.96 * present_ms, row % presents == 0 ? step_ms : NAN);
}

static struct snapshot read_log(struct monitor **monitor)
{
    monitor_free(*monitor);
    *monitor = new_monitor();
    decode(monitor_sink(*monitor), span_of(text), 0);
    return main_snapshot(*monitor);
}

static void presents_without_a_simulation_step_are_generated(void **state)
{
    struct monitor *monitor = NULL;

    (void)state;
    for (int presents = 2; presents <= 6; presents++) {
        begin_log();
        add_groups(150, presents, 7, 7 * presents);

        const struct snapshot snapshot = read_log(&monitor);
        assert_int_equal(snapshot.basis, SERIES_RENDERED);
        assert_int_equal(snapshot_total(&snapshot)->frames, 150);
        assert_near(snapshot_total(&snapshot)->avg_fps, 1000.0 / 7 / presents, 1e-6);
        assert_int_equal(snapshot.totals[SERIES_PRESENTED].frames, 150 * presents);
        assert_near(snapshot.means[VALUE_GPU_BUSY_MS], 0.96 * 7 * presents, 1e-6);
    }
    monitor_free(monitor);
}

static void steps_that_are_absent_or_lost_show_no_generation(void **state)
{
    struct monitor *monitor = NULL;

    (void)state;
    begin_log();
    add_groups(100, 1, 10, NAN);
    add_groups(100, 2, 10, 10);
    for (int i = 0; i < 20; i++) {
        add_groups(3, 2, 10, 20);
        add_groups(5, 1, 10, 10);
    }
    add_groups(3, 1, 10, NAN);

    const struct snapshot snapshot = read_log(&monitor);
    assert_false(snapshot.generated);
    assert_int_equal(snapshot.totals[SERIES_RENDERED].frames, 523);
    monitor_free(monitor);
}

static void a_stall_where_the_steps_stop_is_a_rendered_frame(void **state)
{
    struct monitor *monitor = NULL;

    (void)state;
    for (int later_rows = 0; later_rows <= 20; later_rows += 20) {
        begin_log();
        add_groups(150, 2, 10, 20);
        add_groups(1, 1, 500, NAN);
        add_groups(later_rows, 1, 20, NAN);

        const struct snapshot snapshot = read_log(&monitor);
        const struct snapshot every = snapshot_of_every_frame(&snapshot);
        assert_int_equal(every.totals[SERIES_RENDERED].frames, 151 + later_rows);
        assert_near(every.totals[SERIES_RENDERED].max_ms, 500, 1e-6);
    }
    monitor_free(monitor);
}

static void a_compositors_rows_between_a_groups_change_nothing(void **state)
{
    struct monitor *monitor = NULL;

    (void)state;
    begin_log();
    add_groups(1, 4, 6, 24);
    for (int row = 1; row <= 600; row++) {
        const double ms = (row - 1) / 4 == 100 ? 50 : 6;

        add_groups(1, 1, ms, row % 4 == 0 ? 4 * ms : NAN);
        text_append(text, sizeof text, "dwm.exe,7,7,1,5,NA\n");
    }

    const struct snapshot snapshot = read_log(&monitor);
    assert_int_equal(snapshot_total(&snapshot)->frames, 151);
    assert_near(snapshot_total(&snapshot)->max_ms, 200, 1e-6);
    monitor_free(monitor);
}

static void a_lost_step_is_no_hitch_and_a_new_multiple_is_followed(void **state)
{
    struct monitor *monitor = NULL;

    (void)state;
    for (int next_step_ms = 20; next_step_ms <= 40; next_step_ms += 20) {
        begin_log();
        for (int i = 0; i < 5; i++) {
            add_groups(30, 2, 10, 20);
            add_groups(1, 4, 10, next_step_ms);
        }

        const struct snapshot snapshot = read_log(&monitor);
        assert_int_equal(snapshot_total(&snapshot)->frames, 160);
        assert_near(snapshot_total(&snapshot)->max_ms, 20, 1e-6);
    }
    begin_log();
    add_groups(30, 2, 10, 20);
    add_groups(100, 4, 10, 40);

    const struct snapshot snapshot = read_log(&monitor);
    assert_int_equal(snapshot_total(&snapshot)->frames, 131);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(a_compositors_rows_between_a_groups_change_nothing),
          cmocka_unit_test(a_lost_step_is_no_hitch_and_a_new_multiple_is_followed),
          cmocka_unit_test(presents_without_a_simulation_step_are_generated),
          cmocka_unit_test(steps_that_are_absent_or_lost_show_no_generation),
          cmocka_unit_test(a_stall_where_the_steps_stop_is_a_rendered_frame),
          cmocka_unit_test(a_median_is_near_the_exact_one_however_its_tally_was_joined),
          cmocka_unit_test(frames_that_are_whole_refreshes_off_give_the_refresh_rate),
          cmocka_unit_test(scatter_a_few_frames_and_an_uncapped_game_are_no_bad_pacing),
          cmocka_unit_test(a_mode_that_lasts_is_a_change_and_a_flicker_is_only_a_share),
          cmocka_unit_test(the_live_window_knows_bad_pacing_too))
