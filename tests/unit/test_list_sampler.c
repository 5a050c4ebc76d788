/*
 * The probe on a simulated Windows, which has what Wine lacks: run times that are charged a whole
 * tick at a time, thread states, reads, and suspensions.
 */
#include "support.h"

#include "core/cause/cause_finder.h"
#include "core/limit/stretch.h"
#include "sources/probe/list_sampler.h"

#define STEP_NS (NS_PER_MS / 8)
#define TICK_NS (15625 * NS_PER_US)
#define LATE_NS (700 * NS_PER_MS) /* the youngest row of a burst */
#define CORES 8
#define GAME_PID 700
#define FRAMES_MAX 1024
#define HITCHES_A_KIND 30

enum thread { MAIN, WORKER, DECOY, IDLER, THREAD_COUNT };
enum process { GAME, HOG, PROCESS_COUNT };
enum kind {
    SMOOTH,
    MAIN_WORKS,
    WORKER_WORKS,
    SLEEPS,
    STARVES,
    GPU_WORKS,
    READS,
    STOPS,
    KIND_COUNT
};

static const struct cause truths[KIND_COUNT] = {
    [MAIN_WORKS] = {.kind = CAUSE_GAME, .name = "main thread"},
    [WORKER_WORKS] = {.kind = CAUSE_GAME, .name = "thread #2"},
    [SLEEPS] = {.kind = CAUSE_WAITING},
    [STARVES] = {.kind = CAUSE_STARVED, .name = "Hog.exe"},
    [GPU_WORKS] = {.kind = CAUSE_GPU},
    [READS] = {.kind = CAUSE_DISK},
    [STOPS] = {.kind = CAUSE_STOPPED},
};

struct score {
    int right, unclear, wrong;
};

static struct machine {
    struct random random;
    int64_t now_ns, spacing_ns, decoy_until_ns;
    struct listed_thread threads[THREAD_COUNT];
    struct listed_process processes[PROCESS_COUNT];
    struct task_list list;
    struct list_sampler *sampler;
    struct cause_finder *finder;
    bool stamps, main_spins, has_restless_neighbour;
    int64_t working_read_bytes;      /* in each hitch */
    struct frame frames[FRAMES_MAX]; /* that have yet to be delivered, with their ends */
    size_t frame_count;
    enum kind kind; /* of the latest hitch */
    struct score score;
    int starved;
    struct load_report load;
} machine;

static void take_event(void *context, const struct log_event *event)
{
    (void)context;
    if (event->kind == EVENT_LOAD) {
        machine.load = *event->load;
        return;
    }

    const struct cause *cause = &event->cause->cause, *truth = &truths[machine.kind];
    machine.starved += cause->kind == CAUSE_STARVED;
    if (cause->kind == truth->kind && strcmp(cause->name, truth->name) == 0)
        machine.score.right++;
    else if (cause->kind == CAUSE_UNCLEAR || (cause->kind == truth->kind && cause->name[0] == '\0'))
        machine.score.unclear++;
    else
        machine.score.wrong++;
}

static int shut_down(void **state)
{
    (void)state;
    list_sampler_close(machine.sampler);
    cause_finder_free(machine.finder);
    machine = (struct machine){0};
    return 0;
}

/* The threads' ids run against their age. */
static void start(void)
{
    shut_down(NULL);
    machine = (struct machine){.random = {7},
                               .now_ns = 5000 * NS_PER_S,
                               .stamps = true,
                               .spacing_ns = 100 * NS_PER_MS,
                               .processes = {{.pid = GAME_PID, .started = 1, .name = "Game.exe"},
                                             {.pid = 8, .started = 1, .name = "Hog.exe"}}};
    for (int32_t i = 0; i < THREAD_COUNT; i++)
        machine.threads[i] =
            (struct listed_thread){.id = 400 - 4 * i, .started = i + 1, .state = LISTED_WAITING};
    machine.list = (struct task_list){.processes = machine.processes,
                                      .process_count = PROCESS_COUNT,
                                      .threads = machine.threads,
                                      .thread_count = THREAD_COUNT,
                                      .step_ns = TICK_NS};
    machine.sampler = list_sampler_open(GAME_PID, &machine.list, machine.now_ns);
    machine.finder =
        cause_finder_new((struct sink){.event = take_event}, "game", (struct hitch_rule){0});
    cause_finder_expect_stamps(machine.finder);
}

static double between(double least, double most)
{
    return least + (most - least) * random_uniform(&machine.random);
}

static void set_state(enum thread thread, enum listed_state state)
{
    struct listed_thread *own = &machine.threads[thread];

    own->times_scheduled +=
        state != own->state &&
        (state == LISTED_RUNNING || state == LISTED_SUSPENDED || own->state == LISTED_SUSPENDED);
    own->state = state;
}

/* Whatever runs at a tick is charged all of it. */
static void tick(bool hog_runs)
{
    int64_t idle_cores = CORES;

    for (enum thread thread = 0; thread < THREAD_COUNT; thread++) {
        idle_cores -= machine.threads[thread].state == LISTED_RUNNING;
        machine.threads[thread].run_ns +=
            machine.threads[thread].state == LISTED_RUNNING ? TICK_NS : 0;
    }
    /* It takes half of the cores, for 0.3 s in every 1.3 s. */
    if (machine.has_restless_neighbour && machine.now_ns % (1300 * NS_PER_MS) < 300 * NS_PER_MS) {
        idle_cores -= CORES / 2;
        machine.processes[HOG].run_ns += CORES / 2 * TICK_NS;
    }
    *(hog_runs ? &machine.processes[HOG].run_ns : &machine.list.idle_ns) += idle_cores * TICK_NS;
    machine.list.total_ns += CORES * TICK_NS;
}

static void deliver_rows(void)
{
    size_t count = 0;

    for (; count < machine.frame_count &&
           machine.frames[count].counter_ticks <= machine.now_ns - LATE_NS;
         count++) {
        cause_finder_add_frame(machine.finder, &machine.frames[count]);
        if (machine.stamps)
            cause_finder_add_stamp(machine.finder, &machine.frames[count],
                                   machine.frames[count].counter_ticks);
    }
    machine.frame_count -= count;
    memmove(machine.frames, machine.frames + count, machine.frame_count * sizeof *machine.frames);
}

static void spend(double ms, enum kind kind)
{
    const enum listed_state rest = machine.main_spins ? LISTED_RUNNING : LISTED_WAITING;
    struct probe_sample sample;

    for (const int64_t end_ns = machine.now_ns + (int64_t)(ms * NS_PER_MS);
         machine.now_ns < end_ns;) {
        if (between(0, 1) < ns_to_s(STEP_NS) * 1.5)
            machine.decoy_until_ns = machine.now_ns + (int64_t)(between(30, 150) * NS_PER_MS);

        const enum listed_state awake = kind == STARVES ? LISTED_READY : LISTED_RUNNING;
        const enum listed_state states[THREAD_COUNT] = {
            [MAIN] = kind == MAIN_WORKS || kind == STARVES ? awake : rest,
            [WORKER] = kind == WORKER_WORKS ? awake : LISTED_WAITING,
            [DECOY] = machine.now_ns < machine.decoy_until_ns ? awake : LISTED_SLEEPING,
            [IDLER] = LISTED_WAITING};
        for (enum thread thread = 0; thread < THREAD_COUNT; thread++)
            set_state(thread, kind == STOPS ? LISTED_SUSPENDED : states[thread]);
        machine.processes[GAME].read_bytes += kind == READS ? 8192 : 0;
        machine.now_ns += STEP_NS;
        if (machine.now_ns % TICK_NS == 0)
            tick(kind == STARVES);
        if (machine.now_ns % NS_PER_S == 0)
            deliver_rows();
        if (machine.now_ns % machine.spacing_ns == 0) {
            list_sampler_take(machine.sampler, &machine.list, machine.now_ns, &sample);
            cause_finder_add_sample(machine.finder, &sample);
        }
    }
}

static void draw(enum kind kind, double hitch_ms)
{
    const int64_t start_ns = machine.now_ns;

    spend(between(3, 5), MAIN_WORKS);
    spend(between(2, 4), WORKER_WORKS);
    spend(hitch_ms, kind);
    machine.processes[GAME].read_bytes += kind != SMOOTH ? machine.working_read_bytes : 0;
    spend(between(2, 4), SLEEPS);

    struct frame *frame = &machine.frames[machine.frame_count++];
    *frame = frame_of(ns_to_ms(machine.now_ns - start_ns), 4 + (kind == GPU_WORKS ? hitch_ms : 0));
    frame->counter_ticks = machine.now_ns;
}

static void draw_smoothly(double seconds)
{
    for (const int64_t end_ns = machine.now_ns + (int64_t)(seconds * NS_PER_S);
         machine.now_ns < end_ns;)
        draw(SMOOTH, 0);
}

static struct score play(enum kind kind, double least_ms, double most_ms)
{
    machine.score = (struct score){0};
    machine.kind = kind;
    draw_smoothly(4);
    for (int i = 0; i < HITCHES_A_KIND; i++) {
        draw(kind, between(least_ms, most_ms));
        draw_smoothly(between(3, 4));
    }
    return machine.score;
}

static void long_hitches_get_their_causes_though_their_rows_come_late(void **state)
{
    (void)state;
    start();
    for (enum kind kind = MAIN_WORKS; kind < KIND_COUNT; kind++) {
        const struct score score = play(kind, 100, 300);

        assert_in_range(score.right, kind == SLEEPS ? 20 : 27, HITCHES_A_KIND);
        assert_in_range(score.wrong, 0, 2);
    }
}

static void short_hitches_are_unclear_rather_than_wrong(void **state)
{
    (void)state;
    start();
    for (enum kind kind = MAIN_WORKS; kind < KIND_COUNT; kind++) {
        const struct score score = play(kind, 20, 60);

        assert_int_equal(score.right + score.unclear + score.wrong, HITCHES_A_KIND);
        assert_int_equal(score.wrong, 0);
        assert_true(kind != GPU_WORKS || score.right == HITCHES_A_KIND);
    }
}

static void samples_that_are_far_apart_still_tell_most(void **state)
{
    int right = 0, wrong = 0;

    (void)state;
    start();
    machine.spacing_ns = 600 * NS_PER_MS;
    for (enum kind kind = MAIN_WORKS; kind < KIND_COUNT; kind++) {
        const struct score score = play(kind, 100, 300);

        right += score.right;
        wrong += score.wrong;
    }
    assert_in_range(right, 170, 210);
    assert_in_range(wrong, 0, 15);
}

static void a_main_thread_that_never_rests_is_blamed_last(void **state)
{
    (void)state;
    start();
    machine.main_spins = true;
    for (enum kind kind = MAIN_WORKS; kind < KIND_COUNT; kind++)
        if (kind != SLEEPS)
            assert_in_range(play(kind, 100, 300).right, 26, HITCHES_A_KIND);
}

static void a_small_read_does_not_explain_a_busy_thread(void **state)
{
    (void)state;
    start();
    machine.main_spins = true;
    machine.working_read_bytes = 300 << 10;
    assert_in_range(play(MAIN_WORKS, 100, 200).right, 26, HITCHES_A_KIND);
}

static void a_program_that_is_often_busy_without_a_hitch_is_not_blamed_unseen(void **state)
{
    (void)state;
    start();
    machine.spacing_ns = 600 * NS_PER_MS;
    machine.has_restless_neighbour = true;
    play(SLEEPS, 100, 150);
    assert_int_equal(machine.starved, 0);
}

static void rows_without_stamps_get_loads_and_no_cause(void **state)
{
    (void)state;
    start();
    machine.stamps = false;

    const struct score score = play(MAIN_WORKS, 100, 300);
    assert_int_equal(score.right + score.unclear + score.wrong, 0);
    assert_true(machine.load.lacks_waits);
    assert_int_equal(machine.load.state, GAME_RUNNING);
    assert_in_range(frame_value(&machine.load.readings, VALUE_CPU_LOAD_PCT), 5, 20);
    assert_int_not_equal(machine.load.thread_count, 0);
}

static void a_later_process_with_the_games_pid_is_not_the_game(void **state)
{
    struct probe_sample sample;

    (void)state;
    start();
    machine.processes[GAME].started++;
    list_sampler_take(machine.sampler, &machine.list, machine.now_ns + machine.spacing_ns, &sample);
    assert_int_equal(sample.state, GAME_EXITED);
    assert_null(list_sampler_open(GAME_PID + 4, &machine.list, machine.now_ns));
}

static void dear_lists_are_read_less_often_and_one_held_up_changes_nothing(void **state)
{
    (void)state;
    start();
    for (int i = 0; i < 20; i++)
        list_sampler_add_cost(machine.sampler, i == 18 ? NS_PER_S : 4 * NS_PER_MS);
    assert_in_range(list_sampler_spacing_ns(machine.sampler), 500 * NS_PER_MS, 800 * NS_PER_MS);
}

static void numbered_threads_are_a_pool_only_if_three_spin(void **state)
{
    struct load_report report = {.thread_count = 4,
                                 .threads = {{.name = "thread #5", .run_pct = 99},
                                             {.name = "thread #6", .run_pct = 95},
                                             {.name = "thread #7", .run_pct = 60},
                                             {.name = "main thread", .run_pct = 55}}};

    (void)state;
    assert_string_equal(thread_shares_of(&report).name, "thread #5");
    report.threads[2].run_pct = 95;
    assert_string_equal(thread_shares_of(&report).name, "main thread");
}

RUN_TESTS(
    cmocka_unit_test_teardown(a_small_read_does_not_explain_a_busy_thread, shut_down),
    cmocka_unit_test_teardown(a_program_that_is_often_busy_without_a_hitch_is_not_blamed_unseen,
                              shut_down),
    cmocka_unit_test_teardown(samples_that_are_far_apart_still_tell_most, shut_down),
    cmocka_unit_test_teardown(long_hitches_get_their_causes_though_their_rows_come_late, shut_down),
    cmocka_unit_test_teardown(short_hitches_are_unclear_rather_than_wrong, shut_down),
    cmocka_unit_test_teardown(a_main_thread_that_never_rests_is_blamed_last, shut_down),
    cmocka_unit_test_teardown(rows_without_stamps_get_loads_and_no_cause, shut_down),
    cmocka_unit_test_teardown(a_later_process_with_the_games_pid_is_not_the_game, shut_down),
    cmocka_unit_test_teardown(dear_lists_are_read_less_often_and_one_held_up_changes_nothing,
                              shut_down),
    cmocka_unit_test(numbered_threads_are_a_pool_only_if_three_spin))
