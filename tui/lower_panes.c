#include "tui/lower_panes.h"

#include "base/text.h"

_Static_assert(PANE_COUNT <= 32, "a set of panes is the bits of an unsigned");

/* From right to left. The last is hidden first. */
static const struct lower_pane {
    const char *name;
    enum pane pane;
    int least_columns;
} lower_panes[] = {
    {.name = "hitches", .pane = PANE_HITCHES, .least_columns = 33},
    {.name = "threads", .pane = PANE_THREADS, .least_columns = 23},
    {.name = "distribution", .pane = PANE_DISTRIBUTION, .least_columns = 21},
    {.name = "trends", .pane = PANE_TRENDS, .least_columns = 24},
};

enum pane lower_pane_named(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(lower_panes); i++)
        if (span_equals_ignoring_case(name, lower_panes[i].name))
            return lower_panes[i].pane;
    return PANE_NONE;
}

void lower_panes_hide(struct layout *layout, unsigned hidden, bool is_probed)
{
    struct rect *panes = layout->panes;
    const struct rect row = panes[PANE_HITCHES];
    const struct lower_pane *shown[COUNT_OF(lower_panes)];
    int count = 0, right = panes[PANE_GRAPH].width, spare = right;
    bool hides_any = false;

    for (size_t i = 0; i < COUNT_OF(lower_panes); i++)
        hides_any |=
            (hidden >> lower_panes[i].pane & 1) != 0 && panes[lower_panes[i].pane].height > 0;
    /* A pane that is zoomed has no graph over it. */
    if (!hides_any || panes[PANE_GRAPH].height == 0)
        return;
    for (const struct lower_pane *lower = lower_panes; lower < lower_panes + COUNT_OF(lower_panes);
         lower++) {
        panes[lower->pane] = (struct rect){0};
        if ((hidden >> lower->pane & 1) == 0 && lower->least_columns <= spare &&
            (is_probed || !pane_info[lower->pane].needs_samples)) {
            shown[count++] = lower;
            spare -= lower->least_columns;
        }
    }
    if (count == 0)
        panes[PANE_GRAPH].height += row.height;
    for (int i = 0; i < count; i++) {
        const int width = i + 1 < count ? shown[i]->least_columns + spare / count : right;

        right -= width;
        panes[shown[i]->pane] = (struct rect){right, row.y, width, row.height};
    }
}
