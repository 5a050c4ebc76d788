/* The text of /proc, finding a log's writer in it, and probing real processes. */
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/proc.h"
#include "sources/probe/probe.h"
#include "sources/probe/threads.h"
#include "sources/probe/writer.h"
#include "tests/unit/support.h"

#define AFTER_NAME ") S 1 2 3 0 -1 4194304 100 0 77 0 5 6 30 400 20 -5 12 0 98765 1000 10\n"

static void any_name_leaves_the_fields_in_place(void **state)
{
    static const char *const names[][2] = {
        {"a) R 9 (b", "a) R 9 (b"}, {"))", "))"},   {"Job, \"1\"", "Job, \"1\""}, {"", ""},
        {"caf\xe9", "caf\uFFFD"},   {"a\nb", NULL}, {"\x1b[2J\x1b]0;x\a", NULL}};

    (void)state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct task_stat stat;
        char line[200];

        text_format(line, sizeof line, "42 (%s" AFTER_NAME, names[i][0]);
        assert_true(proc_parse_stat(span_of(line), &stat));
        assert_int_equal(stat.state, 'S');
        assert_int_equal(stat.parent, 1);
        assert_int_equal(stat.major_faults, 77);
        assert_int_equal(stat.cpu_ticks, 5 + 6 + 30 + 400);
        assert_int_equal(stat.threads, 12);
        assert_int_equal(stat.start_ticks, 98765);
        assert_null(strpbrk(stat.name, "\n\x1b\a"));
        if (names[i][1] != NULL)
            assert_string_equal(stat.name, names[i][1]);
    }
}

static void a_stat_that_is_cut_short_is_refused(void **state)
{
    const char *line = "42 (game" AFTER_NAME;

    (void)state;
    for (size_t length = 0; line + length <= strstr(line, "98765"); length++)
        assert_false(proc_parse_stat((struct span){line, length}, &(struct task_stat){0}));
}

static void numbers_are_read_or_refused(void **state)
{
    struct schedstat counts;

    (void)state;
    assert_true(proc_parse_schedstat(span_of("5000000000 20 3\n"), &counts));
    assert_int_equal(counts.run_ns, 5000000000);
    assert_int_equal(counts.wait_ns, 20);
    assert_int_equal(counts.times_scheduled, 3);
    assert_false(proc_parse_schedstat(span_of("1 2\n"), &counts));
    assert_int_equal(
        proc_parse_field(span_of("cancelled_write_bytes: 1\nwrite_bytes: 2\n"), "write_bytes:"), 2);
    assert_int_equal(proc_parse_field(span_of("syscr: 1\nsyscw:"), "syscw:"), -1);
    assert_int_equal(proc_parse_id("4194304"), 4194304);
    assert_int_equal(proc_parse_id("12x"), 0);
    assert_int_equal(proc_parse_id("4294967297"), 0);
}

static void the_writer_is_told_from_readers_and_idle_holders(void **state)
{
    char path[] = "/tmp/frametail-XXXXXX", byte;
    const int fd = mkstemp(path), reader = open(path, O_RDONLY);
    struct file_status log;
    int gate[2];

    (void)state;
    assert_true(file_status_of(path, &log));
    assert_int_equal(unlink(path), 0);
    assert_int_equal(pipe(gate), 0);

    const pid_t child = fork();
    if (child == 0) {
        close(gate[1]);
        _exit((int)read(gate[0], &byte, 1));
    }

    const struct writers both = writers_find(log.id);
    assert_int_equal(both.count, 2);
    assert_null(writers_busiest(&both));
    assert_int_equal(write(fd, "1\n", 2), 2);

    const struct writer *writer = writers_busiest(&both);
    assert_non_null(writer);
    assert_int_equal(writer->pid, getpid());
    assert_int_equal(writer->fd, fd);
    close(gate[1]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    close(fd);
    assert_false(writer_has_open(*writer, log.id));
    assert_int_equal(writers_find(log.id).count, 0);
    close(reader);
    close(gate[0]);
}

#define PATIENCE_NS (60 * NS_PER_S)
#define PROBE_TEST(name) cmocka_unit_test_teardown(name, end_game)

static const struct stream_id stream = {.key = 1, .origin = "log"};

static struct trial {
    struct probe *probe;
    struct load_report load; /* the latest */
    uint64_t loads;
    pid_t child;
    int to_game[2], from_game[2];
} trial;

static void take_event(void *context, const struct log_event *event)
{
    (void)context;
    if (event->kind != EVENT_LOAD)
        return;
    trial.load = *event->load;
    trial.loads++;
}

static void start_probe(int32_t pid)
{
    trial.probe =
        probe_open((struct probe_options){.pid = pid}, (struct sink){.event = take_event});
}

static void tick(void)
{
    static const struct source source;
    const struct frame frame = frame_of(20, NAN);

    clock_sleep(20 * NS_PER_MS);
    probe_add_frame(trial.probe, &stream, &frame);
    probe_tick(trial.probe, &source, NULL);
}

static void await_load(void)
{
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;

    for (const uint64_t before = trial.loads; trial.loads == before; tick())
        assert_true(clock_now_ns() < deadline_ns);
}

static void tell(enum log_event_kind kind, const char *origin, int32_t count)
{
    probe_add_event(trial.probe,
                    &(struct log_event){.kind = kind, .origin = origin, .count = (uint64_t)count});
}

static const char *presenter_name(void)
{
    for (size_t i = 0; i < trial.load.thread_count; i++)
        if (trial.load.threads[i].presents)
            return trial.load.threads[i].name;
    return "";
}

static void *present(void *unused)
{
    int32_t id = (int32_t)syscall(SYS_gettid);

    prctl(PR_SET_NAME, "draws");
    if (write(trial.from_game[1], &id, sizeof id) == sizeof id)
        _exit((int)read(trial.to_game[0], &id, 1));
    return unused;
}

/* Its first thread writes all the time, and its second says that it presents. */
static _Noreturn void play(void)
{
    FILE *nowhere = fopen("/dev/null", "we");
    pthread_t thread;

    if (nowhere == NULL || pthread_create(&thread, NULL, present, NULL) != 0)
        _exit(1);
    for (;; clock_sleep(20 * NS_PER_MS)) {
        fputc('\n', nowhere);
        fflush(nowhere);
    }
}

/* Returns the inner id of the thread that presents; 0 if the namespace cannot be had. */
static int32_t start_game(int namespaces)
{
    struct proc_text text;
    int32_t inner_id = 0;

    assert_true(pipe(trial.to_game) == 0 && pipe(trial.from_game) == 0);
    trial.child = fork();
    if (trial.child == 0) {
        close(trial.to_game[1]);
        if (unshare(namespaces) == 0 && fork() == 0)
            play();
        _exit(wait(NULL) < 0);
    }
    close(trial.to_game[0]);
    close(trial.from_game[1]);
    if (read(trial.from_game[0], &inner_id, sizeof inner_id) != sizeof inner_id)
        return 0;

    const struct proc_ids pids = proc_list("/proc");
    for (size_t i = 0; i < pids.count; i++)
        if (proc_parse_field(proc_read_path(&text, "/proc/%" PRId32 "/status", pids.items[i]),
                             "PPid:") == trial.child)
            start_probe(pids.items[i]);
    free(pids.items);
    return inner_id;
}

static int end_game(void **state)
{
    (void)state;
    probe_close(trial.probe);
    if (trial.child > 0) {
        close(trial.to_game[1]);
        close(trial.from_game[0]);
        waitpid(trial.child, NULL, 0);
    }
    trial = (struct trial){0};
    return 0;
}

static void check_named_presenter(int32_t inner_id)
{
    tell(EVENT_PRESENTER, stream.origin, inner_id);
    tick();
    tell(EVENT_PRESENTER, "another log", 1);
    for (int i = 0; i < 3; i++) {
        await_load();
        assert_string_equal(presenter_name(), "draws");
    }
}

static void the_thread_that_the_log_names_presents(void **state)
{
    (void)state;
    check_named_presenter(start_game(0));
}

static void it_is_found_inside_a_pid_namespace(void **state)
{
    const int32_t inner_id = start_game(CLONE_NEWUSER | CLONE_NEWPID);

    (void)state;
    if (inner_id == 0)
        skip();
    check_named_presenter(inner_id);
}

static void only_loads_show_that_a_stream_comes_diagnosed(void **state)
{
    (void)state;
    start_probe(getpid());
    tell(EVENT_CAUSE, stream.origin, 0);
    await_load();
    tell(EVENT_LOAD, stream.origin, 0);
    for (const int64_t end_ns = clock_now_ns() + 2 * LOAD_REPORT_NS; clock_now_ns() < end_ns;)
        tick();
    assert_int_equal(trial.loads, 1);
}

static void another_logs_sensors_come_first_while_they_are_fresh(void **state)
{
    struct frame twin = frame_of(10, 9);

    (void)state;
    frame_set(&twin, VALUE_RAM_USED_GIB, 60000);
    start_probe(getpid());
    for (; trial.loads == 0; tick())
        probe_add_readings(trial.probe, &twin);
    assert_near(frame_value(&trial.load.readings, VALUE_RAM_USED_GIB), 60000, 0.01);
    assert_true(frame_has(&trial.load.readings, VALUE_GAME_RAM_GIB));
    assert_false(frame_has(&trial.load.readings, VALUE_GPU_BUSY_MS));
    while (trial.loads < 8)
        await_load();
    assert_true(frame_value(&trial.load.readings, VALUE_RAM_USED_GIB) < 59000);
}

/* How a process is found to rest that waits in select for nothing, or else in poll for a pipe. */
static enum thread_rest rest_of_child(bool selects)
{
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;
    struct probe_sample sample = {0};
    int ends[2];

    assert_int_equal(pipe(ends), 0);

    const pid_t child = fork();
    if (child == 0 && selects)
        _exit(select(0, NULL, NULL, NULL, &(struct timeval){.tv_sec = 100}));
    if (child == 0)
        _exit(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 100000));

    struct threads *threads = threads_open(child);
    while (sample.threads[0].rest != REST_ON_TIMER && sample.threads[0].rest != REST_OTHER &&
           clock_now_ns() < deadline_ns) {
        clock_sleep(NS_PER_MS);
        sample = (struct probe_sample){.at_ns = clock_now_ns()};
        threads_sample(threads, &sample, true);
    }
    threads_close(threads);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    close(ends[0]);
    close(ends[1]);
    return sample.threads[0].rest;
}

static void select_is_a_sleep_and_poll_is_not(void **state)
{
    (void)state;
    assert_int_equal(rest_of_child(true), REST_ON_TIMER);
    assert_int_equal(rest_of_child(false), REST_OTHER);
    assert_true(
        proc_parse_is_select(span_of("142 0x0 0x0 0x0 0x0 0x21fd30 0x0 0x21fd00 0xf7f5\n")));
    assert_false(
        proc_parse_is_select(span_of("168 0x21fd30 0x1 0xffffffff 0x0 0x0 0x0 0x21 0xf7\n")));
    assert_false(proc_parse_is_select(span_of("running\n")));
    assert_false(proc_parse_is_select(span_of("-1 0x0 0x0\n")));
}

RUN_TESTS(cmocka_unit_test(select_is_a_sleep_and_poll_is_not),
          cmocka_unit_test(any_name_leaves_the_fields_in_place),
          cmocka_unit_test(a_stat_that_is_cut_short_is_refused),
          cmocka_unit_test(numbers_are_read_or_refused),
          cmocka_unit_test(the_writer_is_told_from_readers_and_idle_holders),
          PROBE_TEST(the_thread_that_the_log_names_presents),
          PROBE_TEST(it_is_found_inside_a_pid_namespace),
          PROBE_TEST(only_loads_show_that_a_stream_comes_diagnosed),
          PROBE_TEST(another_logs_sensors_come_first_while_they_are_fresh))
