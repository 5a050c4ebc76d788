/* Requirements on a run: missing evidence never passes one, and never undoes a certain failure. */
#include "core/gate/gate.h"
#include "tests/unit/support.h"

static struct requirement at_least(enum metric metric, double limit)
{
    return (struct requirement){.metric = metric, .limit = limit};
}

static struct requirement at_most(enum metric metric, double limit)
{
    return (struct requirement){.metric = metric, .is_maximum = true, .limit = limit};
}

static struct finding judge(const struct monitor *monitor, struct requirement requirement,
                            const char *doubt)
{
    struct snapshot snapshot = main_snapshot(monitor);

    snapshot.course.doubt = doubt;
    return requirement_judge(requirement, &snapshot);
}

static enum status status_of(const struct monitor *monitor, struct requirement requirement)
{
    return judge(monitor, requirement, NULL).status;
}

static void assert_inconclusive(struct finding finding, const char *reason)
{
    assert_int_equal(finding.status, STATUS_INCONCLUSIVE);
    assert_string_equal(finding.reason, reason);
}

/* 500 frames of 10 ms, but for one of 100 ms: 98.2 FPS and one hitch. With a clock step, each row
 * is a sample taken that long after the one before. */
static struct monitor *run_with_hitch(int64_t clock_step_ns)
{
    struct monitor *monitor = new_monitor();

    for (int64_t i = 0; i < 500; i++) {
        struct frame frame = frame_of(i == 250 ? 100 : 10, NAN);

        if (clock_step_ns > 0)
            frame_set_elapsed(&frame, (double)(i * clock_step_ns));
        add_frame(monitor, frame);
    }
    return monitor;
}

static void minimum_and_maximum_pass_and_fail(void **state)
{
    struct monitor *monitor = run_with_hitch(0);
    const struct finding finding = judge(monitor, at_least(METRIC_AVG_FPS, 98), NULL);

    (void)state;
    assert_int_equal(finding.status, STATUS_OK);
    assert_near(finding.measured, 500 / 5.09, 1e-9);
    assert_string_equal(finding.reason, "");
    assert_int_equal(status_of(monitor, at_least(METRIC_AVG_FPS, 99)), STATUS_FAILED);
    assert_int_equal(status_of(monitor, at_most(METRIC_HITCHES, 1)), STATUS_OK);
    assert_int_equal(status_of(monitor, at_most(METRIC_HITCHES, 0)), STATUS_FAILED);
    monitor_free(monitor);
}

static void only_rounding_is_forgiven_at_the_limit(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_frames(monitor, 300, 10);
    assert_int_equal(status_of(monitor, at_least(METRIC_AVG_FPS, 100 + 1e-11)), STATUS_OK);
    assert_int_equal(status_of(monitor, at_least(METRIC_AVG_FPS, 100.0001)), STATUS_FAILED);
    assert_int_equal(status_of(monitor, at_most(METRIC_MAX_MS, 10 - 1e-12)), STATUS_OK);
    assert_int_equal(status_of(monitor, at_most(METRIC_MAX_MS, 9.9999)), STATUS_FAILED);
    monitor_free(monitor);
}

static void unknown_figures_are_inconclusive(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        assert_inconclusive(judge(monitor, at_least(metric, 0), NULL), "no frames were counted");
    assert_inconclusive(judge(monitor, at_most(METRIC_HITCHES, 0), "it crashed"), "it crashed");
    add_frames(monitor, 99, 10);
    assert_inconclusive(judge(monitor, at_least(METRIC_LOW_1, 1), NULL),
                        "the 1% low needs 100 frames");
    add_frames(monitor, 1, 10);
    assert_int_equal(status_of(monitor, at_least(METRIC_LOW_1, 1)), STATUS_OK);
    assert_inconclusive(judge(monitor, at_least(METRIC_LOW_01, 1), NULL),
                        "the 0.1% low needs 1,000 frames");
    monitor_free(monitor);
}

static void another_series_does_not_stand_in(void **state)
{
    struct monitor *monitor = run_with_hitch(0);
    const struct snapshot snapshot =
        snapshot_of_game(monitor, (struct display_options){.frames = SERIES_DISPLAYED});
    const struct finding finding =
        gate_judge(&(struct gate){{at_least(METRIC_AVG_FPS, 1)}, 1, false}, &snapshot).findings[0];

    (void)state;
    assert_inconclusive(finding, "the log lacks the series that --frames asks for");
    assert_true(isnan(finding.measured));
    monitor_free(monitor);
}

static void samples_give_the_average_and_a_long_frame(void **state)
{
    const char *reason = "the log holds samples, not every frame; set log_interval=0";
    struct monitor *monitor = run_with_hitch(200 * NS_PER_MS);

    (void)state;
    assert_int_equal(status_of(monitor, at_least(METRIC_AVG_FPS, 90)), STATUS_OK);
    assert_int_equal(status_of(monitor, at_most(METRIC_MAX_MS, 50)), STATUS_FAILED);
    assert_inconclusive(judge(monitor, at_most(METRIC_MAX_MS, 200), NULL), reason);
    assert_inconclusive(judge(monitor, at_least(METRIC_LOW_1, 1), NULL), reason);
    assert_inconclusive(judge(monitor, at_most(METRIC_HITCHES, 0), NULL), reason);
    monitor_free(monitor);
}

static void missing_frames_leave_only_final_failures(void **state)
{
    const char *reason = "datagrams were lost";
    struct monitor *monitor = run_with_hitch(0);

    (void)state;
    assert_inconclusive(judge(monitor, at_least(METRIC_AVG_FPS, 1), "it crashed"), "it crashed");
    assert_int_equal(judge(monitor, at_most(METRIC_MAX_MS, 50), "it crashed").status,
                     STATUS_FAILED);
    monitor_event(monitor, &(struct log_event){.kind = EVENT_LOST, .count = 1});
    assert_inconclusive(judge(monitor, at_least(METRIC_AVG_FPS, 1), NULL), reason);
    assert_inconclusive(judge(monitor, at_least(METRIC_AVG_FPS, 200), NULL), reason);
    assert_inconclusive(judge(monitor, at_most(METRIC_HITCHES_PER_MIN, 0), NULL), reason);
    assert_inconclusive(judge(monitor, at_most(METRIC_HITCHES, 1), NULL), reason);
    assert_inconclusive(judge(monitor, at_least(METRIC_HITCHES, 2), NULL), reason);
    assert_int_equal(status_of(monitor, at_most(METRIC_HITCHES, 0)), STATUS_FAILED);
    assert_int_equal(status_of(monitor, at_most(METRIC_MAX_MS, 50)), STATUS_FAILED);
    monitor_free(monitor);
}

static void a_few_damaged_rows_are_borne(void **state)
{
    struct monitor *monitor = run_with_hitch(0);

    (void)state;
    monitor_event(monitor, &(struct log_event){.kind = EVENT_SKIPPED, .count = 6, .text = "cut"});
    assert_int_equal(status_of(monitor, at_least(METRIC_AVG_FPS, 1)), STATUS_OK);
    monitor_event(monitor, &(struct log_event){.kind = EVENT_SKIPPED, .count = 1, .text = "cut"});
    assert_inconclusive(judge(monitor, at_least(METRIC_AVG_FPS, 1), NULL),
                        "over 1% of the rows were damaged");
    monitor_free(monitor);
}

static void the_gravest_finding_decides(void **state)
{
    struct monitor *monitor = run_with_hitch(0);
    const struct snapshot snapshot = main_snapshot(monitor);
    const enum status expected[] = {STATUS_OK, STATUS_OK, STATUS_INCONCLUSIVE, STATUS_FAILED,
                                    STATUS_FAILED};
    struct gate gate = {.requirements = {at_least(METRIC_AVG_FPS, 1), at_least(METRIC_LOW_01, 1),
                                         at_most(METRIC_HITCHES, 0), at_least(METRIC_LOW_01, 1)}};

    (void)state;
    for (gate.count = 0; gate.count < COUNT_OF(expected); gate.count++)
        assert_int_equal(gate_judge(&gate, &snapshot).status, expected[gate.count]);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(minimum_and_maximum_pass_and_fail),
          cmocka_unit_test(only_rounding_is_forgiven_at_the_limit),
          cmocka_unit_test(unknown_figures_are_inconclusive),
          cmocka_unit_test(another_series_does_not_stand_in),
          cmocka_unit_test(samples_give_the_average_and_a_long_frame),
          cmocka_unit_test(missing_frames_leave_only_final_failures),
          cmocka_unit_test(a_few_damaged_rows_are_borne),
          cmocka_unit_test(the_gravest_finding_decides))
