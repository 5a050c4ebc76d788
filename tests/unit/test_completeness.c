/* The reasons why a run is not whole, and which of them must be stored with it. */
#include <string.h>

#include "core/gate/completeness.h"
#include "tests/unit/support.h"

/* Ten seconds of frames, which all arrived at the start, in a log of this origin. */
static struct monitor *ten_seconds(const char *origin, double until_s)
{
    struct monitor *monitor =
        monitor_new(&(struct measure_options){.until_ns = (int64_t)(until_s * 1e9)}, NULL);
    struct stream_id id = id_of("game", 1);
    const struct frame frame = frame_of(10, NAN);

    text_format(id.origin, sizeof id.origin, "%s", origin);
    stream_id_seal(&id);
    for (int i = 0; i < 1000; i++)
        monitor_add(monitor, &id, &frame);
    return monitor;
}

static struct completeness judge(struct monitor *monitor, struct course course)
{
    struct snapshot snapshot = main_snapshot(monitor);

    snapshot.course = course;

    const struct completeness result = completeness_of(&snapshot);
    monitor_free(monitor);
    return result;
}

static void a_silence_at_the_end_counts_unless_until_was_reached(void **state)
{
    static const struct {
        double silence_s, until_s;
        size_t doubts;
    } cases[] = {{2.9, 0, 0}, {3.1, 0, 1}, {3.1, 10, 0}, {3.1, 10.2, 1}, {0, 10.2, 0}, {0, 11, 1}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct completeness result =
            judge(ten_seconds("", cases[i].until_s),
                  (struct course){.is_live = true,
                                  .had_new_frames = true,
                                  .ended_in_order = true,
                                  .ended_ns = (int64_t)(cases[i].silence_s * 1e9),
                                  .written_ns = INT64_MAX});

        assert_int_equal(result.count, cases[i].doubts);
        assert_int_equal(result.doubts[0].note_key != NULL,
                         cases[i].doubts > 0 && cases[i].silence_s > 0);
    }
}

static void a_game_that_exits_must_have_reached_98_percent_of_the_duration(void **state)
{
    struct course course = {
        .is_live = true, .had_new_frames = true, .ended_in_order = true, .written_ns = INT64_MAX};

    (void)state;
    course.duration_ns = (int64_t)10.1e9;
    assert_int_equal(judge(ten_seconds("", 0), course).count, 0);
    course.duration_ns = (int64_t)10.4e9;
    assert_int_equal(judge(ten_seconds("", 0), course).count, 1);
}

static void every_note_is_a_reason_and_until_lifts_only_those_of_the_end(void **state)
{
    (void)state;
    for (int until_s = 0; until_s <= 5; until_s += 5) {
        struct monitor *monitor = ten_seconds("", until_s);

        for (enum doubt_kind kind = 0; kind < DOUBT_COUNT; kind++) {
            const struct log_event note = doubt_event(kind, doubt_info[kind].note_key, ORIGIN_ANY);

            monitor_event(monitor, &note);
        }
        assert_int_equal(judge(monitor, (struct course){0}).count, until_s == 0 ? 7 : 4);
    }
}

static void a_note_holds_for_its_own_log_and_for_those_inside_it(void **state)
{
    static const struct {
        const char *of_note;
        size_t doubts;
    } cases[] = {{"rig a.csv #2", 1}, {"rig", 1},       {"", 1},
                 {"ri", 0},           {"rig b.csv", 0}, {"rig a.csv", 0}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct monitor *monitor = ten_seconds("rig a.csv #2", 0);
        const struct log_event note = doubt_event(DOUBT_GAME_FAILURE, "crash", cases[i].of_note);

        monitor_event(monitor, &note);
        assert_int_equal(judge(monitor, (struct course){0}).count, cases[i].doubts);
    }
}

RUN_TESTS(cmocka_unit_test(a_silence_at_the_end_counts_unless_until_was_reached),
          cmocka_unit_test(a_game_that_exits_must_have_reached_98_percent_of_the_duration),
          cmocka_unit_test(every_note_is_a_reason_and_until_lifts_only_those_of_the_end),
          cmocka_unit_test(a_note_holds_for_its_own_log_and_for_those_inside_it))
