/* The markers of another logger's file, as the game starts and stops drawing with Vulkan. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "layer/drawing.h"
#include "layer/files.h"
#include "layer/log_format.h"
#include "layer/settings.h"
#include "layer/twins.h"

#define MOST_MARKERS 3
#define NO_MARKER "none"
/* The times of files are behind by this much. */
#define TICK_NS (4 * NS_PER_MS)

/* These stand in for settings.c, with a clock that only the test moves. */
static struct settings settings = {.folder = "."};
static int64_t clock_ns, origin_ns;
static int hud = -1;
static off_t others_bytes;
static unsigned rows;
static const char *steps_in_a_look;

const struct settings *settings_get(void)
{
    return &settings;
}

int64_t now_ns(void)
{
    return clock_ns;
}

int64_t calendar_ns(void)
{
    return origin_ns + clock_ns;
}

static void play(const char *steps);

/* The linker's names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool __real_status_of_path(const char *path, struct statx *status);
bool __wrap_status_of_path(const char *path, struct statx *status);

/* The game may go on between the writer's reading of its state and the stat. */
bool __wrap_status_of_path(const char *path, struct statx *status)
{
    const char *steps = steps_in_a_look;

    if (steps != NULL && path[1] == '/') {
        steps_in_a_look = NULL;
        play(steps);
    }
    return __real_status_of_path(path, status);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* No two rows are alike. */
static void write_row(int fd)
{
    const int64_t written_ns = calendar_ns() - TICK_NS;
    const struct timespec written = {(time_t)(written_ns / NS_PER_S), written_ns % NS_PER_S};

    assert_int_equal(dprintf(fd, "%09u\n", ++rows), 10);
    assert_int_equal(futimens(fd, (struct timespec[]){written, written}), 0);
}

static void close_hud(void)
{
    if (hud >= 0)
        close(hud);
    hud = -1;
}

static void open_hud(void)
{
    close_hud();
    hud = open("hud.csv", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    assert_true(hud >= 0);
}

static void erase_as_another_process(void)
{
    assert_int_equal(truncate("hud.csv", 0), 0);
    others_bytes = 0;
}

static void write_as_another_process(void)
{
    const int fd = open("hud.csv", O_WRONLY);

    assert_int_equal(lseek(fd, others_bytes, SEEK_SET), others_bytes);
    write_row(fd);
    others_bytes += 10;
    close(fd);
}

/*
 * The game: [ creates a swap chain, p presents, ] destroys it, and _ waits. The other logger: w
 * writes ten bytes, x erases its file, and c closes it. Another process: X erases that file, and W
 * writes to it. The layer's writer: ? looks.
 */
static void play(const char *steps)
{
    for (; *steps != '\0'; steps++) {
        clock_ns += *steps == '_' ? 100 * NS_PER_MS : NS_PER_MS / 10;
        if (*steps == '[')
            drawing_open();
        if (*steps == 'p')
            drawing_begin(clock_ns);
        if (*steps == ']') {
            drawing_end();
            drawing_close();
        }
        if (*steps == 'w')
            write_row(hud);
        if (*steps == 'x')
            open_hud();
        if (*steps == 'c')
            close_hud();
        if (*steps == 'X')
            erase_as_another_process();
        if (*steps == 'W')
            write_as_another_process();
        if (*steps == '?')
            twins_mark();
    }
}

static const char *marker_name(int number)
{
    static char name[32];

    snprintf(name, sizeof name, ".twin-%04d-hud.csv", number);
    return name;
}

/* The lines of a marker that are offsets, or else the bytes that it quotes. */
static const char *read_marker(int number, bool wants_quote)
{
    static char found[4096];
    char text[4096];
    size_t length = 0;

    if (access(marker_name(number), F_OK) != 0)
        return NO_MARKER;
    read_start_of_file(marker_name(number), text, sizeof text);
    for (const char *line = strtok(text, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        if (!wants_quote && line[0] != '=')
            length += (size_t)snprintf(found + length, sizeof found - length, "%s\n", line);
        for (const char *at = line + 1; wants_quote && line[0] == '=' && *at != '\0'; at += 2)
            found[length++] = (char)strtol((char[]){at[0], at[1], '\0'}, NULL, 16);
    }
    found[length] = '\0';
    return found;
}

static void expect_after(const char *steps, const char *expected)
{
    play(steps);
    assert_string_equal(read_marker(1, false), expected);
}

static void remove_markers(void)
{
    for (int number = 1; number <= MOST_MARKERS; number++)
        unlink(marker_name(number));
}

static void start_process(void)
{
    open_hud();
    twins_forget();
    drawing_forget();
}

static void start_game(void)
{
    remove_markers();
    rows = 0;
    start_process();
}

static void expect(const char *steps, const char *expected)
{
    start_game();
    expect_after(steps, expected);
}

static void a_file_that_grows_with_the_presents_is_all_repeats(void **state)
{
    (void)state;
    expect("[?p_w?", "");
    expect("[wp_w?", "");
    expect("[w?p_w?", "");
    expect("[p?_w]?", "");
    expect("[wp?_w?w]?_?", "");
}

static void a_file_that_never_grows_with_them_has_no_marker(void **state)
{
    (void)state;
    expect("[p?_?]?", NO_MARKER);
    expect("w_[p?_?]?_w?w?[p?_?", NO_MARKER);
    expect("w[p?_?]?", NO_MARKER);
    expect("[w?w?w_p?_?", NO_MARKER);
    /* The writer is late. */
    expect("[p?_]_w?", NO_MARKER);
    expect("w_[p][p][p?", NO_MARKER);
    expect("[p?]?w_[p?", NO_MARKER);
}

static void what_came_well_before_the_swap_chain_is_its_own(void **state)
{
    (void)state;
    expect("ww_[?p_w?", "0\n20\n");
    expect("ww_[p?_w?", "0\n20\n");
    expect("[p?]?ww?[p_w?", "0\n20\n");
}

static void each_change_of_api_adds_an_offset(void **state)
{
    (void)state;
    expect("[p_w?ww]?_?", "");
    expect_after("w?", "30\n");
    expect_after("w?w_[?p_?", "30\n");
    expect_after("w?", "30\n60\n");
    expect_after("w]?_w?", "30\n60\n80\n");
}

static void a_resize_gives_no_own_frames(void **state)
{
    (void)state;
    expect("[p_w?w]?[w?pw]?_[wp_w]?_?[w_?p?", "");
    /* Too fast for the times of files. */
    expect("[?wp]?[w?p]?[wp]?[wp]?", "");
    expect("[?wp]_[?wp_w?", "");
    /* A whole swap chain comes and goes while the writer is about to stat. */
    expect("[p_w?]?_?_?", "");
    steps_in_a_look = "[wp]";
    expect_after("???", "");
    assert_null(steps_in_a_look);
}

static void a_marker_quotes_the_start_of_its_log(void **state)
{
    (void)state;
    expect("w_[?p_w?w?", "0\n10\n");
    assert_string_equal(read_marker(1, true), "000000001\n000000002\n000000003\n");
    for (int i = 0; i < 30; i++)
        play("wwwww?");
    assert_int_equal(strlen(read_marker(1, true)), LAYER_TWIN_QUOTE_BYTES);
}

static void a_log_that_is_begun_again_gets_a_marker_of_its_own(void **state)
{
    (void)state;
    expect("ww_[?p_w?xw?", "0\n20\n");
    assert_string_equal(read_marker(2, false), "");
    assert_string_equal(read_marker(2, true), "000000004\n");
    /* It has outgrown the last one by the next look. */
    play("xww?");
    assert_string_equal(read_marker(3, true), "000000005\n000000006\n");

    expect("[p_ww?]?_x?w?", "");
    assert_string_equal(read_marker(2, false), NO_MARKER);
    play("[p_w?");
    assert_string_equal(read_marker(2, false), "0\n10\n");

    expect("[p_w?]c?_?x[p_w?", "");
    assert_string_equal(read_marker(2, true), "000000002\n");
}

static void a_later_process_leaves_the_earlier_marker_alone(void **state)
{
    (void)state;
    expect("w_[?p_w?", "0\n10\n");
    start_process();
    expect_after("[?p_w?", "0\n10\n");
    assert_string_equal(read_marker(2, true), "000000003\n");
}

static void what_another_process_writes_is_no_repeat(void **state)
{
    (void)state;
    expect("[p?_XW?W?", NO_MARKER);
    expect("[p?c?_XW?W?", NO_MARKER);
    expect("[p_w?cXWW?W?", "");
    assert_string_equal(read_marker(1, true), "000000001\n");
    assert_string_equal(read_marker(2, false), NO_MARKER);
}

static void a_log_that_is_truncated_under_its_writer_keeps_its_marker(void **state)
{
    (void)state;
    expect("[p_w?X?w?]?_?w?", "20\n");
    assert_string_equal(read_marker(2, false), NO_MARKER);
}

static void a_marker_that_could_not_be_written_is_tried_again(void **state)
{
    struct rlimit limit;

    (void)state;
    start_game();
    play("w_[?p_w");
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max}), 0);
    play("?");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_string_equal(read_marker(1, true), "");
    expect_after("?", "0\n10\n");
    assert_string_equal(read_marker(1, true), "000000001\n000000002\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_grows_with_the_presents_is_all_repeats),
        cmocka_unit_test(a_file_that_never_grows_with_them_has_no_marker),
        cmocka_unit_test(what_came_well_before_the_swap_chain_is_its_own),
        cmocka_unit_test(each_change_of_api_adds_an_offset),
        cmocka_unit_test(a_resize_gives_no_own_frames),
        cmocka_unit_test(a_marker_quotes_the_start_of_its_log),
        cmocka_unit_test(a_log_that_is_begun_again_gets_a_marker_of_its_own),
        cmocka_unit_test(a_later_process_leaves_the_earlier_marker_alone),
        cmocka_unit_test(what_another_process_writes_is_no_repeat),
        cmocka_unit_test(a_log_that_is_truncated_under_its_writer_keeps_its_marker),
        cmocka_unit_test(a_marker_that_could_not_be_written_is_tried_again),
    };
    char folder[] = "twins-XXXXXX";

    /* A file from before the process began would count as inherited. */
    origin_ns = (time(NULL) + 2) * NS_PER_S;
    if (mkdtemp(folder) == NULL || chdir(folder) != 0)
        return 1;

    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_hud();
    remove_markers();
    unlink("hud.csv");
    return failures + (chdir("..") != 0 || rmdir(folder) != 0);
}
