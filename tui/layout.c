#include "tui/layout.h"

#define BOXES_LEAST_COLUMNS 40
#define BOXES_LEAST_ROWS 8
#define FULL_COLUMNS 80
#define GRAPH_AND_LOWER_ROWS 11

static struct rect take_top(struct rect *rest, int height)
{
    height = MIN(height, rest->height);
    rest->y += height;
    rest->height -= height;
    return (struct rect){rest->x, rest->y - height, rest->width, height};
}

static struct rect take_bottom(struct rect *rest, int height)
{
    height = MIN(height, rest->height);
    rest->height -= height;
    return (struct rect){rest->x, rest->y + rest->height, rest->width, height};
}

/* What a pane asks for in a place, on a screen of so many rows or columns; 0 to be left out. */
static int wished_size(const struct pane *pane, enum pane_place place, int screen,
                       const struct layout_request *request)
{
    if (pane->place != place || !conditions_met(pane->when, request->conditions))
        return 0;
    for (const struct wish *wish = pane->wishes; wish < pane->wishes + WISHES_MAX; wish++) {
        if (screen < wish->from || !conditions_met(wish->when, request->conditions))
            continue;
        if (pane->lists_notices)
            return MIN(wish->size, request->notices);
        /* A share such as a third is stored a little too small. */
        return wish->size + (int)((screen - wish->from) * wish->share + 1e-9);
    }
    return 0;
}

/* Put the panes of a place side by side. Returns the set of those that got room. */
static unsigned fill_row(struct layout *layout, enum pane_place place, struct rect row,
                         const struct layout_request *request)
{
    unsigned placed = 0;

    for (size_t i = 0; i < pane_count; i++) {
        const int width = MIN(wished_size(&panes[i], place, row.width, request), row.width - row.x);

        if (width > 0) {
            layout->rects[i] = (struct rect){row.x, row.y, width, row.height};
            placed |= pane_bit(&panes[i]);
            row.x += width;
        }
    }
    return placed;
}

/* Share the lower row evenly among the panes that are not hidden. Where they do not all fit, those
 * on the right come first. False if none is left. */
static bool refill_lower_row(struct layout *layout, struct rect row,
                             const struct layout_request *request)
{
    size_t shown[PANES_MAX];
    int count = 0, right = row.width, spare = row.width;

    for (size_t i = pane_count; i-- > 0;) {
        if (panes[i].place != PLACE_LOWER)
            continue;
        layout->rects[i] = (struct rect){0};
        if ((request->hidden_panes & pane_bit(&panes[i])) == 0 && panes[i].least_columns <= spare &&
            conditions_met(panes[i].when, request->conditions)) {
            shown[count++] = i;
            spare -= panes[i].least_columns;
        }
    }
    for (int i = 0; i < count; i++) {
        const int width = i + 1 < count ? panes[shown[i]].least_columns + spare / count : right;

        right -= width;
        layout->rects[shown[i]] = (struct rect){right, row.y, width, row.height};
    }
    return count > 0;
}

static int upper_boxes_height(struct rect body)
{
    if (body.height >= 42 && body.width >= 110)
        return 11;
    if (body.height >= 30 && body.width >= FULL_COLUMNS)
        return 9;
    return body.height >= 13 ? 7 : 5;
}

static void plan_body(struct layout *layout, struct rect body, struct layout_request request)
{
    struct rect upper = {0}, lower = {0};

    if (body.width < BOXES_LEAST_COLUMNS || body.height < BOXES_LEAST_ROWS) {
        upper = take_top(&body, body.width < 60 ? 2 : 1);
        request.conditions |= IF_LINE;
    } else if (conditions_met(IF_OVERLAY, request.conditions)) {
        upper = take_top(&body, body.height >= 12 ? 7 : 5);
        request.conditions |= IF_PAIR;
    } else {
        upper = take_top(&body, upper_boxes_height(body));
        request.conditions |= upper.width >= FULL_COLUMNS && upper.height >= 7 ? IF_FULL : IF_BRIEF;
        if (body.height >= GRAPH_AND_LOWER_ROWS)
            lower = take_bottom(&body, clamp_int((2 * body.height + 2) / 5, 5, 26));
    }
    fill_row(layout, PLACE_UPPER, upper, &request);
    if ((fill_row(layout, PLACE_LOWER, lower, &request) & request.hidden_panes) != 0 &&
        !refill_lower_row(layout, lower, &request))
        body.height += lower.height;
    for (size_t i = 0; i < pane_count; i++)
        if (panes[i].place == PLACE_MIDDLE)
            layout->rects[i] = body;
}

struct layout layout_plan(struct layout_request request)
{
    struct rect rest = {0, 0, request.columns, request.rows};
    struct layout layout = {0};

    ASSERT(request.conditions < IF_UNPROBED);
    if (!conditions_met(IF_FRAMES, request.conditions))
        request.alone = &panes[PANE_WAITING];
    if (!conditions_met(IF_PROBED, request.conditions))
        request.conditions |= IF_UNPROBED;
    if (!conditions_met(IF_MARKED, request.conditions))
        request.conditions |= IF_UNMARKED;
    if (request.alone != &panes[PANE_GLANCE])
        request.conditions |= IF_NO_GLANCE;

    for (size_t i = 0; i < pane_count; i++)
        layout.rects[i] =
            take_top(&rest, wished_size(&panes[i], PLACE_HEAD, request.rows, &request));
    for (size_t i = pane_count; i-- > 0;)
        if (panes[i].place == PLACE_FOOT)
            layout.rects[i] =
                take_bottom(&rest, wished_size(&panes[i], PLACE_FOOT, request.rows, &request));
    if (request.alone != NULL)
        layout.rects[request.alone - panes] = rest;
    else
        plan_body(&layout, rest, request);
    return layout;
}
