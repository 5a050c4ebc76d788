#include "session/past.h"

#include <stdlib.h>

#include "session/controls.h"
#include "sources/replay/recent.h"

#define MIB ((size_t)1 << 20)
#define CHECKPOINTS_BYTES (3 * MIB / 2)

/* An hour at 240 FPS fits, from any logger. See frametail-watch(1). */
static const struct recent_limits usual_limits = {3600 * NS_PER_S, 15 * MIB};
/* Forgetting disturbs a view of the past, so it is put off while there is one. */
static const struct recent_limits limits_while_shown = {INT64_MAX, 16 * MIB};

struct past {
    struct monitor *live;
    struct monitor *shown; /* NULL while the view is live */
    bool has_moved;        /* since the view was paused; until then, the pause key returns */
    uint64_t picked_key;   /* of the shown monitor, as it was last seen */
    struct controls controls;
    struct recent recent;
};

static void begin(struct past *past)
{
    struct player *player = &past->controls.player;

    player_open_live(player, past->live);
    past->recent = recent_start(&player->buffer, past->live);
    player->checkpoints.origin = &past->recent.played;
    player->lead_ins.origin = &past->recent.skipped;
    player->checkpoints.most_bytes = player->lead_ins.most_bytes = CHECKPOINTS_BYTES;
}

struct past *past_new(struct monitor *live, struct event_base *base)
{
    struct past *past = memory_new(1, sizeof *past);

    past->live = live;
    past->controls.base = base;
    begin(past);
    return past;
}

static void return_to_live(struct past *past)
{
    if (past->shown == NULL)
        return;
    past->controls.seeking = (struct seeking){0};
    controls_clear(&past->controls);
    player_leave(&past->controls.player);
    monitor_free(past->shown);
    past->shown = NULL;
}

static void end(struct past *past)
{
    return_to_live(past);
    recent_free(&past->recent);
    player_close(&past->controls.player);
}

void past_reset(struct past *past)
{
    struct replay_buffer *buffer = &past->controls.player.buffer;
    const struct sink sink = replay_buffer_sink(buffer);

    end(past);
    begin(past);
    buffer->whole->was_reset = true;
    past->recent.played.monitor->was_reset = past->recent.skipped.monitor->was_reset = true;
    metadata_send(&past->live->notes, &sink);
}

static void keep_to_limits(struct past *past)
{
    if (!recent_exceeds(&past->recent, past->shown != NULL ? limits_while_shown : usual_limits))
        return;
    recent_trim(&past->recent, usual_limits);
    if (past->shown != NULL && !player_follow_start(&past->controls.player))
        return_to_live(past);
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct past *past = context;
    struct replay_buffer *buffer = &past->controls.player.buffer;
    const struct sink sink = replay_buffer_sink(buffer);

    sink_frame(&sink, id, frame);
    /* A log that is read from its start may bring many hours between two ticks. */
    if (buffer->frames.count % ((size_t)64 * STORE_BLOCK_FRAMES) == 0)
        keep_to_limits(past);
}

static void on_event(void *context, const struct log_event *event)
{
    struct past *past = context;
    const struct sink sink = replay_buffer_sink(&past->controls.player.buffer);

    if (event->kind != EVENT_PRESENTER && event->kind != EVENT_BYSTANDER)
        sink_event(&sink, *event);
}

struct sink past_sink(struct past *past)
{
    return (struct sink){past, on_frame, on_event};
}

/* Whether the shown run has no later frame, though another program may have. */
static bool is_at_end_of_run(const struct past *past)
{
    const struct stream *shown = monitor_followed(past->shown),
                        *whole = player_whole_stream(&past->controls.player);

    return shown != NULL && whole != NULL && shown->run->rows == whole->run->rows;
}

/* Playing or seeking as far as the present is going back to it. */
static void return_if_caught_up(struct past *past)
{
    const struct player *player = &past->controls.player;

    if ((pacer_is_at_end(&player->pacer) || is_at_end_of_run(past)) &&
        player->cursor == NO_CURSOR && player->playback.range == NULL && past->has_moved)
        return_to_live(past);
}

/* What the user sets while in the past holds for the live view too. */
static void share_settings(struct past *past)
{
    if (past->shown->measure.window_ns != past->live->measure.window_ns)
        monitor_set_window(past->live, past->shown->measure.window_ns);
    if (past->shown->picked_key != past->picked_key) {
        monitor_pick(past->live, past->shown->picked_key);
        player_follow_pick(&past->controls.player);
    }
    past->picked_key = past->shown->picked_key;
}

void past_tick(struct past *past, int64_t now_ns)
{
    keep_to_limits(past);
    if (past->shown == NULL)
        return;

    const bool moves =
        !past->controls.player.playback.is_paused || past->controls.seeking.is_waiting;
    share_settings(past);
    controls_tick(&past->controls, now_ns);
    if (moves)
        return_if_caught_up(past);
}

/* Pause at the present. False if there is nothing to look at. */
static bool leave_live(struct past *past, struct display_options display)
{
    if (past->shown != NULL)
        return true;

    const struct snapshot now = snapshot_of_followed(past->live, display);
    if (!now.has_frames)
        return false;
    past->shown = monitor_copy(past->live);
    past->has_moved = false;
    past->picked_key = now.key;
    monitor_set_window(past->recent.played.monitor, past->live->measure.window_ns);
    if (!player_enter(&past->controls.player, past->shown, now.key, display))
        return_to_live(past);
    return past->shown != NULL;
}

static bool leaves_live(enum action action)
{
    static const enum action actions[] = {
        ACTION_PAUSE,      ACTION_SECONDS_BACK, ACTION_MINUTE_BACK,
        ACTION_START,      ACTION_HITCH_BACK,   ACTION_HITCH_ON,
        ACTION_FRAME_BACK, ACTION_RANGE_START,  ACTION_RANGE_END};

    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (actions[i] == action)
            return true;
    return false;
}

static bool goes_forward(enum action action)
{
    return action == ACTION_SECONDS_ON || action == ACTION_MINUTE_ON;
}

void past_act(struct past *past, enum action action, struct display_options display)
{
    struct player *player = &past->controls.player;
    const bool was_live = past->shown == NULL;

    if (was_live && !(leaves_live(action) && leave_live(past, display)))
        return;
    share_settings(past);
    if (action == ACTION_BACK || action == ACTION_END ||
        (action == ACTION_PAUSE && !was_live && !past->has_moved)) {
        return_to_live(past);
        return;
    }
    if (was_live && action == ACTION_PAUSE)
        return;
    controls_act(&past->controls,
                 was_live && action == ACTION_HITCH_ON ? ACTION_HITCH_BACK : action, display);
    past->has_moved |= leaves_live(action) || goes_forward(action);
    if (goes_forward(action) || (was_live && player->playback.feedback != NULL))
        return_if_caught_up(past);
}

void past_obey(struct past *past, const struct request *request, struct display_options display)
{
    if (!leave_live(past, display))
        return;
    past->has_moved = true;
    controls_obey(&past->controls, request, display);
    return_if_caught_up(past);
}

struct monitor *past_shown(const struct past *past)
{
    return past->shown != NULL ? past->shown : past->live;
}

const struct playback *past_playback(const struct past *past)
{
    return past->shown != NULL ? &past->controls.player.playback : NULL;
}

const struct monitor *past_whole(const struct past *past)
{
    return past->controls.player.buffer.whole;
}

void past_free(struct past *past)
{
    if (past != NULL)
        end(past);
    free(past);
}
