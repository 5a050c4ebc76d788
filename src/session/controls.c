#include "session/controls.h"

#include "os/clock.h"
#include "output/format.h"
#include "sinks/recorder.h"
#include "sources/replay/excerpt.h"

#define SHORT_SEEK_NS (5 * NS_PER_S)
#define LONG_SEEK_NS (60 * NS_PER_S)

static void clear_range(struct range *range)
{
    monitor_free(range->monitor);
    *range = (struct range){0};
}

static int64_t whole_ms(int64_t ns)
{
    return ns / NS_PER_MS * NS_PER_MS;
}

/* The two moments may come in either order. They are held to the followed run. */
static void select_range(struct range *range, struct player *player, int64_t one_ns,
                         int64_t other_ns)
{
    const struct stream *stream = player_whole_stream(player);
    const struct measure_options measure = player->options.measure;

    clear_range(range);
    if (stream == NULL)
        return;

    const int64_t start_ns = MAX(measure.skip_ns, player->earliest_run_ns + NS_PER_MS - 1);
    const int64_t end_ns = measure.until_ns > 0 ? measure.until_ns : stream->run->to_ns + NS_PER_MS;
    range->from_ns = whole_ms(MIN(MAX(MIN(one_ns, other_ns), start_ns), end_ns));
    range->to_ns = MAX(whole_ms(MIN(MAX(one_ns, other_ns), end_ns)), range->from_ns + NS_PER_MS);
    range->monitor = excerpt_measure(&player->buffer, &player->lead_ins, stream_run_key(stream),
                                     (struct time_limits){range->from_ns, range->to_ns});
}

static void save_range(struct range *range, const struct player *player, struct event_base *base,
                       const char *path)
{
    const struct stream *stream = player_whole_stream(player);
    struct error error;

    if (range->monitor == NULL || stream == NULL)
        return;

    struct recorder *recorder = recorder_open(base, path, false, &error);
    uint64_t frames = 0;
    if (recorder != NULL)
        frames = excerpt_send(&player->buffer, stream,
                              (struct time_limits){range->from_ns, range->to_ns},
                              recorder_sink(recorder));
    if (recorder == NULL || !recorder_close(recorder, &error))
        text_format(range->outcome, sizeof range->outcome, "Not saved: %s", error.message);
    else if (frames == 0)
        text_format(range->outcome, sizeof range->outcome, "Not saved: no frame starts in it");
    else
        text_format(range->outcome, sizeof range->outcome, "Saved %s frame%s in %s",
                    format_count(frames).text, text_plural(frames), path);
}

static void publish(struct controls *controls)
{
    struct playback *playback = &controls->player.playback;

    if (!playback->is_loading && !controls->player.has_failed)
        player_publish(&controls->player);
    playback->range = controls->range.monitor != NULL ? &controls->range : NULL;
}

void controls_finish_seeking(struct controls *controls)
{
    if (controls->seeking.is_waiting) {
        controls->seeking.is_waiting = false;
        player_seek(&controls->player, controls->seeking.target_ns);
        publish(controls);
    }
}

void controls_tick(struct controls *controls, int64_t now_ns)
{
    controls_finish_seeking(controls);
    controls->seeking.has_begun = false;
    player_tick(&controls->player, now_ns);
    publish(controls);
}

void controls_catch_up(struct controls *controls)
{
    controls_finish_seeking(controls);
    player_tick(&controls->player, clock_now_ns());
    controls->player.playback.feedback = NULL;
}

void controls_clear(struct controls *controls)
{
    clear_range(&controls->range);
    controls->player.cursor = NO_CURSOR;
}

/* An end of the range is put at the frame under the cursor, or else at the position. */
static void move_range_end(struct controls *controls, struct display_options display, bool is_start)
{
    struct player *player = &controls->player;
    const struct frame *cursor = player->playback.cursor;
    const struct snapshot snapshot = snapshot_of_followed(player->monitor, display);
    const struct range range = controls->range;

    if (!snapshot.has_frames)
        return;

    int64_t at_ns = cursor != NULL ? player->playback.cursor_ns : snapshot.to_ns;
    int64_t other_ns = is_start ? INT64_MAX : 0;

    if (cursor != NULL && is_start)
        at_ns -= cursor->interval_ns[snapshot.basis];
    if (range.monitor != NULL && is_start && range.to_ns > at_ns)
        other_ns = range.to_ns;
    else if (range.monitor != NULL && !is_start && range.from_ns < at_ns)
        other_ns = range.from_ns;
    select_range(&controls->range, player, at_ns, other_ns);
}

void controls_obey(struct controls *controls, const struct request *request,
                   struct display_options display)
{
    controls_catch_up(controls);
    switch (request->kind) {
    case REQUEST_GO_TO:
        player_go_to(&controls->player, request->from_ns);
        break;
    case REQUEST_CURSOR:
        player_put_cursor(&controls->player, display, request->from_ns, request->to_ns);
        break;
    case REQUEST_RANGE:
        select_range(&controls->range, &controls->player, request->from_ns, request->to_ns);
        break;
    case REQUEST_SAVE:
        save_range(&controls->range, &controls->player, controls->base, request->text);
        break;
    default:
        break;
    }
    publish(controls);
}

/* How far an action seeks; 0 for one that does not. */
static int64_t seek_step_ns(const struct player *player, enum action action)
{
    switch (action) {
    case ACTION_SECONDS_BACK:
        return -SHORT_SEEK_NS;
    case ACTION_SECONDS_ON:
        return SHORT_SEEK_NS;
    case ACTION_MINUTE_BACK:
        return -LONG_SEEK_NS;
    case ACTION_MINUTE_ON:
        return LONG_SEEK_NS;
    case ACTION_RESET:
    case ACTION_START:
        return -player->buffer.end_ns;
    case ACTION_END:
        return player->buffer.end_ns;
    default:
        return 0;
    }
}

static void seek_by(struct controls *controls, int64_t step_ns)
{
    struct seeking *seeking = &controls->seeking;
    const struct player *player = &controls->player;

    if (!seeking->is_waiting)
        controls_catch_up(controls);

    const int64_t from_ns = seeking->is_waiting ? seeking->target_ns : player->pacer.position_ns;
    seeking->target_ns = MIN(MAX(from_ns + step_ns, player->earliest_ns), player->buffer.end_ns);
    seeking->is_waiting = true;
    if (!seeking->has_begun)
        controls_finish_seeking(controls);
    seeking->has_begun = true;
}

void controls_act(struct controls *controls, enum action action, struct display_options display)
{
    struct player *player = &controls->player;

    if (seek_step_ns(player, action) != 0) {
        seek_by(controls, seek_step_ns(player, action));
        return;
    }
    controls_catch_up(controls);
    switch (action) {
    case ACTION_PAUSE:
        player_toggle_pause(player);
        break;
    case ACTION_HITCH_BACK:
    case ACTION_HITCH_ON:
        player_move_cursor(player, display, STEP_HITCH,
                           action == ACTION_HITCH_ON ? FORWARD : BACKWARD);
        break;
    case ACTION_FRAME_BACK:
    case ACTION_FRAME_ON:
        player_move_cursor(player, display, STEP_FRAME,
                           action == ACTION_FRAME_ON ? FORWARD : BACKWARD);
        break;
    case ACTION_SLOWER:
    case ACTION_FASTER:
        player_scale_speed(player, action == ACTION_FASTER ? 2 : 0.5);
        break;
    case ACTION_LOOP:
        player->playback.loops = !player->playback.loops;
        break;
    case ACTION_WIDEN:
        pacer_refeed(&player->pacer);
        break;
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
        move_range_end(controls, display, action == ACTION_RANGE_START);
        break;
    case ACTION_PICK:
    case ACTION_BACK:
        controls_clear(controls);
        break;
    case ACTION_SERIES:
    case ACTION_NARROW:
        player->cursor = NO_CURSOR;
        break;
    default:
        break;
    }
    publish(controls);
}
