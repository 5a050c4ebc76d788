/* Mouse reports, typed times, and every screen of a replay under random input. */
#include <string.h>

#include "base/text.h"
#include "tests/unit/support.h"
#include "tui/screens/history.h"
#include "tui/screens/screen.h"

static struct mouse read_report(const char *text)
{
    struct mouse_reader reader = {.is_reading = true};
    struct mouse mouse = {0};

    while (reader.is_reading)
        mouse = mouse_read(&reader, *text++);
    return mouse;
}

static void mouse_reports_are_read_and_damaged_ones_dropped(void **state)
{
    static const char *const useless[] = {"2;1;1M", "0;1M", "0;1;1;1M",
                                          "0;1;1x", "M",    "99999999999999;1;1M"};
    const struct mouse press = read_report("16;300;2M");

    (void)state;
    assert_true(press.kind == MOUSE_PRESS && press.x == 299 && press.y == 1);
    assert_int_equal(read_report("0;1;1m").kind, MOUSE_RELEASE);
    assert_int_equal(read_report("32;1;1M").kind, MOUSE_DRAG);
    assert_int_equal(read_report("65;1;1M").kind, MOUSE_WHEEL_DOWN);
    for (size_t i = 0; i < COUNT_OF(useless); i++)
        assert_int_equal(read_report(useless[i]).kind, MOUSE_NONE);
}

static void times_are_read_as_reports_print_them(void **state)
{
    static const char *const wrong[] = {"",       ":",   "1:", "1:2",        "1:60",
                                        "1.5:00", "1e3", "-1", "1:00:00:00", "0x10"};

    (void)state;
    assert_near(clock_text_seconds("71.8"), 71.8, 1e-9);
    assert_near(clock_text_seconds("1:11.8"), 71.8, 1e-9);
    assert_near(clock_text_seconds("1:02:03"), 3723, 0);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_true(isnan(clock_text_seconds(wrong[i])));
}

static void give_random_input(struct screen_stack *stack, const struct canvas *canvas,
                              struct random *random, bool types)
{
    static const char typed[] = "HHHdddyyy /rhttttss\n\n\n\n\n\033\033\033?pwzg-<11111\177\303q";
    const uint64_t dice = random_next(random);
    const int key =
        dice % 3 == 0 ? INPUT_UP + (int)(dice / 3 % 8) : (uint8_t)typed[dice / 3 % strlen(typed)];
    const struct mouse mouse = {(enum mouse_kind)(1 + dice % 5),
                                (int)(random_next(random) % (uint64_t)(canvas->columns + 3)) - 1,
                                (int)(random_next(random) % (uint64_t)(canvas->rows + 3)) - 1};
    const enum action action =
        types ? keys_action(key, keys_scopes(stack->playback)) : screen_stack_mouse(stack, mouse);

    if (types ? screen_stack_key(stack, key) : action != ACTION_NONE)
        screen_stack_act(stack, action);
}

/* Launches and loose logs in every state, with names that are unsafe to show. */
static struct history history_of(const struct monitor *monitor, size_t count)
{
    const struct snapshot snapshot = main_snapshot(monitor);
    struct history history = {.is_listed = true, .folder = text_copy("游戏")};

    for (size_t i = 0; i < count; i++) {
        struct history_row *row =
            history_add(&history, "path", i % 3 == 0 ? "a/\033[2J\377游戏.csv" : "b.csv");

        row->is_launch = i % 2 == 0;
        row->number = row->is_launch ? (unsigned)i / 2 + 1 : 0;
        row->date_s = row->place_s = i == 7 ? INT64_MAX / 2 : (int64_t)(count - i) * 1000;
        if (i % 4 < 2)
            history_row_measure(row, &snapshot);
        else if (i % 4 == 2)
            history_row_refuse(row, "path: no\aframes");
    }
    return history;
}

static struct monitor *monitor_with_a_hitch(void)
{
    struct monitor *monitor = new_monitor();

    add_frames(monitor, 300, 10);
    add_frames(monitor, 1, 90);
    add_frames(monitor, 300, 10);
    return monitor;
}

static void the_history_fits_every_size(void **state)
{
    struct monitor *monitor = monitor_with_a_hitch();
    struct history history = history_of(monitor, 6);
    struct history_list list = {0};
    struct canvas canvas = {.glyphs = GLYPHS_BRAILLE, .has_unicode = true};

    (void)state;
    history_list_reset(&list, &history);
    for (int columns = 1; columns <= CANVAS_COLUMNS_MAX; columns++) {
        const struct history_plan plan = history_plan(&history, columns);

        for (int column = 0, end = HISTORY_MARGIN - 1; column < HISTORY_COLUMN_COUNT; column++) {
            if (plan.columns[column].width == 0) {
                assert_true(columns < (column == HISTORY_NAME ? 130 : 80));
                continue;
            }
            assert_true(plan.columns[column].x > end);
            end = plan.columns[column].x + plan.columns[column].width;
            assert_true(end <= columns - 2);
        }
        for (int rows = 1; rows <= 12; rows++) {
            canvas_reset(&canvas, columns, rows);
            list.lines_in_sight = MAX(rows - LIST_OTHER_ROWS, 0);
            list.line = 5;
            history_list_arrange(&list);
            history_paint((struct area){.canvas = &canvas, .rect = {0, 0, columns, rows}}, &list);
            for (int y = 1; columns > 1 && y < rows - 2; y++)
                assert_int_equal(canvas.cells[(y + 1) * columns - 1].character, U'│');
            if (columns > 2 && rows > LIST_OTHER_ROWS)
                assert_int_equal(canvas.cells[MIN(rows - 3, 7) * columns + 1].style,
                                 STYLE_SELECTED);
        }
    }
    canvas_free(&canvas);
    history_list_free(&list);
    history_free(&history);
    monitor_free(monitor);
}

static void the_cursor_keeps_its_run_and_unknown_figures_sort_last(void **state)
{
    struct monitor *monitor = monitor_with_a_hitch();
    const struct snapshot snapshot = main_snapshot(monitor);
    struct history history = history_of(monitor, 4);
    struct history_list list = {.lines_in_sight = 10};

    (void)state;
    history.rows[0].avg_fps = 200;
    history_list_reset(&list, &history);
    list.order = (struct history_order){HISTORY_AVERAGE, false};
    history_list_arrange(&list);
    assert_memory_equal(list.lines, ((size_t[]){1, 0, 2, 3}), 4 * sizeof(size_t));
    history_list_choose(&list, 1);
    history_row_measure(&history.rows[3], &snapshot);
    history_list_arrange(&list);
    assert_int_equal(list.line, 2);
    assert_int_equal(history_list_row(&list), 0);
    assert_int_equal(history.rows[3].hitch_slices & ~(UINT64_C(3) << 29), 0);
    assert_int_not_equal(history.rows[3].hitch_slices, 0);
    history_remove(&history, 0);
    assert_int_equal(history.rows[2].number, 1);
    history_list_free(&list);
    history_free(&history);
    monitor_free(monitor);
}

static void random_keys_and_clicks_reach_every_screen_at_any_size(void **state)
{
    const struct screen_type *const screens[] = {
        &dashboard_screen,   &help_screen,       &picker_screen,
        &warnings_screen,    &hitch_list_screen, &time_prompt_screen,
        &save_prompt_screen, &history_screen,    &name_prompt_screen};
    struct monitor *monitor = new_monitor();
    struct range range = {.from_ns = NS_PER_S, .to_ns = 9 * NS_PER_S, .monitor = monitor};
    const struct overlay overlay = {"游戏/second.csv", monitor, monitor, -NS_PER_S};
    struct playback playback = {.speed = 1, .whole = monitor, .length_ns = 60 * NS_PER_S};
    struct input_status input = {.state = STATE_LIVE, .label = "test", .waiting = ""};
    struct screen_stack stack;
    struct canvas canvas = {.glyphs = GLYPHS_ASCII};
    struct random random = {15};
    struct monitor *past = monitor_with_a_hitch();
    struct history history = history_of(past, 30);
    struct history_list list = {0};
    unsigned seen = 0, requested = 0, tasks = 0;

    (void)state;
    screen_stack_start(&stack, monitor, (struct display_options){SERIES_AUTOMATIC, LOW_PERCENTILE});
    history_list_reset(&list, &history);
    stack.view.history = &list;
    for (int i = 0; i < 8000; i++) {
        if (i % 500 == 100)
            monitor_event(monitor, &(struct log_event){.kind = EVENT_MARK, .origin = ""});
        if (i % 100 == 0)
            list.filter[0] = '\0';
        list.asks_before_replay = i / 300 % 2 == 0;
        if (list.mode != HISTORY_ASKS_LEAVE)
            list.refusal = i / 300 % 5 == 4 ? "is recording" : NULL;
        input.playback = i / 500 % 4 > 0 ? &playback : NULL;
        playback.range = i / 100 % 2 ? &range : NULL;
        playback.overlay = i / 500 % 4 == 3 ? &overlay : NULL;
        canvas_reset(&canvas, 1 + i * 7 % 131, 1 + i % 41);
        screen_stack_draw(&stack, &canvas, &input);
        for (int cell = 0; cell < canvas.columns * canvas.rows; cell++)
            assert_in_range(canvas.cells[cell].character, ' ', '~');
        for (int step = 0; step < 3; step++) {
            give_random_input(&stack, &canvas, &random, i / 10 % 2 == 0);
            requested |= 1U << stack.request.kind;
            tasks |= 1U << stack.request.task;
            if (stack.request.task == TASK_DELETE)
                assert_true(history.rows[stack.request.rows[0]].is_launch);
            if (stack.request.task == TASK_REPLAY)
                assert_true(list.refusal == NULL && stack.request.rows[0] < history.count);
            stack.request.task = TASK_NONE;
        }
        for (size_t k = 0; k < COUNT_OF(screens); k++)
            seen |= (unsigned)(stack.screens[stack.count - 1].type == screens[k]) << k;
        add_frames(monitor, 1, i % 20 == 0 ? 80 : 10);
    }
    assert_int_equal(seen, (1U << COUNT_OF(screens)) - 1);
    assert_int_equal(requested | 1, (2U << REQUEST_SHIFT) - 1);
    assert_int_equal(tasks, (2U << TASK_DELETE) - 1);
    history_list_free(&list);
    history_free(&history);
    monitor_free(past);
    canvas_free(&canvas);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(mouse_reports_are_read_and_damaged_ones_dropped),
          cmocka_unit_test(times_are_read_as_reports_print_them),
          cmocka_unit_test(the_history_fits_every_size),
          cmocka_unit_test(the_cursor_keeps_its_run_and_unknown_figures_sort_last),
          cmocka_unit_test(random_keys_and_clicks_reach_every_screen_at_any_size))
