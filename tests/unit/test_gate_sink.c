/* The gate over a whole test: which streams are one run, which program is the game, and coverage.
 */
#include <string.h>

#include "core/gate/gate_conclusion.h"
#include "tests/unit/support.h"

static const struct gate at_least_60 = {{{METRIC_AVG_FPS, false, 60}}, 1};
static const struct gate no_long_frame = {{{METRIC_MAX_MS, true, 50}}, 1};
static const struct test_course whole_log;

/* One stream: "PROCESS", with a log's name and a swap chain. */
struct presenter {
    const char *process, *origin;
    uint64_t swap_chain;
    double ms;
};

static void present(struct gate_sink *test, struct presenter who)
{
    const struct sink sink = gate_sink_input(test);
    const struct frame frame = frame_of(who.ms, NAN);
    struct stream_id id = id_of(who.process, 1);

    id.swap_chain = who.swap_chain;
    text_format(id.origin, sizeof id.origin, "%s", who.origin);
    stream_id_seal(&id);
    sink_frame(&sink, &id, &frame);
}

/* Both present for so long, in bursts of a second. The second may have no frame time. */
static void play_beside(struct gate_sink *test, int seconds, struct presenter first,
                        struct presenter second)
{
    for (int i = 0; i < seconds; i++) {
        gate_sink_set_time(test, test->streams->now_ns + NS_PER_S);
        for (int frame = 0; frame * first.ms < 1000; frame++)
            present(test, first);
        for (int frame = 0; second.ms > 0 && frame * second.ms < 1000; frame++)
            present(test, second);
    }
}

static void play(struct gate_sink *test, int seconds, struct presenter who)
{
    play_beside(test, seconds, who, (struct presenter){0});
}

static struct gate_sink *new_test(const char *process)
{
    return gate_sink_new((struct measure_options){0}, process, NULL);
}

/* It frees the test. The reason need only be part of the first finding's. */
static struct gate_result expect(struct gate_sink *test, const struct gate *gate,
                                 const struct test_course *course, enum status status,
                                 const char *reason)
{
    const struct gate_result result = gate_conclude(
        test, gate, (struct display_options){SERIES_AUTOMATIC, LOW_PERCENTILE}, course);

    assert_int_equal(result.status, status);
    assert_non_null(
        strstr(result.findings[0].reason != NULL ? result.findings[0].reason : "", reason));
    gate_sink_free(test);
    return result;
}

static void a_failure_outlives_a_new_log_and_a_restart(void **state)
{
    struct gate_sink *test = new_test(NULL);
    const struct sink sink = gate_sink_input(test);

    (void)state;
    play(test, 1, (struct presenter){"game", "first", 0, 100});
    sink_event(&sink, (struct log_event){.kind = EVENT_RESTART});
    play(test, 30, (struct presenter){"game", "second", 0, 10});
    assert_string_equal(expect(test, &no_long_frame, &whole_log, STATUS_FAILED, "").source,
                        "game, test, 2 streams");
}

static void a_menu_and_the_game_after_it_are_one_run(void **state)
{
    struct gate_sink *test = new_test(NULL);

    (void)state;
    play(test, 3, (struct presenter){"game", "", 1, 2});
    play(test, 60, (struct presenter){"game", "", 2, 50});
    play(test, 2, (struct presenter){"game", "", 1, 2});
    assert_near(expect(test, &at_least_60, &whole_log, STATUS_FAILED, "").findings[0].measured,
                3700.0 / 65, 1e-9);
}

static void a_second_swap_chain_beside_the_game_is_left_out(void **state)
{
    struct gate_sink *test = new_test(NULL);

    (void)state;
    play_beside(test, 10, (struct presenter){"game", "", 1, 10},
                (struct presenter){"game", "", 2, 500});
    assert_near(expect(test, &no_long_frame, &whole_log, STATUS_OK, "").covered_s, 10, 1e-9);

    test = new_test(NULL);
    play(test, 5, (struct presenter){"game", "", 1, 10});
    present(test, (struct presenter){"game", "", 0, 4000});
    play(test, 5, (struct presenter){"game", "", 1, 10});
    expect(test, &no_long_frame, &whole_log, STATUS_OK, "");

    /* The main one is made afresh, and the first of the two was slow. */
    test = new_test(NULL);
    play_beside(test, 5, (struct presenter){"game", "", 1, 100},
                (struct presenter){"game", "", 9, 500});
    play_beside(test, 20, (struct presenter){"game", "", 2, 10},
                (struct presenter){"game", "", 9, 500});
    expect(test, &no_long_frame, &whole_log, STATUS_FAILED, "");
}

static void two_programs_side_by_side_need_a_choice(void **state)
{
    static const struct {
        const char *launcher, *game, *process;
        double game_ms;
        enum status status;
        const char *reason;
    } cases[] = {
        {"launcher", "game", NULL, 100, STATUS_INCONCLUSIVE, "either launcher or game could"},
        {"launcher", "game", NULL, 10, STATUS_INCONCLUSIVE, "either launcher or game could"},
        {"launcher", "game", "game", 100, STATUS_FAILED, ""},
        {"steamwebhelper", "game", NULL, 100, STATUS_FAILED, ""},
        {"", "", NULL, 10, STATUS_INCONCLUSIVE, "either a.csv or b.csv could"},
        {"game", "game", NULL, 100, STATUS_INCONCLUSIVE, "game (a.csv) or game (b.csv)"},
        {"game", "game", NULL, 10, STATUS_OK, ""},
        {"game", "notepad", NULL, 500, STATUS_OK, ""},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct gate_sink *test = new_test(cases[i].process);

        play_beside(test, 10, (struct presenter){cases[i].launcher, "a.csv", 0, 10},
                    (struct presenter){cases[i].game, "b.csv", 0, cases[i].game_ms});
        expect(test, &at_least_60, &whole_log, cases[i].status, cases[i].reason);
    }
}

static void a_launcher_that_hands_over_is_not_the_game(void **state)
{
    const struct presenter slow_launcher = {"launcher", "a", 0, 40}, game = {"game", "b", 0, 10};
    struct gate_sink *test = new_test(NULL);

    (void)state;
    play(test, 3, slow_launcher);
    play_beside(test, 2, slow_launcher, game);
    play(test, 20, game);
    expect(test, &at_least_60, &whole_log, STATUS_OK, "");

    test = new_test(NULL);
    play(test, 50, (struct presenter){"launcher", "a", 0, 10});
    play(test, 5, (struct presenter){"game", "b", 0, 100});
    expect(test, &at_least_60, &whole_log, STATUS_INCONCLUSIVE, "either launcher or game");
}

static void a_compositor_alone_passes_only_by_name(void **state)
{
    struct gate_sink *tests[] = {new_test(NULL), new_test("dwm"),
                                 gate_sink_new((struct measure_options){0}, NULL, "dwm.exe")};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        play(tests[i], 5, (struct presenter){"dwm.exe", "", 0, 10});
        expect(tests[i], &at_least_60, &whole_log, i == 0 ? STATUS_INCONCLUSIVE : STATUS_OK,
               i == 0 ? "not games presented, such as dwm.exe" : "");
    }
}

static void frames_must_cover_half_of_the_time_asked_for(void **state)
{
    static const struct {
        int late_s, frames_s, frozen_s, duration_s, skip_s, until_s;
        double coverage;
    } cases[] = {
        {17, 3, 0, 20, 0, 0, 0.15}, {9, 11, 0, 20, 0, 0, 0.55}, {6, 14, 0, 20, 10, 0, 0.4},
        {0, 4, 13, 0, 0, 0, 0.25},  {60, 4, 1, 0, 0, 0, 1},     {0, 20, 0, 0, 10, 60, 0.2},
        {5, 20, 0, 0, 10, 20, 1},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct gate_sink *test =
            gate_sink_new((struct measure_options){.skip_ns = cases[i].skip_s * NS_PER_S,
                                                   .until_ns = cases[i].until_s * NS_PER_S},
                          NULL, NULL);
        const bool passes = cases[i].coverage >= 0.5;

        gate_sink_set_time(test, cases[i].late_s * NS_PER_S);
        play(test, cases[i].frames_s, (struct presenter){"game", "", 0, 10});

        const struct test_course course = {.duration_ns = cases[i].duration_s * NS_PER_S,
                                           .is_live = true,
                                           .time_is_up = true,
                                           .ended_in_order = true,
                                           .ended_ns =
                                               test->streams->now_ns + cases[i].frozen_s * NS_PER_S,
                                           .written_ns = INT64_MAX};
        const struct gate_result result =
            expect(test, &at_least_60, &course, passes ? STATUS_OK : STATUS_INCONCLUSIVE,
                   passes ? "" : "under half");
        assert_near(gate_coverage(&result), cases[i].coverage, 1e-9);
    }
}

static struct gate_result judge_in_logs(uint64_t seed, double cut_chance, const struct gate *gate)
{
    struct random frames = {seed}, cuts = {~seed};
    struct gate_sink *test = gate_sink_new(
        (struct measure_options){.skip_ns = (int64_t)(seed % 3) * NS_PER_S}, NULL, NULL);
    char origin[ORIGIN_SIZE] = "first";
    uint64_t swap_chain = 0;

    for (int i = 0; i < 1500; i++) {
        if (random_uniform(&cuts) < cut_chance && i % 2 == 0)
            text_format(origin, sizeof origin, "log %d", i);
        else if (random_uniform(&cuts) < cut_chance)
            swap_chain++;
        present(test, (struct presenter){"game", origin, swap_chain,
                                         random_normal(&frames, 12, 1) +
                                             (random_uniform(&frames) < 0.002 ? 60 : 0)});
    }

    const struct gate_result result = gate_conclude(
        test, gate, (struct display_options){SERIES_AUTOMATIC, LOW_AVERAGE}, &whole_log);
    gate_sink_free(test);
    return result;
}

static void cutting_a_run_into_logs_changes_no_finding(void **state)
{
    static const struct gate gate = {{{METRIC_AVG_FPS, false, 82.5},
                                      {METRIC_LOW_1, false, 40},
                                      {METRIC_MAX_MS, true, 72},
                                      {METRIC_HITCHES, true, 2}},
                                     4};
    int outcomes[STATUS_INCONCLUSIVE + 1] = {0};

    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        const struct gate_result whole = judge_in_logs(seed, 0, &gate),
                                 cut = judge_in_logs(seed, seed % 10 == 0 ? 0.05 : 0.003, &gate);

        outcomes[whole.status]++;
        for (size_t i = 0; i < gate.count; i++) {
            assert_int_equal(cut.findings[i].status, whole.findings[i].status);
            assert_near(cut.findings[i].measured, whole.findings[i].measured, 0);
        }
    }
    assert_true(outcomes[STATUS_OK] >= 5 && outcomes[STATUS_FAILED] >= 5);
}

RUN_TESTS(cmocka_unit_test(a_failure_outlives_a_new_log_and_a_restart),
          cmocka_unit_test(a_menu_and_the_game_after_it_are_one_run),
          cmocka_unit_test(a_second_swap_chain_beside_the_game_is_left_out),
          cmocka_unit_test(two_programs_side_by_side_need_a_choice),
          cmocka_unit_test(a_launcher_that_hands_over_is_not_the_game),
          cmocka_unit_test(a_compositor_alone_passes_only_by_name),
          cmocka_unit_test(frames_must_cover_half_of_the_time_asked_for),
          cmocka_unit_test(cutting_a_run_into_logs_changes_no_finding))
