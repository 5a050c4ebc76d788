/* The layout at every size, and what the panes draw, without a terminal. */
#include <stdlib.h>
#include <string.h>

#include "tests/unit/support.h"
#include "tui/screens/screen.h"

static const struct pane *named(const char *name)
{
    const struct pane *pane = pane_named(span_of(name));

    assert_non_null(pane);
    return pane;
}

static int height_of(const struct layout *layout, const char *name)
{
    return layout->rects[named(name) - panes].height;
}

static void check_layout(struct layout_request request)
{
    const struct layout layout = layout_plan(request);
    const struct rect *rects = layout.rects;
    int covered = 0;

    for (const struct rect *a = rects; a < rects + pane_count; a++) {
        if (a->height == 0)
            continue;
        covered += a->width * a->height;
        assert_int_equal(request.hidden_panes & pane_bit(&panes[a - rects]), 0);
        assert_true(a->x >= 0 && a->y >= 0 && a->width >= 17 && a->height > 0 &&
                    a->x + a->width <= request.columns && a->y + a->height <= request.rows);
        for (const struct rect *b = rects; b < a; b++)
            assert_true(b->height == 0 || a->x >= b->x + b->width || b->x >= a->x + a->width ||
                        a->y >= b->y + b->height || b->y >= a->y + a->height);
    }
    assert_int_equal(covered, request.columns * request.rows);
    assert_int_equal(height_of(&layout, "status"), 1);
    if (request.alone != NULL) {
        assert_true(rects[request.alone - panes].height >= 2);
        return;
    }
    /* Rate, low and limit are always there in one form or another, and so is the graph. */
    assert_true(height_of(&layout, "summary") > 0 || height_of(&layout, "pair") >= 5 ||
                (height_of(&layout, "rate") >= 5 &&
                 (height_of(&layout, "brief") > 0 || height_of(&layout, "mark") > 0 ||
                  height_of(&layout, "lows") * height_of(&layout, "limit") > 0)));
    assert_true(height_of(&layout, "graph") >= 2);
}

static void panes_tile_every_size(void **state)
{
    const unsigned all = IF_UNPROBED - 1;
    struct random random = {21};

    (void)state;
    for (int columns = 20; columns <= 300; columns++) {
        for (int rows = 5; rows <= 100; rows++) {
            for (int i = 0; i < 8; i++)
                check_layout((struct layout_request){
                    columns, rows, IF_FRAMES | (random_next(&random) & all), .notices = i % 2 * 5});
            check_layout(
                (struct layout_request){columns, rows, all, &panes[PANE_GLANCE], .notices = 1});
            check_layout((struct layout_request){columns, rows, .alone = &panes[PANE_WAITING]});
        }
    }
}

static void the_other_panes_take_the_room_of_hidden_ones(void **state)
{
    unsigned all = 0;

    (void)state;
    for (size_t i = 0; i < pane_count; i++)
        if (panes[i].place == PLACE_LOWER)
            all |= pane_bit(&panes[i]);
    assert_int_not_equal(all, 0);
    for (unsigned hidden = all; hidden != 0; hidden = (hidden - 1) & all)
        for (int columns = 20; columns <= 200; columns++)
            for (int rows = 5; rows <= 60; rows += 3)
                check_layout((struct layout_request){columns, rows,
                                                     IF_FRAMES | (rows % 2 == 0 ? IF_PROBED : 0),
                                                     .hidden_panes = hidden});
}

static void the_usual_terminal_has_every_pane(void **state)
{
    static const char *const wanted[] = {"rate",     "lows",         "limit",   "graph",
                                         "trends",   "distribution", "hitches", "notices",
                                         "timeline", "progress",     "hints"};
    const struct layout layout =
        layout_plan((struct layout_request){80, 24, IF_FRAMES | IF_REPLAY, .notices = 1});

    (void)state;
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_true(height_of(&layout, wanted[i]) > 0);
}

static const struct input_status input = {
    .state = STATE_LIVE, .label = "test", .waiting = "Waiting."};

/* The picture as text. It lasts until the next call. */
static const char *paint_input(const struct input_status *status, struct screen_stack *stack,
                               enum glyphs glyphs, int columns, int rows)
{
    static char text[4 * 301 * 100];
    struct canvas canvas = {.glyphs = glyphs, .has_unicode = glyphs != GLYPHS_ASCII};
    size_t used = 0;

    canvas_reset(&canvas, columns, rows);
    screen_stack_draw(stack, &canvas, status);
    for (int i = 0; i < columns * rows; i++) {
        used += text_encode(text + used, canvas.cells[i].character);
        if (i % columns == columns - 1)
            text[used++] = '\n';
    }
    text[used] = '\0';
    canvas_free(&canvas);
    return text;
}

static const char *paint(struct screen_stack *stack, enum glyphs glyphs, int columns, int rows)
{
    return paint_input(&input, stack, glyphs, columns, rows);
}

static struct screen_stack usual_stack(struct monitor *monitor)
{
    struct screen_stack stack;

    screen_stack_start(&stack, monitor, (struct display_options){SERIES_AUTOMATIC, LOW_PERCENTILE});
    return stack;
}

static void every_size_shows_low_and_limit(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    for (int i = 0; i < 2000; i++)
        add_frame(monitor, frame_of(i % 20 == 0 ? 13 : 8, 8.2));
    for (int columns = 20; columns <= 300; columns += 1 + columns / 30) {
        for (int rows = 5; rows <= 100; rows += 1 + rows / 12) {
            const char *text = paint(&stack, (enum glyphs)((columns + rows) % 3), columns, rows);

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
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    for (int i = 0; i < 3000; i++) {
        screen_stack_act(&stack, (enum action)(random_next(&random) % ACTION_REDRAW));
        for (const char *c = paint(&stack, GLYPHS_ASCII, 1 + i % 101, 1 + i % 31); *c != '\0'; c++)
            assert_true(*c == '\n' || (*c >= ' ' && *c < 0x7F));
        if (i % 100 == 99)
            monitor_add(monitor, &id, &frame);
    }
    monitor_free(monitor);
}

static void one_huge_frame_is_flagged_and_flattens_nothing(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    add_frames(monitor, 2000, 10);
    add_frames(monitor, 1, 84);
    add_frames(monitor, 1200, 10);
    stack.view.options.alone = named("graph");
    assert_string_equal(paint(&stack, GLYPHS_ASCII, 37, 9),
                        " game.exe - sent to screen    * live \n"
                        "+ Frame time, ms -------- last 30 s +\n"
                        "|  30+                 ^84          |\n"
                        "|    |                 #            |\n"
                        "|    |                 #            |\n"
                        "|    |                 #            |\n"
                        "|  10+##############################|\n"
                        "|   0+##############################|\n"
                        "+-----------------+0:15----------+--+\n");
    monitor_free(monitor);
}

static void a_mark_leaves_a_hitchs_label_whole(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    add_frames(monitor, 2000, 10);
    add_frames(monitor, 1, 84);
    add_frames(monitor, 100, 10);
    monitor_event(monitor, &(struct log_event){.kind = EVENT_MARK, .origin = ""});
    add_frames(monitor, 1100, 10);
    stack.view.options.alone = named("graph");

    const char *text = paint(&stack, GLYPHS_BRAILLE, 37, 9);
    assert_non_null(strstr(text, "▲84"));
    assert_non_null(strstr(text, "◆"));
    monitor_free(monitor);
}

static void flags_that_touch_are_labelled_with_their_worst_frame(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    add_frames(monitor, 2000, 10);
    add_frames(monitor, 1, 900);
    add_frames(monitor, 2, 300);
    add_frames(monitor, 1000, 10);
    stack.view.options.alone = named("graph");
    assert_non_null(strstr(paint(&stack, GLYPHS_BRAILLE, 160, 9), "▲▲900"));
    monitor_free(monitor);
}

static void the_dotted_line_is_at_the_cap_that_was_found(void **state)
{
    static const int caps_fps[] = {30, 60, 90, 144};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(caps_fps); i++) {
        struct monitor *monitor = new_monitor();
        struct screen_stack stack = usual_stack(monitor);
        const struct short_text line = format_short("line: %d FPS", caps_fps[i]);

        for (int frame = 0; frame < 40 * caps_fps[i]; frame++)
            add_frame(monitor, frame_of(1000.0 / caps_fps[i], 3));
        assert_non_null(strstr(paint(&stack, GLYPHS_ASCII, 80, 24), line.text));
        /* It stays there while the game falls short of it. */
        for (int frame = 0; frame < 4 * caps_fps[i]; frame++)
            add_frame(monitor,
                      frame_of((1300.0 + frame % 7 * 50) / caps_fps[i], 1300.0 / caps_fps[i]));
        assert_non_null(strstr(paint(&stack, GLYPHS_ASCII, 80, 24), line.text));
        monitor_free(monitor);
    }
}

static void the_whole_run_shows_the_rate_where_every_column_has_a_hitch(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    for (int i = 0; i < 400; i++) {
        add_frames(monitor, i < 200 ? 500 : 300, i < 200 ? 10 : 16.6);
        add_frames(monitor, 1, 90);
    }

    const char *line = strstr(paint(&stack, GLYPHS_BLOCKS, 80, 24), "whole run");
    assert_non_null(strstr(line, "whole run ▃▃▃▃▃▃▃▃▃▃"));
    assert_non_null(strstr(line, "██████████"));
    monitor_free(monitor);
}

static void every_hint_is_a_button_for_its_own_key(void **state)
{
    (void)state;
    for (const struct binding *each = bindings; each < bindings + binding_count; each++) {
        if (each->hint == NULL)
            continue;
        assert_int_equal(keys_named(each->name, 0), each->key);
        assert_int_equal(keys_named(each->name, strlen(each->name) + 1), each->key);
        if (strchr(each->name, '/') != NULL)
            assert_int_equal(
                keys_action(keys_named(each->name, strlen(each->name) - 1), each->scopes),
                each->action == ACTION_HITCH_ON ? ACTION_HITCH_BACK : each->action + 1);
    }
    assert_int_equal(keys_named("/", 0), '/');
}

static void a_trend_without_data_is_left_out(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);
    struct frame frame = frame_of(10, NAN);

    (void)state;
    frame_set(&frame, VALUE_GPU_LOAD_PCT, 0);
    frame_set(&frame, VALUE_GPU_TEMP_C, 0);
    frame_set(&frame, VALUE_CPU_TEMP_C, 61);
    for (int i = 0; i < 500; i++)
        add_frame(monitor, frame);
    stack.view.options.alone = named("trends");

    const char *text = paint(&stack, GLYPHS_BRAILLE, 80, 24);
    assert_non_null(strstr(text, "61 °C"));
    assert_null(strstr(text, "GPU"));
    monitor_free(monitor);
}

static void an_unknown_low_of_an_overlay_is_not_called_approximate(void **state)
{
    struct monitor *monitor = new_monitor();
    const struct overlay overlay = {"second", monitor, monitor, 0};
    const struct playback playback = {.speed = 1, .whole = monitor, .overlay = &overlay};
    const struct input_status replay = {
        .state = STATE_LIVE, .label = "first", .playback = &playback};
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    decode(monitor_sink(monitor), read_fixture("mangohud-sampled.csv"), 0);

    const char *text = paint_input(&replay, &stack, GLYPHS_ASCII, 80, 24);
    assert_non_null(strstr(text, "93.6  unknown"));
    monitor_free(monitor);
}

static void every_pane_has_a_row_and_zoom_visits_those_that_allow_it(void **state)
{
    static const char *const zoomed[] = {"graph", "trends", "distribution", "hitches"};
    const struct pane *alone = NULL;

    (void)state;
    for (const struct pane *pane = panes; pane < panes + pane_count; pane++) {
        assert_ptr_equal(named(pane->name), pane);
        assert_true(pane->paint != NULL);
        assert_int_equal(pane->place == PLACE_LOWER, pane->least_columns > 0);
        for (const struct pane *other = panes; other < pane; other++)
            assert_true(pane->zoom_rank == 0 || pane->zoom_rank != other->zoom_rank);
    }
    for (size_t i = 0; i < COUNT_OF(zoomed); i++) {
        alone = pane_next_zoomed(alone, 0);
        assert_ptr_equal(alone, named(zoomed[i]));
    }
    assert_ptr_equal(pane_next_zoomed(alone, 0), named("details"));
    assert_ptr_equal(pane_next_zoomed(alone, IF_PROBED), named("threads"));
    for (size_t i = 0; alone != NULL && i < pane_count; i++)
        alone = pane_next_zoomed(alone, IF_PROBED);
    assert_null(alone);
    assert_ptr_equal(pane_next_zoomed(&panes[PANE_GLANCE], 0), named("graph"));
}

static void actions_open_and_close_screens(void **state)
{
    static const struct {
        const struct screen_type *top;
        enum action action;
        bool goes_on;
    } steps[] = {
        {&help_screen, ACTION_HELP, true},       {&help_screen, ACTION_ZOOM_IN, false},
        {&help_screen, ACTION_REDRAW, true},     {&help_screen, ACTION_HELP, false},
        {&dashboard_screen, ACTION_HELP, false}, {&warnings_screen, ACTION_WARNINGS, true},
        {&picker_screen, ACTION_PICK, true},     {&picker_screen, ACTION_PICK, false},
        {&dashboard_screen, ACTION_BACK, false}, {&dashboard_screen, ACTION_BACK, true},
        {&help_screen, ACTION_HELP, true},       {&dashboard_screen, ACTION_UNIT, true},
    };
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    add_frames(monitor, 200, 10);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_int_equal(screen_stack_act(&stack, steps[i].action), steps[i].goes_on);
        assert_int_equal(stack.count, steps[i].top == &dashboard_screen ? 1 : 2);
        assert_ptr_equal(stack.screens[stack.count - 1].type, steps[i].top);
        assert_int_equal(stack.view.span_ns, 0);
    }
    assert_int_equal(stack.view.options.graph_unit, GRAPH_FPS);
    assert_int_not_equal(monitor->picked_key, 0);
    monitor_free(monitor);
}

static void a_popup_is_drawn_over_its_screen_and_a_full_screen_hides_both(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    add_frames(monitor, 200, 10);
    screen_stack_push(&stack, &help_screen);

    const char *text = paint(&stack, GLYPHS_ASCII, 120, 40);
    assert_non_null(strstr(text, "this help"));
    assert_non_null(strstr(text, "Lows"));
    screen_stack_push(&stack, &dashboard_screen);
    assert_null(strstr(paint(&stack, GLYPHS_ASCII, 120, 40), "this help"));
    assert_true(screen_stack_act(&stack, ACTION_UNIT));
    assert_int_equal(stack.count, 3);
    assert_int_equal(stack.view.options.graph_unit, GRAPH_FPS);
    monitor_free(monitor);
}

static void a_popup_scrolls_no_further_than_its_text(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);

    (void)state;
    add_frames(monitor, 200, 10);
    screen_stack_act(&stack, ACTION_HELP);
    screen_stack_act(&stack, ACTION_HELP);
    for (int i = 0; i < 100; i++)
        screen_stack_act(&stack, ACTION_ZOOM_OUT);
    assert_non_null(strstr(paint(&stack, GLYPHS_ASCII, 40, 8), "Ctrl-L"));
    screen_stack_act(&stack, ACTION_ZOOM_IN);
    assert_null(strstr(paint(&stack, GLYPHS_ASCII, 40, 8), "Ctrl-L"));
    monitor_free(monitor);
}

static void laying_out_draws_nothing_and_painting_changes_nothing(void **state)
{
    struct monitor *monitor = new_monitor();
    struct screen_stack stack = usual_stack(monitor);
    struct canvas canvas = {.has_unicode = true};
    struct random random = {4};

    (void)state;
    for (int i = 0; i < 500; i++) {
        struct render_context context;

        screen_stack_act(&stack, (enum action)(random_next(&random) % ACTION_REDRAW));
        canvas_reset(&canvas, 1 + i % 101, 1 + i % 31);
        render_begin(&context, monitor, &input, &stack.view);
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
          cmocka_unit_test(the_other_panes_take_the_room_of_hidden_ones),
          cmocka_unit_test(laying_out_draws_nothing_and_painting_changes_nothing),
          cmocka_unit_test(panes_tile_every_size),
          cmocka_unit_test(an_unknown_low_of_an_overlay_is_not_called_approximate),
          cmocka_unit_test(the_usual_terminal_has_every_pane),
          cmocka_unit_test(every_size_shows_low_and_limit),
          cmocka_unit_test(any_view_of_any_size_stays_in_ascii_when_it_must),
          cmocka_unit_test(one_huge_frame_is_flagged_and_flattens_nothing),
          cmocka_unit_test(a_mark_leaves_a_hitchs_label_whole),
          cmocka_unit_test(flags_that_touch_are_labelled_with_their_worst_frame),
          cmocka_unit_test(the_dotted_line_is_at_the_cap_that_was_found),
          cmocka_unit_test(the_whole_run_shows_the_rate_where_every_column_has_a_hitch),
          cmocka_unit_test(every_hint_is_a_button_for_its_own_key),
          cmocka_unit_test(a_trend_without_data_is_left_out))
