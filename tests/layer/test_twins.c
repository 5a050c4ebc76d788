/* The markers of another logger's file, as the game starts and stops drawing with Vulkan. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "layer/drawing.h"
#include "layer/files.h"
#include "layer/settings.h"
#include "layer/twins.h"

#define MARKER ".twin-hud.csv"
#define NO_MARKER "none"
/* The times of files are behind by this much. */
#define TICK_NS (4 * NS_PER_MS)

/* These stand in for settings.c, with a clock that only the test moves. */
static struct settings settings = {.folder = "."};
static int64_t clock_ns, origin_ns;
static int hud = -1;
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

static void write_row(void)
{
    const int64_t written_ns = calendar_ns() - TICK_NS;
    const struct timespec written = {(time_t)(written_ns / NS_PER_S), written_ns % NS_PER_S};

    assert_int_equal(write(hud, "123456789\n", 10), 10);
    assert_int_equal(futimens(hud, (struct timespec[]){written, written}), 0);
}

/*
 * The game: [ creates a swap chain, p presents, ] destroys it, and _ waits. The other logger: w
 * writes ten bytes, and x erases its file. The layer's writer: ? looks.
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
            write_row();
        if (*steps == 'x')
            assert_int_equal(ftruncate(hud, 0), 0);
        if (*steps == '?')
            twins_mark();
    }
}

static void expect_after(const char *steps, const char *expected)
{
    char text[100] = NO_MARKER;

    play(steps);
    if (access(MARKER, F_OK) == 0)
        read_start_of_file(MARKER, text, sizeof text);
    assert_string_equal(text, expected);
}

static void start_game(void)
{
    if (hud >= 0)
        close(hud);
    unlink(MARKER);
    hud = open("hud.csv", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
    assert_true(hud >= 0);
    twins_forget();
    drawing_forget();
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
    assert_int_not_equal(access(".twin-.hud.csv", F_OK), 0);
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

static void a_file_that_shrinks_is_a_new_file(void **state)
{
    (void)state;
    expect("ww_[?p_w?xw?", "");
    expect("[p_ww?]?_x?", NO_MARKER);
    expect_after("w?[p_w?", "0\n10\n");
}

static void a_marker_that_could_not_be_written_is_tried_again(void **state)
{
    (void)state;
    start_game();
    assert_int_equal(mkdir(MARKER, 0777), 0);
    play("w_[?p_w?");
    assert_int_equal(rmdir(MARKER), 0);
    expect_after("?", "0\n10\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_grows_with_the_presents_is_all_repeats),
        cmocka_unit_test(a_file_that_never_grows_with_them_has_no_marker),
        cmocka_unit_test(what_came_well_before_the_swap_chain_is_its_own),
        cmocka_unit_test(each_change_of_api_adds_an_offset),
        cmocka_unit_test(a_resize_gives_no_own_frames),
        cmocka_unit_test(a_file_that_shrinks_is_a_new_file),
        cmocka_unit_test(a_marker_that_could_not_be_written_is_tried_again),
    };
    char folder[] = "twins-XXXXXX";

    /* A file from before the process began would count as inherited. */
    origin_ns = (time(NULL) + 2) * NS_PER_S;
    if (mkdtemp(folder) == NULL || chdir(folder) != 0)
        return 1;

    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close(hud);
    unlink(MARKER);
    unlink("hud.csv");
    return failures + (chdir("..") != 0 || rmdir(folder) != 0);
}
