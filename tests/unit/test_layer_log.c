/* The Vulkan layer's log: its frames, the causes that its work gives, and its end. The causes that
 * PresentMon's compile columns give by the same rule. */
#include <inttypes.h>
#include <string.h>

#include "core/gate/gate.h"
#include "output/run/cause_wording.h"
#include "tests/unit/support.h"

#define USUAL_MS 10
#define RENDER 7
#define WORKER 8

static char text[1 << 16];
static int64_t now_ns;
static unsigned bystanders;

#define WRITE(...) text_append(text, sizeof text, __VA_ARGS__)

static void present(int count, double ms)
{
    for (int i = 0; i < count; i++)
        WRITE("%" PRId64 ",1,%d,\n", now_ns += round_to_int64(ms * NS_PER_MS), RENDER);
}

static void create(int thread, int pipelines, double ms, double quiet_ms)
{
    WRITE("#work,%d,%d,0,%.0f,0,0,%.0f\n", thread, pipelines, ms * NS_PER_MS, quiet_ms * NS_PER_MS);
}

static void begin(void)
{
    text[0] = '\0';
    now_ns = 0;
    WRITE("#frametail-layer,1\npresent_ns,swap_chain,thread,gpu_ns\n#process,42,\"a, game\"\n"
          "#swapchain,1,640,480,fifo,Card,Driver 1\n#thread,7,RenderThread\n#thread,8,Compiler\n");
    present(101, USUAL_MS);
}

static void on_event(void *monitor, const struct log_event *event)
{
    bystanders += event->kind == EVENT_BYSTANDER && event->count == WORKER;
    monitor_event(monitor, event);
}

static struct monitor *read_log(void)
{
    struct monitor *monitor = new_monitor();
    struct sink sink = monitor_sink(monitor);

    sink.event = on_event;
    bystanders = 0;
    decode(sink, span_of(text), 0);
    return monitor;
}

static const char *cause_of_the_one_hitch(void)
{
    static struct sentence words;
    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot.hitches->count, 1);
    words = wording_cause(&snapshot.hitches->worst[0].cause);
    monitor_free(monitor);
    return words.text;
}

/* Of the one hitch, after some more frames. */
static const char *cause(void)
{
    present(50, USUAL_MS);
    return cause_of_the_one_hitch();
}

static void every_present_but_the_first_is_a_frame(void **state)
{
    (void)state;
    begin();
    WRITE("#swapchain,1,800,600,mailbox,Card,Driver 1\n");
    present(1, 15);
    present(200, USUAL_MS);

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot_total(&snapshot)->frames, 301);
    assert_near(snapshot.duration_s, 3.015, 1e-9);
    assert_string_equal(snapshot.id->process, "a, game");
    assert_string_equal(snapshot_note(&snapshot, "Resolution"), "800x600 (66%), 640x480 (34%)");
    assert_string_equal(snapshot_note(&snapshot, "Present mode"), "mailbox (66%), fifo (34%)");
    assert_string_equal(snapshot_note(&snapshot, "GPU"), "Card");
    assert_int_equal(snapshot_section_count(&snapshot), 2);
    assert_true(isnan(snapshot.means[VALUE_GPU_BUSY_MS]));
    monitor_free(monitor);
}

static void check_resolution(struct snapshot snapshot, const char *expected)
{
    assert_string_equal(snapshot_note(&snapshot, "Resolution"), expected);
}

static void a_window_that_follows_another_has_its_own_size_from_its_first_frame(void **state)
{
    (void)state;
    begin();
    WRITE("#swapchain,2,1920,1080,fifo,Card,Driver 1\n");
    for (int i = 0; i <= 300; i++)
        WRITE("%" PRId64 ",2,7,\n", now_ns += USUAL_MS * NS_PER_MS);

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    check_resolution(snapshot_of_section(&snapshot, 0), "640x480");
    check_resolution(snapshot_of_section(&snapshot, 1), "1920x1080");
    check_resolution(snapshot_of_every_frame(&snapshot), "1920x1080 (75%), 640x480 (25%)");
    monitor_free(monitor);
}

static void a_window_beside_the_game_gives_it_no_size(void **state)
{
    (void)state;
    begin();
    WRITE("#swapchain,2,64,64,fifo,Card,Driver 1\n");
    for (int i = 0; i < 100; i++) {
        WRITE("%" PRId64 ",2,7,\n", now_ns + 1);
        present(4, USUAL_MS);
    }

    struct monitor *monitor = read_log();
    check_resolution(main_snapshot(monitor), "640x480");
    monitor_reset(monitor);
    add_frames(monitor, 100, USUAL_MS);
    check_resolution(main_snapshot(monitor), "640x480");
    monitor_free(monitor);
}

static void a_window_that_is_dragged_keeps_the_sizes_that_lasted(void **state)
{
    (void)state;
    begin();
    present(300, USUAL_MS);
    for (int width = 641; width <= 840; width++) {
        WRITE("#swapchain,1,%d,480,fifo,Card,Driver 1\n", width);
        present(1, USUAL_MS);
    }
    present(1400, USUAL_MS);

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor),
                          every = snapshot_of_every_frame(&snapshot);
    assert_true(span_starts_with(span_of(snapshot_note(&every, "Resolution")),
                                 "840x480 (70%), 640x480 (20%), "));
    assert_true(span_ends_with(span_of(snapshot_note(&every, "Resolution")), "various (10%)"));
    monitor_free(monitor);
}

static void each_swap_chain_is_a_stream_with_its_own_gpu_time(void **state)
{
    (void)state;
    begin();
    for (int i = 0; i < 100; i++) {
        WRITE("%" PRId64 ",2,7,3000000\n", now_ns += 5 * NS_PER_MS);
        WRITE("%" PRId64 ",1,7,%d\n", now_ns += 5 * NS_PER_MS, (i + 1) % 2 * 14000000);
        WRITE("%" PRId64 ",3,7,4000000\n", now_ns);
    }

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot_total(&snapshot)->frames, 200);
    assert_near(snapshot.means[VALUE_GPU_BUSY_MS], 7, 1e-6);
    monitor_free(monitor);
}

static void dropped_and_damaged_presents_are_counted_and_make_no_hitch(void **state)
{
    (void)state;
    begin();
    WRITE("#dropped,49,3\n");
    present(1, 50 * USUAL_MS);
    present(10, USUAL_MS);
    WRITE("oops,1,7,\n");
    present(1, 5 * USUAL_MS);
    present(10, USUAL_MS);

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot_total(&snapshot)->frames, 120);
    assert_int_equal(snapshot.hitches->count, 0);
    assert_int_equal(snapshot.log.damage.skipped_rows, 50);
    assert_near(snapshot.gap_s, 0.55, 1e-9);
    monitor_free(monitor);
}

static void creating_on_the_thread_that_presents_is_named(void **state)
{
    (void)state;
    begin();
    create(RENDER, 212, 79, 2);
    present(1, 85);
    assert_string_equal(cause(), "while 212 pipelines were created on RenderThread, 79 ms");

    begin();
    create(RENDER, 1, 40, 2);
    present(1, 45);
    create(RENDER, 2, 90, 2);
    present(1, 95);
    assert_string_equal(cause(), "while 3 pipelines were created on RenderThread, 130 ms");

    begin();
    WRITE("#work,7,0,0,0,60000000,1,\n");
    present(1, 65);
    assert_string_equal(cause(), "while GPU memory was allocated on RenderThread, 60 ms");
}

static void a_spreadsheet_changes_no_cause_and_hides_no_row(void **state)
{
    (void)state;
    begin();
    create(RENDER, 212, 79, 2);
    present(1, 85);
    present(50, USUAL_MS);
    WRITE("#VALUE!,1,7,\n");
    present(1, 5 * USUAL_MS);
    for (char *line = text; *line != '\0'; line = strchr(line, '\n') + 1)
        for (char *at = line; *at != '\n' && (line[0] != '#' || line[1] == 'V'); at++)
            if (*at == ',')
                *at = ';';

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot.hitches->count, 1);
    assert_int_equal(snapshot.hitches->worst[0].cause.clues[CLUE_PIPELINES], 212);
    assert_int_equal(snapshot.log.damage.skipped_rows, 1);
    monitor_free(monitor);
}

static void a_little_creating_explains_nothing(void **state)
{
    (void)state;
    begin();
    create(RENDER, 5, 30, 2);
    present(1, 85);
    assert_string_equal(cause(), "not probed");

    begin();
    create(RENDER, 5, 30, 2);
    present(1, 35);
    present(1, 200);
    assert_string_equal(cause(), "not probed");
}

static void another_thread_is_named_only_if_the_game_waited_for_it(void **state)
{
    static const struct {
        double before_ms, quiet_ms, after_ms;
        bool is_named;
    } cases[] = {{0, 3, 0, true},
                 {0, 0, 0, false},
                 {0, 0.01, 9, false},
                 {9, 3, 0, false},
                 {0, 30, 0, false}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin();
        create(WORKER, 9, cases[i].before_ms, 0);
        present(1, USUAL_MS);
        create(WORKER, 1, 70, cases[i].quiet_ms);
        present(1, 105);
        create(WORKER, 9, cases[i].after_ms, 0);
        assert_string_equal(cause(), cases[i].is_named
                                         ? "while 1 pipeline was created on Compiler, 70 ms"
                                         : "not probed");
        assert_int_equal(bystanders, !cases[i].is_named);
    }
}

/* A launch's journal gives the probe's cause right after a frame, and so before the log's own. */
static void add_probed_cause(void *monitor, const struct stream_id *id, const struct frame *frame)
{
    const struct cause_report report = {{.kind = CAUSE_GAME}, frame_interval_ns(frame), 0};

    sink_frame(&(struct sink){monitor, monitor_sink(monitor).frame, NULL}, id, frame);
    monitor_event(monitor,
                  &(struct log_event){.kind = EVENT_CAUSE, .origin = "", .cause = &report});
}

static void what_was_timed_beats_what_was_sampled(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    begin();
    create(RENDER, 212, 79, 2);
    present(1, 85);
    present(50, USUAL_MS);
    decode((struct sink){monitor, add_probed_cause, on_event}, span_of(text), 0);
    assert_int_equal(main_snapshot(monitor).hitches->causes[CAUSE_SHADER].count, 1);
    monitor_free(monitor);
}

static enum status gate_after(const char *line, double idle_s, int more_frames)
{
    begin();
    if (line != NULL)
        WRITE("%s,%.0f\n", line, (double)now_ns + idle_s * NS_PER_S);
    present(more_frames, USUAL_MS);
    if (line != NULL && more_frames == 0)
        WRITE("#exited,%" PRId64 "\n", now_ns + 60 * NS_PER_S);

    struct monitor *monitor = read_log();
    const struct snapshot snapshot = main_snapshot(monitor);
    const enum status status = gate_judge_whole(&snapshot).status;
    monitor_free(monitor);
    return status;
}

static void a_slow_exit_is_told_from_a_hang_and_from_a_crash(void **state)
{
    (void)state;
    assert_int_equal(gate_after("#ended", 0.1, 0), STATUS_OK);
    assert_int_equal(gate_after("#exited", 0.1, 0), STATUS_OK);
    assert_int_equal(gate_after("#ended", 5, 0), STATUS_INCONCLUSIVE);
    assert_int_equal(gate_after(NULL, 0, 0), STATUS_INCONCLUSIVE);
    assert_int_equal(gate_after("#ended", 0, 10), STATUS_INCONCLUSIVE);
}

static void compile(int count, double ms, int pipelines, double summed_ms, double busy_pct)
{
    for (int i = 0; i < count; i++)
        WRITE("game.exe,%g,%d,%g,%g\n", ms, pipelines, summed_ms, busy_pct);
}

static void begin_presentmon(void)
{
    text[0] = '\0';
    WRITE("Application,MsBetweenPresents,PSOCompileCount,MsPSOCompileTime,PSOCompileBusyPercent\n");
    compile(100, USUAL_MS, 0, 0, 0);
}

/* Of the one hitch, after so many more frames. */
static const char *presentmon_cause(int later_frames)
{
    compile(later_frames, USUAL_MS, 0, 0, 0);
    return cause_of_the_one_hitch();
}

static void presentmons_compiles_explain_the_hitch_that_they_fill(void **state)
{
    (void)state;
    for (int later_frames = 0; later_frames <= 50; later_frames += 50) {
        begin_presentmon();
        compile(1, 100, 12, 320, 80);
        assert_string_equal(presentmon_cause(later_frames),
                            "while 12 pipelines were created, 80 ms");
    }

    /* The GPU was two frames behind. */
    begin_presentmon();
    compile(1, USUAL_MS, 1, 9, 90);
    compile(1, USUAL_MS, 0, USUAL_MS, 100);
    compile(1, 100, 0, 85, NAN);
    assert_string_equal(presentmon_cause(50), "while 1 pipeline was created, 85 ms");

    begin_presentmon();
    compile(50, USUAL_MS, 1, 0.5, 5);
    compile(2, 100, 3, 90, 90);
    assert_string_equal(presentmon_cause(50), "while 6 pipelines were created, 180 ms");
}

static void presentmons_small_and_background_compiles_explain_nothing(void **state)
{
    (void)state;
    begin_presentmon();
    compile(1, 100, 16, 160, 10);
    assert_string_equal(presentmon_cause(50), "not probed");

    begin_presentmon();
    WRITE("game.exe,100,16,160,10%%\n");
    assert_string_equal(presentmon_cause(50), "not probed");

    for (int sides = 1; sides <= 3; sides++) {
        begin_presentmon();
        compile(sides & 1 ? 20 : 0, USUAL_MS, 1, USUAL_MS, 100);
        compile(1, 100, 10, 100, 100);
        compile(sides & 2 ? 20 : 0, USUAL_MS, 1, USUAL_MS, 100);
        assert_string_equal(presentmon_cause(50), "not probed");
    }
}

static void another_programs_compiles_do_not_explain_the_games_hitch(void **state)
{
    (void)state;
    begin_presentmon();
    for (int i = 0; i < 200; i++) {
        WRITE("game.exe,%d,0,0,0\n", i == 150 ? 100 : USUAL_MS);
        WRITE("other.exe,%s\n", i == 150 ? "100,5,90,90" : "10,0,0,0");
    }
    assert_string_equal(presentmon_cause(500), "not probed");
}

static void a_freeze_before_a_new_swap_chain_is_a_pause_or_a_gap(void **state)
{
    static const struct {
        int frames_before;
        double freeze_ms, pause_ms;
        uint64_t gaps;
        int brief_chains, frames_after; /* the first present once each */
    } cases[] = {{400, 700, 700, 0, 0, 100},
                 {400, 20000, 20000, 1, 0, 100},
                 {0, 20000, 0, 0, 0, 100},
                 {400, 8000, 8000, 1, 3, 100},
                 {400, 8000, 8000, 1, 1, 0}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin();
        present(cases[i].frames_before, USUAL_MS);
        now_ns += round_to_int64(cases[i].freeze_ms * NS_PER_MS);
        for (int chain = 0; chain < cases[i].brief_chains; chain++, now_ns += USUAL_MS * NS_PER_MS)
            WRITE("%" PRId64 ",%d,%d,\n", now_ns, 10 + chain, RENDER);
        for (int frame = 0; frame < cases[i].frames_after; frame++, now_ns += USUAL_MS * NS_PER_MS)
            WRITE("%" PRId64 ",2,%d,\n", now_ns, RENDER);
        WRITE("#ended,%" PRId64 "\n", now_ns);

        struct monitor *monitor = read_log();
        const struct snapshot snapshot = main_snapshot(monitor);
        assert_float_equal(snapshot.longest_pause_ms, cases[i].pause_ms, 0);
        assert_int_equal(snapshot.gaps, cases[i].gaps);
        monitor_free(monitor);
    }
}

RUN_TESTS(cmocka_unit_test(a_freeze_before_a_new_swap_chain_is_a_pause_or_a_gap),
          cmocka_unit_test(presentmons_compiles_explain_the_hitch_that_they_fill),
          cmocka_unit_test(presentmons_small_and_background_compiles_explain_nothing),
          cmocka_unit_test(another_programs_compiles_do_not_explain_the_games_hitch),
          cmocka_unit_test(every_present_but_the_first_is_a_frame),
          cmocka_unit_test(a_window_that_follows_another_has_its_own_size_from_its_first_frame),
          cmocka_unit_test(a_window_beside_the_game_gives_it_no_size),
          cmocka_unit_test(a_window_that_is_dragged_keeps_the_sizes_that_lasted),
          cmocka_unit_test(each_swap_chain_is_a_stream_with_its_own_gpu_time),
          cmocka_unit_test(dropped_and_damaged_presents_are_counted_and_make_no_hitch),
          cmocka_unit_test(creating_on_the_thread_that_presents_is_named),
          cmocka_unit_test(a_spreadsheet_changes_no_cause_and_hides_no_row),
          cmocka_unit_test(a_little_creating_explains_nothing),
          cmocka_unit_test(another_thread_is_named_only_if_the_game_waited_for_it),
          cmocka_unit_test(what_was_timed_beats_what_was_sampled),
          cmocka_unit_test(a_slow_exit_is_told_from_a_hang_and_from_a_crash))
