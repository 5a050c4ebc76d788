/* Where a run is cut, what is set aside, and what never is. */
#include <stdlib.h>

#include "core/gate/gate.h"
#include "tests/unit/support.h"

enum reading { NO_READING, BUSY_TIME, LOAD };

/* So long at one frame time, with the GPU working for a share of it. */
struct scene {
    double length_s, frame_ms, gpu_share;
};

#define PLAY(length_s)     \
    {                      \
        length_s, 20, 0.97 \
    }
#define MENU(length_s)   \
    {                    \
        length_s, 1, 0.3 \
    }
#define BACKGROUND(length_s) \
    {                        \
        length_s, 100, 0.2   \
    }
#define FRAME(ms)                      \
    {                                  \
        (ms) / 1000.0, ms, 19.0 / (ms) \
    }

#define SCENES(...) \
    (const struct scene[]){__VA_ARGS__}, COUNT_OF(((const struct scene[]){__VA_ARGS__}))

static void play(struct monitor *monitor, enum reading reading, const struct scene *scenes,
                 size_t count)
{
    struct random random = {1};

    for (const struct scene *scene = scenes; scene < scenes + count; scene++) {
        for (long left = lround(1000 * scene->length_s / scene->frame_ms); left > 0; left--) {
            const double ms = scene->frame_ms * random_normal(&random, 1, 0.002);
            struct frame frame = frame_of(ms, reading == BUSY_TIME ? ms * scene->gpu_share : NAN);

            if (reading == LOAD)
                frame_set(&frame, VALUE_GPU_LOAD_PCT, round(100 * scene->gpu_share));
            add_frame(monitor, frame);
        }
    }
}

/* Such as "part 10.0, light 5.0", with a star on what does not count. */
static const char *listing_of(const struct monitor *monitor)
{
    static char text[1000];
    const struct snapshot snapshot = main_snapshot(monitor);

    text[0] = '\0';
    for (size_t i = 0; i < snapshot_section_count(&snapshot); i++) {
        const struct section *section = account_section(snapshot.account, i);

        text_append(text, sizeof text, "%s%s%s %.1f", i > 0 ? ", " : "",
                    section_counts(section) ? "" : "*",
                    section->name[0] != '\0' ? section->name : section_kind_info[section->kind].key,
                    ns_to_s(section_length_ns(section)));
    }
    return text;
}

static const char *cut(enum reading reading, const struct scene *scenes, size_t count)
{
    struct monitor *monitor = new_monitor();

    play(monitor, reading, scenes, count);

    const char *listing = listing_of(monitor);
    monitor_free(monitor);
    return listing;
}

static void declare(struct monitor *monitor, const char *name)
{
    monitor_event(monitor, &(struct log_event){.kind = EVENT_SCENE, .key = name, .origin = ""});
}

static void note(struct monitor *monitor, const char *key)
{
    monitor_event(monitor, &(struct log_event){
                               .kind = EVENT_NOTE, .key = key, .text = "x", .origin = ORIGIN_ANY});
}

static void a_run_is_cut_at_a_stall_and_at_a_threefold_step(void **state)
{
    (void)state;
    assert_string_equal(cut(BUSY_TIME, SCENES(PLAY(10), FRAME(380), PLAY(10))), "part 20.4");
    assert_string_equal(cut(BUSY_TIME, SCENES(PLAY(10), FRAME(500), PLAY(10))),
                        "part 10.0, stall 0.5, part 10.0");
    assert_string_equal(
        cut(NO_READING, SCENES(PLAY(10), FRAME(300), PLAY(0.2), FRAME(300), PLAY(10))),
        "part 10.0, stall 0.8, part 10.0");
    assert_string_equal(cut(BUSY_TIME, SCENES(PLAY(10), {10, 50, 1})), "part 20.0");
    assert_string_equal(cut(BUSY_TIME, SCENES(PLAY(10), {9, 60, 1}, PLAY(10))),
                        "part 10.0, part 9.0, part 10.0");
}

static void steady_stutter_is_no_stall(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    for (int i = 0; i < 200; i++)
        play(monitor, NO_READING, SCENES(PLAY(0.3), FRAME(100)));
    assert_string_equal(listing_of(monitor), "part 79.9");
    assert_int_equal(
        tally_hitches(&main_snapshot(monitor).account->ordinary_sums, SERIES_PRESENTED)->count,
        200);
    monitor_free(monitor);
}

static void equal_stalls_between_quick_frames_are_no_background_limit(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, NO_READING, SCENES(PLAY(20)));
    for (int i = 0; i < 12; i++)
        play(monitor, NO_READING, SCENES(FRAME(500), PLAY(0.1)));
    play(monitor, NO_READING, SCENES(PLAY(20)));
    assert_string_equal(listing_of(monitor), "part 20.0, stall 7.1, part 20.1");
    monitor_free(monitor);
}

static enum feel feel_around(const struct scene *scenes, size_t count, int times)
{
    struct monitor *monitor = new_monitor();

    play(monitor, BUSY_TIME, SCENES(PLAY(120)));
    for (int i = 0; i < times; i++)
        play(monitor, BUSY_TIME, scenes, count);
    play(monitor, BUSY_TIME, SCENES(PLAY(120)));

    const struct snapshot snapshot = main_snapshot(monitor);
    const enum feel feel = figures_feel(snapshot_total(&snapshot));
    monitor_free(monitor);
    return feel;
}

static void a_crawl_of_few_frames_is_not_smooth(void **state)
{
    (void)state;
    assert_int_equal(feel_around(SCENES({0.4, 400, 1}), 45), FEEL_VARYING);
    assert_int_equal(feel_around(SCENES({0.4, 400, 1}, {0.7, 700, 1}, {0.3, 300, 1}), 15),
                     FEEL_HEAVY_HITCHING);
}

static void the_step_out_of_what_is_set_aside_is_no_variation(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, BUSY_TIME, SCENES(MENU(5), FRAME(1000), PLAY(3)));

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_near(snapshot_total(&snapshot)->variation_ms, 0.05, 0.03);
    assert_near(snapshot.account->every.totals[SERIES_PRESENTED].variation_ms, 1979.0 / 5150, 0.01);
    monitor_free(monitor);
}

static void a_mark_keeps_the_name_and_ends_a_hitch(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    declare(monitor, "cave");
    play(monitor, NO_READING, SCENES(PLAY(5), FRAME(200)));
    monitor_event(monitor, &(struct log_event){.kind = EVENT_MARK, .origin = ""});
    play(monitor, NO_READING, SCENES(FRAME(100), PLAY(5)));
    monitor_event(monitor, &(struct log_event){.kind = EVENT_MARK, .origin = "", .count = 3000});
    play(monitor, NO_READING, SCENES(PLAY(5)));
    assert_string_equal(listing_of(monitor), "cave 5.2, cave 10.1");

    const struct snapshot snapshot = main_snapshot(monitor),
                          later = snapshot_of_section(&snapshot, 1);
    assert_near(snapshot_total(&later)->hitches, 1, 0);
    monitor_free(monitor);
}

static void a_light_screen_is_set_aside_with_the_slow_frames_at_its_edges(void **state)
{
    (void)state;
    for (enum reading reading = BUSY_TIME; reading <= LOAD; reading++) {
        struct monitor *monitor = new_monitor();

        play(monitor, reading,
             SCENES(PLAY(10), FRAME(100), MENU(5), FRAME(200), PLAY(0.1), FRAME(100), PLAY(10)));
        assert_string_equal(listing_of(monitor), "part 10.0, *light 5.5, part 10.0");

        const struct snapshot snapshot = main_snapshot(monitor);
        assert_int_equal(snapshot_total(&snapshot)->frames, 1000);
        assert_near(snapshot_total(&snapshot)->max_ms, 20, 0.2);
        assert_int_equal(snapshot.hitches->count + snapshot.hitch_list->count, 0);
        assert_int_equal(snapshot.window.frames, 1000);
        assert_int_equal(figures_feel(&snapshot.window), FEEL_SMOOTH);
        monitor_free(monitor);
        assert_string_equal(cut(reading, SCENES(PLAY(10), {5, 20, 0.04}, PLAY(10))),
                            reading == LOAD ? "part 10.2, *light 3.6, part 11.2"
                                            : "part 10.2, *light 4.6, part 10.2");
    }
}

static void an_opening_is_held_against_what_follows(void **state)
{
    (void)state;
    assert_string_equal(cut(BUSY_TIME, SCENES(MENU(20), FRAME(4000), PLAY(2))),
                        "*light 24.0, part 2.0");
    assert_string_equal(cut(BUSY_TIME, SCENES(MENU(40), PLAY(2))), "part 40.0, part 2.0");
    assert_string_equal(cut(BUSY_TIME, SCENES(MENU(40), PLAY(50))), "*light 40.0, part 50.0");
}

static void a_background_limit_is_set_aside(void **state)
{
    (void)state;
    assert_string_equal(cut(NO_READING, SCENES(PLAY(10), BACKGROUND(60), PLAY(10))),
                        "part 10.0, *background 60.0, part 10.0");
    assert_string_equal(
        cut(LOAD, SCENES(PLAY(10), FRAME(60), {8, 1000, 0.02}, FRAME(200), PLAY(10))),
        "part 10.0, *background 8.3, part 10.0");
}

static void a_limiter_that_makes_up_for_late_frames_is_told_from_slow_play(void **state)
{
    (void)state;
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        struct monitor *monitor = new_monitor();
        struct random random = {3};
        double late_ms = 0;

        play(monitor, NO_READING, SCENES(PLAY(10)));
        for (int i = 0; i < 100; i++) {
            const double next_ms = random_normal(&random, 0, 3);

            add_frames(monitor, 1, 100 + next_ms - is_limited * late_ms);
            late_ms = next_ms;
        }
        assert_string_equal(listing_of(monitor),
                            is_limited ? "part 10.0, *background 10.0" : "part 10.0, part 10.0");
        monitor_free(monitor);
    }
}

static void what_may_be_play_is_never_set_aside(void **state)
{
    const struct {
        enum reading reading;
        struct scene middle;
    } cases[] = {
        {NO_READING, MENU(5)},        /* a fast scene, as far as anyone can tell */
        {BUSY_TIME, {5, 4, 0.9}},     /* a light scene that fills the GPU */
        {BUSY_TIME, {5, 100, 0.97}},  /* a heavy one that happens to give 10 FPS */
        {NO_READING, {5, 110, 0}},    /* a slow one at no usual limit */
        {NO_READING, BACKGROUND(2)},  /* too brief for a limit */
        {NO_READING, {5, 66.67, 0}},  /* a limit, but not four times slower */
        {BUSY_TIME, {5, 170, 0.11}},  /* the same work, held up by the CPU */
        {LOAD, {5, 170, 0.01}},       /* a load that falls while the game stalls */
        {BUSY_TIME, {3, 3000, 1e-5}}, /* a freeze that draws nothing */
        {LOAD, {0.9, 20, 0}},         /* a reading that drops out */
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_null(
            strchr(cut(cases[i].reading, SCENES(PLAY(10), cases[i].middle, PLAY(10))), '*'));
    assert_string_equal(cut(BUSY_TIME, SCENES(PLAY(10), MENU(5), FRAME(3000), PLAY(10))),
                        "part 10.0, *light 5.0, stall 3.0, part 10.0");
    /* In a game that is itself fast, a faster scene is no menu. */
    assert_null(strchr(cut(BUSY_TIME, SCENES({10, 4, 0.97}, {5, 1, 0.6}, {10, 4, 0.97})), '*'));
}

static const char *cut_launch(const char *other_note, const struct scene *scenes, size_t count)
{
    struct monitor *monitor = new_monitor();

    note(monitor, "Command");
    note(monitor, LOGGER_NOTE);
    note(monitor, other_note);
    play(monitor, NO_READING, scenes, count);

    const char *listing = listing_of(monitor);
    monitor_free(monitor);
    return listing;
}

static void start_up_ends_with_the_last_hitch_of_the_first_seconds_of_a_launch(void **state)
{
    (void)state;
    assert_string_equal(cut_launch("Date", SCENES(PLAY(1), FRAME(100), PLAY(1.5), FRAME(2000),
                                                  PLAY(1), FRAME(100), PLAY(9))),
                        "*startup 4.6, part 10.1");
    assert_string_equal(cut_launch("Date", SCENES(PLAY(3.1), FRAME(100), PLAY(9))), "part 12.2");
    assert_string_equal(cut_launch("Date", SCENES(PLAY(2), FRAME(100), PLAY(0.6))),
                        "startup 2.1, part 0.6");
    assert_string_equal(cut_launch(EXCERPT_NOTE, SCENES(PLAY(1), FRAME(100), PLAY(9))),
                        "part 10.1");
    assert_string_equal(cut(NO_READING, SCENES(PLAY(1), FRAME(100), PLAY(9))), "part 10.1");
}

static void the_limit_and_the_sensors_are_of_what_counts(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    play(monitor, LOAD, SCENES({10, 23, 0.98}, {30, 100, 0.2}, {10, 23, 0.98}));

    const struct snapshot snapshot = main_snapshot(monitor),
                          every = snapshot_of_every_frame(&snapshot);
    assert_int_equal(snapshot.run.evidence.verdict, VERDICT_GPU);
    assert_near(snapshot.means[VALUE_GPU_LOAD_PCT], 98, 1e-9);
    assert_int_equal(every.run.evidence.verdict, VERDICT_CAPPED);
    assert_near(every.means[VALUE_GPU_LOAD_PCT], 0.4 * 98 + 0.6 * 20, 0.05);
    monitor_free(monitor);
}

static const char *cut_with(struct selection selection, const struct log_event *choice)
{
    struct monitor *monitor = monitor_new(&(struct measure_options){.selection = selection}, NULL);

    if (choice != NULL)
        monitor_event(monitor, choice);
    declare(monitor, "city");
    play(monitor, BUSY_TIME, SCENES(PLAY(10)));
    declare(monitor, "map");
    play(monitor, BUSY_TIME, SCENES(MENU(5)));
    declare(monitor, "city");
    play(monitor, BUSY_TIME, SCENES(PLAY(8)));

    const char *listing =
        main_snapshot(monitor).account->unmatched_pick != NULL ? "unmatched" : listing_of(monitor);
    monitor_free(monitor);
    return listing;
}

static void sections_are_picked_by_name_or_number_or_chosen_by_time(void **state)
{
    const struct log_event dropped = {.kind = EVENT_CHOICE,
                                      .text = "",
                                      .count = CHOICE_DROPPED,
                                      .limits = {0, 4 * NS_PER_S - 10 * NS_PER_MS}};
    struct log_event of_another = dropped;

    (void)state;
    of_another.text = "other.exe";
    assert_string_equal(cut_with((struct selection){0}, NULL), "city 10.0, *map 5.0, city 8.0");
    assert_string_equal(cut_with((struct selection){{"all"}, 1}, &dropped),
                        "city 4.0, city 6.0, map 5.0, city 8.0");
    assert_string_equal(cut_with((struct selection){{"MAP"}, 1}, NULL),
                        "*city 10.0, map 5.0, *city 8.0");
    assert_string_equal(cut_with((struct selection){{"3", "map"}, 2}, NULL),
                        "*city 10.0, map 5.0, city 8.0");
    assert_string_equal(cut_with((struct selection){{"city", "boss"}, 2}, NULL), "unmatched");
    assert_string_equal(cut_with((struct selection){0}, &dropped),
                        "*city 4.0, city 6.0, *map 5.0, city 8.0");
    assert_string_equal(cut_with((struct selection){0}, &of_another),
                        "city 10.0, *map 5.0, city 8.0");
}

static struct finding judge(struct gate gate, const char *pick, const struct scene *scenes,
                            size_t count)
{
    struct monitor *monitor = monitor_new(
        &(struct measure_options){.selection = {{pick}, pick != NULL}, .keeps_sections = true},
        NULL);

    play(monitor, BUSY_TIME, scenes, count);

    const struct snapshot snapshot = main_snapshot(monitor);
    const struct finding finding = gate_judge(&gate, &snapshot).findings[0];
    monitor_free(monitor);
    return finding;
}

static void check_finding(struct finding finding, enum status status, double measured,
                          const char *scope)
{
    assert_int_equal(finding.status, status);
    assert_near(finding.measured, measured, measured / 100);
    assert_string_equal(finding.scope, scope);
}

static void a_guess_never_helps_a_gate(void **state)
{
    const struct gate over_40 = {{{METRIC_AVG_FPS, false, 40}}, 1, false},
                      over_60 = {{{METRIC_AVG_FPS, false, 60}}, 1, false};

    (void)state;
    check_finding(judge(over_40, NULL, SCENES(PLAY(10), BACKGROUND(10))), STATUS_FAILED, 30,
                  "on every frame");
    check_finding(judge(over_40, "auto", SCENES(PLAY(10), BACKGROUND(10))), STATUS_OK, 50, "");
    check_finding(judge(over_60, NULL, SCENES(PLAY(15), MENU(5))), STATUS_FAILED, 50,
                  "on what is counted");
    check_finding(judge(over_60, "all", SCENES(PLAY(15), MENU(5))), STATUS_OK, 287.5, "");
    assert_int_equal(judge(over_40, "boss", SCENES(PLAY(15))).status, STATUS_INCONCLUSIVE);
}

static void each_section_must_pass_by_itself(void **state)
{
    struct gate average = {{{METRIC_AVG_FPS, false, 20}}, 1, true},
                low = {{{METRIC_LOW_1, false, 10}}, 1, true};

    (void)state;
    check_finding(judge(average, NULL, SCENES(PLAY(30), {4, 80, 1}, PLAY(30))), STATUS_FAILED, 12.5,
                  "in section 2");
    check_finding(judge(average, NULL, SCENES(PLAY(30), BACKGROUND(4))), STATUS_FAILED, 10,
                  "in section 2, background");
    check_finding(judge(average, "auto", SCENES(PLAY(30), BACKGROUND(4))), STATUS_OK, 50, "");
    /* Fifty frames are too few for a 1% low, so their longest stands for it. */
    check_finding(judge(low, NULL, SCENES(PLAY(30), {4, 80, 1})), STATUS_OK, 12.45, "in section 2");
    average.judges_each_section = false;
    assert_int_equal(judge(average, NULL, SCENES(PLAY(30), {4, 80, 1}, PLAY(30))).status,
                     STATUS_OK);
}

#define ROUNDS 400

static void play_round(struct monitor *monitor)
{
    play(monitor, BUSY_TIME,
         SCENES(PLAY(5), FRAME(100), PLAY(5), FRAME(1000), PLAY(5), {2, 4, 0.1}));
}

static void a_long_run_is_counted_exactly_in_flat_memory(void **state)
{
    struct monitor *monitor = new_monitor(), *copy = NULL;
    size_t early_bytes = 0, late_bytes = 0;

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        play_round(monitor);
        if (round > ROUNDS * 3 / 4)
            late_bytes = MAX(late_bytes, monitor_bytes(monitor));
        else
            early_bytes = MAX(early_bytes, monitor_bytes(monitor));
        if (round == ROUNDS - 60)
            copy = monitor_copy(monitor);
        else if (copy != NULL)
            play_round(copy);
        if (copy != NULL && round % 7 == 0)
            main_snapshot(copy);
    }
    assert_in_range(late_bytes, 1, early_bytes + early_bytes / 50);

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_int_equal(snapshot_last_section(&snapshot)->number, 4 * ROUNDS);
    assert_in_range(snapshot.account->unlisted, 1, 4 * ROUNDS - RETIRED_LISTED_MOST * 9 / 10);
    assert_int_equal(snapshot_total(&snapshot)->frames, 752 * ROUNDS);
    assert_int_equal(snapshot.histogram->total.count, 752 * ROUNDS);
    assert_int_equal(snapshot.hitches->count, 2 * ROUNDS);
    assert_int_equal(snapshot.hitch_list->count, HITCHES_RECENT);
    assert_near(snapshot_set_aside_s(&snapshot), 2 * ROUNDS, 1);

    const size_t old = 4 - snapshot.account->unlisted % 4;
    const struct snapshot first_part = snapshot_of_section(&snapshot, old);
    assert_int_equal(snapshot_total(&first_part)->frames, 501);
    assert_near(snapshot_total(&first_part)->hitches, 1, 0);

    /* Neither a copy nor snapshots on the way change anything. */
    char *own = describe(monitor), *other = describe(copy);
    assert_string_equal(own, other);
    free(own);
    free(other);
    monitor_free(monitor);
    monitor_free(copy);
}

RUN_TESTS(cmocka_unit_test(a_run_is_cut_at_a_stall_and_at_a_threefold_step),
          cmocka_unit_test(steady_stutter_is_no_stall),
          cmocka_unit_test(a_light_screen_is_set_aside_with_the_slow_frames_at_its_edges),
          cmocka_unit_test(equal_stalls_between_quick_frames_are_no_background_limit),
          cmocka_unit_test(a_crawl_of_few_frames_is_not_smooth),
          cmocka_unit_test(the_step_out_of_what_is_set_aside_is_no_variation),
          cmocka_unit_test(a_mark_keeps_the_name_and_ends_a_hitch),
          cmocka_unit_test(an_opening_is_held_against_what_follows),
          cmocka_unit_test(a_background_limit_is_set_aside),
          cmocka_unit_test(a_limiter_that_makes_up_for_late_frames_is_told_from_slow_play),
          cmocka_unit_test(what_may_be_play_is_never_set_aside),
          cmocka_unit_test(start_up_ends_with_the_last_hitch_of_the_first_seconds_of_a_launch),
          cmocka_unit_test(the_limit_and_the_sensors_are_of_what_counts),
          cmocka_unit_test(sections_are_picked_by_name_or_number_or_chosen_by_time),
          cmocka_unit_test(a_guess_never_helps_a_gate),
          cmocka_unit_test(each_section_must_pass_by_itself),
          cmocka_unit_test(a_long_run_is_counted_exactly_in_flat_memory))
