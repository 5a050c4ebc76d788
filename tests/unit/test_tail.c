/* Following a real file as it grows, is rewritten, and is replaced. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/events.h"
#include "sources/tail.h"
#include "tests/unit/support.h"

struct followed {
    char path[32];
    int fd;
    struct event_base *base;
    struct source *source;
    uint64_t frames, old_frames, events[EVENT_COUNT];
    double last_ms;
};

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct followed *log = context;

    (void)id;
    log->frames++;
    log->old_frames += log->source->in_backlog;
    log->last_ms = ns_to_ms(frame->interval_ns[SERIES_PRESENTED]);
}

static void on_event(void *context, const struct log_event *event)
{
    ((struct followed *)context)->events[event->kind]++;
}

static void add(struct followed *log, const char *text)
{
    assert_true(file_write(log->fd, text, strlen(text)));
    if (log->source != NULL)
        source_tick(log->source);
}

static void create(struct followed *log)
{
    struct error error;

    text_format(log->path, sizeof log->path, "test_tail-%d.tmp", (int)getpid());
    log->fd = file_create(log->path, true, &error);
}

/* The file starts with two old frames. */
static int set_up(void **state)
{
    struct followed *log = memory_new(1, sizeof *log);

    *log = (struct followed){.base = events_new_base()};
    create(log);
    add(log, "10.5\n10.5\n");
    log->source =
        source_open(NULL, log->path,
                    (struct source_options){.base = log->base, .sink = {log, on_frame, on_event}});
    source_tick(log->source);
    *state = log;
    return 0;
}

static int tear_down(void **state)
{
    struct followed *log = *state;

    source_close(log->source);
    event_base_free(log->base);
    file_close(log->fd);
    file_remove(log->path);
    free(log);
    return 0;
}

static void new_frames_are_told_from_old_and_half_lines_wait(void **state)
{
    struct followed *log = *state;

    add(log, "20.5\n3");
    assert_int_equal(log->frames, 3);
    add(log, "0.5\n");
    assert_int_equal(log->frames, 4);
    assert_int_equal(log->old_frames, 2);
    assert_near(log->last_ms, 30.5, 0);
}

static void a_rewritten_file_is_a_new_log(void **state)
{
    struct followed *log = *state;

    lseek(log->fd, 0, SEEK_SET);
    add(log, "7.5\n7.5\n7.5\n");
    assert_int_equal(log->source->logs_started, 2);
    assert_int_equal(log->frames, 5);
}

static void a_file_that_another_program_truncated_is_the_same_log(void **state)
{
    struct followed *log = *state;

    assert_int_equal(ftruncate(log->fd, 0), 0);
    source_tick(log->source);
    add(log, "20.5\n");
    assert_int_equal(log->source->logs_started, 1);
    assert_int_equal(log->frames, 3);
}

#define MESA_HEADER "device, format, fps, frame_timing(us)\n"

static void truncate_as_mesa(const struct followed *log, bool writes_header)
{
    const off_t place = lseek(log->fd, 0, SEEK_CUR);

    assert_int_equal(ftruncate(log->fd, 0), 0);
    lseek(log->fd, 0, SEEK_SET);
    assert_true(!writes_header || file_write(log->fd, MESA_HEADER, strlen(MESA_HEADER)));
    lseek(log->fd, place, SEEK_SET);
}

static void no_order_of_truncating_writing_and_reading_starts_a_new_log(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        struct followed log = {.base = events_new_base()};
        struct random random = {seed};
        uint64_t unread = 0, readable = 1;

        create(&log);
        add(&log, MESA_HEADER "0, 0, 50.00, 20000\n0, 0, 50.00, 20000\n");
        log.source = source_open(
            NULL, log.path,
            (struct source_options){.base = log.base, .sink = {&log, on_frame, on_event}});
        source_tick(log.source);
        for (int step = 0; step < 100; step++) {
            const double choice = random_uniform(&random);
            const char *row = choice < 0.3 ? "0, 0, 50.00, 20000\n" : "0, 0, 125.00, 8000\n";

            if (choice < 0.6) {
                assert_true(file_write(log.fd, row, strlen(row)));
                unread++;
            } else if (choice < 0.7) {
                truncate_as_mesa(&log, choice < 0.65);
                unread = 0;
            } else {
                /* However long the writer has stalled. */
                ((struct tail *)log.source->state)->shrunk_ns = 1;
                source_tick(log.source);
                readable += unread;
                unread = 0;
                assert_int_equal(log.source->logs_started, 1);
                assert_int_equal(log.frames, readable);
            }
        }
        tear_down(&(void *){memory_copy(&log, 1, sizeof log)});
    }
}

static void a_replaced_file_is_read_to_its_end_first(void **state)
{
    struct followed *log = *state;
    struct error error;
    char aside[40];

    text_format(aside, sizeof aside, "%s.old", log->path);
    assert_true(file_rename(log->path, aside));

    const int fd = file_create(log->path, false, &error);
    assert_true(file_write(fd, "40.5\n", 5) && file_close(fd));
    add(log, "20.5\n");
    assert_near(log->last_ms, 20.5, 0);
    source_tick(log->source);
    assert_true(file_remove(aside));
    assert_near(log->last_ms, 40.5, 0);
    assert_int_equal(log->source->logs_started, 2);
}

static void erase(const struct followed *log)
{
    assert_int_equal(ftruncate(log->fd, 0), 0);
    lseek(log->fd, 0, SEEK_SET);
}

/* A shorter log is taken for a new one only after a moment, in which its writer may go on. */
static void a_brief_log_is_read_at_the_end_or_is_said_to_be_lost(void **state)
{
    struct followed *log = *state;

    add(log, "10.5\n10.5\n10.5\n10.5\n10.5\n10.5\n");
    erase(log);
    add(log, "7.5\n7.5\n7.5\n");
    erase(log);
    add(log, "8.5\n8.5\n");
    source_finish(log->source);
    assert_near(log->last_ms, 8.5, 0);
    assert_true(log->frames == 13 || log->events[EVENT_HOLE] == 1);
}

#define TAIL_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

RUN_TESTS(TAIL_TEST(a_brief_log_is_read_at_the_end_or_is_said_to_be_lost),
          TAIL_TEST(new_frames_are_told_from_old_and_half_lines_wait),
          TAIL_TEST(a_rewritten_file_is_a_new_log),
          TAIL_TEST(a_file_that_another_program_truncated_is_the_same_log),
          cmocka_unit_test(no_order_of_truncating_writing_and_reading_starts_a_new_log),
          TAIL_TEST(a_replaced_file_is_read_to_its_end_first))
