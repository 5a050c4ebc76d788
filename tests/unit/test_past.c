/* A live view's past: it gives the figures of that moment, and keeps to its limits. */
#include <stdlib.h>

#include "core/bell.h"
#include "session/past.h"
#include "sources/replay/excerpt.h"
#include "sources/replay/pacer.h"
#include "sources/replay/recent.h"
#include "support.h"

#define FRAMES_PER_HITCH 500

static const struct display_options display = {SERIES_AUTOMATIC, LOW_PERCENTILE};

/* Frames of about 10 ms, each the same whenever it is asked for. */
static void play(struct sink sink, size_t from, size_t to)
{
    const struct stream_id id = id_of("game.exe", 1);
    const struct cause_report cause = {{.kind = CAUSE_DISK}, 80 * NS_PER_MS, 0};

    for (size_t i = from; i < to; i++) {
        const bool hitches = i % FRAMES_PER_HITCH == FRAMES_PER_HITCH / 2;
        const struct frame frame = frame_of(hitches ? 80 : 9.5 + (double)(i * 7 % 11) / 10, 8);

        sink_frame(&sink, &id, &frame);
        if (hitches)
            sink_event(&sink,
                       (struct log_event){.kind = EVENT_CAUSE, .origin = "", .cause = &cause});
    }
}

/* It has the figures that playing so many frames from the start gives. */
static void check_as_played(const struct monitor *monitor)
{
    struct monitor *played = new_monitor();

    play(monitor_sink(played), 0, monitor_rows(monitor));

    char *expected = describe(played), *found = describe(monitor);
    assert_string_equal(found, expected);
    free(expected);
    free(found);
    monitor_free(played);
}

struct view {
    struct monitor *live;
    struct past *past;
    struct tee tee;
};

static void open_view(struct view *view, size_t frames)
{
    *view = (struct view){.live = new_monitor()};
    view->past = past_new(view->live, NULL);
    tee_add(&view->tee, monitor_sink(view->live));
    tee_add(&view->tee, past_sink(view->past));
    play(tee_sink(&view->tee), 0, frames);
    past_tick(view->past, 0);
}

static void close_view(struct view *view)
{
    past_free(view->past);
    monitor_free(view->live);
}

static bool is_live_after(const struct view *view, enum action action)
{
    past_act(view->past, action, display);
    past_tick(view->past, 0);
    assert_int_equal(past_playback(view->past) == NULL, past_shown(view->past) == view->live);
    return past_playback(view->past) == NULL;
}

static void the_past_has_its_own_figures_while_counting_goes_on(void **state)
{
    struct view view;

    (void)state;
    open_view(&view, 6000);
    assert_false(is_live_after(&view, ACTION_HITCH_BACK));
    assert_false(is_live_after(&view, ACTION_HITCH_BACK));
    play(tee_sink(&view.tee), 6000, 9000);
    past_tick(view.past, 0);
    assert_in_range(monitor_rows(past_shown(view.past)), 5251, 5350);
    assert_int_equal(frame_interval_ns(past_playback(view.past)->cursor), 80 * NS_PER_MS);
    check_as_played(past_shown(view.past));
    assert_true(is_live_after(&view, ACTION_BACK));
    assert_int_equal(monitor_rows(view.live), 9000);
    check_as_played(view.live);
    close_view(&view);
}

static void keys_leave_the_present_and_return_to_it(void **state)
{
    static const struct {
        enum action action;
        bool is_live;
    } steps[] = {
        {ACTION_HITCH_BACK, true}, /* there is none yet */
        {ACTION_PAUSE, false},     {ACTION_PAUSE, true},     {ACTION_LOWS, true},
        {ACTION_START, false},     {ACTION_END, true},       {ACTION_SECONDS_BACK, false},
        {ACTION_WIDEN, false},     {ACTION_MINUTE_ON, true}, {ACTION_FRAME_BACK, false},
        {ACTION_BACK, true},
    };
    struct view view;

    (void)state;
    open_view(&view, 0);
    assert_true(is_live_after(&view, ACTION_PAUSE));
    play(tee_sink(&view.tee), 0, FRAMES_PER_HITCH / 2);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        assert_int_equal(is_live_after(&view, steps[i].action), steps[i].is_live);
    close_view(&view);
}

static void it_reaches_an_hour_back_and_lists_all_hitches_of_that(void **state)
{
    struct view view;

    (void)state;
    open_view(&view, 420000);
    assert_false(is_live_after(&view, ACTION_START));

    const struct playback *playback = past_playback(view.past);
    assert_in_range(playback->length_ns - playback->position_ns, 3599 * NS_PER_S, 3620 * NS_PER_S);
    check_as_played(past_shown(view.past));
    for (int64_t at_s = 4200; at_s > 3000; at_s -= 450) {
        past_obey(view.past, &(struct request){REQUEST_GO_TO, .from_ns = at_s * NS_PER_S}, display);
        assert_in_range(main_snapshot(past_shown(view.past)).to_ns / NS_PER_S, at_s, at_s);
    }
    check_as_played(past_shown(view.past));

    const struct hitch_list *hitches = main_snapshot(past_whole(view.past)).hitch_list;
    assert_in_range(hitches->count, 709, 715);
    assert_int_equal(hitches->items[0].cause.kind, CAUSE_DISK);
    past_obey(view.past, &(struct request){REQUEST_CURSOR, .from_ns = 5, .to_ns = 5}, display);
    assert_string_equal(playback->feedback, "too far back");
    close_view(&view);
}

static void what_is_forgotten_still_counts_in_what_is_left(void **state)
{
    const struct recent_limits limits = {INT64_MAX, 20000};
    struct monitor *model = new_monitor();
    struct replay_buffer buffer;

    (void)state;
    replay_buffer_init(&buffer, model->measure, NULL);

    struct recent recent = recent_start(&buffer, model);
    for (size_t frames = 0; frames < 30000; frames += 777) {
        play(replay_buffer_sink(&buffer), frames, frames + 777);
        recent_trim(&recent, limits);
        assert_in_range(replay_buffer_bytes(&buffer), 1, limits.bytes);
    }
    assert_in_range(buffer.start.frames, 10000, 28000);

    struct checkpoints checkpoints = {.origin = &recent.played};
    struct pacer pacer = pacer_start(&buffer, monitor_sink(model), 1);
    pacer.checkpoints = &checkpoints;
    pacer.monitor = model;
    for (int64_t back_s = 1; back_s < 400; back_s *= 3) {
        pacer_seek(&pacer, buffer.end_ns - back_s * NS_PER_S);
        check_as_played(model);
    }

    struct checkpoints lead_ins = {.origin = &recent.skipped};
    const struct time_limits part = {buffer.end_ns - 12 * NS_PER_S, buffer.end_ns - 2 * NS_PER_S};
    struct monitor *range = excerpt_measure(&buffer, &lead_ins, main_snapshot(model).key, part);
    const struct snapshot measured = main_snapshot(range);
    assert_near(measured.duration_s, 10, 0.1);
    assert_int_equal(measured.hitches->count, 2);
    assert_int_equal(excerpt_send(&buffer, monitor_game(buffer.whole), part, sink_nowhere()),
                     snapshot_total(&measured)->frames);
    monitor_free(range);
    checkpoints_free(&lead_ins);
    checkpoints_free(&checkpoints);
    recent_free(&recent);
    replay_buffer_free(&buffer);
    monitor_free(model);
}

/* Events without frames, as from a game that is suspended, must not pile up either. */
static void a_flood_does_not_outgrow_the_limit_under_a_view_of_the_past(void **state)
{
    const struct load_report load = {.state = GAME_SUSPENDED};
    struct view view;

    (void)state;
    open_view(&view, 3000);
    assert_false(is_live_after(&view, ACTION_START));

    const struct sink sink = tee_sink(&view.tee);
    for (int i = 0; i < 40000; i++)
        sink_event(&sink, (struct log_event){.kind = EVENT_LOAD, .origin = "", .load = &load});
    assert_true(is_live_after(&view, ACTION_LOWS));
    play(sink, 3000, 4000);
    assert_false(is_live_after(&view, ACTION_START));
    assert_int_equal(monitor_rows(past_shown(view.past)), 3001);
    close_view(&view);
}

static bool rings(struct bell *bell, const struct monitor *monitor)
{
    const struct snapshot snapshot = main_snapshot(monitor);

    return bell_is_due(bell, &snapshot, snapshot.to_ns);
}

static int rings_in(struct bell *bell, struct monitor *monitor, size_t frames, double ms)
{
    int count = 0;

    for (size_t i = 0; i < frames; i++) {
        add_frames(monitor, 1, ms);
        count += rings(bell, monitor);
    }
    return count;
}

static void the_bell_rings_once_for_new_hitches_and_for_no_step(void **state)
{
    struct monitor *monitor = new_monitor();
    struct bell bell = {0};

    (void)state;
    add_frames(monitor, 300, 10);
    add_frames(monitor, 1, 80);
    assert_int_equal(rings_in(&bell, monitor, 100, 10), 0);
    for (int i = 0; i < 10; i++)
        assert_int_equal(rings_in(&bell, monitor, 1, 80) + rings_in(&bell, monitor, 100, 10),
                         i % 5 == 0);
    assert_int_equal(rings_in(&bell, monitor, 600, 10) + rings_in(&bell, monitor, 200, 33), 0);
    add_frames(monitor, 1, 200);
    add_frames(monitor, 100, 33);
    assert_false(rings(&bell, monitor));
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(the_past_has_its_own_figures_while_counting_goes_on),
          cmocka_unit_test(keys_leave_the_present_and_return_to_it),
          cmocka_unit_test(it_reaches_an_hour_back_and_lists_all_hitches_of_that),
          cmocka_unit_test(what_is_forgotten_still_counts_in_what_is_left),
          cmocka_unit_test(a_flood_does_not_outgrow_the_limit_under_a_view_of_the_past),
          cmocka_unit_test(the_bell_rings_once_for_new_hitches_and_for_no_step))
