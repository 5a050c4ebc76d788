/* What is kept of a run once its monitor is gone, and the means by which many runs stay cheap. */
#include <stdlib.h>

#include "base/text_index.h"
#include "compare/same_runs.h"
#include "os/file.h"
#include "output/export/json_writer.h"
#include "tests/unit/support.h"

/* A long frame stands among the others, in a place that tells runs apart. */
static struct monitor *monitor_with_hitch(size_t frames_before)
{
    struct monitor *monitor = new_monitor();

    add_frames(monitor, frames_before, 10);
    add_frames(monitor, 1, 700);
    add_frames(monitor, 1000 - frames_before, 10);
    return monitor;
}

static void a_sketch_has_the_columns_of_its_timeline(void **state)
{
    enum { COLUMNS = 150 };
    struct monitor *monitor = monitor_with_hitch(300);
    const struct snapshot snapshot = main_snapshot(monitor);
    const int64_t ends_ns[] = {snapshot.to_ns, snapshot.to_ns / 3, NS_PER_S / 2};
    struct run_sketch *sketch = run_sketch_new(&snapshot, SKETCH_FULL);
    struct slice wanted[COLUMNS], found[COLUMNS];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(ends_ns); i++) {
        timeline_columns(&snapshot.series->timeline, snapshot.from_ns, ends_ns[i], wanted, COLUMNS);
        run_sketch_columns(sketch, ends_ns[i], found, COLUMNS);
        for (size_t k = 0; k < COLUMNS; k++) {
            assert_int_equal(found[k].frames, wanted[k].frames);
            assert_int_equal(found[k].sum_ns, wanted[k].sum_ns);
            assert_int_equal(found[k].worst_ns, wanted[k].worst_ns);
        }
    }
    run_sketch_free(sketch);
    monitor_free(monitor);
}

static void a_line_keeps_every_frame_in_fewer_slices(void **state)
{
    enum { COLUMNS = 150 };
    struct monitor *monitor = monitor_with_hitch(300);
    const struct snapshot snapshot = main_snapshot(monitor);
    struct run_sketch *sketch = run_sketch_new(&snapshot, SKETCH_LINE);
    struct slice columns[COLUMNS];

    (void)state;
    assert_in_range(sketch->slice_count, COLUMNS, TIMELINE_SLICES / 4);
    run_sketch_columns(sketch, snapshot.to_ns, columns, COLUMNS);
    /* The long frame lasts from 3 s to 3.7 s of 10.7 s. */
    assert_float_equal(slice_mean_ms(&columns[30]), 10, 1e-9);
    assert_float_equal(slice_mean_ms(&columns[47]), 700, 1e-9);
    assert_float_equal(slice_mean_ms(&columns[COLUMNS - 1]), 10, 1e-9);
    run_sketch_free(sketch);
    monitor_free(monitor);
}

static void a_repeat_is_the_same_file_or_a_copy_in_the_same_game(void **state)
{
    static const struct {
        size_t frames_before, game;
        uint64_t identity;
        size_t first;
    } made[] = {{300, 0, 1, 0}, {301, 0, 2, 1}, {300, 0, 3, 0},
                {300, 1, 4, 3}, {301, 1, 2, 1}, {300, 1, 0, 3}};
    static const char *const games[] = {"one", "other"};
    static const struct comparison_terms terms = {0};
    struct run_list runs = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        struct monitor *monitor = monitor_with_hitch(made[i].frames_before);
        const struct snapshot snapshot = main_snapshot(monitor);
        struct run_record *record = run_record_new("", &snapshot, &terms, &(struct gate){0});

        monitor_free(monitor);
        record->identity = made[i].identity;
        run_list_append(&runs, &(struct recorded_run){.record = record,
                                                      .game = games[made[i].game],
                                                      .game_index = made[i].game});
    }

    size_t *firsts = same_runs_find(&terms, &runs, &runs);
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        assert_int_equal(firsts[i], made[i].first);
        run_record_free(runs.items[i].record);
    }
    free(firsts);
    run_list_free(&runs);
}

static void an_index_keeps_its_numbers_as_it_grows(void **state)
{
    struct text_index index = {0};
    char text[24];

    (void)state;
    assert_false(text_index_has(&index, ""));
    for (size_t i = 0; i < 2000; i++) {
        text_format(text, sizeof text, "%zu", i % 1000);
        assert_int_equal(text_index_find(&index, text), i % 1000);
        assert_int_equal(text_index_add(&index, text), i % 1000);
    }
    assert_int_equal(index.texts.count, 1000);
    text_index_free(&index);
}

static json_t *member(double number)
{
    return json_pack("{sf s[ss] s{}}", "number", number, "texts", "a\nb", "c", "empty");
}

static void print_whole(void *context, FILE *out)
{
    (void)context;
    json_print(out, json_pack("{s[] s[oon]}", "none", "some", member(1.0 / 3), member(2)),
               JSON_INDENTED);
}

static void print_pieces(void *context, FILE *out)
{
    struct json_writer writer = {.out = out};
    char *text = json_to_text(member(1.0 / 3)),
         *changes = json_to_text(json_changes(member(1.0 / 3), member(2)));

    (void)context;
    json_open_object(&writer, NULL);
    json_open_array(&writer, "none");
    json_close_array(&writer);
    json_open_array(&writer, "some");
    json_write_text(&writer, NULL, text, NULL);
    json_write_text(&writer, NULL, text, changes);
    json_write(&writer, NULL, json_null());
    json_close_array(&writer);
    json_close_object(&writer);
    assert_string_equal(changes, "{\"number\":2.0}");
    free(text);
    free(changes);
}

static void json_in_pieces_is_that_of_a_tree(void **state)
{
    size_t whole_length = 0, length = 0;
    char *whole = file_capture(print_whole, NULL, &whole_length);
    char *pieces = file_capture(print_pieces, NULL, &length);

    (void)state;
    assert_int_equal(length, whole_length);
    assert_memory_equal(pieces, whole, length);
    free(whole);
    free(pieces);
}

RUN_TESTS(cmocka_unit_test(a_line_keeps_every_frame_in_fewer_slices),
          cmocka_unit_test(a_sketch_has_the_columns_of_its_timeline),
          cmocka_unit_test(a_repeat_is_the_same_file_or_a_copy_in_the_same_game),
          cmocka_unit_test(an_index_keeps_its_numbers_as_it_grows),
          cmocka_unit_test(json_in_pieces_is_that_of_a_tree))
