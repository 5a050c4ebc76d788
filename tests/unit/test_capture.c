/* Which of PresentMon's rows a launch keeps. */
#include <stdlib.h>

#include "launch/capture/game_sorter.h"
#include "tests/unit/support.h"

static bool is_700(const void *context, int64_t pid)
{
    (void)context;
    return pid == 700;
}

/* It empties the buffer. */
static const char *text_of(struct row_buffer *buffer)
{
    static char text[4096];

    text_format(text, sizeof text, "%.*s", (int)buffer->length,
                buffer->length > 0 ? buffer->bytes : "");
    free(buffer->bytes);
    *buffer = (struct row_buffer){0};
    return text;
}

static const char *kept_of(const char *lines)
{
    struct row_buffer kept = {0};

    row_buffer_add_of_game(&kept, span_of(lines), is_700, NULL);
    return text_of(&kept);
}

static void only_other_programs_rows_are_left_out(void **state)
{
    (void)state;
    assert_string_equal(kept_of("Application,ProcessID,SwapChainAddress\r\n"
                                "dwm.exe,4,0x1,6.9\r\n"
                                "Game.exe,700,0x2,10\r\n"
                                "Game.exe,7000,0x2,10\r\n"
                                "LosslessScaling.exe,9,0x3,5\r\n"
                                "dwm.exe,4,0x1,6.9"),
                        "Application,ProcessID,SwapChainAddress\r\n"
                        "Game.exe,700,0x2,10\r\n"
                        "LosslessScaling.exe,9,0x3,5\r\n");
}

static void a_name_with_commas_and_numbers_is_not_taken_for_the_id(void **state)
{
    (void)state;
    assert_string_equal(kept_of("Game,4,Two.exe,700,0x2,10\nOther,700,x.exe,4,0x1,10\n"),
                        "Game,4,Two.exe,700,0x2,10\n");
}

static void damaged_rows_stay_for_the_reader_to_count(void **state)
{
    static const char damaged[] = "dwm.exe,4\ndwm.exe,99999999999999999999,0x1,6.9\n\n,";

    (void)state;
    assert_string_equal(kept_of(damaged), damaged);
}

static void names_are_filled_in_where_they_are_known(void **state)
{
    struct local_names names = {
        .items = {{4, 1, "dwm.exe"}, {5, 1, "ゲーム.exe"}, {6, 1, ""}, {7, 1, "New.exe"}}};
    struct row_buffer named = {0};

    (void)state;
    row_buffer_add_named(&named,
                         span_of("<unknown>,4,0x1\n???.exe,5,0x1\n<error>,6,0x1\nOld.exe,7,0x1\n?"),
                         &names, 2);
    assert_string_equal(text_of(&named),
                        "dwm.exe,4,0x1\nゲーム.exe,5,0x1\n<error>,6,0x1\nOld.exe,7,0x1\n?");
}

#define HEADER "Application,ProcessID,SwapChainAddress\n"
#define GAME_ROW "Game.exe,700,0x1\n"

struct desktop {
    struct game_sorter sorter;
    int64_t now_ns, front_pid;
};

/* Rows come once a second. */
static void present(struct desktop *desktop, const char *rows, int fps, int seconds)
{
    if (desktop->now_ns == 0)
        game_sorter_add(&desktop->sorter, span_of(HEADER), 0, 0);
    for (int second = 0; second < seconds; second++) {
        desktop->now_ns += NS_PER_S;
        for (int i = 0; i < fps; i++)
            game_sorter_add(&desktop->sorter, span_of(rows), desktop->front_pid, desktop->now_ns);
    }
}

/* The names of the games. It ends the desktop. */
static const char *games_of(struct desktop *desktop)
{
    static char names[256];

    names[0] = '\0';
    for (size_t i = 0; i < desktop->sorter.count; i++)
        if (desktop->sorter.programs[i].is_game)
            text_append(names, sizeof names, "%s;", desktop->sorter.programs[i].name);
    game_sorter_free(&desktop->sorter);
    return names;
}

static void a_game_is_steady_in_front_and_no_part_of_the_desktop(void **state)
{
    static const char all[] =
        "dwm.exe,4,0x1\nPlayer.exe,5,0x1\n<unknown>,6,0x1\nchrome.exe,8,0x1\n" GAME_ROW;
    static const struct {
        const char *wanted, *games;
        int64_t front_pid;
        int fps, seconds;
        bool takes_all;
    } cases[] = {
        {.front_pid = 700, .fps = 15, .seconds = 3, .games = "Game.exe;"},
        {.front_pid = 700, .fps = 60, .seconds = 2, .games = ""},
        {.front_pid = 700, .fps = 5, .seconds = 60, .games = ""},
        {.front_pid = 8, .fps = 60, .seconds = 9, .games = ""},
        {.front_pid = 0, .fps = 60, .seconds = 9, .games = "Player.exe;Game.exe;"},
        {.front_pid = 8,
         .fps = 1,
         .seconds = 1,
         .takes_all = true,
         .games = "Player.exe;Game.exe;"},
        {.front_pid = 700,
         .fps = 60,
         .seconds = 9,
         .takes_all = true,
         .wanted = "Chrome",
         .games = "chrome.exe;"},
        {.front_pid = 4, .fps = 1, .seconds = 1, .wanted = "6", .games = "<unknown>;"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct desktop desktop = {
            .sorter = {.wanted = cases[i].wanted, .takes_all = cases[i].takes_all},
            .front_pid = cases[i].front_pid};

        present(&desktop, all, cases[i].fps, cases[i].seconds);
        assert_string_equal(games_of(&desktop), cases[i].games);
    }
}

static void short_animations_do_not_add_up_to_a_game(void **state)
{
    struct desktop desktop = {.front_pid = 700};

    (void)state;
    for (int i = 0; i < 10; i++) {
        present(&desktop, GAME_ROW, 60, 1);
        present(&desktop, "", 1, 2);
    }
    assert_string_equal(games_of(&desktop), "");
}

static void a_game_that_comes_to_the_front_late_has_its_first_rows(void **state)
{
    struct desktop desktop = {.front_pid = 4};

    (void)state;
    present(&desktop, GAME_ROW "Magpie.exe,9,0x1\n", 60, 20);
    assert_string_equal(game_sorter_passed_over(&desktop.sorter, desktop.now_ns), "Game.exe");
    desktop.front_pid = 700;
    present(&desktop, GAME_ROW, 60, 3);
    assert_null(game_sorter_passed_over(&desktop.sorter, desktop.now_ns));

    struct row_buffer *rows = &desktop.sorter.programs[0].rows;
    assert_int_equal(rows->length, strlen(HEADER) + strlen(GAME_ROW) * 60 * 23);
    assert_memory_equal(text_of(rows), HEADER GAME_ROW, strlen(HEADER GAME_ROW));
    present(&desktop, "dwm.exe,4,0x1\nMagpie.exe,9,0x1\nGame.exe,7\nOther.exe,5,0x1\n" GAME_ROW, 1,
            1);
    assert_string_equal(text_of(rows), "Magpie.exe,9,0x1\nGame.exe,7\n" GAME_ROW);
    game_sorter_free(&desktop.sorter);
}

static void what_is_held_of_other_programs_is_bounded_and_whole_rows(void **state)
{
    struct desktop desktop = {.front_pid = 4};

    (void)state;
    present(&desktop, GAME_ROW, 1000, 400);
    assert_in_range(desktop.sorter.programs[0].rows.length, 2 << 20, 4 << 20);
    assert_memory_equal(desktop.sorter.programs[0].rows.bytes, GAME_ROW, strlen(GAME_ROW));
    present(&desktop, "", 1, 200);
    assert_int_equal(desktop.sorter.count, 0);
    game_sorter_free(&desktop.sorter);
}

RUN_TESTS(cmocka_unit_test(only_other_programs_rows_are_left_out),
          cmocka_unit_test(a_name_with_commas_and_numbers_is_not_taken_for_the_id),
          cmocka_unit_test(damaged_rows_stay_for_the_reader_to_count),
          cmocka_unit_test(names_are_filled_in_where_they_are_known),
          cmocka_unit_test(a_game_is_steady_in_front_and_no_part_of_the_desktop),
          cmocka_unit_test(short_animations_do_not_add_up_to_a_game),
          cmocka_unit_test(a_game_that_comes_to_the_front_late_has_its_first_rows),
          cmocka_unit_test(what_is_held_of_other_programs_is_bounded_and_whole_rows))
