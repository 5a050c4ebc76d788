/* The layout at every size, and what the panes draw, without a terminal. */
#include <stdlib.h>
#include <string.h>

#include "tests/unit/support.h"
#include "tui/screens/stack.h"

static void check_layout(struct layout_request request)
{
    const struct layout layout = layout_plan(request);
    const struct rect *panes = layout.panes;
    int covered = 0;

    for (const struct rect *a = panes; a < panes + PANE_COUNT; a++) {
        if (a->height == 0)
            continue;
        covered += a->width * a->height;
        assert_true(a->x >= 0 && a->y >= 0 && a->width >= 17 && a->height > 0 &&
                    a->x + a->width <= request.columns && a->y + a->height <= request.rows);
        for (const struct rect *b = panes; b < a; b++)
            assert_true(b->height == 0 || a->x >= b->x + b->width || b->x >= a->x + a->width ||
                        a->y >= b->y + b->height || b->y >= a->y + a->height);
    }
    assert_int_equal(covered, request.columns * request.rows);
    assert_int_equal(panes[PANE_STATUS].height, 1);
    if (request.alone != PANE_NONE) {
        assert_true(panes[request.alone].height >= 2);
        return;
    }
    /* Rate, low and limit are always there in one form or another, and so is the graph. */
    assert_true(
        panes[PANE_SUMMARY].height > 0 || panes[PANE_PAIR].height >= 5 ||
        (panes[PANE_RATE].height >= 5 &&
         (panes[PANE_BRIEF].height > 0 || panes[PANE_LOWS].height * panes[PANE_LIMIT].height > 0)));
    assert_true(panes[PANE_GRAPH].height >= 2);
}

static void panes_tile_every_size(void **state)
{
    (void)state;
    for (int columns = 20; columns <= 300; columns++) {
        for (int rows = 5; rows <= 100; rows++) {
            for (int extras = 0; extras < 24; extras++)
                check_layout((struct layout_request){
                    columns, rows, PANE_NONE, extras % 2 * 5, extras % 6 >= 2, extras % 6 >= 4,
                    extras % 12 >= 6, extras >= 12 && extras % 6 >= 2, extras >= 18});
            check_layout((struct layout_request){columns, rows, PANE_GLANCE, 1, true, true, true,
                                                 true, true});
            check_layout((struct layout_request){columns, rows, PANE_WAITING, 0, false, false,
                                                 false, false, false});
        }
    }
}

static void the_usual_terminal_has_every_pane(void **state)
{
    static const enum pane wanted[] = {PANE_RATE,     PANE_LOWS,         PANE_LIMIT,   PANE_GRAPH,
                                       PANE_TRENDS,   PANE_DISTRIBUTION, PANE_HITCHES, PANE_NOTICES,
                                       PANE_TIMELINE, PANE_PROGRESS,     PANE_HINTS};
    const struct layout layout = layout_plan(
        (struct layout_request){80, 24, PANE_NONE, 1, true, false, false, false, false});

    (void)state;
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_true(layout.panes[wanted[i]].height > 0);
}

static const struct input_status input = {
    .state = STATE_LIVE, .label = "test", .waiting = "Waiting."};

/* The picture as text. It lasts until the next call. */
static const char *paint(const struct monitor *monitor, struct screen_stack *stack,
                         enum glyphs glyphs, int columns, int rows)
{
    static char text[4 * 301 * 100];
    struct canvas canvas = {.glyphs = glyphs, .has_unicode = glyphs != GLYPHS_ASCII};
    size_t used = 0;

    canvas_reset(&canvas, columns, rows);
    screen_stack_draw(stack, &canvas, monitor, &input, false);
    for (int i = 0; i < columns * rows; i++) {
        used += text_encode(text + used, canvas.cells[i].character);
        if (i % columns == columns - 1)
            text[used++] = '\n';
    }
    text[used] = '\0';
    canvas_free(&canvas);
    return text;
}

static struct screen_stack usual_stack(void)
{
    struct screen_stack stack;

    screen_stack_start(&stack, (struct display_options){SERIES_AUTOMATIC, LOW_PERCENTILE});
    return stack;
}

static void every_size_shows_low_and_limit(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();

    (void)state;
    for (int i = 0; i < 2000; i++)
        add_frame(monitor, frame_of(i % 20 == 0 ? 13 : 8, 8.2));
    for (int columns = 20; columns <= 300; columns += 1 + columns / 30) {
        for (int rows = 5; rows <= 100; rows += 1 + rows / 12) {
            const char *text =
                paint(monitor, &stack, (enum glyphs)((columns + rows) % 3), columns, rows);

            assert_true(strstr(text, " 76.9") != NULL || strstr(text, " 77") != NULL);
            assert_non_null(strstr(text, "GPU-bound"));
            assert_null(strstr(text, "nan"));
        }
    }
    monitor_free(monitor);
}

static void any_view_of_any_size_stays_in_ascii_when_it_must(void **state)
{
    struct monitor *monitor = new_monitor();
    const struct stream_id id = id_of("游戏.exe", 1);
    const struct frame frame = frame_of(4000, 10);
    struct random random = {9};
    struct screen_stack stack = usual_stack();

    (void)state;
    for (int i = 0; i < 3000; i++) {
        screen_stack_act(&stack, monitor, (enum action)(random_next(&random) % ACTION_REDRAW));
        for (const char *c = paint(monitor, &stack, GLYPHS_ASCII, 1 + i % 101, 1 + i % 31);
             *c != '\0'; c++)
            assert_true(*c == '\n' || (*c >= ' ' && *c < 0x7F));
        if (i % 100 == 99)
            monitor_add(monitor, &id, &frame);
    }
    monitor_free(monitor);
}

static void one_huge_frame_is_marked_and_flattens_nothing(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();

    (void)state;
    add_frames(monitor, 2000, 10);
    add_frames(monitor, 1, 84);
    add_frames(monitor, 1200, 10);
    stack.view.alone = PANE_GRAPH;
    assert_string_equal(paint(monitor, &stack, GLYPHS_ASCII, 37, 9),
                        " game.exe - presented         * live \n"
                        "+ Frame time, ms -------- last 30 s +\n"
                        "|  30+                 ^84          |\n"
                        "|    |                 #            |\n"
                        "|16.7+-----------------#------------|\n"
                        "|    |                 #            |\n"
                        "|    |##############################|\n"
                        "|   0+##############################|\n"
                        "+-----------------+0:15----------+--+\n");
    monitor_free(monitor);
}

static void a_trend_without_data_is_left_out(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();
    struct frame frame = frame_of(10, NAN);

    (void)state;
    frame_set(&frame, VALUE_GPU_LOAD_PCT, 0);
    frame_set(&frame, VALUE_GPU_TEMP_C, 0);
    frame_set(&frame, VALUE_CPU_TEMP_C, 61);
    for (int i = 0; i < 500; i++)
        add_frame(monitor, frame);
    stack.view.alone = PANE_TRENDS;

    const char *text = paint(monitor, &stack, GLYPHS_BRAILLE, 80, 24);
    assert_non_null(strstr(text, "61 °C"));
    assert_null(strstr(text, "GPU"));
    monitor_free(monitor);
}

static void every_pane_has_a_row_and_zoom_visits_those_that_allow_it(void **state)
{
    static const enum pane zoomed[] = {PANE_GRAPH,   PANE_TRENDS,  PANE_DISTRIBUTION,
                                       PANE_HITCHES, PANE_DETAILS, PANE_NONE};
    enum pane alone = PANE_NONE;

    (void)state;
    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        assert_true(pane_info[pane].name != NULL && pane_info[pane].paint != NULL);
        for (enum pane other = 0; other < pane; other++)
            assert_string_not_equal(pane_info[pane].name, pane_info[other].name);
    }
    for (size_t i = 0; i < COUNT_OF(zoomed); i++) {
        alone = pane_next_zoomed(alone, false);
        assert_int_equal(alone, zoomed[i]);
    }
    assert_int_equal(pane_next_zoomed(PANE_GLANCE, false), PANE_GRAPH);
    assert_int_equal(pane_next_zoomed(PANE_HITCHES, true), PANE_THREADS);
}

static void actions_open_and_close_screens(void **state)
{
    static const struct {
        const struct screen_type *top;
        enum action action;
        bool goes_on;
    } steps[] = {
        {&help_screen, ACTION_HELP, true},         {&help_screen, ACTION_ZOOM_IN, false},
        {&help_screen, ACTION_REDRAW, true},       {&dashboard_screen, ACTION_HELP, false},
        {&warnings_screen, ACTION_WARNINGS, true}, {&picker_screen, ACTION_PICK, true},
        {&picker_screen, ACTION_PICK, false},      {&dashboard_screen, ACTION_BACK, false},
        {&dashboard_screen, ACTION_BACK, true},    {&help_screen, ACTION_HELP, true},
        {&dashboard_screen, ACTION_UNIT, true},
    };
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();

    (void)state;
    add_frames(monitor, 200, 10);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_int_equal(screen_stack_act(&stack, monitor, steps[i].action), steps[i].goes_on);
        assert_int_equal(stack.count, steps[i].top == &dashboard_screen ? 1 : 2);
        assert_ptr_equal(stack.screens[stack.count - 1].type, steps[i].top);
        assert_int_equal(stack.view.span_ns, 0);
    }
    assert_int_equal(stack.view.options.graph_unit, GRAPH_FPS);
    assert_int_not_equal(monitor->stream_table.picked_key, 0);
    monitor_free(monitor);
}

static void a_popup_is_drawn_over_its_screen_and_a_full_screen_hides_both(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();

    (void)state;
    add_frames(monitor, 200, 10);
    screen_stack_push(&stack, &help_screen);

    const char *text = paint(monitor, &stack, GLYPHS_ASCII, 120, 40);
    assert_non_null(strstr(text, "this help"));
    assert_non_null(strstr(text, "Lows"));
    screen_stack_push(&stack, &dashboard_screen);
    assert_null(strstr(paint(monitor, &stack, GLYPHS_ASCII, 120, 40), "this help"));
    assert_true(screen_stack_act(&stack, monitor, ACTION_UNIT));
    assert_int_equal(stack.count, 3);
    assert_int_equal(stack.view.options.graph_unit, GRAPH_FPS);
    monitor_free(monitor);
}

static void a_popup_scrolls_no_further_than_its_text(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();

    (void)state;
    screen_stack_act(&stack, monitor, ACTION_HELP);
    for (int i = 0; i < 100; i++)
        screen_stack_act(&stack, monitor, ACTION_ZOOM_OUT);
    assert_non_null(strstr(paint(monitor, &stack, GLYPHS_ASCII, 40, 8), "Ctrl-L"));
    screen_stack_act(&stack, monitor, ACTION_ZOOM_IN);
    assert_null(strstr(paint(monitor, &stack, GLYPHS_ASCII, 40, 8), "Ctrl-L"));
    monitor_free(monitor);
}

/* What the stack has where a word stands in a picture of 80 by 24. */
static struct screen_hit hit_word(const struct monitor *monitor, struct screen_stack *stack,
                                  const char *word)
{
    const char *text = paint(monitor, stack, GLYPHS_ASCII, 80, 24), *found = strstr(text, word);

    assert_non_null(found);
    return screen_stack_hit(stack, (int)(found - text) % 81, (int)(found - text) / 81);
}

static void the_kept_layout_says_what_holds_a_cell(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();

    (void)state;
    assert_null(screen_stack_hit(&stack, 0, 0).screen);
    assert_int_equal(hit_word(monitor, &stack, "Waiting.").pane, PANE_WAITING);
    add_frames(monitor, 200, 10);
    assert_int_equal(hit_word(monitor, &stack, "Frame time").pane, PANE_GRAPH);
    assert_int_equal(hit_word(monitor, &stack, "Hitches").pane, PANE_HITCHES);
    assert_int_equal(screen_stack_hit(&stack, 79, 23).pane, PANE_HINTS);
    assert_null(screen_stack_hit(&stack, 80, 23).screen);
    assert_null(screen_stack_hit(&stack, 79, 24).screen);
    screen_stack_act(&stack, monitor, ACTION_HELP);

    const struct screen_hit hit = hit_word(monitor, &stack, "this help");
    assert_ptr_equal(hit.screen, &stack.screens[1]);
    assert_int_equal(hit.pane, PANE_NONE);
    assert_int_equal(screen_stack_hit(&stack, 0, 0).pane, PANE_STATUS);
    monitor_free(monitor);
}

static void laying_out_draws_nothing_and_painting_changes_nothing(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack();
    struct canvas canvas = {.has_unicode = true};
    struct random random = {4};

    (void)state;
    for (int i = 0; i < 500; i++) {
        struct render_context context;

        screen_stack_act(&stack, monitor, (enum action)(random_next(&random) % ACTION_REDRAW));
        canvas_reset(&canvas, 1 + i % 101, 1 + i % 31);
        render_begin(&context, monitor, &input, &stack.view, false);
        screen_stack_lay_out(&stack, &canvas, &context);
        for (int cell = 0; cell < canvas.columns * canvas.rows; cell++)
            assert_int_equal(canvas.cells[cell].character, ' ');

        void *before = memory_copy(&stack, 1, sizeof stack);
        screen_stack_paint(&stack, &canvas, &context);
        assert_memory_equal(before, &stack, sizeof stack);
        free(before);
        render_end(&context);
        add_frames(monitor, 10, 1 + i % 40);
    }
    canvas_free(&canvas);
    monitor_free(monitor);
}

RUN_TESTS(cmocka_unit_test(every_pane_has_a_row_and_zoom_visits_those_that_allow_it),
          cmocka_unit_test(actions_open_and_close_screens),
          cmocka_unit_test(a_popup_is_drawn_over_its_screen_and_a_full_screen_hides_both),
          cmocka_unit_test(a_popup_scrolls_no_further_than_its_text),
          cmocka_unit_test(the_kept_layout_says_what_holds_a_cell),
          cmocka_unit_test(laying_out_draws_nothing_and_painting_changes_nothing),
          cmocka_unit_test(panes_tile_every_size),
          cmocka_unit_test(the_usual_terminal_has_every_pane),
          cmocka_unit_test(every_size_shows_low_and_limit),
          cmocka_unit_test(any_view_of_any_size_stays_in_ascii_when_it_must),
          cmocka_unit_test(one_huge_frame_is_marked_and_flattens_nothing),
          cmocka_unit_test(a_trend_without_data_is_left_out))
