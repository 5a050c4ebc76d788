/* The bottleneck hint and the notes beside it, on simulated games. */
#include "sources/decode/decoder.h"
#include "sources/demo.h"
#include "tests/unit/support.h"

static void play(struct monitor *monitor, double seconds, double fps, double jitter,
                 double gpu_share)
{
    static struct random random = {7};

    for (int i = 0; i < (int)(seconds * fps); i++)
        add_frame(monitor,
                  frame_of(1000 / fps * random_normal(&random, 1, jitter), gpu_share * 1000 / fps));
}

static void each_row_of_the_rule_gives_its_verdict(void **state)
{
    static const struct {
        double fps, jitter, gpu_share;
        enum verdict verdict;
    } cases[] = {
        {83.4, 0.05, NAN, VERDICT_UNKNOWN}, {83.4, 0.05, 0, VERDICT_UNKNOWN},
        {60, 0.01, NAN, VERDICT_CAPPED},    {83.4, 0.05, 0.93, VERDICT_GPU},
        {60, 0.01, 0.93, VERDICT_CAPPED},   {60, 0.01, 0.99, VERDICT_CAPPED},
        {137, 0, 0.4, VERDICT_CAPPED},      {83.4, 0.05, 0.8, VERDICT_MIXED},
        {215, 0.02, 0.55, VERDICT_CPU},     {215, 0.05, 0.55, VERDICT_CPU},
        {215, 0.10, 0.55, VERDICT_CPU},     {5, 0.05, 0.99, VERDICT_GPU},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = new_monitor();

        play(monitor, 60, cases[i].fps, cases[i].jitter, cases[i].gpu_share);
        assert_string_equal(verdict_info[main_snapshot(monitor).run.evidence.verdict].key,
                            verdict_info[cases[i].verdict].key);
        assert_string_equal(verdict_info[main_snapshot(monitor).present.verdict].key,
                            verdict_info[cases[i].verdict].key);
        monitor_free(monitor);
    }
}

static void a_jittery_limiter_with_hitches_is_capped(void **state)
{
    const double budget_ms = 1000.0 / 141;
    struct monitor *monitor = new_monitor();
    struct random random = {11};
    double late_ms = 0;

    (void)state;
    for (int i = 1; i <= 60 * 141; i++) {
        const double next_late_ms = random_normal(&random, 0, 0.25);

        add_frame(monitor,
                  frame_of(budget_ms + next_late_ms - late_ms + (i % (3 * 141) == 0 ? 40 : 0),
                           0.55 * budget_ms));
        late_ms = next_late_ms;
    }
    assert_int_equal(main_snapshot(monitor).run.evidence.verdict, VERDICT_CAPPED);
    assert_int_equal(main_snapshot(monitor).present.verdict, VERDICT_CAPPED);
    monitor_free(monitor);
}

static void a_new_verdict_must_hold_before_it_is_shown(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, 10, 83.4, 0.05, 0.98);
    assert_near(main_snapshot(monitor).present.gpu_ceiling_fps, 83.4 / 0.98, 0.1);
    play(monitor, 1.4, 83.4, 0.05, 0.3);
    assert_int_equal(main_snapshot(monitor).present.verdict, VERDICT_GPU);
    play(monitor, 2.6, 83.4, 0.05, 0.3);
    assert_int_equal(main_snapshot(monitor).present.verdict, VERDICT_CPU);
    assert_int_equal(main_snapshot(monitor).run.evidence.verdict, VERDICT_GPU);
    monitor_free(monitor);
}

static struct strain strain_of(double mhz_per_s, double degrees_per_s, double vram_gib)
{
    struct monitor *monitor = new_monitor();

    for (int i = 1; i <= 6000; i++) {
        struct frame frame = frame_of(i == 5000 ? 90 : 10, 9.9);

        frame_set(&frame, VALUE_GPU_CLOCK_MHZ, 2500 + mhz_per_s * i / 100);
        frame_set(&frame, VALUE_GPU_TEMP_C, 60 + degrees_per_s * i / 100);
        frame_set(&frame, VALUE_VRAM_USED_GIB, vram_gib);
        frame_set(&frame, VALUE_VRAM_SIZE_GIB, 8);
        add_frame(monitor, frame);
    }
    const struct strain strain = main_snapshot(monitor).window_strain;
    monitor_free(monitor);
    return strain;
}

static void throttling_and_memory_pressure_need_their_evidence(void **state)
{
    (void)state;
    assert_true(strain_of(-6, 0.4, 4).clock_fell);
    assert_false(strain_of(0, 0.4, 4).clock_fell);
    assert_false(strain_of(-6, 0, 4).clock_fell);
    assert_true(strain_of(0, 0, 7.7).memory_pressed);
    assert_false(strain_of(0, 0, 7.5).memory_pressed);
}

static void the_demo_has_every_kind_of_stretch(void **state)
{
    struct monitor *monitor = new_monitor();
    struct decoder *decoder = decoder_new(monitor_sink(monitor), (struct decoder_options){0});
    struct simulation game = {0};
    char line[SIMULATION_LINE_SIZE];
    struct error error;

    (void)state;
    assert_true(decoder_feed(decoder, span_of(simulation_header), &error));
    while (game.time_ms < 64000)
        assert_true(
            decoder_feed(decoder, (struct span){line, simulation_next(&game, line)}, &error));

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot.run.shares[VERDICT_GPU], 40.0 / 64, 0.07);
    assert_near(snapshot.run.shares[VERDICT_CPU], 14.0 / 64, 0.07);
    assert_near(snapshot.run.shares[VERDICT_CAPPED], 10.0 / 64, 0.07);
    assert_in_range(snapshot.hitches->count, 3, 20);
    decoder_free(decoder);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(each_row_of_the_rule_gives_its_verdict),
          cmocka_unit_test(a_jittery_limiter_with_hitches_is_capped),
          cmocka_unit_test(a_new_verdict_must_hold_before_it_is_shown),
          cmocka_unit_test(throttling_and_memory_pressure_need_their_evidence),
          cmocka_unit_test(the_demo_has_every_kind_of_stretch))
