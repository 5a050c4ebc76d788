#include "tui/panes/table.h"

const struct pane_info pane_info[PANE_COUNT] = {
    [PANE_STATUS] = {.name = "status", .paint = paint_status},
    [PANE_SUMMARY] = {.name = "summary", .paint = paint_summary, .goes_stale = true},
    [PANE_RATE] = {.name = "rate", .paint = paint_rate, .goes_stale = true},
    [PANE_BRIEF] = {.name = "brief", .paint = paint_brief, .goes_stale = true},
    [PANE_LOWS] = {.name = "lows", .paint = paint_lows, .goes_stale = true},
    [PANE_LIMIT] = {.name = "limit", .paint = paint_limit, .goes_stale = true},
    [PANE_PAIR] = {.name = "pair", .paint = paint_pair},
    [PANE_GRAPH] = {.name = "graph",
                    .prepare = prepare_graph,
                    .paint = paint_graph,
                    .goes_stale = true,
                    .can_zoom = true},
    [PANE_TRENDS] = {.name = "trends", .paint = paint_trends, .goes_stale = true, .can_zoom = true},
    [PANE_DISTRIBUTION] = {.name = "distribution",
                           .paint = paint_distribution,
                           .goes_stale = true,
                           .can_zoom = true},
    [PANE_HITCHES] = {.name = "hitches",
                      .prepare = prepare_hitches,
                      .paint = paint_hitches,
                      .goes_stale = true,
                      .can_zoom = true},
    [PANE_THREADS] = {.name = "threads",
                      .paint = paint_threads,
                      .can_zoom = true,
                      .needs_samples = true},
    [PANE_DETAILS] = {.name = "details",
                      .paint = paint_details,
                      .goes_stale = true,
                      .can_zoom = true},
    [PANE_GLANCE] = {.name = "glance", .paint = paint_glance, .goes_stale = true},
    [PANE_WAITING] = {.name = "waiting", .paint = paint_waiting},
    [PANE_READOUT] = {.name = "readout", .paint = paint_readout},
    [PANE_RANGE] = {.name = "range", .paint = paint_range},
    [PANE_NOTICES] = {.name = "notices", .paint = paint_notices},
    [PANE_TIMELINE] = {.name = "timeline",
                       .prepare = prepare_track,
                       .paint = paint_timeline,
                       .goes_stale = true},
    [PANE_PROGRESS] = {.name = "progress", .prepare = prepare_track, .paint = paint_progress},
    [PANE_HINTS] = {.name = "hints", .paint = paint_hints},
};

enum pane pane_next_zoomed(enum pane alone, bool is_probed)
{
    bool is_next = alone == PANE_NONE || !pane_info[alone].can_zoom;

    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        if (is_next && pane_info[pane].can_zoom && (is_probed || !pane_info[pane].needs_samples))
            return pane;
        is_next |= pane == alone;
    }
    return PANE_NONE;
}
