/* A whole run's readings. */
#include "core/reading_timeline.h"
#include "tests/unit/support.h"

static void hours_keep_their_start_and_their_gap(void **state)
{
    const int64_t from_ns = 500 * NS_PER_S, hour_ns = 3600 * NS_PER_S;
    struct reading_timeline *timeline = memory_new(1, sizeof *timeline);
    struct reading_column columns[30];

    (void)state;
    for (int64_t ns = 0; ns < 3 * hour_ns; ns += NS_PER_S) {
        struct frame frame = {0};

        if (ns / hour_ns != 1)
            frame_set(&frame, VALUE_GPU_TEMP_C, ns < hour_ns ? 50 : 80);
        reading_timeline_add(timeline, &(struct timed_frame){frame, from_ns + ns, 1, TIMING_OWN});
    }

    struct reading_timeline *copy = reading_timeline_copy(timeline);
    reading_timeline_free(timeline);
    reading_timeline_columns(copy, VALUE_GPU_TEMP_C, from_ns, from_ns + 3 * hour_ns, columns, 30);
    assert_near(columns[0].mean, 50, 1e-9);
    assert_near(columns[9].mean, 50, 1e-9);
    assert_true(columns[10].has_frames && isnan(columns[10].mean) && isnan(columns[18].mean));
    assert_near(columns[20].mean, 80, 1e-9);
    assert_near(columns[29].mean, 80, 1e-9);
    assert_null(copy->slices[VALUE_CPU_TEMP_C]);
    reading_timeline_free(copy);
}

RUN_TESTS(cmocka_unit_test(hours_keep_their_start_and_their_gap))
