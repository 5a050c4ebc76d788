/* Logs whose numbers can be read in two ways, and logs whose rows are samples. */
#include <stdio.h>

#include "sources/decode/decoder.h"
#include "support.h"

#define TEXT_SIZE (64 << 10)

static void keep_longest(void *longest_ms, const struct stream_id *id, const struct frame *frame)
{
    (void)id;
    *(double *)longest_ms =
        fmax(*(double *)longest_ms, ns_to_ms(frame->interval_ns[SERIES_PRESENTED]));
}

/* The longest frame; NAN if the log is refused, which must be with these words. */
static double longest_frame_ms(const char *text, const char *column, const char *refusal)
{
    double longest_ms = 0;
    struct decoder *decoder =
        decoder_new((struct sink){&longest_ms, keep_longest, sink_nowhere().event},
                    (struct decoder_options){.column.name = column});
    struct error error;
    const bool is_read =
        decoder_feed(decoder, span_of(text), &error) && decoder_finish(decoder, &error);

    decoder_free(decoder);
    if (!is_read && strstr(error.message, refusal) == NULL)
        fail_msg("%.80s: %s", text, error.message);
    return is_read ? longest_ms : NAN;
}

static void a_mark_is_read_right_or_refused(void **state)
{
    static const struct {
        const char *text;
        double longest_ms;
    } cases[] = {
        {"n;frame_time_us\n0;16.756\n1;17.450\n", NAN},
        {"n,frame_time_us\n0,16.756\n1,17.450\n", NAN},
        {"n,frame_time_us\n0,\"16,756\"\n", NAN},
        {"frame_time_ns\n916.756\n", NAN},
        {"load;frame_time_us\n0.5;16.756\n", NAN},
        {"frametime_ms\n16\n17\n16\n1.250\n16\n", NAN},
        {"500\n500\n500\n16.667\n16.667\n", 500},
        {"16.667\n16.667\n100\n100\n100\n", 100},
        {"10\n10\n10\n33.333\n10\n", 33.333},
        {"n,frametime_ms\n0,16\n1,17\n2,16\n3,\"1,250\"\n", NAN},
        {"n,frametime_ms\n0,\"1,250\"\n1,16\n2,17\n3,16\n", NAN},
        {"1,250 ms\n16 ms\n17 ms\n16 ms\n", NAN},
        {"load;frametime_ms\n0,5;16.756\n", NAN},
        {"load;frametime_ms\n1;1.250\n0,5;16\n", NAN},
        {"Application;MsBetweenPresents\na;16\na;17\na;16\na;1.250\n", NAN},
        {"FrameTime\tGameThreadTime\n16\t9\n17\t9\n16\t9\n1,250\t9\n", NAN},
        {"Frame;Time (ms)\n1;0\n2;500\n3;990\n4;1.010\n", NAN},
        {"device;format;fps;frame_timing(us)\n0;0;60;16.667\n0;0;60;16.667\n", NAN},
        {"fps;frametime;load\n60;16.667;0,5\n60;16.67;0,5\n", NAN},
        {"load;frame_time_us\n0,5;16.756\n0,5;1.250.000\n", 1250},
        {"load;frametime_ms\n0,5;16\n0,5;1.250\n", 1250},
        {"load;frametime_ms\n0,5;1.250,5\n0,5;1.300\n", 1300},
        {"n,frame_time_us\n0,512.345\n", 0.512345},
        {"frame_time_us\n1512.345\n512.345\n", 1.512345},
        {"n;frametime_ms\n0;16,756\n1;17\n2;17,450\n", 17.45},
        {"16.5\n16\n17\n16\n17.450\n", 17.45},
        {"n,frametime_ms\n0,16\n1,16\n2,16\n3,17.450\n", 17.45},
        {"fps;frametime;load\n119.683;8,35541;0,5\n", 8.35541},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double longest_ms = longest_frame_ms(cases[i].text, NULL, "ambiguous number");

        if (isnan(cases[i].longest_ms) ? !isnan(longest_ms)
                                       : !(fabs(longest_ms - cases[i].longest_ms) < 1e-5))
            fail_msg("%s gives %g ms", cases[i].text, longest_ms);
    }
}

struct clock_case {
    const char *header;
    const char *before; /* a time of day; NULL for a number */
    double units_per_s; /* of a number; for a time of day, 1 cuts it to whole seconds */
};

/* Rows that are so far apart, or for 0 one a frame. The clock has a pause of a minute. */
static const char *log_of(const struct clock_case *clock, double every_s, int rows)
{
    static char text[TEXT_SIZE];
    struct random random = {1};
    double now_s = 43190;

    text_format(text, sizeof text, "%s\n", clock->header);
    for (int row = 0; row < rows; row++) {
        const double frame_ms = random_normal(&random, 16, 0.5);

        now_s += (every_s > 0 ? every_s : frame_ms / 1000) + 60 * (row == 400);

        const int minutes = (int)(now_s / 60);
        if (clock->before == NULL)
            text_append(text, sizeof text, "%.4f", now_s * clock->units_per_s);
        else
            text_append(text, sizeof text, "%s%d:%02d:%06.3f", clock->before, minutes / 60,
                        minutes % 60,
                        floor(fmod(now_s, 60) * clock->units_per_s) / clock->units_per_s);
        text_append(text, sizeof text, ",%.4f,%.4f\n", 1000 / frame_ms, frame_ms);
    }
    return text;
}

static void any_clock_tells_samples_from_frames(void **state)
{
    static const struct clock_case clocks[] = {
        {"Timestamp,Rate,Frametime (ms)", "2026-01-01 ", 1},
        {"Zeit,Rate,frametime_ms", "01.02.2026 ", 1000},
        {"When,FPS,FrameTime", "", 1000},
        {"Date,Rate,MsBetweenPresents", "2026-01-01T", 1000},
        {"time,Rate,frametime_ms", NULL, 1},
        {"timestamp,Rate,frametime_ms", NULL, 1e6},
        {"elapsed_ms,GameThreadTime,FrameTime", NULL, 1000},
        {"TimeInSeconds,Rate,MsBetweenPresents", NULL, 1},
        {"TimeInSeconds,Rate,MsBetweenPresents", NULL, 1000},
    };

    (void)state;
    for (const struct clock_case *clock = clocks; clock < clocks + COUNT_OF(clocks); clock++)
        if (isnan(longest_frame_ms(log_of(clock, 0, 600), NULL, "samples")) ||
            !isnan(longest_frame_ms(log_of(clock, 1, 5), NULL, "samples")) ||
            !isnan(longest_frame_ms(log_of(clock, 0.5, 600), NULL, "samples")))
            fail_msg("%s", clock->header);
    assert_true(isnan(longest_frame_ms(log_of(&clocks[0], 0.05, 600), NULL, "samples")));
}

static void ticks_and_a_chosen_part_of_the_frame_are_no_samples(void **state)
{
    static const struct clock_case ticks[] = {{"timestamp,Rate,frametime_ms", NULL, 1e7},
                                              {"timestamp,Rate,frametime_ms", NULL, 3579545}};
    static const struct clock_case part = {"time_s,Rate,gpu_ms", NULL, 1};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        assert_false(isnan(longest_frame_ms(log_of(&ticks[i], 0, 600), NULL, "samples")));
    assert_false(isnan(longest_frame_ms(log_of(&part, 0.033, 600), "gpu_ms", "samples")));
    assert_true(isnan(longest_frame_ms(log_of(&part, 1, 600), "gpu_ms", "samples")));
}

static void rates_are_frames_only_if_a_clock_says_so(void **state)
{
    static const struct clock_case clocks[] = {
        {"time,FPS,other", NULL, 1},          {"timestamp,Framerate,other", NULL, 1e6},
        {"elapsed_ms,fps,other", NULL, 1000}, {"Date,FPS,other", "2026-01-01 ", 1},
        {"Time,FPS,other", "", 1000},
    };

    (void)state;
    for (const struct clock_case *clock = clocks; clock < clocks + COUNT_OF(clocks); clock++) {
        assert_near(longest_frame_ms(log_of(clock, 0, 400), NULL, "none"), 17.5, 0.5);
        assert_true(isnan(longest_frame_ms(log_of(clock, 1, 300), NULL, "polls")));
        assert_true(isnan(longest_frame_ms(log_of(clock, 0.02, 400), NULL, "no clock shows")));
        assert_true(isnan(longest_frame_ms(log_of(clock, 0, 600), NULL, "lacks a stall")));
    }
    assert_false(isnan(longest_frame_ms(log_of(&clocks[0], 0, 400), "fps", "none")));
    assert_true(isnan(longest_frame_ms(log_of(&clocks[0], 16, 300), NULL, "no clock shows")));
    assert_true(
        isnan(longest_frame_ms("date,fps\nMay,60\nMay,61\nMay,59\n", NULL, "no clock shows")));
}

static void a_stall_may_show_in_the_clock_a_row_before_or_after_its_rate(void **state)
{
    (void)state;
    for (int shift = -1; shift <= 1; shift++) {
        char text[TEXT_SIZE] = "time,fps\n";

        for (int row = 0; row < 100; row++)
            text_append(text, sizeof text, "%.3f,%d\n", 0.01 * row + 0.09 * (row >= 50 + shift),
                        row == 50 ? 10 : 100);
        assert_near(longest_frame_ms(text, NULL, "none"), 100, 1e-9);
    }
}

static void rates_that_are_smoother_than_their_clock_are_refused(void **state)
{
    (void)state;
    for (int fault = 0; fault < 3; fault++) {
        char text[TEXT_SIZE] = "time,fps\n";
        double now_s = 0;

        for (int row = 1; row <= 200; row++) {
            now_s +=
                0.016 + 0.008 * (fault == 1 && row % 40 == 0) + 0.1 * (fault == 2 && row == 200);
            text_append(text, sizeof text, "%.4f,62.5\n", now_s);
        }
        assert_int_equal(
            isnan(longest_frame_ms(text, NULL, fault > 0 ? "lacks a stall" : "none")) != 0,
            fault > 0);
    }
}

static void polls_of_a_very_fast_game_are_not_frames_on_a_clock_in_milliseconds(void **state)
{
    struct random random = {3};
    char text[TEXT_SIZE] = "Time,FPS\n";

    (void)state;
    for (int row = 0; row < 100; row++)
        text_append(text, sizeof text, "%.3f,%.1f\n", row + 0.01 * random_uniform(&random),
                    random_normal(&random, 1000, 10));
    assert_true(isnan(longest_frame_ms(text, NULL, "no clock shows")));
}

RUN_TESTS(cmocka_unit_test(rates_that_are_smoother_than_their_clock_are_refused),
          cmocka_unit_test(polls_of_a_very_fast_game_are_not_frames_on_a_clock_in_milliseconds),
          cmocka_unit_test(rates_are_frames_only_if_a_clock_says_so),
          cmocka_unit_test(a_stall_may_show_in_the_clock_a_row_before_or_after_its_rate),
          cmocka_unit_test(a_mark_is_read_right_or_refused),
          cmocka_unit_test(any_clock_tells_samples_from_frames),
          cmocka_unit_test(ticks_and_a_chosen_part_of_the_frame_are_no_samples))
