#include "tui/layout.h"

#define BOXES_LEAST_COLUMNS 40
#define BOXES_LEAST_ROWS 8
#define FULL_COLUMNS 80
#define DETAILS_COLUMNS 140
#define GRAPH_AND_BOTTOM_ROWS 11

static struct rect take_top(struct rect *rest, int height)
{
    height = clamp_int(height, 0, rest->height);
    rest->y += height;
    rest->height -= height;
    return (struct rect){rest->x, rest->y - height, rest->width, height};
}

static struct rect take_bottom(struct rect *rest, int height)
{
    height = clamp_int(height, 0, rest->height);
    rest->height -= height;
    return (struct rect){rest->x, rest->y + rest->height, rest->width, height};
}

static struct rect take_left(struct rect *rest, int width)
{
    rest->x += width;
    rest->width -= width;
    return (struct rect){rest->x - width, rest->y, width, rest->height};
}

static void plan_top(struct rect *panes, struct rect row)
{
    const int columns = row.width;

    if (columns < FULL_COLUMNS || row.height < 7) {
        panes[PANE_RATE] = take_left(&row, columns < 48             ? 17
                                           : columns < FULL_COLUMNS ? 21
                                                                    : columns / 4);
        panes[PANE_BRIEF] = row;
        return;
    }
    const int spare = columns - (columns >= DETAILS_COLUMNS ? 120 : FULL_COLUMNS);
    const int shares = columns >= DETAILS_COLUMNS ? 4 : 3;

    panes[PANE_RATE] = take_left(&row, 21 + spare / shares);
    panes[PANE_LOWS] = take_left(&row, 27 + spare / shares);
    panes[PANE_LIMIT] =
        take_left(&row, columns >= DETAILS_COLUMNS ? 32 + spare / shares : row.width);
    if (row.width > 0)
        panes[PANE_DETAILS] = row;
}

/* The causes need room in the hitch list, and the distribution is hidden to make it. */
static void plan_probed_bottom(struct rect *panes, struct rect row)
{
    const int spare = row.width - (row.width >= DETAILS_COLUMNS ? DETAILS_COLUMNS : FULL_COLUMNS);

    if (row.width >= DETAILS_COLUMNS) {
        panes[PANE_TRENDS] = take_left(&row, 39 + spare * 4 / 10);
        panes[PANE_DISTRIBUTION] = take_left(&row, 25 + spare / 10);
        panes[PANE_THREADS] = take_left(&row, 32 + spare * 2 / 10);
    } else if (spare >= 0) {
        panes[PANE_TRENDS] = take_left(&row, 24 + spare * 4 / 10);
        panes[PANE_THREADS] = take_left(&row, 23 + spare * 3 / 10);
    } else if (row.width >= 56) {
        panes[PANE_THREADS] = take_left(&row, 23 + (row.width - 56) / 2);
    }
    panes[PANE_HITCHES] = row;
}

static void plan_bottom(struct rect *panes, struct rect row)
{
    const int spare = row.width - FULL_COLUMNS;

    if (spare >= 0) {
        panes[PANE_TRENDS] = take_left(&row, 33 + spare * 6 / 10);
        panes[PANE_DISTRIBUTION] = take_left(&row, 21 + spare * 3 / 10);
    } else if (row.width >= 56) {
        panes[PANE_TRENDS] = take_left(&row, row.width - 26);
    }
    panes[PANE_HITCHES] = row;
}

static void plan_body(struct rect *panes, struct rect body, const struct layout_request *request)
{
    if (body.width < BOXES_LEAST_COLUMNS || body.height < BOXES_LEAST_ROWS) {
        panes[PANE_SUMMARY] = take_top(&body, body.width < 60 ? 2 : 1);
    } else if (request->has_overlay) {
        panes[PANE_PAIR] = take_top(&body, body.height >= 12 ? 7 : 5);
    } else {
        const bool is_wide = body.width >= FULL_COLUMNS;

        plan_top(panes, take_top(&body, body.height >= 42 && body.width >= 110 ? 11
                                        : body.height >= 30 && is_wide         ? 9
                                        : body.height >= 13                    ? 7
                                                                               : 5));
        if (body.height >= GRAPH_AND_BOTTOM_ROWS)
            (request->is_probed ? plan_probed_bottom : plan_bottom)(
                panes, take_bottom(&body, clamp_int((2 * body.height + 2) / 5, 5, 26)));
    }
    panes[PANE_GRAPH] = body;
}

struct layout layout_plan(struct layout_request request)
{
    const int rows = request.rows;
    const bool has_figures = request.alone != PANE_WAITING;
    struct rect rest = {0, 0, request.columns, rows};
    struct layout layout = {0};

    layout.panes[PANE_STATUS] = take_top(&rest, rows >= 3);
    layout.panes[PANE_HINTS] = take_bottom(&rest, rows >= 12 && request.alone != PANE_GLANCE);
    layout.panes[PANE_PROGRESS] = take_bottom(&rest, request.is_replay && has_figures && rows >= 6);
    layout.panes[PANE_TIMELINE] =
        take_bottom(&rest, rows >= 16 && has_figures && request.alone != PANE_GLANCE);
    layout.panes[PANE_NOTICES] = take_bottom(&rest, MIN(request.notices, rows >= 36   ? 3
                                                                         : rows >= 28 ? 2
                                                                                      : rows >= 8));
    if (request.has_range && has_figures)
        layout.panes[PANE_RANGE] = take_bottom(&rest, rows >= 20 ? 3 : rows >= 9);
    if (request.has_cursor && has_figures)
        layout.panes[PANE_READOUT] = take_bottom(&rest, rows >= 20 ? 2 : rows >= 7);
    if (request.alone != PANE_NONE)
        layout.panes[request.alone] = rest;
    else
        plan_body(layout.panes, rest, &request);
    return layout;
}

enum pane layout_pane_at(const struct layout *layout, int x, int y)
{
    for (enum pane pane = 0; pane < PANE_COUNT; pane++)
        if (rect_holds(layout->panes[pane], x, y))
            return pane;
    return PANE_NONE;
}
