#include "tui/render.h"

#include "core/monitor.h"
#include "output/wording.h"

/* Its figures are final after half of this, and then the usual panes come back. */
#define EFFECT_SHOWN_NS (2 * TRAIL_NS)

static void gather_notices(struct render_context *context)
{
    struct snapshot lasting = context->snapshot;

    if (context->input->trouble != NULL)
        messages_add(&context->notices, "trouble", "%s", context->input->trouble);
    if (context->input->unlogged_game != NULL && context->snapshot.has_frames)
        messages_add(&context->notices, "unlogged", "%s", context->input->unlogged_game);
    /* Every log is short for its first second, and the panes should not jump when that ends. */
    lasting.warnings[WARNING_SHORT] &= context->input->state != STATE_LIVE;
    wording_warnings(&lasting, &context->notices);
    wording_strain(&lasting.window_strain, &context->notices);
    if (context->input->probe_notice != NULL)
        messages_add(&context->notices, "probe", "%s", context->input->probe_notice);
}

static void take_replay(struct render_context *context, const struct playback *playback)
{
    const struct snapshot *now = &context->snapshot, *second = &context->second;

    context->cursor = playback->cursor;
    if (playback->cursor != NULL)
        context->end_ns = MIN(now->to_ns, playback->cursor_ns + context->span_ns / 2);
    if (playback->cursor != NULL && snapshot_has_intervals(now))
        context->hitch = hitch_list_at(now->hitch_list, playback->cursor_ns);
    if (playback->whole != NULL && playback->overlay != NULL) {
        context->second = snapshot_of_followed(playback->overlay->monitor, context->view->display);
        context->whole = snapshot_of_run(playback->whole, now->key, now->display);
        context->second_whole =
            snapshot_of_run(playback->overlay->whole, second->key, second->display);
    }
    if (playback->range != NULL)
        context->range = snapshot_of_run(playback->range->monitor, now->key,
                                         (struct display_options){now->basis, now->display.lows});
}

static void take_mark(struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;

    context->feel = figures_feel(&snapshot->window);
    if (snapshot->to_ns - snapshot->latest_marks.last_ns >= EFFECT_SHOWN_NS ||
        !mark_effect_of(snapshot, &context->effect))
        return;
    context->conditions |= IF_MARKED;
    context->feel = snapshot_feel_after(snapshot, context->effect.since.length_s > 0
                                                      ? context->effect.since.from_ns
                                                      : snapshot->to_ns);
}

void render_begin(struct render_context *context, const struct monitor *monitor,
                  const struct input_status *input, const struct view *view)
{
    const struct monitor *whole = input->playback != NULL ? input->playback->whole : NULL;

    *context = (struct render_context){.snapshot = snapshot_of_followed(monitor, view->display),
                                       .loaded_rows = whole != NULL ? monitor_rows(whole) : 0,
                                       .marks = whole != NULL ? &whole->marks : &monitor->marks,
                                       .input = input,
                                       .view = view};
    context->span_ns = view_span_ns(view, context->snapshot.measure.window_ns);
    context->end_ns = context->snapshot.to_ns;
    if (context->snapshot.has_frames)
        context->outline = snapshot_outline(&context->snapshot, whole);
    if (input->playback != NULL)
        take_replay(context, input->playback);
    take_mark(context);
    gather_notices(context);
}

void render_end(struct render_context *context)
{
    messages_free(&context->notices);
}
