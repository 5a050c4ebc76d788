/* Which program is shown, and what becomes of too many streams. */
#include "tests/unit/support.h"

static void present(struct monitor *monitor, const char *process, int64_t pid, int frames,
                    double ms)
{
    const struct stream_id id = id_of(process, pid);
    const struct frame frame = frame_of(ms, NAN);

    for (int i = 0; i < frames; i++)
        monitor_add(monitor, &id, &frame);
}

static void a_game_goes_before_a_busier_compositor(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    present(monitor, "dwm.exe", 1, 500, 4);
    assert_string_equal(monitor_game(monitor)->id.process, "dwm.exe");
    present(monitor, "game.exe", 2, 10, 16);
    assert_string_equal(monitor_game(monitor)->id.process, "game.exe");
    monitor_free(monitor);
}

static void the_view_follows_who_presents_now_without_flapping(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    present(monitor, "first.exe", 1, 3000, 10);
    for (int second = 0; second < 10; second++) {
        present(monitor, "first.exe", 1, 100, 10);
        present(monitor, "second.exe", 2, 125, 8);
        assert_string_equal(monitor_followed(monitor)->id.process, "first.exe");
    }
    present(monitor, "second.exe", 2, 750, 8);
    assert_string_equal(monitor_followed(monitor)->id.process, "second.exe");
    assert_string_equal(monitor_game(monitor)->id.process, "first.exe");
    monitor_free(monitor);
}

static const char *followed(const struct monitor *monitor)
{
    return monitor_followed(monitor)->id.process;
}

static void side_by_side(struct monitor *monitor, const char *other, int seconds, int other_fps)
{
    for (int second = 0; second < seconds; second++) {
        present(monitor, "game.exe", 1, 10, 100);
        present(monitor, other, 2, other_fps, 1000.0 / other_fps);
    }
}

static void the_game_in_front_is_followed_but_no_other_window(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    side_by_side(monitor, "other.exe", 5, 250);
    assert_string_equal(followed(monitor), "game.exe");
    monitor_event(monitor, &(struct log_event){.kind = EVENT_FRONT, .count = 2});
    side_by_side(monitor, "other.exe", 3, 250);
    assert_string_equal(followed(monitor), "other.exe");
    monitor_event(monitor, &(struct log_event){.kind = EVENT_FRONT, .count = 3});
    for (int second = 0; second < 3; second++) {
        side_by_side(monitor, "other.exe", 1, 250);
        present(monitor, "chrome.exe", 3, 60, 1000.0 / 60);
    }
    assert_string_equal(followed(monitor), "other.exe");
    monitor_event(monitor, &(struct log_event){.kind = EVENT_FRONT, .count = 2});
    monitor_reset(monitor);
    side_by_side(monitor, "other.exe", 5, 250);
    assert_string_equal(followed(monitor), "other.exe");
    monitor_free(monitor);
}

static void a_faster_newcomer_takes_over_only_while_the_game_is_stopped(void **state)
{
    struct monitor *monitor = new_monitor();

    (void)state;
    present(monitor, "game.exe", 1, 20, 100);
    side_by_side(monitor, "fast.exe", 10, 1000);
    assert_string_equal(followed(monitor), "game.exe");
    present(monitor, "fast.exe", 2, 3000, 1);
    assert_string_equal(followed(monitor), "fast.exe");
    side_by_side(monitor, "fast.exe", 4, 1000);
    assert_string_equal(followed(monitor), "game.exe");
    monitor_free(monitor);
}

static void a_rival_is_another_program_that_presents_alongside(void **state)
{
    static const struct {
        const char *other, *wanted;
        int seconds, fps;
        bool is_rival;
    } cases[] = {{"other.exe", NULL, 40, 100, true}, {"other.exe", "game", 40, 100, false},
                 {"steam", NULL, 40, 100, false},    {"game.exe", NULL, 40, 100, false},
                 {"other.exe", NULL, 40, 2, false},  {"other.exe", NULL, 3, 100, false}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = monitor_new(&(struct measure_options){0}, cases[i].wanted);

        present(monitor, cases[i].other, 2, cases[i].fps, 1000.0 / cases[i].fps);
        side_by_side(monitor, cases[i].other, cases[i].seconds, cases[i].fps);
        present(monitor, "game.exe", 1, 200, 100);
        assert_int_equal(main_snapshot(monitor).warnings[WARNING_SEVERAL_PROGRAMS],
                         cases[i].is_rival);
        monitor_free(monitor);
    }
}

static void idle_streams_give_way_and_are_counted(void **state)
{
    struct monitor *monitor = monitor_new(&(struct measure_options){0}, "wanted");
    uint64_t rows = 0;

    (void)state;
    present(monitor, "busiest.exe", 1, 100, 10);
    present(monitor, "Wanted.exe", 2, 5, 10);
    for (int64_t pid = 3; pid < 503; pid++)
        present(monitor, "<unknown>", pid, 2, 10);
    for (size_t i = 0; i < monitor->streams.count; i++)
        rows += monitor->streams.items[i]->rows;
    assert_int_equal(monitor->streams.count, STREAMS_MAX);
    assert_int_equal(rows + monitor->evictions.rows, 1105);
    assert_int_equal(monitor_game(monitor)->rows, 5);
    assert_non_null(streams_find(&monitor->streams, id_of("busiest.exe", 1).key));
    assert_true(main_snapshot(monitor).warnings[WARNING_STREAMS_DROPPED]);
    monitor_free(monitor);
}

static void a_silence_is_explained_only_by_a_frame_that_long(void **state)
{
    (void)state;
    for (int is_stall = 0; is_stall <= 1; is_stall++) {
        struct monitor *monitor = new_monitor();

        add_frames(monitor, 10, 10);
        monitor->now_ns = 7 * NS_PER_S;
        add_frames(monitor, 1, is_stall ? 7000 : 10);
        assert_int_equal(monitor_game(monitor)->activity.unexplained_ns > STALE_AFTER_NS,
                         !is_stall);
        monitor_free(monitor);
    }
}

struct presenter {
    const char *name; /* NULL ends a list */
    enum present_mode mode;
    int fps, from_s, to_s;
    int shown_fps;
};

static size_t count_rivals(const struct presenter *presenters)
{
    struct monitor *monitor = new_monitor();

    for (int second = 0; second < 60; second++) {
        for (const struct presenter *each = presenters; each->name != NULL; each++) {
            const struct stream_id id = id_of(each->name, each - presenters + 1);
            struct frame frame = frame_of(1000.0 / each->fps, 1);

            frame.mode = (uint8_t)each->mode;
            for (int i = 0; second >= each->from_s && second < each->to_s && i < each->fps; i++) {
                frame.flags = i < each->shown_fps ? FRAME_SHOWN : FRAME_DROPPED;
                monitor_add(monitor, &id, &frame);
            }
        }
    }

    const struct snapshot snapshot = main_snapshot(monitor);
    assert_string_equal(snapshot.id->process, presenters[0].name);
    assert_true(snapshot.rival_count == 0 || snapshot.rivals[0].is_beside);
    monitor_free(monitor);
    return snapshot.rival_count;
}

static void an_unnamed_program_is_a_rival_unless_it_fits_the_compositors_place(void **state)
{
    const struct presenter window = {"a.exe", MODE_COMPOSED_FLIP, 200, 0, 60, 60};
    const struct presenter hidden = {"a.exe", MODE_COMPOSED_FLIP, 60, 0, 60, 0};
    const struct presenter full = {"a.exe", MODE_INDEPENDENT_FLIP, 140, 0, 60, 140};
    const struct presenter launcher = {"a.exe", MODE_COMPOSED_FLIP, 60, 0, 10, 60};
    const struct presenter dwm = {"dwm.exe", MODE_LEGACY_FLIP, 60, 0, 10, 60};
    const struct presenter unnamed = {"<unknown>", MODE_LEGACY_FLIP, 60, 0, 60, 60};
    const struct presenter slow = {"<unknown>", MODE_LEGACY_FLIP, 30, 0, 60, 30};
    const struct presenter idle = {"<unknown>", MODE_LEGACY_FLIP, 4, 0, 60, 4};
    const struct presenter early = {"<unknown>", MODE_LEGACY_FLIP, 60, 0, 10, 60};
    const struct presenter late = {"<unknown>", MODE_LEGACY_FLIP, 90, 10, 60, 90};
    const struct {
        struct presenter presenters[4];
        bool has_rival;
    } cases[] = {
        {{window, unnamed}, false},      {{full, idle}, false},
        {{full, early}, false},          {{launcher, unnamed}, false},
        {{window, slow}, true},          {{hidden, unnamed}, true},
        {{full, unnamed}, true},         {{window, unnamed, dwm}, true},
        {{window, unnamed, idle}, true}, {{launcher, early, late}, true},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if ((count_rivals(cases[i].presenters) > 0) != cases[i].has_rival)
            fail_msg("case %d", (int)i);
}

RUN_TESTS(cmocka_unit_test(an_unnamed_program_is_a_rival_unless_it_fits_the_compositors_place),
          cmocka_unit_test(a_game_goes_before_a_busier_compositor),
          cmocka_unit_test(the_view_follows_who_presents_now_without_flapping),
          cmocka_unit_test(the_game_in_front_is_followed_but_no_other_window),
          cmocka_unit_test(a_faster_newcomer_takes_over_only_while_the_game_is_stopped),
          cmocka_unit_test(a_rival_is_another_program_that_presents_alongside),
          cmocka_unit_test(idle_streams_give_way_and_are_counted),
          cmocka_unit_test(a_silence_is_explained_only_by_a_frame_that_long))
