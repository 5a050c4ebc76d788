/* The user's place in the history. */
#include <stdlib.h>

#include "tui/screens/history.h"
#include "tui/screens/screen.h"

void history_list_reset(struct history_list *list, const struct history *history)
{
    list->history = history;
    list->revision++;
    list->order = HISTORY_NEWEST_FIRST;
    list->filter[0] = list->notice[0] = '\0';
    list->count = list->line = list->scroll = 0;
    list->chosen = list->selected[0] = list->selected[1] = NO_ROW;
    list->mode = HISTORY_CHOOSING;
}

void history_list_arrange(struct history_list *list)
{
    size_t count = 0;

    free(list->lines);
    list->lines = history_arrange(list->history, list->order, list->filter, &count);
    list->count = (int)MIN(count, INT32_MAX / 2);
    for (int line = 0; line < list->count; line++) {
        if (list->lines[line] != list->chosen)
            continue;
        /* The cursor stays where it is on the screen while rows come in above it. */
        list->scroll += line - list->line;
        list->line = line;
    }
    list->line = clamp_int(list->line, 0, list->count - 1);
    list->scroll = list_scroll(list->scroll, list->line, list->count, MAX(list->lines_in_sight, 1));
}

void history_list_choose(struct history_list *list, int line)
{
    list->line = line;
    list->chosen = history_list_row(list);
}

size_t history_list_row(const struct history_list *list)
{
    return list->line < list->count ? list->lines[list->line] : NO_ROW;
}

bool history_list_is_on_protected(const struct history_list *list)
{
    const size_t row = history_list_row(list);

    return row != NO_ROW && list->history->rows[row].is_protected;
}

void history_list_toggle(struct history_list *list, size_t row)
{
    size_t *selected = list->selected;

    if (row == selected[0]) {
        selected[0] = selected[1];
        selected[1] = NO_ROW;
    } else if (row == selected[1]) {
        selected[1] = NO_ROW;
    } else {
        selected[selected[0] != NO_ROW] = row;
    }
}

void history_list_free(struct history_list *list)
{
    free(list->lines);
}
