/* The rates side by side, and what the log says of the machine. */
#include <inttypes.h>
#include <math.h>

#include "tui/panes/panes.h"

pane_painter paint_details;

void paint_details(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    struct area inside = area_box(area, (struct captions){.title = "Details"});
    char file[MESSAGE_SIZE];
    int y = 0;

    inside.rect.width = MIN(inside.rect.width, 76);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (snapshot->has_series[kind])
            pane_row(inside, y++, pane_series_words[kind],
                     format_unit(snapshot->current_fps[kind], 1, "FPS").text);
    if (snapshot->generated)
        pane_row(inside, y++, "generated frames", format_count(snapshot->generated_rows).text);
    if (!isnan(snapshot->dropped_share))
        pane_row(inside, y++, "dropped frames", format_count(snapshot->dropped_rows).text);
    if (snapshot_has_intervals(snapshot)) {
        pane_row(inside, y++, "frame to frame",
                 format_length(snapshot_total(snapshot)->variation_ms).text);
        pane_row(inside, y++, "time below 60 FPS",
                 format_share(snapshot_share_below(snapshot, 60)).text);
    }
    if (snapshot->log.choice_count > 1)
        pane_row(inside, y++, "programs or windows",
                 format_short("%zu (p picks)", snapshot->log.choice_count).text);
    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;)
        pane_row(inside, y++, note->key, note->text);
    if (snapshot->id->pid != PID_UNKNOWN)
        pane_row(inside, y++, "PID", format_short("%" PRId64, snapshot->id->pid).text);
    text_clean(file, sizeof file, span_of(text_base_name(context->input->label)));
    pane_row(inside, y, "source", file);
}
