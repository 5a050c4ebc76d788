/* Which streams are one run, which program is the game, and what a gate makes of that. */
#include <string.h>

#include "core/gate/gate.h"
#include "tests/unit/support.h"

static const struct gate at_least_60 = {{{METRIC_AVG_FPS, false, 60}}, 1, false};
static const struct gate no_long_frame = {{{METRIC_MAX_MS, true, 50}}, 1, false};
static const struct course whole_log;

/* One stream: "PROCESS", with a log's name and a swap chain. */
struct presenter {
    const char *process, *origin;
    uint64_t swap_chain;
    double ms;
};

static struct presenter chain(uint64_t swap_chain, double ms)
{
    return (struct presenter){"game", "", swap_chain, ms};
}

static void present_frame(struct monitor *test, struct presenter who, struct frame frame)
{
    struct stream_id id = id_of(who.process, 1);

    id.has_swap_chain = who.origin[0] == '\0';
    id.swap_chain = who.swap_chain;
    text_format(id.origin, sizeof id.origin, "%s", who.origin);
    stream_id_seal(&id);
    monitor_add(test, &id, &frame);
}

static void present(struct monitor *test, struct presenter who)
{
    present_frame(test, who, frame_of(who.ms, NAN));
}

/* Both present for so long, in bursts of a second. The second may have no frame time. */
static void play_beside(struct monitor *test, int seconds, struct presenter first,
                        struct presenter second)
{
    for (int i = 0; i < seconds; i++) {
        test->now_ns += NS_PER_S;
        for (int frame = 0; frame * first.ms < 1000; frame++)
            present(test, first);
        for (int frame = 0; second.ms > 0 && frame * second.ms < 1000; frame++)
            present(test, second);
    }
}

/* The same with their rows in the order of time, the first one's first. */
static void play_interleaved(struct monitor *test, int seconds, struct presenter first,
                             struct presenter second)
{
    for (int ms = 0; ms < 1000 * seconds; ms++) {
        if (ms % (int)first.ms == 0)
            present(test, first);
        if (ms % (int)second.ms == 0)
            present(test, second);
    }
}

static void play(struct monitor *test, int seconds, struct presenter who)
{
    play_beside(test, seconds, who, chain(0, 0));
}

static struct monitor *new_test(const char *process)
{
    return monitor_new(&(struct measure_options){0}, process);
}

/* It frees the test. The reason need only be part of the first finding's. */
static struct gate_result expect(struct monitor *test, const struct gate *gate,
                                 const struct course *course, enum status status,
                                 const char *reason)
{
    struct snapshot snapshot = main_snapshot(test);

    snapshot.course = *course;

    const struct gate_result result = gate_judge(gate, &snapshot);
    assert_int_equal(result.status, status);
    assert_non_null(strstr(result.findings[0].reason, reason));
    monitor_free(test);
    return result;
}

/* It frees the test. */
#define assert_run(test, count, seconds, longest_ms)                      \
    do {                                                                  \
        const struct snapshot snapshot = main_snapshot(test);             \
        assert_int_equal(snapshot_total(&snapshot)->frames, count);       \
        assert_near(snapshot.duration_s, seconds, 1e-6);                  \
        assert_near(snapshot_total(&snapshot)->max_ms, longest_ms, 1e-6); \
        assert_int_equal(snapshot.gaps, 0);                               \
        monitor_free(test);                                               \
    } while (0)

static void successive_swap_chains_are_one_run_on_one_clock(void **state)
{
    struct monitor *test = monitor_new(
        &(struct measure_options){.skip_ns = 4 * NS_PER_S, .until_ns = 22 * NS_PER_S}, NULL);

    (void)state;
    play(test, 5, chain(1, 10));
    play(test, 15, chain(2, 20));
    play(test, 5, chain(3, 40));
    assert_int_equal(main_snapshot(test).stream_count, 3);
    assert_int_equal(main_snapshot(test).log.choice_count, 1);
    assert_run(test, 100 + 750 + 50, 18, 40);
}

static void the_live_totals_and_window_go_on_through_a_new_swap_chain(void **state)
{
    struct monitor *test = new_monitor();

    (void)state;
    play(test, 5, chain(1, 10));

    const uint64_t key = main_snapshot(test).key;
    present(test, chain(2, 20));

    const struct snapshot now = snapshot_of_followed(test, main_snapshot(test).display);
    assert_int_equal(now.key, key);
    assert_int_equal(now.window.frames, 501);
    assert_run(test, 501, 5.02, 20);
}

/* PresentMon times a present from the last one at the same address, however long ago that was. */
static void an_address_that_is_used_again_brings_no_long_frame(void **state)
{
    static const int seconds[] = {1, 5, 60};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        struct monitor *test = new_test(NULL);

        play(test, 5, chain(1, 10));
        play(test, seconds[i], chain(2, 20));
        present(test, chain(1, 1000 * seconds[i] + 10));
        play(test, 5, chain(1, 10));
        assert_run(test, 1001 + 50 * seconds[i], 10.01 + seconds[i], 20);
    }
}

static void an_address_that_was_forgotten_brings_no_gap(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 5, chain(1, 10));
    play(test, 5, chain(2, 20));
    present(test, chain(1, 10));
    monitor_event(test, &(struct log_event){.kind = EVENT_GAP, .count = 5000});
    assert_run(test, 751, 10.01, 20);
}

static void rows_without_an_address_fill_the_holes_in_a_stream(void **state)
{
    (void)state;
    for (int is_timed_apart = 0; is_timed_apart <= 1; is_timed_apart++) {
        struct monitor *test = new_test(NULL);
        int frames = 0;

        for (int hole = 1; hole <= 8; hole++) {
            play(test, 2, chain(1, 10));
            present(test, chain(0, is_timed_apart && hole > 1 ? 2020 : 10));
            for (int i = 1; i < hole; i++)
                present(test, chain(0, 10));
            present(test, chain(1, is_timed_apart ? 10 * hole + 10 : 10));
            frames += 201 + hole;
        }
        assert_run(test, frames, frames * 0.01, 10);
    }
}

static void a_first_row_without_an_address_neither_makes_nor_hides_a_stall(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 13, chain(1, 10));
    present(test, chain(0, 9000));
    assert_run(test, 1300, 13, 10);

    test = new_test(NULL);
    play(test, 13, chain(1, 10));
    present(test, chain(0, 900));
    present(test, chain(1, 910));
    assert_run(test, 1301, 13.91, 910);
}

static void of_streams_side_by_side_the_busiest_is_taken_whole(void **state)
{
    static const double other_ms[] = {11, 20, 250, 2000};

    (void)state;
    for (size_t i = 0; i < 4 * COUNT_OF(other_ms); i++) {
        const struct presenter other = chain(i % 4 < 2 ? 2 : 0, other_ms[i / 4]);
        struct monitor *test = new_test(NULL);

        /* Nothing in the rows tells an addressless stream at the game's pace from the game. */
        if (other.swap_chain == 0 && other.ms < 20) {
            monitor_free(test);
            continue;
        }
        if (i % 2 == 0)
            play_interleaved(test, 20, chain(1, 10), other);
        else
            play_interleaved(test, 20, other, chain(1, 10));
        assert_int_equal(main_snapshot(test).log.choice_count, 2);
        assert_run(test, 2000, 20, 10);
    }
}

static void twins_side_by_side_do_not_double_the_rate(void **state)
{
    (void)state;
    for (uint64_t other = 0; other <= 2; other += 2) {
        struct monitor *test = new_test(NULL);

        play_interleaved(test, 20, chain(1, 10), chain(other, 10));
        assert_in_range(main_snapshot(test).totals[SERIES_PRESENTED].frames, 2000, 2002);
        monitor_free(test);
    }
}

static void an_idle_window_that_opens_first_is_no_part_of_the_run(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 30, chain(9, 500));
    play_interleaved(test, 20, chain(1, 10), chain(9, 500));
    play(test, 2, chain(9, 500));
    assert_run(test, 2000, 20, 10);
}

static void a_stream_beside_the_game_does_not_hide_its_stall(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play_interleaved(test, 10, chain(1, 10), chain(2, 40));
    play(test, 4, chain(2, 40));
    present(test, chain(1, 4000));
    assert_run(test, 1001, 14, 4000);
}

static void a_slower_stream_takes_over_from_one_that_it_overlapped(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 10, chain(1, 2));
    play_interleaved(test, 1, chain(2, 50), chain(1, 2));
    present(test, chain(2, 300));
    play(test, 5, chain(2, 50));
    assert_run(test, 5000 + 20 + 1 + 100, 16.3, 300);

    /* One that was beside the busier for most of its time is no successor. */
    test = new_test(NULL);
    play_interleaved(test, 20, chain(1, 10), chain(2, 50));
    play(test, 10, chain(2, 50));
    assert_true(main_snapshot(test).warnings[WARNING_PARTIAL]);
    assert_run(test, 2000, 20, 10);

    /* A successor loses no frame, though it stalls as soon as it is alone. */
    test = new_test(NULL);
    play(test, 17, chain(1, 5));
    play_interleaved(test, 3, chain(2, 40), chain(1, 5));
    present(test, chain(2, 2000));
    play(test, 10, chain(2, 40));
    assert_run(test, 3400 + 75 + 1 + 250, 32, 2000);
}

static void a_new_stream_has_hitches_by_its_own_pace(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 2, chain(1, 4));
    present(test, chain(1, 30));
    play(test, 2, chain(2, 50));
    assert_int_equal(main_snapshot(test).hitches->count, 1);
    present(test, chain(3, 45));
    play(test, 2, chain(3, 4));
    assert_int_equal(main_snapshot(test).hitches->total_ns, 75 * NS_PER_MS);

    /* A window that was repainted once long ago, and once more at the end. */
    present(test, chain(4, 28000));
    assert_run(test, 1042, 6.075, 50);
}

static void a_brief_fast_window_takes_no_frame_from_the_game(void **state)
{
    (void)state;
    for (int after_s = 0; after_s <= 30; after_s += 30) {
        struct monitor *test = new_test(NULL);

        play(test, 40, chain(1, 25));
        play_interleaved(test, 5, chain(2, 4), chain(1, 25));
        present(test, chain(1, 300));
        play(test, after_s, chain(1, 25));
        assert_run(test, 1801 + 40 * after_s, 45.3 + after_s, 300);
    }
}

static void a_long_freeze_counts_whole_beside_a_window_that_goes_on(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play_interleaved(test, 20, chain(1, 10), chain(2, 40));
    play(test, 12, chain(2, 40));
    present(test, chain(1, 12000));
    assert_run(test, 2001, 32, 12000);
}

/* As PresentMon gives them: the first present at an address has no row. */
static void holes_bring_no_hitch_though_their_first_present_is_missing(void **state)
{
    struct monitor *test = new_test(NULL);
    struct random random = {1};
    double now_ms = 0, last_ms[2] = {NAN, 0};

    (void)state;
    for (int i = 1; i <= 3600; i++) {
        const bool has_address = i < 300 || i % 300 >= 12;

        now_ms += 15 + (double)(random_next(&random) % 300) / 100;
        if (!isnan(last_ms[has_address]))
            present(test, chain(has_address, now_ms - last_ms[has_address]));
        last_ms[has_address] = now_ms;
    }

    const struct snapshot snapshot = main_snapshot(test);
    assert_int_equal(snapshot_total(&snapshot)->frames, 3599);
    assert_near(snapshot.duration_s, now_ms / 1000, 0.02);
    assert_true(snapshot_total(&snapshot)->max_ms < 37);
    monitor_free(test);
}

static void the_game_is_the_program_that_presented_longest(void **state)
{
    static const struct {
        double other_ms;
        int before_s, beside_s, game_alone_s;
        const char *game;
    } cases[] = {
        {3, 10, 0, 60, "game"},     /* a launcher with more rows */
        {3, 0, 10, 50, "game"},     /* one that lingers */
        {1000, 500, 30, 0, "game"}, /* an idle window */
        {100, 10, 60, 0, "game"},   /* a slower program beside it */
        {1000, 100, 0, 60, "game"}, /* one that was there before */
        {200, 100, 30, 0, "game"},  /* a slower one that the game started beside */
        {10, 70, 0, 60, "other"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct presenter other = {"other", "", 1, cases[i].other_ms};
        struct monitor *test = new_test(NULL);

        play(test, cases[i].before_s, other);
        play_beside(test, cases[i].beside_s, other, chain(1, 40));
        play(test, cases[i].game_alone_s, chain(1, 40));
        assert_string_equal(main_snapshot(test).id->process, cases[i].game);
        monitor_free(test);
    }
}

static void a_log_from_before_the_watching_joins_only_if_it_grows(void **state)
{
    (void)state;
    for (int grows = 0; grows <= 1; grows++) {
        const struct presenter old = {"game", "old", 0, 100};
        struct monitor *test = new_test(NULL);
        struct frame frame = frame_of(old.ms, NAN);

        frame.flags |= FRAME_OLD;
        for (int i = 0; i < 99; i++)
            present_frame(test, old, frame);
        if (grows)
            present(test, old);
        play(test, 2, (struct presenter){"game", "new", 0, 10});
        assert_run(test, grows ? 300 : 200, grows ? 12 : 2, grows ? 100 : 10);
    }
}

static void a_late_cause_and_a_mark_outlive_their_stream(void **state)
{
    const struct cause_report cause = {.cause.kind = CAUSE_DISK, .frame_ns = 200 * NS_PER_MS};
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 2, (struct presenter){"game", "a", 0, 10});
    monitor_event(test, &(struct log_event){.kind = EVENT_MARK, .text = "game", .origin = "a"});
    present(test, (struct presenter){"game", "a", 0, 200});
    play(test, 1, (struct presenter){"game", "b", 0, 10});
    monitor_event(test, &(struct log_event){.kind = EVENT_CAUSE, .origin = "a", .cause = &cause});

    const struct snapshot snapshot = main_snapshot(test);
    assert_int_equal(snapshot.hitches->causes[CAUSE_DISK].count, 1);
    assert_int_equal(snapshot_next_mark(&snapshot, NULL)->at_ns, 2 * NS_PER_S);
    monitor_free(test);
}

static void one_part_of_samples_or_of_another_series_is_no_evidence(void **state)
{
    const struct presenter first = {"game", "a", 0, 10}, second = {"game", "b", 0, 10};

    (void)state;
    for (int is_sampled = 0; is_sampled <= 1; is_sampled++) {
        struct monitor *test = new_test(NULL);

        for (int i = 0; i < 3500; i++) {
            struct frame frame = frame_of(10, NAN);

            if (is_sampled)
                frame_set_elapsed(&frame, i < 50 ? i * 1e8 : i * 1e7);
            else if (i < 1500)
                frame = (struct frame){.interval_ns[SERIES_RENDERED] = 10 * NS_PER_MS};
            present_frame(test, i < (is_sampled ? 50 : 1500) ? first : second, frame);
        }
        expect(test, &no_long_frame, &whole_log, STATUS_INCONCLUSIVE,
               is_sampled ? "holds samples" : "only part of the time");
    }
}

static void a_run_of_more_streams_than_are_kept_is_whole(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    for (uint64_t i = 1; i <= 3 * (uint64_t)STREAMS_MAX; i++)
        play(test, 2, chain(i, i == 2 ? 40 : 10));
    assert_false(main_snapshot(test).warnings[WARNING_STREAMS_DROPPED]);
    assert_in_range(monitor_bytes(test), 0, 10 * run_bytes(monitor_game(test)->run));
    assert_run(test, 191 * 200 + 50, 384, 40);
}

static void a_failure_outlives_a_new_log_and_a_restart(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 1, (struct presenter){"game", "first", 0, 100});
    play(test, 30, (struct presenter){"game", "second", 0, 10});
    assert_string_equal(expect(test, &no_long_frame, &whole_log, STATUS_FAILED, "").source,
                        "game, test, 2 streams");
}

static void a_menu_and_the_game_after_it_are_one_run(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play(test, 3, (struct presenter){"game", "", 1, 2});
    play(test, 60, (struct presenter){"game", "", 2, 50});
    play(test, 2, (struct presenter){"game", "", 1, 2});
    assert_near(expect(test, &at_least_60, &whole_log, STATUS_FAILED, "").findings[0].measured,
                3700.0 / 65, 1e-9);
}

static void a_second_swap_chain_beside_the_game_is_left_out(void **state)
{
    struct monitor *test = new_test(NULL);

    (void)state;
    play_beside(test, 10, (struct presenter){"game", "", 1, 10},
                (struct presenter){"game", "", 2, 500});
    assert_near(expect(test, &no_long_frame, &whole_log, STATUS_OK, "").completeness.covered_s, 10,
                1e-9);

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
        struct monitor *test = new_test(cases[i].process);

        play_beside(test, 10, (struct presenter){cases[i].launcher, "a.csv", 0, 10},
                    (struct presenter){cases[i].game, "b.csv", 0, cases[i].game_ms});
        expect(test, &at_least_60, &whole_log, cases[i].status, cases[i].reason);
    }
}

static void a_launcher_that_hands_over_is_not_the_game(void **state)
{
    const struct presenter slow_launcher = {"launcher", "a", 0, 40}, game = {"game", "b", 0, 10};
    struct monitor *test = new_test(NULL);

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
    struct monitor *tests[] = {new_test(NULL), new_test("dwm"), new_test(NULL)};

    (void)state;
    tests[2]->launched = "dwm.exe";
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
        struct monitor *test =
            monitor_new(&(struct measure_options){.skip_ns = cases[i].skip_s * NS_PER_S,
                                                  .until_ns = cases[i].until_s * NS_PER_S},
                        NULL);
        const bool passes = cases[i].coverage >= 0.5;

        test->now_ns = cases[i].late_s * NS_PER_S;
        play(test, cases[i].frames_s, (struct presenter){"game", "", 0, 10});

        const struct course course = {.duration_ns = cases[i].duration_s * NS_PER_S,
                                      .is_live = true,
                                      .time_is_up = true,
                                      .ended_in_order = true,
                                      .ended_ns = test->now_ns + cases[i].frozen_s * NS_PER_S,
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
    struct monitor *test =
        monitor_new(&(struct measure_options){.skip_ns = (int64_t)(seed % 3) * NS_PER_S}, NULL);
    char origin[ORIGIN_SIZE] = "first";
    uint64_t swap_chain = 1;

    for (int i = 0; i < 1500; i++) {
        if (random_uniform(&cuts) < cut_chance && i % 2 == 0)
            text_format(origin, sizeof origin, "log %d", i);
        else if (random_uniform(&cuts) < cut_chance)
            swap_chain++;
        present(test, (struct presenter){"game", origin, swap_chain,
                                         random_normal(&frames, 12, 1) +
                                             (random_uniform(&frames) < 0.002 ? 60 : 0)});
    }

    const struct snapshot snapshot =
        snapshot_of_game(test, (struct display_options){SERIES_AUTOMATIC, LOW_AVERAGE});
    const struct gate_result result = gate_judge(gate, &snapshot);
    monitor_free(test);
    return result;
}

static void cutting_a_run_into_logs_changes_no_finding(void **state)
{
    static const struct gate gate = {{{METRIC_AVG_FPS, false, 82.5},
                                      {METRIC_LOW_1, false, 40},
                                      {METRIC_MAX_MS, true, 72},
                                      {METRIC_HITCHES, true, 2}},
                                     4,
                                     false};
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

RUN_TESTS(cmocka_unit_test(successive_swap_chains_are_one_run_on_one_clock),
          cmocka_unit_test(the_live_totals_and_window_go_on_through_a_new_swap_chain),
          cmocka_unit_test(an_address_that_is_used_again_brings_no_long_frame),
          cmocka_unit_test(an_address_that_was_forgotten_brings_no_gap),
          cmocka_unit_test(rows_without_an_address_fill_the_holes_in_a_stream),
          cmocka_unit_test(a_first_row_without_an_address_neither_makes_nor_hides_a_stall),
          cmocka_unit_test(of_streams_side_by_side_the_busiest_is_taken_whole),
          cmocka_unit_test(twins_side_by_side_do_not_double_the_rate),
          cmocka_unit_test(an_idle_window_that_opens_first_is_no_part_of_the_run),
          cmocka_unit_test(a_stream_beside_the_game_does_not_hide_its_stall),
          cmocka_unit_test(a_slower_stream_takes_over_from_one_that_it_overlapped),
          cmocka_unit_test(a_new_stream_has_hitches_by_its_own_pace),
          cmocka_unit_test(a_brief_fast_window_takes_no_frame_from_the_game),
          cmocka_unit_test(a_long_freeze_counts_whole_beside_a_window_that_goes_on),
          cmocka_unit_test(holes_bring_no_hitch_though_their_first_present_is_missing),
          cmocka_unit_test(the_game_is_the_program_that_presented_longest),
          cmocka_unit_test(a_log_from_before_the_watching_joins_only_if_it_grows),
          cmocka_unit_test(a_late_cause_and_a_mark_outlive_their_stream),
          cmocka_unit_test(one_part_of_samples_or_of_another_series_is_no_evidence),
          cmocka_unit_test(a_run_of_more_streams_than_are_kept_is_whole),
          cmocka_unit_test(a_failure_outlives_a_new_log_and_a_restart),
          cmocka_unit_test(a_menu_and_the_game_after_it_are_one_run),
          cmocka_unit_test(a_second_swap_chain_beside_the_game_is_left_out),
          cmocka_unit_test(two_programs_side_by_side_need_a_choice),
          cmocka_unit_test(a_launcher_that_hands_over_is_not_the_game),
          cmocka_unit_test(a_compositor_alone_passes_only_by_name),
          cmocka_unit_test(frames_must_cover_half_of_the_time_asked_for),
          cmocka_unit_test(cutting_a_run_into_logs_changes_no_finding))
