/* The screen that lists past runs. */
#ifndef FRAMETAIL_TUI_SCREENS_HISTORY_H
#define FRAMETAIL_TUI_SCREENS_HISTORY_H

#include "base/lists.h"
#include "output/run/history_columns.h"
#include "tui/canvas.h"

#define NO_ROW SIZE_MAX
#define HISTORY_FILTER_SIZE 128
/* For the border, the letter of a selected row, and a protected row's star. */
#define HISTORY_MARGIN 3

enum history_mode { HISTORY_CHOOSING, HISTORY_FILTERING, HISTORY_ASKS_DELETE, HISTORY_ASKS_LEAVE };

/*
 * The user's place in the history. It outlasts the screen, so that a replay comes back to it.
 * Rows are known by their places in the history, and lines by theirs in `lines`.
 */
struct history_list {
    const struct history *history;
    uint64_t revision; /* changes when the history has, and is worth drawing again */
    bool is_open;
    bool is_alone;           /* no session lies under it, so leaving it quits */
    bool asks_before_replay; /* that would end a live session */
    const char *refusal;     /* why no replay may be started, or NULL */

    struct history_order order;
    char filter[HISTORY_FILTER_SIZE];
    size_t *lines; /* the rows that pass the filter, in order */
    int count;
    int line, scroll, lines_in_sight;
    size_t chosen;      /* the row that the cursor follows; NO_ROW keeps it on its line */
    size_t selected[2]; /* A and B, or NO_ROW */
    enum history_mode mode;
    char notice[MESSAGE_SIZE]; /* what came of the last key */
};

/* Start at the top of a history, newest first. What was set for the session stays. */
void history_list_reset(struct history_list *list, const struct history *history);
/* Sort and filter again, and find the cursor's line. */
void history_list_arrange(struct history_list *list);
void history_list_choose(struct history_list *list, int line);
/* The row under the cursor, or NO_ROW. */
size_t history_list_row(const struct history_list *list);
bool history_list_is_on_protected(const struct history_list *list);
/* Select a row or let go of it. A third takes the place of the second. */
void history_list_toggle(struct history_list *list, size_t row);
void history_list_free(struct history_list *list);

/* In cells of the screen. A column that has no room has no width. */
struct history_plan {
    struct {
        int x, width;
    } columns[HISTORY_COLUMN_COUNT];
    bool has_full_dates;
};

struct history_plan history_plan(const struct history *history, int screen_width);
void history_paint(struct area area, const struct history_list *list);

#endif
