/* When two sides are comparable. */
#include "compare/likeness.h"
#include "tests/unit/support.h"

struct made_run {
    const char *program, *resolution;
    size_t frames;
    double ms, last_ms; /* the last frame tells runs apart; 0 makes all frames equal */
};

static struct recorded_run run_of(struct made_run made)
{
    const struct stream_id id = id_of(made.program, 1);
    struct monitor *monitor = new_monitor();

    if (made.resolution != NULL)
        monitor_event(monitor, &(struct log_event){.kind = EVENT_NOTE,
                                                   .key = "Resolution",
                                                   .text = made.resolution,
                                                   .origin = ORIGIN_ANY});
    for (size_t i = 1; i <= made.frames; i++) {
        const struct frame frame =
            frame_of(i == made.frames && made.last_ms > 0 ? made.last_ms : made.ms, NAN);

        monitor_add(monitor, &id, &frame);
    }

    const struct snapshot snapshot = main_snapshot(monitor);
    struct run_record *record =
        run_record_new("", &snapshot, &(struct comparison_terms){0}, &(struct gate){0});
    monitor_free(monitor);
    return (struct recorded_run){.record = record, .figures = &record->counted, .game = ""};
}

/* The words are NULL for sides that are comparable. */
static void check(struct comparison_terms terms, struct made_run a, struct made_run b,
                  const char *words)
{
    struct recorded_run runs[] = {run_of(a), run_of(b)};
    const struct comparison pair = {
        .sides = {{.name = "A", .runs = {&runs[0], 1, 1}}, {.name = "B", .runs = {&runs[1], 1, 1}}},
        .terms = &terms};
    const struct unlikeness found = likeness_judge(&pair);

    if (words == NULL ? found.text[0] != '\0' : strstr(found.text, words) == NULL)
        fail_msg("wanted \"%s\", found \"%s\"", words != NULL ? words : "", found.text);
    run_record_free(runs[0].record);
    run_record_free(runs[1].record);
}

static const struct comparison_terms plain = {0}, bench = {.is_bench = true};
static const struct made_run usual = {"Game.exe", "1920x1080", 1000, 10, 11};

static void sides_must_agree_in_length_or_in_frames(void **state)
{
    (void)state;
    check(plain, usual, (struct made_run){"Game.exe", NULL, 520, 20, 21}, NULL);
    check(plain, usual, (struct made_run){"Game.exe", NULL, 960, 20, 21}, NULL);
    check(plain, usual, (struct made_run){"Game.exe", NULL, 940, 10, 11},
          "10.0 s and 1000 frames (A) against 9.4 s and 940 frames (B)");
    check(bench, usual, (struct made_run){"Game.exe", NULL, 1060, 10, 11}, "length");
}

static void spelling_is_no_difference(void **state)
{
    (void)state;
    check(plain, usual, (struct made_run){"GAME", "1920 × 1080", 1000, 10, 12}, NULL);
    check(plain, usual, (struct made_run){"Game.exe", "WINDOWED", 1000, 10, 12}, NULL);
    check(plain, usual,
          (struct made_run){"Game.exe", "1920x1080 (93%), WINDOWED (7%)", 1000, 10, 12}, NULL);
    check(plain, usual, (struct made_run){"", "1920X1080 ", 1000, 10, 12}, NULL);
    check(plain, usual, (struct made_run){"Game.exe", "1920x108", 1000, 10, 12}, "resolution");
}

static void runs_of_several_resolutions_must_agree_in_their_shares(void **state)
{
    static const struct made_run mixed = {"Game.exe", "800x600 (52%), 640x480 (48%)", 1000, 10, 12};

    (void)state;
    check(plain, mixed, (struct made_run){"Game.exe", "640x480 (51%), 800x600 (49%)", 1000, 10, 11},
          NULL);
    check(plain, mixed, (struct made_run){"Game.exe", "800x600 (90%), 640x480 (10%)", 1000, 10, 11},
          "resolution");
    check(plain, mixed, (struct made_run){"Game.exe", "800x600", 1000, 10, 11}, "resolution");
    check(plain, usual, (struct made_run){"Game.exe", "1920x1080 (98%), 64x64 (2%)", 1000, 10, 12},
          NULL);
}

static void only_what_is_compared_may_differ(void **state)
{
    static const struct made_run other = {"Other.exe", "1280x720", 1000, 10, 12};
    static const struct made_run smaller = {"Game.exe", "1280x720", 1000, 10, 12};

    (void)state;
    check(plain, usual, other, "Game.exe (A) against Other.exe (B); the runs differ in resolution");
    check((struct comparison_terms){.changed[CHANGED_PROGRAM] = true}, usual, other, "resolution");
    check(
        (struct comparison_terms){
            .changed = {[CHANGED_PROGRAM] = true, [CHANGED_RESOLUTION] = true}},
        usual, other, NULL);
    check((struct comparison_terms){.varied_note = "RESOLUTION"}, usual, smaller, NULL);
    check((struct comparison_terms){.varied_note = "preset"}, usual, smaller, "1280x720");
    check(bench, usual, other, NULL);
}

static void only_varying_frames_show_a_copy(void **state)
{
    static const struct made_run even = {"Game.exe", NULL, 1000, 10, 0};

    (void)state;
    check(plain, usual, usual, "the same run");
    check(plain, even, even, NULL);
    check(bench, usual, usual, NULL);
}

RUN_TESTS(cmocka_unit_test(sides_must_agree_in_length_or_in_frames),
          cmocka_unit_test(spelling_is_no_difference),
          cmocka_unit_test(runs_of_several_resolutions_must_agree_in_their_shares),
          cmocka_unit_test(only_what_is_compared_may_differ),
          cmocka_unit_test(only_varying_frames_show_a_copy))
