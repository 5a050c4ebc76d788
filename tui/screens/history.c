#include "tui/screens/history.h"

#include "tui/screens/screen.h"

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    (void)screen, (void)context;
    view->history->lines_in_sight = MAX(area.rect.height - LIST_OTHER_ROWS, 0);
    history_list_arrange(view->history);
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    (void)screen;
    history_paint(area, context->view->history);
}

static void go_to_top(struct history_list *list)
{
    list->chosen = NO_ROW;
    list->line = 0;
    history_list_arrange(list);
}

/* Sorting by the same column again reverses it. */
static void sort_by(struct history_list *list, enum history_column column)
{
    list->order = (struct history_order){column, column == list->order.column
                                                     ? !list->order.is_descending
                                                     : history_columns[column].starts_descending};
    go_to_top(list);
}

static void sort_by_next(const struct screen *screen, struct history_list *list, int step)
{
    const struct history_plan plan = history_plan(list->history, screen->rect.width);
    int column = (int)list->order.column;

    do
        column = (column + step + HISTORY_COLUMN_COUNT) % HISTORY_COLUMN_COUNT;
    while (plan.columns[column].width == 0 && column != (int)list->order.column);
    sort_by(list, (enum history_column)column);
}

/* The two that are selected, or else the one under the cursor. */
static struct request replay_request(const struct history_list *list)
{
    const bool is_pair = list->selected[1] != NO_ROW;

    return (struct request){
        .task = TASK_REPLAY,
        .rows = {is_pair ? list->selected[0] : list->chosen, list->selected[1]}};
}

static void ask_for_replay(struct screen_stack *stack, struct history_list *list)
{
    history_list_choose(list, list->line);

    const struct request request = replay_request(list);
    if (request.rows[0] == NO_ROW)
        return;
    for (size_t i = 0; i < COUNT_OF(request.rows) && request.rows[i] != NO_ROW; i++) {
        const struct history_row *row = &list->history->rows[request.rows[i]];

        if (row->state == HISTORY_UNREADABLE)
            text_format(list->notice, sizeof list->notice, "%s: %s", text_base_name(row->name),
                        row->reason);
    }
    if (list->notice[0] != '\0')
        return;
    if (list->refusal != NULL)
        text_format(list->notice, sizeof list->notice,
                    "A replay would end this session, which %s. Run \"frametail history\" in "
                    "another terminal.",
                    list->refusal);
    else if (list->asks_before_replay)
        list->mode = HISTORY_ASKS_LEAVE;
    else
        stack->request = request;
}

static void ask_to_delete(struct history_list *list)
{
    history_list_choose(list, list->line);
    if (list->chosen == NO_ROW)
        return;
    if (history_list_is_on_protected(list))
        text_format(list->notice, sizeof list->notice,
                    "This launch is protected. The key p lifts the protection.");
    else if (list->history->rows[list->chosen].is_launch)
        list->mode = HISTORY_ASKS_DELETE;
    else
        text_format(list->notice, sizeof list->notice,
                    "Only launches of \"frametail run\" can be deleted here.");
}

static void ask_to_protect(struct screen_stack *stack, struct history_list *list)
{
    history_list_choose(list, list->line);
    if (list->chosen == NO_ROW)
        return;
    if (list->history->rows[list->chosen].is_launch)
        stack->request = (struct request){.task = TASK_PROTECT, .rows = {list->chosen, NO_ROW}};
    else
        text_format(list->notice, sizeof list->notice,
                    "Only launches need protection. Other logs are never removed.");
}

static void answer(struct screen_stack *stack, struct history_list *list, bool is_yes)
{
    if (is_yes && list->mode == HISTORY_ASKS_LEAVE)
        stack->request = replay_request(list);
    else if (is_yes)
        stack->request = (struct request){.task = TASK_DELETE, .rows = {list->chosen, NO_ROW}};
    list->mode = HISTORY_CHOOSING;
}

static void type_filter(struct history_list *list, int pressed)
{
    if (pressed == INPUT_ENTER || pressed == INPUT_ESCAPE)
        list->mode = HISTORY_CHOOSING;
    if (pressed == INPUT_ESCAPE)
        list->filter[0] = '\0';
    if (typing_key(list->filter, sizeof list->filter, pressed) || pressed == INPUT_ESCAPE)
        go_to_top(list);
}

/* Take back the filter, or else the selection. False if there was neither. */
static bool take_back(struct history_list *list)
{
    if (list->filter[0] != '\0') {
        history_list_choose(list, list->line);
        list->filter[0] = '\0';
        history_list_arrange(list);
        return true;
    }

    const bool had_selection = list->selected[0] != NO_ROW;
    list->selected[0] = list->selected[1] = NO_ROW;
    return had_selection;
}

static bool key(struct screen_stack *stack, struct screen *screen, int pressed)
{
    struct history_list *list = stack->view.history;
    const int moved = list_move(list->line, list->count, MAX(list->lines_in_sight, 1), pressed);
    const bool had_notice = list->notice[0] != '\0';

    list->notice[0] = '\0';
    if (list->mode >= HISTORY_ASKS_DELETE)
        answer(stack, list, pressed == 'y');
    else if (list->mode == HISTORY_FILTERING && pressed <= UINT8_MAX)
        type_filter(list, pressed);
    else if (moved >= 0)
        history_list_choose(list, moved);
    else if (pressed == 's' || pressed == INPUT_RIGHT || pressed == INPUT_LEFT)
        sort_by_next(screen, list, pressed == INPUT_LEFT ? -1 : 1);
    else if (pressed == 'r')
        sort_by(list, list->order.column);
    else if (pressed == '/')
        list->mode = HISTORY_FILTERING;
    else if (pressed == ' ' && list->count > 0)
        history_list_toggle(list, history_list_row(list));
    else if (pressed == 'd')
        ask_to_delete(list);
    else if (pressed == 'p')
        ask_to_protect(stack, list);
    else if (pressed == INPUT_ENTER && !had_notice)
        ask_for_replay(stack, list);
    else if (pressed != INPUT_ENTER)
        return pressed == INPUT_ESCAPE && (had_notice || take_back(list));
    return true;
}

static bool act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    struct history_list *list = stack->view.history;
    const bool closes = !list->is_alone && (action == ACTION_QUIT || action == ACTION_BACK ||
                                            action == ACTION_HISTORY);

    list->is_open = !closes;
    if (closes)
        screen_stack_close(stack, screen);
    return action != ACTION_REDRAW && action != ACTION_MOUSE && (action != ACTION_QUIT || closes);
}

/* A click on a heading sorts. One on a line chooses it, and replays it if it was chosen already;
 * in the margin, it selects the line. */
static void click(struct screen_stack *stack, const struct screen *screen, struct mouse event)
{
    struct history_list *list = stack->view.history;
    const struct history_plan plan = history_plan(list->history, screen->rect.width);
    const int y = event.y - LIST_FIRST_ROW, line = list->scroll + y;

    for (enum history_column column = 0; y == -1 && column < HISTORY_COLUMN_COUNT; column++)
        if (plan.columns[column].width > 0 && event.x >= plan.columns[column].x - 1 &&
            event.x < plan.columns[column].x + plan.columns[column].width)
            sort_by(list, column);
    if (y < 0 || y >= list->lines_in_sight || line >= list->count)
        return;
    if (event.x < HISTORY_MARGIN)
        history_list_toggle(list, list->lines[line]);
    else if (line == list->line)
        ask_for_replay(stack, list);
    history_list_choose(list, line);
}

static enum action mouse(struct screen_stack *stack, struct screen *screen, struct mouse event)
{
    struct history_list *list = stack->view.history;
    const bool is_covered = list->mode >= HISTORY_ASKS_DELETE || list->notice[0] != '\0';
    const int moved = list_wheel(list->line, list->count, event);

    if (event.kind == MOUSE_PRESS) {
        list->mode = HISTORY_CHOOSING;
        list->notice[0] = '\0';
    }
    if (!is_covered && moved >= 0)
        history_list_choose(list, moved);
    else if (!is_covered && event.kind == MOUSE_PRESS)
        click(stack, screen, event);
    return ACTION_NONE;
}

const struct screen_type history_screen = {.opener = ACTION_HISTORY,
                                           .lay_out = lay_out,
                                           .paint = paint,
                                           .act = act,
                                           .key = key,
                                           .mouse = mouse};
