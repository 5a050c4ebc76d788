/* The cause of a hitch, from stored samples of the fake game and from made-up ones. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "core/cause/cause_finder.h"
#include "core/cause/presenter.h"

#define FOUND_MAX 200
#define SPAN_MS 100
#define FRAME_MS 10
/* The samples' clock is far from the frames'. */
#define CLOCK_START_NS (7000 * NS_PER_S)

enum { PRESENTER, HELPER };

static struct trial {
    struct cause_finder *finder;
    int64_t frames_ns, probed_ns;
    struct {
        struct cause cause;
        int64_t start_ns, end_ns;
    } found[FOUND_MAX];
    size_t count;
    struct probe_sample usual;
} trial;

static void take_event(void *context, const struct log_event *event)
{
    (void)context;
    if (event->kind != EVENT_CAUSE || trial.count == FOUND_MAX)
        return;
    trial.found[trial.count].cause = event->cause->cause;
    trial.found[trial.count].end_ns = trial.frames_ns - event->cause->ago_ns;
    trial.found[trial.count].start_ns = trial.found[trial.count].end_ns - event->cause->frame_ns;
    trial.count++;
}

static int end_trial(void **state)
{
    (void)state;
    cause_finder_free(trial.finder);
    trial = (struct trial){0};
    return 0;
}

static void start_trial(void)
{
    end_trial(NULL);
    trial.finder =
        cause_finder_new((struct sink){.event = take_event}, "game", (struct hitch_rule){0});
}

static void present(double ms)
{
    const struct frame frame = frame_of(ms, NAN);

    trial.frames_ns += frame.interval_ns[SERIES_PRESENTED];
    cause_finder_add_frame(trial.finder, &frame);
}

static void look(struct probe_sample sample)
{
    trial.probed_ns += sample.span_ns;
    sample.at_ns = CLOCK_START_NS + trial.probed_ns;
    cause_finder_add_sample(trial.finder, &sample);
}

static int64_t next_number(char **rest)
{
    return strtoll(*rest, rest, 10);
}

/* The lines are those of tests/bench/samples.c. */
static void replay_line(char *line, struct probe_sample *sample)
{
    char *rest = line + strcspn(line, " ");

    if (span_starts_with(span_of(line), "frames")) {
        for (int64_t us = 0; (us = next_number(&rest)) > 0;)
            present((double)us / 1000);
    } else if (span_starts_with(span_of(line), "sample")) {
        *sample = (struct probe_sample){.span_ns = 1000 * next_number(&rest)};
        sample->state = (enum game_state)next_number(&rest);
        sample->was_woken_whole = next_number(&rest) != 0;
        sample->has_unwoken_thread = next_number(&rest) != 0;
    } else if (span_starts_with(span_of(line), "thread")) {
        struct thread_sample *thread = &sample->threads[sample->thread_count++];

        thread->id = (int32_t)next_number(&rest);
        thread->run_ns = 1000 * next_number(&rest);
        thread->wait_ns = 1000 * next_number(&rest);
        thread->read_kib = (uint32_t)next_number(&rest);
        thread->major_faults = (uint32_t)next_number(&rest);
        thread->rest = (enum thread_rest)next_number(&rest);
        thread->presents = next_number(&rest) != 0;
        text_format(thread->name, sizeof thread->name, "%s", rest + 1);
    } else if (span_starts_with(span_of(line), "other")) {
        struct process_sample *other = &sample->others[sample->other_count++];

        other->run_ns = 1000 * next_number(&rest);
        text_format(other->name, sizeof other->name, "%s", rest + 1);
    } else if (strcmp(line, "end") == 0) {
        look(*sample);
    }
}

struct score {
    int right, unclear, wrong;
};

/* A line of the fake game's truth, after the word "truth". */
static void score_line(char *rest, struct score *score)
{
    const double start_s = strtod(rest, &rest), length_ms = strtod(rest, &rest);
    const int64_t middle_ns = (int64_t)(1e9 * start_s + 5e5 * length_ms);
    struct cause cause = {.kind = CAUSE_UNCLEAR};
    char answer[80];

    for (size_t i = 0; i < trial.count; i++)
        if (trial.found[i].start_ns <= middle_ns && middle_ns <= trial.found[i].end_ns)
            cause = trial.found[i].cause;
    text_format(answer, sizeof answer, " %s %s", cause_info[cause.kind].key,
                cause.name[0] != '\0' ? cause.name : "-");
    if (span_ends_with(span_of(rest), answer)) {
        score->right++;
        return;
    }
    print_message("at %.3f s, %.0f ms of%s:%s\n", start_s, length_ms, rest, answer);
    const bool lacks_only_name =
        cause.kind == CAUSE_STARVED && cause.name[0] == '\0' && strstr(rest, "starved") != NULL;
    ++*(cause.kind == CAUSE_UNCLEAR || lacks_only_name ? &score->unclear : &score->wrong);
}

static struct score score_fixture(const char *name)
{
    const struct span text = read_fixture(name);
    struct probe_sample sample = {0};
    struct score score = {0};
    char line[400];

    start_trial();
    for (size_t at = 0, end = 0; at < text.length; at = end + 1) {
        for (end = at; end < text.length && text.text[end] != '\n';)
            end++;
        text_format(line, sizeof line, "%.*s", (int)(end - at), text.text + at);
        if (span_starts_with(span_of(line), "truth"))
            score_line(line + strlen("truth"), &score);
        else
            replay_line(line, &sample);
    }
    return score;
}

static void stored_hitches_of_many_threads_are_named(void **state)
{
    const struct score score = score_fixture("samples/threads.txt");

    (void)state;
    assert_true(score.right >= 24);
    assert_true(score.right >= 9 * score.unclear);
    assert_int_equal(score.wrong, 0);
}

static void stored_hitches_of_one_thread_are_never_misnamed(void **state)
{
    const struct score score = score_fixture("samples/one-thread.txt");

    (void)state;
    assert_true(score.right >= 20);
    assert_true(score.right >= 3 * score.unclear);
    assert_int_equal(score.wrong, 0);
}

/* Ordinary frames until the next sample is due, and then that sample. */
static void play_until(struct probe_sample sample)
{
    while (trial.frames_ns + FRAME_MS * NS_PER_MS <= trial.probed_ns + sample.span_ns)
        present(FRAME_MS);
    look(sample);
}

/* Two smooth seconds of a capped game. Returns its usual sample. */
static struct probe_sample start_game(bool has_idle_thread)
{
    start_trial();
    trial.usual = (struct probe_sample){
        .span_ns = SPAN_MS * NS_PER_MS,
        .state = GAME_RUNNING,
        .has_unwoken_thread = has_idle_thread,
        .threads = {[PRESENTER] = {.id = 1,
                                   .name = "main",
                                   .run_ns = 20 * NS_PER_MS,
                                   .rest = REST_ON_TIMER,
                                   .presents = true},
                    [HELPER] = {.id = 2, .inner_id = 52, .name = "dxvk-shader-l"}},
        .thread_count = 2,
        .gpu_busy_ns = 30 * NS_PER_MS};
    for (int i = 0; i < 20; i++)
        play_until(trial.usual);
    return trial.usual;
}

/* A hitch that begins and ends between two samples. */
static enum cause_kind judged(double ms, struct probe_sample sample)
{
    const size_t before = trial.count;

    present(FRAME_MS);
    present(ms);
    play_until(sample);
    assert_int_equal(trial.count, before + 1);
    return trial.found[before].cause.kind;
}

static void memory_and_gpu_must_cover_half_the_hitch(void **state)
{
    struct probe_sample sample = start_game(true);

    (void)state;
    sample.memory_stall_ns = 10 * NS_PER_MS;
    sample.gpu_busy_ns = 25 * NS_PER_MS;
    assert_int_equal(judged(70, sample), CAUSE_WAITING);
    sample.gpu_busy_ns = 72 * NS_PER_MS;
    assert_int_equal(judged(70, sample), CAUSE_GPU);
    assert_int_equal(trial.found[1].cause.clues[CLUE_GPU_MS], 60);
    sample.memory_stall_ns = 50 * NS_PER_MS;
    assert_int_equal(judged(70, sample), CAUSE_MEMORY);
    assert_int_equal(trial.found[2].cause.clues[CLUE_MEMORY_MS], 50);
}

static void a_hitch_is_judged_only_after_a_later_sample(void **state)
{
    struct probe_sample sample = start_game(true);

    (void)state;
    present(99);
    play_until(sample);
    assert_int_equal(trial.count, 0);
    sample.threads[PRESENTER].wait_ns = 89 * NS_PER_MS;
    sample.others[sample.other_count++] =
        (struct process_sample){.name = "baloo_file", .run_ns = 90 * NS_PER_MS};
    play_until(sample);
    assert_int_equal(trial.count, 1);
    assert_int_equal(trial.found[0].cause.kind, CAUSE_STARVED);
    assert_string_equal(trial.found[0].cause.name, "baloo_file");
}

static void frames_that_are_read_late_meet_their_own_sample(void **state)
{
    struct probe_sample sample = start_game(true);

    (void)state;
    sample.threads[PRESENTER].run_ns = 70 * NS_PER_MS;
    look(sample);
    for (int i = 0; i < 3; i++)
        look(trial.usual);
    present(FRAME_MS);
    present(70);
    for (int i = 0; i < 12; i++)
        present(FRAME_MS);
    look(trial.usual);
    assert_int_equal(trial.count, 1);
    assert_int_equal(trial.found[0].cause.kind, CAUSE_GAME);
}

static void a_small_hitch_does_not_take_its_neighbours_cause(void **state)
{
    (void)state;
    for (int is_stop = 0; is_stop < 2; is_stop++) {
        struct probe_sample sample = start_game(!is_stop);

        sample.was_woken_whole = is_stop;
        sample.threads[PRESENTER].run_ns = (is_stop ? 7 : 57) * NS_PER_MS;
        present(26);
        present(FRAME_MS);
        present(54);
        play_until(sample);
        play_until(trial.usual);
        assert_int_equal(trial.count, 2);
        assert_int_equal(trial.found[0].cause.kind, CAUSE_UNCLEAR);
        assert_int_equal(trial.found[1].cause.kind, is_stop ? CAUSE_STOPPED : CAUSE_GAME);
    }
}

static void an_unseen_pause_is_unclear_without_an_idle_thread(void **state)
{
    (void)state;
    assert_int_equal(judged(70, start_game(false)), CAUSE_UNCLEAR);
    assert_int_equal(judged(70, start_game(true)), CAUSE_WAITING);
}

static void a_thread_that_is_often_busy_must_match_closely(void **state)
{
    (void)state;
    for (int has_habit = 0; has_habit < 2; has_habit++) {
        struct probe_sample sample = start_game(true);

        sample.threads[HELPER].run_ns = 90 * NS_PER_MS;
        play_until(has_habit ? sample : trial.usual);
        play_until(trial.usual);
        assert_int_equal(judged(60, sample), has_habit ? CAUSE_UNCLEAR : CAUSE_SHADER);
    }
}

static void a_thread_that_sets_the_pace_is_told_from_one_that_spins(void **state)
{
    (void)state;
    for (int spins = 0; spins < 2; spins++) {
        struct probe_sample sample = start_game(true);

        sample.threads[PRESENTER].rest = REST_OTHER;
        sample.threads[HELPER] = (struct thread_sample){
            .id = 2, .name = "game", .run_ns = (spins ? 100 : 94) * NS_PER_MS};
        for (int i = 0; i < 50; i++)
            play_until(sample);
        sample.threads[PRESENTER].run_ns = 8 * NS_PER_MS;
        assert_int_equal(judged(70, sample), spins ? CAUSE_UNCLEAR : CAUSE_GAME);
    }
}

static void another_program_is_named_only_if_it_stands_out(void **state)
{
    (void)state;
    for (int began_before = 0; began_before < 2; began_before++) {
        struct probe_sample sample = start_game(true);

        sample.threads[PRESENTER].run_ns = 8 * NS_PER_MS;
        sample.threads[PRESENTER].wait_ns = 60 * NS_PER_MS;
        sample.others[0] = (struct process_sample){
            .name = "backup", .run_ns = 110 * NS_PER_MS, .span_ns = began_before * NS_PER_S};
        sample.others[1] = (struct process_sample){.name = "hog", .run_ns = 60 * NS_PER_MS};
        sample.other_count = 2;
        assert_int_equal(judged(70, sample), CAUSE_STARVED);
        assert_string_equal(trial.found[0].cause.name, began_before ? "hog" : "");
    }
}

static void short_hitches_are_starved_if_the_game_waited_for_a_core(void **state)
{
    (void)state;
    for (int covers = 0; covers < 2; covers++) {
        struct probe_sample sample = start_game(true);

        sample.threads[PRESENTER].run_ns = 10 * NS_PER_MS;
        sample.threads[PRESENTER].wait_ns = (covers ? 31 : 12) * NS_PER_MS;
        sample.others[sample.other_count++] =
            (struct process_sample){.name = "hog", .run_ns = 150 * NS_PER_MS};
        for (int i = 0; i < 2; i++) {
            present(FRAME_MS);
            present(32);
        }
        play_until(sample);
        assert_int_equal(trial.count, 2);
        assert_int_equal(trial.found[1].cause.kind, covers ? CAUSE_STARVED : CAUSE_UNCLEAR);
    }
}

static void a_bystander_is_passed_over_in_its_own_hitch_only(void **state)
{
    struct probe_sample sample = start_game(true);

    (void)state;
    sample.threads[HELPER].run_ns = 60 * NS_PER_MS;
    present(FRAME_MS);
    present(70);
    present(FRAME_MS);
    cause_finder_add_bystander(trial.finder, sample.threads[HELPER].inner_id);
    play_until(sample);
    assert_int_equal(trial.count, 1);
    assert_int_equal(trial.found[0].cause.kind, CAUSE_WAITING);
    present(FRAME_MS);
    cause_finder_add_bystander(trial.finder, sample.threads[HELPER].inner_id);
    play_until(trial.usual);
    assert_int_equal(judged(70, sample), CAUSE_SHADER);
}

/* Every sample comes 40 ms after the log's last write. */
static void a_log_that_is_always_read_late_meets_its_own_samples(void **state)
{
    struct probe_sample usual = start_game(true);

    (void)state;
    start_trial();
    usual.log_age_ns = 40 * NS_PER_MS;
    for (int i = 0; i < 24; i++) {
        struct probe_sample sample = usual;

        /* From 65 to 95 ms into sample 20, and so after the write that it reads. */
        if (i == 21) {
            present(5);
            present(30);
            present(5);
        }
        while (trial.frames_ns + usual.log_age_ns < trial.probed_ns + usual.span_ns)
            present(FRAME_MS);
        sample.threads[PRESENTER].run_ns += i == 20 ? 20 * NS_PER_MS : 0;
        look(sample);
    }
    assert_int_equal(trial.count, 1);
    assert_int_equal(trial.found[0].cause.kind, CAUSE_GAME);
}

/* The hitch is in sample 0. */
static struct cause judged_beside_cache(int run_ms, int working_sample)
{
    struct probe_sample usual = start_game(true);

    usual.cache = CACHE_IDLE;
    for (int i = -1; i < 3; i++) {
        struct probe_sample sample = usual;

        if (i == 0) {
            present(FRAME_MS);
            present(70);
            sample.threads[PRESENTER].run_ns = run_ms * NS_PER_MS;
        }
        sample.cache = i == working_sample ? CACHE_AT_WORK : CACHE_IDLE;
        play_until(sample);
    }
    assert_int_equal(trial.count, 1);
    return trial.found[0].cause;
}

static void the_shader_cache_turns_the_games_work_into_compiling(void **state)
{
    (void)state;
    for (int sample = -1; sample < 3; sample++) {
        const struct cause cause = judged_beside_cache(68, sample);
        const bool counts = sample == 0 || sample == 1;

        assert_int_equal(cause.kind, counts ? CAUSE_SHADER : CAUSE_GAME);
        assert_int_equal(cause.clues[CLUE_CACHE_WRITES], counts);
        assert_string_equal(cause.name, "main");
    }
    assert_int_equal(judged_beside_cache(8, 0).kind, CAUSE_WAITING);
}

static void the_last_sample_does_not_wait_for_the_cache(void **state)
{
    struct probe_sample sample = start_game(true);

    (void)state;
    sample.cache = CACHE_IDLE;
    sample.is_last = true;
    assert_int_equal(judged(70, sample), CAUSE_WAITING);
}

static void mesas_queues_are_known_by_name(void **state)
{
    (void)state;
    assert_true(thread_name_compiles_shaders("godot3:sh_opt1"));
    assert_true(thread_name_caches_shaders("godot3:disk$0"));
    assert_false(thread_name_caches_shaders("disk"));
}

static void the_busiest_programs_are_kept_however_many_come_first(void **state)
{
    struct process_sample processes[103] = {
        [100] = {"make", 30, 1}, [101] = {"hog", 50, 1}, [102] = {"make", 30, 2}};
    struct probe_sample sample;

    (void)state;
    for (int i = 0; i < 100; i++) {
        processes[i].run_ns = 3;
        text_format(processes[i].name, TASK_NAME_SIZE, "applet %d", i);
    }
    probe_sample_keep_busiest(&sample, processes, COUNT_OF(processes));
    assert_int_equal(sample.other_count, SAMPLE_OTHERS_MAX);
    assert_string_equal(sample.others[0].name, "make");
    assert_true(sample.others[0].run_ns == 60 && sample.others[0].span_ns == 2);
    assert_string_equal(sample.others[1].name, "hog");
}

enum { AUDIO = 1, LOGGER, LAUNCHER };

/* At a steady rate, unless there is a hitch in one sample. */
static int32_t chosen_presenter(int audio_run_ms, bool hitches, int32_t before)
{
    struct writing_thread threads[] = {{.id = AUDIO, .run_ns = audio_run_ms * NS_PER_MS},
                                       {.id = LOGGER, .run_ns = 100 * NS_PER_MS},
                                       {.id = LAUNCHER, .run_ns = NS_PER_S, .writes = {{900}}}};
    struct sample_counts rows;

    for (size_t i = 0; i < PRESENTER_SAMPLES; i++) {
        rows.items[i] = hitches && i == 9 ? 5 : 12;
        threads[0].writes.items[i] = 47;
        threads[1].writes.items[i] = 2 * rows.items[i];
    }
    return presenter_choose(threads, COUNT_OF(threads), &rows, before);
}

static void the_presenter_writes_in_step_with_the_rows(void **state)
{
    (void)state;
    assert_int_equal(chosen_presenter(10, false, LAUNCHER), LOGGER);
    assert_int_equal(chosen_presenter(500, true, AUDIO), LOGGER);
    assert_int_equal(chosen_presenter(500, false, LOGGER), LOGGER);
    assert_int_equal(presenter_choose(NULL, 0, &(struct sample_counts){{0}}, LOGGER), LOGGER);
}

/* The sampling begins so long after a hitch of 300 ms began, in which the game slept or ran. */
static size_t count_first_causes(int missed_ms, bool runs)
{
    struct probe_sample usual = start_game(true), sample = usual;

    start_trial();
    usual.threads[PRESENTER].run_ns = 80 * NS_PER_MS;
    sample.threads[PRESENTER].run_ns = runs ? SPAN_MS * NS_PER_MS : 0;
    for (int i = 0; i < 10; i++)
        present(FRAME_MS);
    trial.probed_ns = trial.frames_ns + missed_ms * NS_PER_MS;
    for (int ms = missed_ms + SPAN_MS; ms < 300; ms += SPAN_MS)
        look(sample);
    present(300);
    for (int i = 0; i < 8; i++)
        play_until(usual);
    return trial.count;
}

static void a_hitch_in_the_first_samples_is_judged_by_later_ones(void **state)
{
    (void)state;
    assert_int_equal(count_first_causes(90, true), 1);
    assert_int_equal(trial.found[0].cause.kind, CAUSE_GAME);
    assert_int_equal(count_first_causes(90, false), 1);
    assert_int_equal(trial.found[0].cause.kind, CAUSE_WAITING);
    assert_int_equal(trial.found[0].cause.clues[CLUE_RUN_MS], 8);
    assert_int_equal(count_first_causes(190, true), 0);
}

#define TEST(name) cmocka_unit_test_teardown(name, end_trial)

RUN_TESTS(TEST(stored_hitches_of_many_threads_are_named),
          TEST(stored_hitches_of_one_thread_are_never_misnamed),
          TEST(memory_and_gpu_must_cover_half_the_hitch),
          TEST(a_bystander_is_passed_over_in_its_own_hitch_only),
          TEST(a_log_that_is_always_read_late_meets_its_own_samples),
          TEST(the_shader_cache_turns_the_games_work_into_compiling),
          TEST(the_last_sample_does_not_wait_for_the_cache), TEST(mesas_queues_are_known_by_name),
          TEST(the_busiest_programs_are_kept_however_many_come_first),
          TEST(the_presenter_writes_in_step_with_the_rows),
          TEST(a_hitch_in_the_first_samples_is_judged_by_later_ones),
          TEST(a_hitch_is_judged_only_after_a_later_sample),
          TEST(frames_that_are_read_late_meet_their_own_sample),
          TEST(a_small_hitch_does_not_take_its_neighbours_cause),
          TEST(a_thread_that_sets_the_pace_is_told_from_one_that_spins),
          TEST(another_program_is_named_only_if_it_stands_out),
          TEST(short_hitches_are_starved_if_the_game_waited_for_a_core),
          TEST(an_unseen_pause_is_unclear_without_an_idle_thread),
          TEST(a_thread_that_is_often_busy_must_match_closely))
