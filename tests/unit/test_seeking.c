/* Seeks from checkpoints and measured ranges give what feeding a log from its start gives. */
#include <stdlib.h>

#include "sources/replay/excerpt.h"
#include "sources/replay/pacer.h"
#include "support.h"

#define FRAMES 30000
#define MS_BELOW(random, limit) ((int64_t)(random_next(random) % (limit)) * NS_PER_MS)

/* Two swap chains of a game, a compositor, and a launcher that stops early. */
static void write_log(struct sink sink, uint64_t seed)
{
    struct stream_id ids[] = {id_of("game.exe", 1), id_of("game.exe", 1), id_of("dwm.exe", 2),
                              id_of("launcher.exe", 3)};
    struct random random = {seed};
    struct cause_report cause = {.cause.kind = CAUSE_COUNT - 1};

    ids[1].has_swap_chain = true;
    stream_id_seal(&ids[1]);
    for (int i = 0; i < FRAMES; i++) {
        const size_t stream = i % 4 < 2 ? 0 : i % 4 == 2 ? 1 : i < 900 && i % 8 == 3 ? 3 : 2;
        const double jitter_ms = (double)(random_next(&random) % 1000) / 500;
        const bool hitches = i % 400 == 0;
        const struct frame frame = frame_of((hitches ? 90 : stream == 0 ? 9 : 19) + jitter_ms, 8);

        sink_frame(&sink, &ids[stream], &frame);
        if (hitches) {
            cause.frame_ns = frame.interval_ns[SERIES_PRESENTED];
            cause.ago_ns = 0;
        } else if (stream == 0) {
            cause.ago_ns += frame.interval_ns[SERIES_PRESENTED];
        }
        if (i % 400 == 350)
            sink_event(&sink,
                       (struct log_event){.kind = EVENT_CAUSE, .origin = "", .cause = &cause});
        if (i % 1700 == 9)
            sink_event(&sink,
                       (struct log_event){.kind = EVENT_MARK, .text = "game.exe", .origin = ""});
        if (i % 5000 == 7)
            sink_event(&sink, (struct log_event){.kind = EVENT_SKIPPED, .count = 2, .text = "cut"});
    }
}

static void check_same_series(const struct series *a, const struct series *b)
{
    assert_int_equal(a == NULL, b == NULL);
    if (a == NULL || b == NULL)
        return;
    assert_int_equal(a->histogram.total.sum_ns, b->histogram.total.sum_ns);
    assert_int_equal(a->window.histogram.total.sum_ns, b->window.histogram.total.sum_ns);
    assert_memory_equal(&a->window.sums, &b->window.sums, sizeof a->window.sums);
    assert_memory_equal(a->finder.settled_causes, b->finder.settled_causes,
                        sizeof a->finder.settled_causes);
}

static void check_same(const struct monitor *a, const struct monitor *b)
{
    char *a_text = describe(a), *b_text = describe(b);

    assert_string_equal(a_text, b_text);
    free(a_text);
    free(b_text);
    assert_int_equal(a->marks.count, b->marks.count);
    assert_int_equal(a->streams.count, b->streams.count);
    for (size_t i = 0; i < a->streams.count; i++) {
        assert_int_equal(a->streams.items[i]->rows, b->streams.items[i]->rows);
        check_same_series(a->streams.items[i]->run->series[SERIES_PRESENTED],
                          b->streams.items[i]->run->series[SERIES_PRESENTED]);
    }
}

static uint64_t frames_fed;

static void count_and_add(void *monitor, const struct stream_id *id, const struct frame *frame)
{
    frames_fed++;
    monitor_add(monitor, id, frame);
}

static void seek_at_random(struct measure_options measure, uint64_t seed)
{
    struct monitor *sought = monitor_new(&measure, NULL);
    struct checkpoints checkpoints = {0};
    struct random random = {seed};
    struct replay_buffer buffer;

    replay_buffer_init(&buffer, measure, NULL);
    write_log(replay_buffer_sink(&buffer), seed);

    replay_buffer_insert(
        &buffer, 12345,
        &(struct log_event){.kind = EVENT_MARK, .text = "", .origin = buffer.ids[0].origin});

    struct pacer seeker =
        pacer_start(&buffer, (struct sink){sought, count_and_add, monitor_sink(sought).event}, 1);
    seeker.checkpoints = &checkpoints;
    seeker.monitor = sought;
    for (int i = 0; i < 24; i++) {
        const int64_t position_ns = MS_BELOW(&random, 170000);

        if (i % 4 == 1)
            monitor_set_window(sought, NS_PER_S + MS_BELOW(&random, 60000));
        if (i % 8 == 3)
            monitor_pick(sought, buffer.ids[i / 8 % 2].key);
        if (i % 4 == 1 || i % 8 == 3)
            pacer_refeed(&seeker);
        if (i % 3 == 0)
            checkpoints_prepare(&checkpoints, &buffer, sought, 3000);
        frames_fed = 0;
        pacer_seek(&seeker, position_ns);
        assert_in_range(frames_fed, 0, FRAMES / 7);

        struct monitor *played = monitor_new(&sought->measure, NULL);
        struct pacer player = pacer_start(&buffer, monitor_sink(played), 1);
        monitor_pick(played, sought->picked_key);
        pacer_seek(&player, position_ns);
        check_same(sought, played);
        monitor_free(played);
    }
    checkpoints_free(&checkpoints);
    monitor_free(sought);
    replay_buffer_free(&buffer);
}

static void a_seek_from_a_checkpoint_gives_what_playing_gives(void **state)
{
    (void)state;
    seek_at_random((struct measure_options){.window_ns = 30 * NS_PER_S}, 1);
    seek_at_random((struct measure_options){.window_ns = 5 * NS_PER_S,
                                            .skip_ns = 21 * NS_PER_S,
                                            .until_ns = 120 * NS_PER_S},
                   2);
}

static void an_excerpt_gives_what_skip_and_until_give(void **state)
{
    struct checkpoints lead_ins = {0};
    struct random random = {3};
    struct replay_buffer buffer;
    uint64_t causes = 0;

    (void)state;
    replay_buffer_init(&buffer, (struct measure_options){0}, NULL);
    write_log(replay_buffer_sink(&buffer), 3);
    for (int i = 0; i < 24; i++) {
        const int64_t from_ns = i == 0 ? 0 : MS_BELOW(&random, 150000);
        const struct measure_options measure = {
            .skip_ns = from_ns, .until_ns = from_ns + NS_PER_S + MS_BELOW(&random, 40000)};
        struct monitor *report = monitor_new(&measure, NULL);
        struct monitor *excerpt =
            excerpt_measure(&buffer, &lead_ins, main_snapshot(buffer.whole).key,
                            (struct time_limits){from_ns, measure.until_ns});

        write_log(monitor_sink(report), 3);
        check_same_series(main_snapshot(excerpt).series, main_snapshot(report).series);

        const struct hitches *hitches = main_snapshot(excerpt).hitches;
        causes += hitches->count - hitches_not_probed(hitches);
        monitor_free(excerpt);
        monitor_free(report);
    }
    assert_true(causes > 0);
    checkpoints_free(&lead_ins);
    replay_buffer_free(&buffer);
}

static void a_saved_excerpt_has_the_frames_and_causes_of_its_run(void **state)
{
    const struct cause_report cause = {{.kind = CAUSE_DISK}, 50 * NS_PER_MS, 200 * NS_PER_MS};
    struct stream_id ids[] = {id_of("game.exe", 1), id_of("game.exe", 2), id_of("dwm.exe", 3)};
    struct monitor *saved = new_monitor();
    struct replay_buffer buffer;

    (void)state;
    replay_buffer_init(&buffer, (struct measure_options){0}, NULL);

    /* A second stream has the time from 0.5 s to 1.5 s. The hitches end at 2.96 s and 3.26 s. */
    const struct sink sink = replay_buffer_sink(&buffer);
    for (int i = 0; i < 400; i++) {
        const double ms = i == 291 || i == 317 ? 50 : 10;
        const struct frame frame = frame_of(i == 150 ? 1010 : ms, NAN), other = frame_of(ms, NAN);

        sink_frame(&sink, &ids[2], &other);
        sink_frame(&sink, &ids[i >= 50 && i < 150], &frame);
        if (i == 311 || i == 337)
            sink_event(&sink,
                       (struct log_event){.kind = EVENT_CAUSE, .origin = "", .cause = &cause});
    }
    assert_int_equal(excerpt_send(&buffer, monitor_game(buffer.whole),
                                  (struct time_limits){NS_PER_S, 3 * NS_PER_S},
                                  monitor_sink(saved)),
                     196);

    const struct snapshot snapshot = main_snapshot(saved);
    assert_near(snapshot.duration_s, 2, 1e-6);
    assert_int_equal(snapshot.hitches->count, 1);
    assert_int_equal(snapshot.hitches->causes[CAUSE_DISK].count, 1);
    monitor_free(saved);
    replay_buffer_free(&buffer);
}

static void checkpoints_keep_to_their_memory(void **state)
{
    const struct measure_options measure = {.window_ns = WINDOW_MAX_NS};
    const struct stream_id id = id_of("game.exe", 1);
    const struct frame frame = frame_of(1, NAN);
    struct monitor *model = monitor_new(&measure, NULL);
    struct checkpoints checkpoints = {0};
    struct replay_buffer buffer;
    size_t bytes = 0;

    (void)state;
    replay_buffer_init(&buffer, measure, NULL);
    const struct sink sink = replay_buffer_sink(&buffer);
    for (int i = 0; i < 150000; i++)
        sink_frame(&sink, &id, &frame);
    checkpoints_reach(&checkpoints, &buffer, model, buffer.frames.count);
    assert_in_range(checkpoints.count, 4, CHECKPOINTS_MAX / 2);
    for (size_t i = 0; i < checkpoints.count; i++) {
        assert_int_equal(monitor_rows(checkpoints.items[i].monitor),
                         i * checkpoints.spacing_frames);
        bytes += monitor_bytes(checkpoints.items[i].monitor);
    }
    assert_in_range(bytes, CHECKPOINTS_MAX_BYTES / 4, CHECKPOINTS_MAX_BYTES);
    checkpoints_free(&checkpoints);
    monitor_free(model);
    replay_buffer_free(&buffer);
}

static void stored_frames_come_back_bit_for_bit(void **state)
{
    enum { COUNT = 5 * STORE_BLOCK_FRAMES + 9 };
    static struct replay_frame items[COUNT];
    struct store store = {0};
    struct store_reader reader = {.store = &store};
    struct random random = {4};
    const size_t frame_bytes = offsetof(struct frame, mode) + 1;

    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        items[i] = (struct replay_frame){
            .at_ns = (int64_t)(i / 3) * NS_PER_S, .stream = (uint32_t)i, .is_kept = i % 5 == 0};
        for (size_t byte = 0; byte < frame_bytes; byte += 1 + i % 7 * 9)
            ((uint8_t *)&items[i].frame)[byte] = (uint8_t)random_next(&random);
        items[i].frame.counter_ticks = 0;
        store_add(&store, &items[i]);
    }
    for (size_t i = COUNT; i-- > 0;) {
        const struct replay_frame *item = store_read(&reader, i);

        assert_memory_equal(&item->frame, &items[i].frame, frame_bytes);
        assert_memory_equal(item, &items[i], offsetof(struct replay_frame, is_kept) + 1);
        assert_int_equal(store_count_until(&store, items[i].at_ns), MIN(i / 3 * 3 + 3, COUNT));
    }
    store_free(&store);
}

RUN_TESTS(cmocka_unit_test(a_seek_from_a_checkpoint_gives_what_playing_gives),
          cmocka_unit_test(an_excerpt_gives_what_skip_and_until_give),
          cmocka_unit_test(a_saved_excerpt_has_the_frames_and_causes_of_its_run),
          cmocka_unit_test(checkpoints_keep_to_their_memory),
          cmocka_unit_test(stored_frames_come_back_bit_for_bit))
