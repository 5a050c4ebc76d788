/* The values of the frame under the cursor, and the evidence for the selected hitch. */
#include "output/run/cause_wording.h"
#include "tui/panes/panes.h"

pane_painter paint_readout;

struct pen {
    struct area area;
    int x, y;
};

static void put_item(struct pen *pen, const char *label, const char *value)
{
    if (pen->x > 1 && pen->x + text_width(label) + 1 + text_width(value) >= pen->area.rect.width) {
        pen->x = 1;
        pen->y++;
    }
    pen->x = area_text(pen->area, pen->x, pen->y, STYLE_LABEL, label) + (label[0] != '\0');
    pen->x = area_text(pen->area, pen->x, pen->y, STYLE_VALUE, value) + 2;
}

static void put_frame(struct area area, const struct render_context *context)
{
    const struct frame *frame = context->cursor;
    struct pen pen = {area, 1, 0};

    put_item(&pen, "frame at", format_clock(ns_to_s(context->input->playback->cursor_ns), 3).text);
    for (unsigned step = 0; step < SERIES_COUNT; step++) {
        const unsigned kind = (context->snapshot.basis + step) % SERIES_COUNT;

        if (frame->interval_ns[kind] > 0)
            put_item(&pen, step == 0 ? "took" : pane_series_words[kind],
                     format_unit(ns_to_ms(frame->interval_ns[kind]), 2, "ms").text);
        if (step == 0 && (frame->flags & (FRAME_GENERATED | FRAME_DROPPED)))
            put_item(&pen, "", frame->flags & FRAME_DROPPED ? "dropped" : "generated");
    }
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++) {
        const struct value_info *info = &value_info[kind];

        /* A reading that the logger could never take is a row of zeros. */
        if (frame_has(frame, kind) &&
            readings_max(&context->outline.account->every_sums.readings, kind) > 0)
            put_item(&pen, info->label, format_reading(frame_value(frame, kind), kind).text);
    }
}

static void put_hitch(struct area area, const struct hitch *hitch)
{
    const struct sentence clues = wording_clues(&hitch->cause);
    int x = area_text(area, 1, 0, STYLE_LABEL, "hitch at ");

    x = area_text(area, x, 0, STYLE_VALUE, format_clock(ns_to_s(hitch->start_ns), 1).text) + 2;
    x = area_text(area, x, 0, STYLE_VALUE, wording_hitch_length(hitch).text) + 1;
    x = area_text(area, x, 0, STYLE_WARN, wording_cause(&hitch->cause).text) + 2;
    if (area.rect.height > 1 && clues.text[0] != '\0')
        area_text(area, area_text(area, 1, 1, STYLE_LABEL, "evidence: "), 1, STYLE_PLAIN,
                  clues.text);
    else
        area_text(area, x, 0, STYLE_PLAIN, clues.text);
}

void paint_readout(struct area area, const struct render_context *context)
{
    const struct hitch *hitch = context->hitch;

    if (hitch != NULL && hitch->cause.kind != CAUSE_NOT_PROBED)
        put_hitch(area, hitch);
    else
        put_frame(area, context);
}
