/* Before a mark and since. */
#include "core/mark/effect.h"
#include "tests/unit/support.h"

static struct random noise = {1};

/* Frames that differ by 2%, on a GPU that is busy for this share of them. */
static void play_busy(struct monitor *monitor, double seconds, double ms, double gpu_share)
{
    for (size_t i = 0; i < (size_t)(1000 * seconds / ms); i++) {
        const double own_ms = ms * random_normal(&noise, 1, 0.02);

        add_frame(monitor, frame_of(own_ms, own_ms * gpu_share));
    }
}

static void play(struct monitor *monitor, double seconds, double ms)
{
    play_busy(monitor, seconds, ms, 0.98);
}

static void mark(struct monitor *monitor)
{
    monitor_event(monitor, &(struct log_event){.kind = EVENT_MARK, .text = "", .origin = ""});
}

/* It frees the monitor. */
static struct mark_effect effect_of(struct monitor *monitor)
{
    const struct snapshot snapshot = main_snapshot(monitor);
    struct mark_effect effect;

    assert_true(mark_effect_of(&snapshot, &effect));
    monitor_free(monitor);
    return effect;
}

static void assert_rates(struct mark_effect effect, double before_fps, double since_fps)
{
    assert_near(effect.before.avg_fps, before_fps, before_fps / 200);
    assert_near(effect.since.avg_fps, since_fps, since_fps / 200);
}

static void the_change_may_lie_on_either_side_of_the_mark(void **state)
{
    static const double stalls_ms[] = {0, 150, 900}, since_ms[] = {5, 9, 12.5};

    (void)state;
    for (int offset_s = -12; offset_s <= 12; offset_s += 4) {
        for (size_t i = 0; i < COUNT_OF(stalls_ms) * COUNT_OF(since_ms); i++) {
            const double ms = since_ms[i % 3];
            struct monitor *monitor = new_monitor();

            play(monitor, 40, 10);
            if (offset_s >= 0)
                mark(monitor);
            play(monitor, MAX(offset_s, 0), 10);
            add_frames(monitor, stalls_ms[i / 3] > 0, stalls_ms[i / 3]);
            play(monitor, MAX(-offset_s, 0), ms);
            if (offset_s < 0)
                mark(monitor);
            play(monitor, 30, ms);

            const struct mark_effect effect = effect_of(monitor);
            assert_rates(effect, 100, 1000 / ms);
            assert_int_equal(effect.outcome, ms < 10 ? EFFECT_FASTER : EFFECT_SLOWER);
            assert_true(effect.before.max_ms < 14 && effect.since.max_ms < 14);
        }
    }
}

static void menus_and_loads_are_in_neither(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 30, 10);
    play_busy(monitor, 25, 2, 0.1);
    mark(monitor);
    play(monitor, 25, 8);
    add_frames(monitor, 2, 700);
    play(monitor, 10, 8);
    play(monitor, 6, 2.8);

    const struct mark_effect effect = effect_of(monitor);
    assert_rates(effect, 100, 125);
    assert_int_equal(effect.before.stalls, 0);
    assert_int_equal(effect.since.stalls, 1);
    assert_near(effect.since.hitch_ms_per_s, 0, 0);
}

static void stalls_that_come_again_and_again_count(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 60, 10);
    mark(monitor);
    for (int i = 0; i < 15; i++) {
        play(monitor, 3, 9);
        add_frames(monitor, 1, 1000);
    }

    const struct mark_effect effect = effect_of(monitor);
    assert_near(effect.since.avg_fps, 83.5, 2);
    assert_near(effect.since.hitch_ms_per_s, 247, 15);
    assert_int_equal(effect.since.stalls, 0);
    assert_int_not_equal(effect.outcome, EFFECT_FASTER);
}

static void a_mark_far_in_the_past_is_called_late(void **state)
{
    (void)state;
    for (uint64_t ago_s = 20; ago_s <= 120; ago_s += 100) {
        struct monitor *monitor = new_monitor();

        play(monitor, 200, 10);
        monitor_event(monitor,
                      &(struct log_event){
                          .kind = EVENT_MARK, .text = "", .origin = "", .count = 1000 * ago_s});

        const struct mark_effect effect = effect_of(monitor);
        assert_int_equal(effect.is_late, ago_s > 90);
        assert_int_equal(effect.outcome, ago_s > 90 ? EFFECT_TOO_SHORT : EFFECT_SAME);
    }
}

static void a_gain_in_rate_is_not_more_stutter(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (int i = 0; i < 40; i++) {
        const double ms = i < 20 ? 11 : 5.5;

        if (i == 20)
            mark(monitor);
        play(monitor, 1, ms);
        add_frames(monitor, 1, 20);
        play(monitor, 0.92, ms);
        add_frames(monitor, 1, 61);
    }

    const struct mark_effect effect = effect_of(monitor);
    assert_near(effect.before.hitch_ms_per_s, 25, 1.5);
    assert_near(effect.since.hitch_ms_per_s, 25, 1.5);
}

static void each_side_has_its_own_limit_and_low(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 20, 23);
    mark(monitor);
    add_frames(monitor, 1200, 1000.0 / 60);

    const struct mark_effect effect = effect_of(monitor);
    assert_int_equal(effect.before.limit, VERDICT_GPU);
    assert_int_equal(effect.since.limit, VERDICT_CAPPED);
    assert_near(effect.before.low_1_fps, 41.5, 0.4);
    assert_near(effect.since.low_1_fps, 60, 0.01);
}

static enum effect_outcome outcome_of(int before_s, int since_s, double gain, double swing)
{
    struct monitor *monitor = new_monitor();

    for (int s = -before_s; s < since_s; s++) {
        if (s == 0)
            mark(monitor);
        play(monitor, 1, 10 * (1 + swing * sin(s)) / (s < 0 ? 1 : gain));
    }
    return effect_of(monitor).outcome;
}

static void it_says_when_it_cannot_tell(void **state)
{
    (void)state;
    assert_int_equal(outcome_of(8, 30, 2, 0), EFFECT_TOO_SHORT);
    assert_int_equal(outcome_of(30, 8, 2, 0), EFFECT_TOO_SHORT);
    assert_int_equal(outcome_of(30, 30, 1.02, 0), EFFECT_SAME);
    assert_int_equal(outcome_of(30, 30, 1.1, 0), EFFECT_FASTER);
    assert_int_equal(outcome_of(30, 30, 1, 0.1), EFFECT_TOO_VARIED);
    assert_int_equal(outcome_of(30, 30, 1.1, 0.1), EFFECT_TOO_VARIED);
    assert_int_equal(outcome_of(30, 30, 1.5, 0.1), EFFECT_FASTER);
}

static void before_ends_at_the_earlier_mark_and_its_change(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 30, 20);
    mark(monitor);
    play(monitor, 6, 20);
    play(monitor, 24, 12.5);
    mark(monitor);
    play(monitor, 1, 12.5);
    mark(monitor);
    play(monitor, 20, 10);
    assert_rates(effect_of(monitor), 80, 100);
}

static void the_result_is_final_and_memory_is_bounded(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 300, 20);
    mark(monitor);
    play(monitor, 70, 10);
    play(monitor, 300, 16);
    add_frames(monitor, 5 * (size_t)TRAIL_FRAMES, 0.01);
    assert_true(trails_bytes(&main_snapshot(monitor).series->trails) < 7 * (size_t)TRAIL_FRAMES);

    const struct mark_effect effect = effect_of(monitor_copy(monitor));
    assert_rates(effect, 50, 100);
    assert_near(effect.before.length_s, 60, 1);
    assert_near(effect.since.length_s, 60, 1);
    monitor_free(monitor);
}

static void without_a_mark_or_frames_after_it_nothing_is_made_up(void **state)
{
    struct monitor *monitor = new_monitor();
    struct mark_effect effect;

    (void)state;
    play(monitor, 20, 10);

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_false(mark_effect_of(&snapshot, &effect));
    mark(monitor);
    effect = effect_of(monitor);
    assert_true(isnan(effect.since.avg_fps) && isnan(effect.since.hitch_ms_per_s));
    assert_int_equal(effect.outcome, EFFECT_TOO_SHORT);
}

static void the_word_can_leave_the_change_out(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 10, 10);
    add_frames(monitor, 1, 600);
    play(monitor, 10, 5);

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot_feel_after(&snapshot, 0), FEEL_HITCHING);
    assert_int_equal(snapshot_feel_after(&snapshot, 11 * NS_PER_S), FEEL_SMOOTH);
    assert_int_equal(snapshot_feel_after(&snapshot, snapshot.to_ns), FEEL_UNKNOWN);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(the_word_can_leave_the_change_out),
          cmocka_unit_test(the_change_may_lie_on_either_side_of_the_mark),
          cmocka_unit_test(menus_and_loads_are_in_neither),
          cmocka_unit_test(stalls_that_come_again_and_again_count),
          cmocka_unit_test(a_mark_far_in_the_past_is_called_late),
          cmocka_unit_test(a_gain_in_rate_is_not_more_stutter),
          cmocka_unit_test(each_side_has_its_own_limit_and_low),
          cmocka_unit_test(it_says_when_it_cannot_tell),
          cmocka_unit_test(before_ends_at_the_earlier_mark_and_its_change),
          cmocka_unit_test(the_result_is_final_and_memory_is_bounded),
          cmocka_unit_test(without_a_mark_or_frames_after_it_nothing_is_made_up))
