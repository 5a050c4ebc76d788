/* What must hold for any frames, on seeded random ones. */
#include <stdlib.h>
#include <string.h>

#include "sources/formats/recording.h"
#include "sources/replay/pacer.h"
#include "tests/unit/support.h"

#define FRAMES_MAX 6000

static double random_ms(struct random *random, double usual_ms)
{
    return ns_to_ms(interval_from_ms(
        usual_ms * exp(random_normal(random, 0, random_uniform(random) < 0.02 ? 1.5 : 0.15))));
}

static void check_against_sorted(const struct figures *figures, const double *frames_ms,
                                 size_t count)
{
    static double sorted[FRAMES_MAX];
    double sum_ms = 0;

    memcpy(sorted, frames_ms, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    for (size_t i = 0; i < count; i++)
        sum_ms += sorted[i];
    assert_int_equal(figures->frames, count);
    assert_near(figures->avg_fps * sum_ms / 1000 / (double)count, 1, 1e-9);
    assert_near(figures->max_ms, sorted[count - 1], 0);

    for (size_t depth = 0, one_in = 100; depth < LOW_DEPTH_COUNT && count >= one_in;
         depth++, one_in *= 10) {
        const double rank = (double)(count - 1) * (1 - 1 / (double)one_in);
        const size_t below = (size_t)rank, slowest = (count + one_in - 1) / one_in;
        double slowest_ms = 0, so_far_ms = 0;
        size_t last = count;

        for (size_t i = count - slowest; i < count; i++)
            slowest_ms += sorted[i];
        while (so_far_ms < sum_ms / (double)one_in && last > 0)
            so_far_ms += sorted[--last];

        const double exact_ms[LOW_KIND_COUNT] = {
            sorted[below] + (sorted[below + 1] - sorted[below]) * (rank - (double)below),
            slowest_ms / (double)slowest, sorted[last]};
        for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++)
            assert_near(figures->low_fps[depth][kind] * exact_ms[kind] / 1000, 1, 0.0005);
    }
}

static void window_and_total_equal_a_plain_sort(void **state)
{
    static double frames_ms[FRAMES_MAX];

    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct random random = {seed};
        const double usual_ms = 0.5 * pow(100, random_uniform(&random));
        const int64_t window_ns = (int64_t)(1 + random_next(&random) % 20) * NS_PER_S;
        struct monitor *monitor =
            monitor_new(&(struct measure_options){.window_ns = window_ns}, NULL);

        for (size_t count = 1; count <= FRAMES_MAX; count++) {
            frames_ms[count - 1] = random_ms(&random, usual_ms);
            add_frames(monitor, 1, frames_ms[count - 1]);
            if (count % 997 != 1)
                continue;

            const struct snapshot snapshot = main_snapshot(monitor);
            size_t first = count;
            for (int64_t back_ns = 0; first > 0 && back_ns < window_ns;)
                back_ns += interval_from_ms(frames_ms[--first]);
            check_against_sorted(snapshot_total(&snapshot), frames_ms, count);
            check_against_sorted(&snapshot.window, frames_ms + first, count - first);
        }
        monitor_free(monitor);
    }
}

static char *describe_bytes(struct span bytes, size_t cut)
{
    struct monitor *monitor = new_monitor();

    decode(monitor_sink(monitor), bytes, cut);
    char *text = describe(monitor);
    monitor_free(monitor);
    return text;
}

static void check_every_cut(struct span bytes, const char *expected)
{
    for (size_t cut = 0; cut <= bytes.length; cut++) {
        char *text = describe_bytes(bytes, cut);

        assert_string_equal(text, expected);
        free(text);
    }
}

static void a_cut_at_any_byte_changes_nothing(void **state)
{
    static const char *const names[] = {"presentmon-2.csv", "ocat.csv",         "capframex.json",
                                        "mangohud.csv",     "mesa-overlay.csv", "fraps.csv",
                                        "plain.txt",        "recording-v1.csv"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct span bytes = read_fixture(names[i]);
        char *whole = describe_bytes(bytes, 0);

        assert_non_null(strstr(whole, "\"avg_ms\": 12.0"));
        check_every_cut(bytes, whole);
        free(whole);
    }
}

static void nor_does_one_inside_a_wide_character(void **state)
{
    static const uint16_t wide[] =
        u"\uFEFFApplication,MsBetweenPresents\r\n游戏🎮.exe,16.5\r\n游戏🎮.exe,17\r\n";
    char *whole =
        describe_bytes(span_of("Application,MsBetweenPresents\n游戏🎮.exe,16.5\n游戏🎮.exe,17\n"), 0);

    (void)state;
    check_every_cut((struct span){(const char *)wide, sizeof wide - sizeof wide[0]}, whole);
    free(whole);
}

static struct frame random_frame(struct random *random)
{
    struct frame frame = {.flags = (uint16_t)(random_next(random) % 512),
                          .mode = (uint8_t)(random_next(random) % MODE_COUNT)};

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        frame.interval_ns[kind] = kind == SERIES_PRESENTED || random_uniform(random) < 0.8
                                      ? interval_from_ms(pow(10, -3 + 9.5 * random_uniform(random)))
                                      : 0;
    if (frame.flags & FRAME_HAS_ELAPSED)
        frame.elapsed_ns = (int64_t)(random_next(random) >> 16);
    for (enum value_kind kind = 0; kind < VALUE_LOGGED_COUNT; kind++)
        frame_set(&frame, kind,
                  value_info[kind].least + (value_info[kind].most - value_info[kind].least) * 1.3 *
                                               random_uniform(random));
    return frame;
}

static void keep_frame(void *kept, const struct stream_id *id, const struct frame *frame)
{
    assert_string_equal(id->process, "=a,\"b\";#é");
    *(struct frame *)kept = *frame;
}

static void a_frame_survives_a_recording_bit_for_bit(void **state)
{
    const struct stream_id id = id_of("=a,\"b\";#é", 7);
    struct random random = {3};

    (void)state;
    for (int i = 0; i < 3000; i++) {
        const struct frame frame = random_frame(&random);
        struct frame kept = {0};
        char text[2 * RECORDING_LINE_SIZE];
        size_t length = recording_write_header(text, RECORDING_ALL_COLUMNS);

        length += recording_write_row(text + length, RECORDING_ALL_COLUMNS, &id, &frame);
        decode((struct sink){&kept, keep_frame, sink_nowhere().event}, (struct span){text, length},
               0);
        assert_memory_equal(&kept, &frame, offsetof(struct frame, mode) + 1);
    }
}

static void check_same(const struct monitor *a, const struct monitor *b)
{
    char *a_text = describe(a), *b_text = describe(b);

    assert_string_equal(a_text, b_text);
    free(a_text);
    free(b_text);
}

static void a_seek_gives_what_playing_up_to_there_gives(void **state)
{
    const struct stream_id ids[] = {id_of("game.exe", 1), id_of("dwm.exe", 2)};
    struct monitor *sought = new_monitor(), *whole = new_monitor();
    struct random random = {5};
    struct replay_buffer buffer;

    (void)state;
    replay_buffer_init(&buffer, whole->measure, NULL);
    const struct sink recording = replay_buffer_sink(&buffer);
    for (int i = 0; i < 9000; i++) {
        const struct frame frame = frame_of(random_ms(&random, i % 4 == 0 ? 30 : 10), 8);

        sink_frame(&recording, &ids[i % 4 == 0], &frame);
        monitor_add(whole, &ids[i % 4 == 0], &frame);
    }

    struct checkpoints checkpoints = {0};
    struct pacer seeker = pacer_start(&buffer, monitor_sink(sought), 1);
    seeker.checkpoints = &checkpoints;
    seeker.monitor = sought;
    for (int i = 0; i < 12; i++) {
        const int64_t ticks = 1 + (int64_t)(random_next(&random) % 700);
        struct monitor *played = new_monitor();
        struct pacer player = pacer_start(&buffer, monitor_sink(played), 4);

        for (int64_t tick = 0; tick < ticks; tick++)
            pacer_run(&player, 25 * NS_PER_MS);
        pacer_seek(&seeker, ticks * 100 * NS_PER_MS);
        check_same(sought, played);
        monitor_free(played);
    }
    pacer_seek(&seeker, INT64_MAX);
    check_same(sought, whole);
    checkpoints_free(&checkpoints);
    monitor_free(sought);
    monitor_free(whole);
    replay_buffer_free(&buffer);
}

RUN_TESTS(cmocka_unit_test(window_and_total_equal_a_plain_sort),
          cmocka_unit_test(a_cut_at_any_byte_changes_nothing),
          cmocka_unit_test(nor_does_one_inside_a_wide_character),
          cmocka_unit_test(a_frame_survives_a_recording_bit_for_bit),
          cmocka_unit_test(a_seek_gives_what_playing_up_to_there_gives))
