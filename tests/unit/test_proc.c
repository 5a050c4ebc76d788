/* The text of /proc, and finding a log's writer in it. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/proc.h"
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

RUN_TESTS(cmocka_unit_test(any_name_leaves_the_fields_in_place),
          cmocka_unit_test(a_stat_that_is_cut_short_is_refused),
          cmocka_unit_test(numbers_are_read_or_refused),
          cmocka_unit_test(the_writer_is_told_from_readers_and_idle_holders))
