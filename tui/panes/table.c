#include "tui/panes/table.h"

#define REST CANVAS_COLUMNS_MAX

pane_preparer prepare_glance, prepare_graph, prepare_hitches, prepare_track;
pane_painter paint_waiting, paint_glance, paint_status, paint_summary, paint_pair, paint_rate,
    paint_effect, paint_brief, paint_lows, paint_limit, paint_details, paint_graph, paint_trends,
    paint_distribution, paint_threads, paint_hitches, paint_readout, paint_range, paint_notices,
    paint_sections, paint_timeline, paint_progress, paint_hints;

/* In their order on the screen: from top to bottom, and from left to right. */
const struct pane panes[] = {
    [PANE_WAITING] = {.name = "waiting", .paint = paint_waiting, .stays_bright = true},
    [PANE_GLANCE] = {.name = "glance",
                     .prepare = prepare_glance,
                     .paint = paint_glance,
                     .can_fill = true},
    {.name = "status",
     .paint = paint_status,
     .place = PLACE_HEAD,
     .wishes = {{ALWAYS, 3, 1, 0}},
     .stays_bright = true},
    {.name = "summary",
     .paint = paint_summary,
     .place = PLACE_UPPER,
     .wishes = {{IF_LINE, 0, REST, 0}}},
    {.name = "pair",
     .paint = paint_pair,
     .place = PLACE_UPPER,
     .wishes = {{IF_PAIR, 0, REST, 0}},
     .stays_bright = true},
    {.name = "rate",
     .paint = paint_rate,
     .can_fill = true,
     .place = PLACE_UPPER,
     .wishes = {{IF_FULL, 140, 26, 0.25},
                {IF_FULL, 80, 21, 1.0 / 3},
                {IF_BRIEF, 80, 20, 0.25},
                {IF_BRIEF, 48, 21, 0},
                {IF_BRIEF, 0, 17, 0}}},
    /* It takes the room of the panes after it, as far as it must. */
    {.name = "mark",
     .paint = paint_effect,
     .place = PLACE_UPPER,
     .when = IF_MARKED,
     .wishes = {{IF_FULL, 160, 60, 0.25},
                {IF_FULL, 126, 57, 0.25},
                {IF_FULL, 80, REST, 0},
                {IF_BRIEF, 0, REST, 0}}},
    {.name = "brief",
     .paint = paint_brief,
     .place = PLACE_UPPER,
     .wishes = {{IF_BRIEF, 0, REST, 0}}},
    {.name = "lows",
     .paint = paint_lows,
     .can_fill = true,
     .place = PLACE_UPPER,
     .wishes = {{IF_FULL | IF_UNMARKED, 140, 32, 0.25},
                {IF_FULL | IF_UNMARKED, 80, 27, 1.0 / 3},
                {IF_FULL, 160, 32, 0.25}}},
    {.name = "limit",
     .paint = paint_limit,
     .can_fill = true,
     .place = PLACE_UPPER,
     .wishes = {{IF_FULL | IF_UNMARKED, 140, 37, 0.25}, {IF_FULL, 80, REST, 0}}},
    {.name = "details",
     .paint = paint_details,
     .place = PLACE_UPPER,
     .wishes = {{IF_FULL, 140, REST, 0}},
     .zoom_rank = 6},
    {.name = "graph",
     .prepare = prepare_graph,
     .paint = paint_graph,
     .place = PLACE_MIDDLE,
     .zoom_rank = 1},
    {.name = "trends",
     .paint = paint_trends,
     .place = PLACE_LOWER,
     .wishes = {{IF_PROBED, 140, 39, 0.4},
                {IF_PROBED, 80, 24, 0.4},
                {IF_UNPROBED, 80, 33, 0.6},
                {IF_UNPROBED, 56, 30, 1}},
     .least_columns = 24,
     .zoom_rank = 2},
    /* The causes of a probed game need room in the hitch list, and this gives way to them. */
    {.name = "distribution",
     .paint = paint_distribution,
     .place = PLACE_LOWER,
     .wishes = {{IF_PROBED, 140, 25, 0.1}, {IF_UNPROBED, 80, 21, 0.3}},
     .least_columns = 21,
     .zoom_rank = 3},
    {.name = "threads",
     .paint = paint_threads,
     .place = PLACE_LOWER,
     .when = IF_PROBED,
     .wishes = {{ALWAYS, 140, 32, 0.2}, {ALWAYS, 80, 23, 0.3}, {ALWAYS, 56, 23, 0.5}},
     .least_columns = 23,
     .zoom_rank = 5,
     .stays_bright = true},
    {.name = "hitches",
     .prepare = prepare_hitches,
     .paint = paint_hitches,
     .place = PLACE_LOWER,
     .wishes = {{ALWAYS, 0, REST, 0}},
     .least_columns = 33,
     .zoom_rank = 4},
    {.name = "readout",
     .paint = paint_readout,
     .place = PLACE_FOOT,
     .when = IF_FRAMES | IF_CURSOR,
     .wishes = {{ALWAYS, 20, 2, 0}, {ALWAYS, 7, 1, 0}},
     .stays_bright = true},
    {.name = "range",
     .paint = paint_range,
     .place = PLACE_FOOT,
     .when = IF_FRAMES | IF_RANGE,
     .wishes = {{ALWAYS, 20, 3, 0}, {ALWAYS, 9, 1, 0}},
     .stays_bright = true},
    {.name = "notices",
     .paint = paint_notices,
     .place = PLACE_FOOT,
     .wishes = {{ALWAYS, 36, 3, 0}, {ALWAYS, 28, 2, 0}, {ALWAYS, 8, 1, 0}},
     .lists_notices = true,
     .stays_bright = true},
    {.name = "sections",
     .prepare = prepare_track,
     .paint = paint_sections,
     .place = PLACE_FOOT,
     .wishes = {{IF_SECTIONS | IF_NO_GLANCE, 22, 1, 0}}},
    {.name = "timeline",
     .prepare = prepare_track,
     .paint = paint_timeline,
     .place = PLACE_FOOT,
     .wishes = {{IF_FRAMES | IF_NO_GLANCE, 16, 1, 0}}},
    {.name = "progress",
     .prepare = prepare_track,
     .paint = paint_progress,
     .place = PLACE_FOOT,
     .wishes = {{IF_FRAMES | IF_REPLAY, 6, 1, 0}},
     .stays_bright = true},
    {.name = "hints",
     .paint = paint_hints,
     .place = PLACE_FOOT,
     .wishes = {{IF_NO_GLANCE, 12, 1, 0}},
     .stays_bright = true},
};

const size_t pane_count = COUNT_OF(panes);
_Static_assert(COUNT_OF(panes) <= PANES_MAX, "too many panes");

const struct pane *pane_named(struct span name)
{
    for (const struct pane *pane = panes; pane < panes + pane_count; pane++)
        if (span_equals_ignoring_case(name, pane->name))
            return pane;
    return NULL;
}

const struct pane *pane_next_zoomed(const struct pane *alone, unsigned conditions)
{
    const int rank = alone != NULL ? alone->zoom_rank : 0;
    const struct pane *next = NULL;

    for (const struct pane *pane = panes; pane < panes + pane_count; pane++)
        if (pane->zoom_rank > rank && conditions_met(pane->when, conditions) &&
            (next == NULL || pane->zoom_rank < next->zoom_rank))
            next = pane;
    return next;
}
