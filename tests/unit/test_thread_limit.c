/* The limit where the game's threads are probed. */
#include <string.h>

#include "output/run/limit_wording.h"
#include "output/wording.h"
#include "tests/unit/support.h"

struct scene {
    double ms, jitter; /* each frame takes ms, off by this share */
    bool wanders;
    double gpu_load_pct;    /* 0 for none */
    double report_every_ms; /* 0 for twice a second */
    struct load_report load;
};

static struct evidence judge(struct scene scene)
{
    struct monitor *monitor = new_monitor();
    const struct sink sink = monitor_sink(monitor);
    struct random random = {3};
    double time_ms = 0, report_ms = 500;

    scene.load.state = GAME_RUNNING;
    while (scene.load.threads[scene.load.thread_count].name[0] != '\0')
        scene.load.thread_count++;
    while (time_ms < 20000) {
        const double ms =
            scene.ms * random_normal(&random, 1 + scene.wanders * time_ms / 1e5, scene.jitter);
        struct frame frame = frame_of(ms, NAN);

        frame_set(&frame, VALUE_GPU_LOAD_PCT, scene.gpu_load_pct > 0 ? scene.gpu_load_pct : NAN);
        add_frame(monitor, frame);
        time_ms += ms;
        if (time_ms >= report_ms) {
            report_ms += fmax(scene.report_every_ms, 500);
            sink_event(&sink,
                       (struct log_event){.kind = EVENT_LOAD, .origin = "", .load = &scene.load});
        }
    }
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot.present.reason, snapshot.run.evidence.reason);
    assert_true(snapshot.run.evidence.threads.is_probed);
    monitor_free(monitor);
    return snapshot.run.evidence;
}

static const struct scene busy_game = {.ms = 11,
                                       .jitter = 0.1,
                                       .wanders = true,
                                       .load.threads = {{"Job.Worker 1", 100, 0, false},
                                                        {"Sim", 97, 1, false},
                                                        {"Present", 20, 0, true},
                                                        {"Job.Worker 2", 4, 0, false}}};

static void a_full_thread_is_named_without_any_gpu_figure(void **state)
{
    const struct evidence evidence = judge(busy_game);

    (void)state;
    assert_string_equal(wording_verdict(&evidence), "CPU-bound");
    assert_non_null(strstr(wording_evidence(&evidence).text, "Sim is 97% busy"));
}

static void a_saturated_gpu_outweighs_a_full_thread(void **state)
{
    struct scene scene = busy_game;

    (void)state;
    scene.gpu_load_pct = 60;
    assert_int_equal(judge(scene).verdict, VERDICT_CPU);
    scene.gpu_load_pct = 93;
    assert_int_equal(judge(scene).verdict, VERDICT_MIXED);
    scene.gpu_load_pct = 99;
    assert_int_equal(judge(scene).verdict, VERDICT_GPU);
}

static void pools_and_compilers_prove_nothing(void **state)
{
    static const char *const pairs[][2] = {{"Job.Worker 1", "Audio"},
                                           {"dxvk-shader-l", "Audio"},
                                           {"Fiber", "Fiber"},
                                           {"[9] fiber", "[10] fiber"}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct scene scene = busy_game;

        scene.load.threads[1].run_pct = i == 2 ? 99 : 5;
        for (size_t k = 0; k < 2; k++)
            text_format(scene.load.threads[k].name, TASK_NAME_SIZE, "%s", pairs[i][k]);
        assert_int_equal(judge(scene).reason, REASON_THREADS_IDLE);
    }
}

static void a_pool_is_several_threads(void **state)
{
    struct scene scene = busy_game;
    struct task_load *threads = scene.load.threads;

    (void)state;
    for (size_t i = 0; i < 4; i++)
        text_format(threads[i].name, TASK_NAME_SIZE, "Deadpool.exe");
    threads[1].run_pct = 55;
    assert_int_equal(judge(scene).verdict, VERDICT_CPU);
    assert_near(judge(scene).threads.run_share, 1, 0.001);
    threads[3].run_pct = 55;
    assert_near(judge(scene).threads.run_share, 0.2, 0.001);
}

static void waiting_for_a_core_is_told_from_using_it(void **state)
{
    struct scene scene = busy_game;

    (void)state;
    scene.load.threads[1] = (struct task_load){"Sim", 55, 43, false};
    const struct evidence evidence = judge(scene);
    assert_int_equal(evidence.reason, REASON_THREAD_STARVED);
    assert_non_null(strstr(wording_evidence(&evidence).text, "55% busy and waits 43% for a core"));
}

static void a_spinning_limiter_is_a_cap_and_uneven_work_at_its_rate_is_none(void **state)
{
    struct scene scene = {.ms = 7.3, .jitter = 0.002, .load.threads = {{"Main", 99, 0, true}}};

    (void)state;
    assert_int_equal(judge(scene).reason, REASON_CAP_THREAD_FULL);
    assert_near(judge(scene).rate_fps, 137, 0.1);
    scene.ms = 1000.0 / 60;
    scene.jitter = 0.1;
    assert_int_equal(judge(scene).reason, REASON_THREAD_GPU_UNKNOWN);
}

static void a_sleeping_game_is_capped_though_its_rate_wanders(void **state)
{
    struct scene scene = busy_game;

    (void)state;
    scene.load.threads[1].run_pct = 30;
    scene.load.timer_pct = 75;
    assert_int_equal(judge(scene).reason, REASON_ASLEEP);
    assert_in_range(judge(scene).rate_fps, 75, 91);
    scene.gpu_load_pct = 99;
    assert_int_equal(judge(scene).verdict, VERDICT_GPU);
}

/* With one core, llvmpipe has no threads of its own, and no GPU reports any work. */
static void only_a_known_gpu_is_said_to_be_fast_enough(void **state)
{
    struct scene scene = {
        .ms = 11, .jitter = 0.1, .wanders = true, .load.threads = {{"game", 97, 2, true}}};
    struct evidence evidence = judge(scene);

    (void)state;
    assert_string_equal(wording_advice(&evidence), "Check that it uses the GPU");
    scene.gpu_load_pct = 3;
    evidence = judge(scene);
    assert_string_equal(wording_advice(&evidence), "Check that it uses the GPU");
    scene.gpu_load_pct = 45;
    evidence = judge(scene);
    assert_string_equal(wording_advice(&evidence), "A faster GPU would not help");
}

static void reports_that_come_seldom_cover_the_stretches_between(void **state)
{
    struct scene scene = busy_game;

    (void)state;
    scene.report_every_ms = 3000;
    assert_string_equal(judge(scene).threads.name, "Sim");
}

static void software_rendering_is_said_capped_or_not(void **state)
{
    struct scene scene = busy_game;

    (void)state;
    scene.load.software_pct = 150;
    assert_int_equal(judge(scene).reason, REASON_SOFTWARE);
    scene = (struct scene){.ms = 1000.0 / 60,
                           .load = {.threads = {{"Main", 4, 0, true}}, .software_pct = 5}};
    const struct evidence evidence = judge(scene);
    assert_int_equal(evidence.verdict, VERDICT_CAPPED);
    assert_string_equal(wording_advice(&evidence), "Rendering in software");
}

RUN_TESTS(cmocka_unit_test(a_full_thread_is_named_without_any_gpu_figure),
          cmocka_unit_test(a_saturated_gpu_outweighs_a_full_thread),
          cmocka_unit_test(pools_and_compilers_prove_nothing),
          cmocka_unit_test(a_pool_is_several_threads),
          cmocka_unit_test(waiting_for_a_core_is_told_from_using_it),
          cmocka_unit_test(a_spinning_limiter_is_a_cap_and_uneven_work_at_its_rate_is_none),
          cmocka_unit_test(a_sleeping_game_is_capped_though_its_rate_wanders),
          cmocka_unit_test(only_a_known_gpu_is_said_to_be_fast_enough),
          cmocka_unit_test(reports_that_come_seldom_cover_the_stretches_between),
          cmocka_unit_test(software_rendering_is_said_capped_or_not))
