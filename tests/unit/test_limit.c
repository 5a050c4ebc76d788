/* Caps that are held, readings that disagree, and advice that fits its figures. */
#include <string.h>

#include "base/text.h"
#include "output/run/limit_wording.h"
#include "output/wording.h"
#include "tests/unit/support.h"

struct scene {
    double seconds, fps, given_cap_fps;
    double jitter; /* of each frame's end, which a limiter makes up for in the next */
    double busy, load_pct, thread; /* 0 for none in the log */
    uint16_t flags;
};

static void play(struct monitor *monitor, struct scene scene)
{
    struct random random = {5};
    const struct stream_id id = id_of("game.exe", 1);
    double late = 0;

    for (int i = 0; i < (int)ceil(scene.seconds * scene.fps); i++) {
        const double next_late = random_normal(&random, 0, scene.jitter > 0 ? scene.jitter : 0.02);
        const double ms = 1000 / scene.fps * (1 + next_late - late);
        struct frame frame = frame_of(ms, scene.busy > 0 ? scene.busy * ms : NAN);

        frame.flags |= scene.flags;
        frame_set(&frame, VALUE_GPU_LOAD_PCT, scene.load_pct > 0 ? scene.load_pct : NAN);
        frame_set(&frame, VALUE_CPU_BUSY_MS, scene.thread > 0 ? scene.thread * ms : NAN);
        monitor_add(monitor, &id, &frame);
        late = next_late;
    }
}

/* The verdict on a run whose rate wanders, or else is held. The live one must agree. */
static struct evidence judge(struct scene scene, bool wanders)
{
    struct monitor *monitor = new_monitor();

    monitor->measure.cap_fps = scene.given_cap_fps;
    for (int i = 0; i < (wanders ? 10 : 1); i++) {
        struct scene part = scene;

        part.seconds = wanders ? 2 : scene.seconds;
        part.fps = scene.fps * (1 + 0.013 * i);
        play(monitor, part);
    }
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot.present.reason, snapshot.run.evidence.reason);
    monitor_free(monitor);
    return snapshot.run.evidence;
}

static void a_held_rate_is_a_cap_whole_or_not(void **state)
{
    /* The first two are usual caps. */
    static const double rates_fps[] = {30, 59.94, 72, 117, 157.5, 224.6};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates_fps); i++) {
        struct scene scene = {.seconds = 20, .fps = rates_fps[i], .busy = 0.5};

        assert_int_equal(judge(scene, false).reason, REASON_CAP);
        assert_near(judge(scene, false).rate_fps, rates_fps[i], 0.05);
        scene.busy = 0.93;
        assert_int_equal(judge(scene, false).reason, REASON_CAP_GPU_FULL);
        scene.busy = 0.995;
        assert_int_equal(judge(scene, false).reason, i < 2 ? REASON_CAP_GPU_FULL : REASON_GPU);
        scene.given_cap_fps = rates_fps[i];
        assert_int_equal(judge(scene, false).reason, REASON_CAP_GPU_FULL);
    }
    assert_int_equal(
        judge((struct scene){.seconds = 1.5, .fps = 60, .jitter = 0.01}, false).verdict,
        VERDICT_CAPPED);
}

static void passing_a_usual_rate_is_no_cap(void **state)
{
    static const double rates_fps[] = {70, 72, 73, 72, 68, 72, 75, 74, 71, 72, 75};
    struct monitor *monitor = new_monitor();

    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates_fps); i++) {
        play(monitor, (struct scene){.seconds = 2, .fps = rates_fps[i], .jitter = 0.05});
        assert_int_equal(main_snapshot(monitor).present.verdict, VERDICT_UNKNOWN);
    }
    assert_near(main_snapshot(monitor).run.shares[VERDICT_CAPPED], 0, 0);
    monitor_free(monitor);
}

static void a_still_scene_on_a_full_gpu_is_no_cap(void **state)
{
    (void)state;
    assert_int_equal(
        judge((struct scene){.seconds = 20, .fps = 59.3, .load_pct = 98}, false).verdict,
        VERDICT_GPU);
    assert_int_equal(
        judge((struct scene){.seconds = 20, .fps = 57.4, .load_pct = 98}, false).verdict,
        VERDICT_GPU);
}

static void the_rate_named_is_the_one_held_longest(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, (struct scene){.seconds = 10, .fps = 240, .busy = 0.7});
    for (int i = 0; i < 10; i++)
        play(monitor, (struct scene){.seconds = 2, .fps = 81.3 + i / 2.0, .busy = 0.98});
    play(monitor, (struct scene){.seconds = 20.5, .fps = 60, .busy = 0.5});

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot.run.evidence.rate_fps, 60, 0.05);
    assert_near(snapshot.present.rate_fps, 60, 0.05);
    assert_near(snapshot.run.shares[VERDICT_CAPPED], 0.6, 0.05);
    assert_near(snapshot.run.shares[VERDICT_GPU], 0.4, 0.05);
    monitor_free(monitor);
}

static void a_limiter_that_overshoots_is_a_cap_while_it_holds(void **state)
{
    (void)state;
    for (int start_ms = 0; start_ms < 1000; start_ms += 250) {
        struct monitor *monitor = new_monitor();
        struct random random = {9};

        for (double time_ms = start_ms; time_ms < 30000;) {
            const double ms = fmod(time_ms, 5000) < 3000
                                  ? 1000.0 / 170 * random_normal(&random, 1, 0.005)
                                  : 1000.0 / 200 * random_normal(&random, 1, 0.05);

            add_frame(monitor, frame_of(ms, 0.7 * ms));
            time_ms += ms;
        }
        const struct run_verdict run = main_snapshot(monitor).run;
        assert_int_equal(run.evidence.verdict, VERDICT_CAPPED);
        assert_near(run.evidence.rate_fps, 170, 0.2);
        assert_near(run.shares[VERDICT_CAPPED], 0.6, 0.1);
        monitor_free(monitor);
    }
}

static void a_cap_shows_through_bursts_of_generated_frames(void **state)
{
    (void)state;
    for (int factor = 2; factor <= 4; factor++) {
        struct monitor *monitor = new_monitor();
        struct random random = {9};

        for (int i = 0; i < 12 * 30; i++) {
            add_frames(monitor, 1, random_normal(&random, 1000.0 / 30 - 0.3 * (factor - 1), 0.3));
            add_frames(monitor, factor - 1, 0.3);
        }
        assert_int_equal(main_snapshot(monitor).run.evidence.verdict, VERDICT_CAPPED);
        assert_near(main_snapshot(monitor).run.evidence.rate_fps, 30 * factor, 0.3);
        monitor_free(monitor);
    }
}

/* Such a limiter does not make up for a late frame. */
static void a_limiter_of_whole_milliseconds_shows_within_seconds(void **state)
{
    static const int frames_ms[] = {16, 33, 11};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(frames_ms); i++) {
        struct monitor *monitor = new_monitor();
        struct random random = {9};

        play(monitor, (struct scene){.seconds = 10, .fps = 310, .jitter = 0.3});
        assert_int_equal(main_snapshot(monitor).present.verdict, VERDICT_UNKNOWN);
        for (int time_ms = 0; time_ms < 7500; time_ms += frames_ms[i])
            add_frames(monitor, 1, random_normal(&random, frames_ms[i], 0.3));
        assert_int_equal(main_snapshot(monitor).present.verdict, VERDICT_CAPPED);
        assert_near(main_snapshot(monitor).present.rate_fps, 1000.0 / frames_ms[i], 0.3);
        monitor_free(monitor);
    }
}

/* It waits for a clock of whole milliseconds, so a late frame is made up for in the next. */
static void whole_milliseconds_are_a_cap_at_any_rate_unless_the_gpu_is_full(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        static const int frames_ms[] = {8, 13, 17, 20};
        const struct stream_id id = id_of("game", 1);
        const int period_ms = frames_ms[i / 2];
        const double gpu_share = i % 2 == 0 ? 0.5 : 0.93;
        struct monitor *monitor = new_monitor();
        struct random random = {9};
        double drift_ms = 0;

        for (int time_ms = 0; time_ms < 20000; time_ms += frames_ms[i / 2]) {
            const double late_ms = random_normal(&random, 0, 0.3);
            const double wander = 1 + 0.001 * sin(time_ms / 1500.0);
            const struct frame frame =
                frame_of(period_ms * wander + late_ms - drift_ms, period_ms * gpu_share);

            monitor_add(monitor, &id, &frame);
            drift_ms = late_ms;
        }
        assert_int_equal(main_snapshot(monitor).run.evidence.verdict,
                         i % 2 == 0 ? VERDICT_CAPPED : VERDICT_GPU);
        monitor_free(monitor);
    }
}

static void thousands_of_frames_a_second_are_a_cap_only_if_the_rate_holds(void **state)
{
    (void)state;
    assert_int_equal(judge((struct scene){.fps = 3800, .jitter = 0.1, .busy = 0.5}, true).verdict,
                     VERDICT_CPU);
    assert_int_equal(judge((struct scene){.fps = 1300, .jitter = 0.002, .busy = 0.5}, true).verdict,
                     VERDICT_CPU);
    assert_int_equal(judge((struct scene){.seconds = 10, .fps = 2500, .busy = 0.5}, false).verdict,
                     VERDICT_CAPPED);
}

static void a_limiter_that_oversleeps_is_a_cap_unless_the_gpu_is_saturated(void **state)
{
    static const struct {
        double load_pct;
        enum verdict verdict;
    } cases[] = {{58, VERDICT_CAPPED}, {98, VERDICT_GPU}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = new_monitor();

        for (int part = 0; part < 20; part++)
            play(monitor, (struct scene){.seconds = 1,
                                         .fps = 59.2 + 0.1 * (part % 4),
                                         .jitter = 0.01,
                                         .load_pct = cases[i].load_pct});
        assert_near(main_snapshot(monitor).run.shares[cases[i].verdict], 1, 0);
        monitor_free(monitor);
    }
}

static void a_gap_in_the_log_adds_to_no_verdict(void **state)
{
    struct bottleneck bottleneck;
    struct limit_tally *tally = memory_new(1, sizeof *tally);
    struct judged_stretch judged[STRETCHES_KEPT];

    (void)state;
    bottleneck_init(&bottleneck, 0, false);
    for (int i = 0; i < 1000; i++) {
        const float step_ms = i == 100 ? 600000 : 20, load_pct = i < 300 ? 50 : 99;

        bottleneck_add(&bottleneck, (struct load_sample){20, step_ms, NAN, load_pct, NAN},
                       (int64_t)step_ms * NS_PER_MS, 0);
        while (bottleneck_take(&bottleneck, INT64_MAX, judged))
            limit_tally_add(tally, judged);
    }
    for (size_t i = bottleneck_rest(&bottleneck, -1, judged); i-- > 0;)
        limit_tally_add(tally, &judged[i]);
    assert_near(limit_tally_verdict(tally).shares[VERDICT_GPU], 0.7, 0.06);
    limit_tally_delete(tally);
    bottleneck_free(&bottleneck);
}

static void samples_show_a_given_cap(void **state)
{
    (void)state;
    for (int period_ms = 100; period_ms <= 500; period_ms += 400) {
        struct monitor *monitor = new_monitor();
        struct random random = {3};

        monitor->measure.cap_fps = 83;
        for (int i = 1; i <= 600; i++) {
            struct frame frame = frame_of(1000.0 / 83 * random_normal(&random, 1, 0.04), NAN);

            frame_set_elapsed(&frame, 1e6 * i * period_ms);
            frame_set(&frame, VALUE_GPU_LOAD_PCT, 55);
            add_frame(monitor, frame);
        }
        assert_true(main_snapshot(monitor).run.shares[VERDICT_CAPPED] > 0.9);
        monitor_free(monitor);
    }
}

static void disagreeing_and_doubtful_readings_are_said(void **state)
{
    static const struct {
        struct scene scene;
        enum verdict verdict;
        const char *said;
    } cases[] = {
        {{.fps = 52, .busy = 0.5, .load_pct = 99}, VERDICT_GPU, "Something else"},
        {{.fps = 52, .busy = 0.98, .load_pct = 30}, VERDICT_GPU, "disagree"},
        {{.fps = 52, .load_pct = 1}, VERDICT_UNKNOWN, "not believable"},
        {{.fps = 52, .load_pct = 8}, VERDICT_UNKNOWN, "not believable"},
        {{.fps = 52, .busy = 0.002}, VERDICT_UNKNOWN, "not believable"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct evidence evidence = judge(cases[i].scene, true);

        assert_int_equal(evidence.verdict, cases[i].verdict);
        assert_non_null(strstr(wording_dissent(&evidence).text, cases[i].said));
        assert_true((evidence.verdict == VERDICT_UNKNOWN) ==
                    (isnan(evidence.gpu_ceiling_fps) != 0));
    }
}

static void only_a_working_time_makes_the_cpu_certain(void **state)
{
    struct scene scene = {.fps = 52, .busy = 0.78, .thread = 0.97};

    (void)state;
    assert_int_equal(judge(scene, true).verdict, VERDICT_MIXED);
    scene.flags = FRAME_CPU_BUSY_IS_WORK;

    const struct evidence evidence = judge(scene, true);
    assert_string_equal(wording_verdict(&evidence), "CPU-bound");
    scene.busy = 0.88;
    scene.thread = 0.4;
    assert_int_equal(judge(scene, true).verdict, VERDICT_GPU);
}

static void check_advice(const struct evidence *evidence)
{
    const char *advice = wording_advice(evidence);
    const double gpu = evidence->gpu_share;
    const double thread = evidence->threads.is_probed
                              ? evidence->threads.run_share + evidence->threads.wait_share
                              : evidence->thread_share;

    assert_in_range(text_width(advice), 1, 28);
    assert_true(!strstr(advice, "Both") || (gpu >= 0.8 && thread >= 0.8));
    assert_true(!strstr(advice, "Lift") || !(gpu >= 0.9 || thread >= 0.9));
    assert_true(!strstr(advice, "to spare") || (gpu < 0.9 && !(evidence->load_share >= 0.97)));
    assert_true(!strstr(advice, "resolution") || (gpu >= 0.75 && !(thread >= 0.9)) ||
                fmax(gpu, evidence->load_share) >= 0.95);
    assert_true(!strstr(advice, "faster GPU") || (gpu < 0.9 && thread >= 0.9));
    assert_true(!strstr(advice, "crowds") || thread >= 0.8 ||
                (gpu < 0.75 && !(evidence->load_share >= 0.9)));
    assert_true(!strstr(advice, "Log GPU") || (isnan(gpu) && isnan(evidence->load_share)));
    assert_false(evidence->gpu_ceiling_fps > 50 * evidence->rate_fps);
}

static void advice_fits_its_figures(void **state)
{
    static const double shares[] = {NAN, 0.001, 0.04, 0.17, 0.5, 0.74, 0.78, 0.85, 0.92, 0.99};
    static const struct thread_shares probes[] = {
        {0},
        {true, "full", .run_share = 0.98, .chain_share = 1},
        {true, "starved", .run_share = 0.5, .wait_share = 0.45, .chain_share = 1},
        {true, "asleep", .run_share = 0.3, .chain_share = 0.3, .timer_share = 1},
        {true, "idle", .run_share = 0.3, .chain_share = 0.3},
        {true, "software", .run_share = 0.3, .chain_share = 0.3, .software_share = 1}};
    const size_t n = COUNT_OF(shares);
    bool is_reached[REASON_COUNT] = {[REASON_TOO_FEW_FRAMES] = true};

    (void)state;
    for (size_t i = 0; i < n * n * (n + COUNT_OF(probes)); i++) {
        for (int is_held = 0; is_held <= 1; is_held++) {
            const double fps = is_held ? 60 : 52.3;
            const struct stretch stretch = {.rate_fps = fps,
                                            .median_fps = fps,
                                            .mean_fps = fps,
                                            .spread = 0.025,
                                            .busy_share = shares[i % n],
                                            .load_share = shares[i / n % n],
                                            .thread_share = shares[i / n / n < n ? i / n / n : 0],
                                            .threads = probes[i / n / n < n ? 0 : i / n / n - n]};
            const struct evidence evidence =
                verdict_judge(&(struct neighbourhood){&stretch, 1, &stretch, 0});

            check_advice(&evidence);
            is_reached[evidence.reason] = true;
        }
    }
    for (enum reason reason = 0; reason < REASON_COUNT; reason++)
        assert_true(is_reached[reason]);
}

static void a_scaler_is_not_the_game(void **state)
{
    static const char *const names[] = {"LosslessScaling.exe", "magpie.exe"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct monitor *monitor = new_monitor();
        const struct stream_id scaler = id_of(names[i], 2);
        const struct frame doubled = frame_of(10, NAN);

        for (int row = 0; row < 500; row++) {
            monitor_add(monitor, &scaler, &doubled);
            if (row % 2 == 1)
                add_frames(monitor, 1, 20);
        }
        const struct snapshot snapshot = main_snapshot(monitor);
        assert_string_equal(snapshot.id->process, "game.exe");
        assert_string_equal(monitor_followed(monitor)->id.process, "game.exe");
        assert_non_null(strstr(wording_scaler(&snapshot).text, "presents 100.0 FPS"));
        monitor_free(monitor);
    }
}

/* Uneven frames, with a GPU at this load whose power moves by so much twice a second. */
static void add_gpu_readings(struct monitor *monitor, int seconds, double load_pct, double swing_w)
{
    struct random random = {1};

    for (int i = 0; i < 40 * seconds; i++) {
        struct frame frame = frame_of(random_normal(&random, 27, 3), NAN);

        frame_set(&frame, VALUE_CPU_LOAD_PCT, 40 + i / 20 % 5);
        frame_set(&frame, VALUE_GPU_LOAD_PCT, load_pct);
        frame_set(&frame, VALUE_GPU_TEMP_C, 60);
        frame_set(&frame, VALUE_GPU_POWER_W, 100 + swing_w * (i / 20 % 2));
        add_frame(monitor, frame);
    }
}

static void gpu_readings_that_never_change_are_unknown(void **state)
{
    (void)state;
    for (int seconds = 8; seconds <= 64; seconds *= 2) {
        struct monitor *monitor = new_monitor();

        add_gpu_readings(monitor, seconds, 35, 0);

        const struct snapshot snapshot = main_snapshot(monitor);
        assert_near(snapshot.run.shares[VERDICT_UNKNOWN], 1, 0);
        assert_int_equal(snapshot.present.verdict, VERDICT_UNKNOWN);
        assert_true(isnan(snapshot.means[VALUE_GPU_LOAD_PCT]));
        assert_true(isnan(snapshot.means[VALUE_GPU_POWER_W]));
        assert_near(snapshot.means[VALUE_CPU_LOAD_PCT], 42, 0.5);
        for (size_t age = 0; sensors_point(snapshot.sensors, age) != NULL; age++)
            assert_true(isnan(sensors_point(snapshot.sensors, age)->values[VALUE_GPU_TEMP_C]));
        monitor_free(monitor);
    }
}

static void a_steady_load_counts_while_another_reading_moves(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    add_gpu_readings(monitor, 30, 35, 0);
    add_gpu_readings(monitor, 60, 99, 1);

    struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot.run.shares[VERDICT_GPU], 2.0 / 3, 0.03);
    assert_near(snapshot.means[VALUE_GPU_LOAD_PCT], 99, 1e-6);

    add_gpu_readings(monitor, 90, 35, 0);
    snapshot = main_snapshot(monitor);
    assert_near(snapshot.run.shares[VERDICT_CPU], 0, 0.03);
    assert_near(snapshot.means[VALUE_GPU_LOAD_PCT], 99, 8);
    monitor_free(monitor);
}

static void readings_that_freeze_count_only_until_then(void **state)
{
    static const double loads_pct[][2] = {{99, 93}, {45, 35}, {99, 60}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(loads_pct); i++) {
        struct monitor *monitor = new_monitor();

        add_gpu_readings(monitor, 30, loads_pct[i][0], 40);
        add_gpu_readings(monitor, 90, loads_pct[i][1], 0);

        const struct snapshot snapshot = main_snapshot(monitor);
        assert_near(snapshot.means[VALUE_GPU_POWER_W], 120, 0.3);
        assert_near(snapshot.means[VALUE_GPU_LOAD_PCT], loads_pct[i][0], 0.3);
        assert_near(snapshot.run.shares[VERDICT_UNKNOWN], 0.75, 0.01);
        monitor_free(monitor);
    }
}

static void a_full_gpu_whose_power_seldom_moves_stays_known(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (int i = 0; i < 5; i++) {
        add_gpu_readings(monitor, 1, 99, 1);
        add_gpu_readings(monitor, 20, 99, 0);
    }

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot.run.shares[VERDICT_GPU], 1, 0.03);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(readings_that_freeze_count_only_until_then),
          cmocka_unit_test(a_full_gpu_whose_power_seldom_moves_stays_known),
          cmocka_unit_test(gpu_readings_that_never_change_are_unknown),
          cmocka_unit_test(a_steady_load_counts_while_another_reading_moves),
          cmocka_unit_test(a_held_rate_is_a_cap_whole_or_not),
          cmocka_unit_test(passing_a_usual_rate_is_no_cap),
          cmocka_unit_test(a_still_scene_on_a_full_gpu_is_no_cap),
          cmocka_unit_test(the_rate_named_is_the_one_held_longest),
          cmocka_unit_test(a_limiter_that_overshoots_is_a_cap_while_it_holds),
          cmocka_unit_test(a_cap_shows_through_bursts_of_generated_frames),
          cmocka_unit_test(a_limiter_of_whole_milliseconds_shows_within_seconds),
          cmocka_unit_test(whole_milliseconds_are_a_cap_at_any_rate_unless_the_gpu_is_full),
          cmocka_unit_test(thousands_of_frames_a_second_are_a_cap_only_if_the_rate_holds),
          cmocka_unit_test(a_limiter_that_oversleeps_is_a_cap_unless_the_gpu_is_saturated),
          cmocka_unit_test(a_gap_in_the_log_adds_to_no_verdict),
          cmocka_unit_test(samples_show_a_given_cap),
          cmocka_unit_test(disagreeing_and_doubtful_readings_are_said),
          cmocka_unit_test(only_a_working_time_makes_the_cpu_certain),
          cmocka_unit_test(advice_fits_its_figures), cmocka_unit_test(a_scaler_is_not_the_game))
