/* Logs that hold the latest frame every so often: their freezes, and their average. */
#include "tests/unit/support.h"

#define SAMPLE_NS (100 * NS_PER_MS)

/* A game, and MangoHud's timer beside it. */
struct sampler {
    struct monitor *monitor;
    struct random random;
    int64_t every_ns, rounding_ns;
    int64_t now_ns, next_ns, latest_ns;
};

static struct sampler new_sampler(int64_t every_ns, int64_t rounding_ns)
{
    return (struct sampler){new_monitor(), {1}, every_ns, rounding_ns, .next_ns = every_ns};
}

static void wait_ns(struct sampler *sampler, int64_t length_ns)
{
    for (sampler->now_ns += length_ns; sampler->next_ns < sampler->now_ns;
         sampler->next_ns += sampler->every_ns) {
        struct frame frame = {.interval_ns[SERIES_PRESENTED] = sampler->latest_ns};

        frame_set_elapsed(&frame, (double)sampler->next_ns);
        if (sampler->latest_ns > 0)
            add_frame(sampler->monitor, frame);
    }
}

static void draw(struct sampler *sampler, int frames, double ms, double jitter_ms)
{
    for (int i = 0; i < frames; i++) {
        const int64_t length_ns =
            round_to_int64(random_normal(&sampler->random, ms, jitter_ms) * NS_PER_MS);

        wait_ns(sampler, length_ns);
        sampler->latest_ns = length_ns / sampler->rounding_ns * sampler->rounding_ns;
    }
}

/* The lengths make the next sample fall in every part of a frame, so some hold the freeze itself.
 */
static void a_freeze_counts_once_by_its_length_whether_or_not_it_is_sampled(void **state)
{
    int seen = 0;

    (void)state;
    for (int freeze_ms = 2000; freeze_ms < 2100; freeze_ms += 5) {
        struct sampler sampler = new_sampler(SAMPLE_NS, 1);

        draw(&sampler, 900, 16.667, 0.3);
        draw(&sampler, 1, freeze_ms, 0);
        draw(&sampler, 900, 16.667, 0.3);

        const struct snapshot snapshot = main_snapshot(sampler.monitor);
        const struct figures *total = snapshot_total(&snapshot);
        assert_true(snapshot.sampled);
        assert_near(total->hitches, 1, 0);
        assert_near(total->max_ms, freeze_ms, 150);
        assert_near(total->avg_fps, 1801 / (30 + freeze_ms / 1000.0), 0.4);
        assert_near(total->hitch_share, freeze_ms / (30000.0 + freeze_ms), 0.005);
        assert_near(snapshot.window.avg_fps, 60 * (1 - freeze_ms / 30000.0), 0.6);
        seen += total->max_ms == freeze_ms;
        monitor_free(sampler.monitor);
    }
    assert_in_range(seen, 1, 19);
}

static void a_freeze_shows_while_it_lasts(void **state)
{
    struct sampler sampler = new_sampler(SAMPLE_NS, 1);

    (void)state;
    draw(&sampler, 600, 16.667, 0.3);
    for (int seconds = 1; seconds <= 3; seconds++) {
        wait_ns(&sampler, NS_PER_S);

        const struct snapshot snapshot = main_snapshot(sampler.monitor);
        assert_int_equal(snapshot.hitches->count, 1);
        assert_near(snapshot_total(&snapshot)->max_ms, 1000 * seconds, 150);
    }
    monitor_free(sampler.monitor);
}

static void a_few_freezes_are_not_one_frame_in_a_hundred(void **state)
{
    struct sampler sampler = new_sampler(SAMPLE_NS, 1);

    (void)state;
    for (int i = 0; i < 5; i++) {
        draw(&sampler, 300, 16.667, 0.3);
        draw(&sampler, 1, 1000, 0);
    }
    draw(&sampler, 30, 16.667, 0.3);

    const struct snapshot snapshot = main_snapshot(sampler.monitor);
    assert_near(snapshot_total(&snapshot)->low_fps[LOW_1][LOW_PERCENTILE], 57, 1.5);
    assert_near(snapshot_share_below(&snapshot, 30), 5 / 30.5, 0.02);
    monitor_free(sampler.monitor);
}

static void a_missed_freeze_does_not_hide_the_later_ones(void **state)
{
    struct sampler sampler = new_sampler(SAMPLE_NS, 1);

    (void)state;
    for (int i = 0; i < 10; i++) {
        draw(&sampler, 180, 16.667, 0.3);
        draw(&sampler, 1, 400, 0);
    }
    draw(&sampler, 180, 16.667, 0.3);
    assert_in_range(main_snapshot(sampler.monitor).hitches->count, 9, 10);
    monitor_free(sampler.monitor);
}

static void a_mark_in_a_freeze_does_not_count_it_twice(void **state)
{
    struct sampler sampler = new_sampler(SAMPLE_NS, 1);

    (void)state;
    draw(&sampler, 900, 16.667, 0.3);
    wait_ns(&sampler, 2 * NS_PER_S);
    monitor_event(sampler.monitor, &(struct log_event){.kind = EVENT_MARK, .origin = ""});
    wait_ns(&sampler, NS_PER_S);
    sampler.latest_ns = 3 * NS_PER_S;
    wait_ns(&sampler, sampler.next_ns + 1 - sampler.now_ns);
    draw(&sampler, 900, 16.667, 0.3);
    assert_near(ns_to_s(main_snapshot(sampler.monitor).hitches->total_ns), 3, 0.1);
    monitor_free(sampler.monitor);
}

static void equal_samples_and_a_fast_timer_make_no_freeze(void **state)
{
    static const struct {
        int64_t every_ns, rounding_ns;
        double ms, jitter_ms;
    } cases[] = {{SAMPLE_NS, NS_PER_US, 16.667, 0.004},
                 {SAMPLE_NS, 1, 10, 0},
                 {10 * NS_PER_MS, NS_PER_US, 33.333, 0.004},
                 {10 * NS_PER_MS, 1, 33, 0}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sampler sampler = new_sampler(cases[i].every_ns, cases[i].rounding_ns);

        draw(&sampler, 20000, cases[i].ms, cases[i].jitter_ms);

        const struct snapshot snapshot = main_snapshot(sampler.monitor);
        assert_int_equal(snapshot.hitches->count, 0);
        assert_near(snapshot_total(&snapshot)->avg_fps * cases[i].ms, 1000, 3);
        assert_int_equal(figures_feel(snapshot_total(&snapshot)), FEEL_UNKNOWN);
        monitor_free(sampler.monitor);
    }
}

static void the_average_is_by_time(void **state)
{
    struct sampler sampler = new_sampler(SAMPLE_NS, 1);

    (void)state;
    draw(&sampler, 1200, 25, 1);
    draw(&sampler, 3000, 10, 0.4);

    const struct snapshot snapshot = main_snapshot(sampler.monitor);
    assert_near(snapshot_total(&snapshot)->avg_fps, 70, 0.5);
    assert_near(snapshot_share_below(&snapshot, 60), 0.5, 0.01);
    monitor_free(sampler.monitor);
}

RUN_TESTS(cmocka_unit_test(a_freeze_counts_once_by_its_length_whether_or_not_it_is_sampled),
          cmocka_unit_test(a_freeze_shows_while_it_lasts),
          cmocka_unit_test(a_few_freezes_are_not_one_frame_in_a_hundred),
          cmocka_unit_test(equal_samples_and_a_fast_timer_make_no_freeze),
          cmocka_unit_test(a_missed_freeze_does_not_hide_the_later_ones),
          cmocka_unit_test(a_mark_in_a_freeze_does_not_count_it_twice),
          cmocka_unit_test(the_average_is_by_time))
