#include "tui/render.h"

#include "core/monitor.h"
#include "output/wording.h"

static void gather_notices(struct render_context *context)
{
    struct snapshot lasting = context->snapshot;

    if (context->input->trouble != NULL)
        messages_add(&context->notices, "trouble", "%s", context->input->trouble);
    /* Every log is short for its first second, and the panes should not jump when that ends. */
    lasting.warnings[WARNING_SHORT] &= context->input->state != STATE_LIVE;
    wording_warnings(&lasting, &context->notices);
    wording_strain(&lasting.window_strain, &context->notices);
    if (context->input->probe_notice != NULL)
        messages_add(&context->notices, "probe", "%s", context->input->probe_notice);
}

static struct snapshot whole_of(const struct monitor *whole, const struct snapshot *now)
{
    return snapshot_of_run(whole, now->key, now->display);
}

void render_begin(struct render_context *context, const struct monitor *monitor,
                  const struct input_status *input, const struct view *view, bool is_frozen)
{
    const struct monitor *whole = input->playback != NULL ? input->playback->whole : NULL;

    *context = (struct render_context){.snapshot = snapshot_of_followed(monitor, view->display),
                                       .loaded_rows = whole != NULL ? monitor_rows(whole) : 0,
                                       .replay_marks = whole != NULL ? &whole->marks : NULL,
                                       .input = input,
                                       .view = view,
                                       .is_frozen = is_frozen};
    if (context->snapshot.has_frames)
        context->outline = snapshot_outline(&context->snapshot, whole);
    if (whole != NULL && input->playback->overlay != NULL) {
        const struct monitor *second = input->playback->overlay->monitor;

        context->second = snapshot_of_followed(second, view->display);
        context->whole = whole_of(whole, &context->snapshot);
        context->second_whole = whole_of(input->playback->overlay->whole, &context->second);
    }
    if (input->playback != NULL && input->playback->range != NULL) {
        const struct range *range = input->playback->range;
        const struct display_options display = {context->snapshot.basis,
                                                context->snapshot.display.lows};

        context->range = snapshot_of_run(range->monitor, context->snapshot.key, display);
    }
    gather_notices(context);
}

int64_t render_graph_end_ns(const struct render_context *context)
{
    const struct playback *playback = context->input->playback;
    const int64_t span_ns = view_span_ns(context->view, context->snapshot.measure.window_ns);

    return playback != NULL && playback->cursor != NULL
               ? MIN(context->snapshot.to_ns, playback->cursor_ns + span_ns / 2)
               : context->snapshot.to_ns;
}

const struct hitch *render_selected_hitch(const struct render_context *context)
{
    const struct playback *playback = context->input->playback;
    const struct snapshot *snapshot = &context->snapshot;

    if (!snapshot_has_intervals(snapshot))
        return NULL;
    if (playback != NULL && playback->cursor != NULL)
        return hitches_at(&snapshot->series->hitches, playback->cursor_ns);
    if (playback == NULL && context->view->hitch_run == snapshot->key)
        return hitches_at(&snapshot->series->hitches, context->view->hitch_ns);
    return NULL;
}

void render_end(struct render_context *context)
{
    messages_free(&context->notices);
}
