/* The input that plays a recorded log, and obeys the keys that move about in it. */
#include <stdlib.h>

#include "os/clock.h"
#include "output/format.h"
#include "session/input.h"
#include "sinks/recorder.h"
#include "sources/launch_choices.h"
#include "sources/launch_folder.h"
#include "sources/replay/excerpt.h"
#include "sources/replay/player.h"

#define SHORT_SEEK_NS (5 * NS_PER_S)
#define LONG_SEEK_NS (60 * NS_PER_S)

/* Of the seeks between two ticks the first is made at once, and the rest are added up into one. */
struct seeking {
    bool has_begun, is_waiting;
    int64_t target_ns;
};

/* The second log, which keeps in step with the first. All zeros is none. */
struct replay_overlay {
    struct overlay shown;
    struct player player;
    struct monitor *monitor;
};

struct replay_input {
    const char *path, *second_path;
    struct event_base *base;
    struct player player;
    struct seeking seeking;
    struct range range;
    struct replay_overlay overlay;
};

static bool open_overlay(struct replay_overlay *overlay, const char *path,
                         struct player_options options, struct error *error)
{
    overlay->monitor = monitor_new(&options.measure, options.process);

    const bool is_open = player_open(&overlay->player, path, options, overlay->monitor,
                                     monitor_sink(overlay->monitor), error);
    overlay->shown = (struct overlay){
        .label = path, .monitor = overlay->monitor, .whole = overlay->player.buffer.whole};
    return is_open;
}

/* Load some more, or go to where the first log is. */
static void follow_overlay(struct replay_overlay *overlay, const struct player *first)
{
    struct player *player = &overlay->player;
    const int64_t window_ns = first->monitor->measure.window_ns;

    if (overlay->monitor == NULL)
        return;
    if (player->playback.is_loading)
        player_tick(player, 0);
    if (player->playback.is_loading || player->has_failed || first->playback.is_loading)
        return;
    if (overlay->monitor->measure.window_ns != window_ns) {
        const bool is_wider = window_ns > overlay->monitor->measure.window_ns;

        monitor_set_window(overlay->monitor, window_ns);
        if (is_wider)
            pacer_refeed(&player->pacer);
    }
    player_seek(player, player->origin_ns + first->playback.position_ns - overlay->shown.shift_ns);
}

static void close_overlay(struct replay_overlay *overlay)
{
    if (overlay->monitor != NULL)
        player_close(&overlay->player);
    monitor_free(overlay->monitor);
}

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

    const int64_t end_ns = measure.until_ns > 0 ? measure.until_ns : stream->run->to_ns + NS_PER_MS;
    range->from_ns = whole_ms(MIN(MAX(MIN(one_ns, other_ns), measure.skip_ns), end_ns));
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

static bool open_input(void *self, const struct input_wiring *wiring, struct error *error)
{
    struct replay_input *input = self;
    const struct session_options *options = wiring->options;
    const struct player_options playing = {.process = options->log.process,
                                           .column = options->log.column,
                                           .measure = options->log.measure,
                                           .display = options->log.display,
                                           .speed = options->speed > 0 ? options->speed : 1,
                                           .check = log_has_figures};

    input->base = wiring->base;
    return player_open(&input->player, input->path, playing, wiring->monitor, wiring->sink,
                       error) &&
           (input->second_path == NULL ||
            open_overlay(&input->overlay, input->second_path, playing, error));
}

static bool is_loading(const struct replay_input *input)
{
    return input->player.playback.is_loading || input->overlay.player.playback.is_loading;
}

static void publish(struct replay_input *input)
{
    struct playback *playback = &input->player.playback;

    if (!playback->is_loading && !input->player.has_failed)
        player_publish(&input->player);
    follow_overlay(&input->overlay, &input->player);
    playback->range = input->range.monitor != NULL ? &input->range : NULL;
    playback->overlay =
        input->second_path != NULL && !is_loading(input) ? &input->overlay.shown : NULL;
}

static void finish_seeking(struct replay_input *input)
{
    if (input->seeking.is_waiting) {
        input->seeking.is_waiting = false;
        player_seek(&input->player, input->seeking.target_ns);
        publish(input);
    }
}

static void finish(void *self, bool goes_on)
{
    (void)goes_on;
    finish_seeking(self);
}

static void tick(void *self, int64_t now_ns)
{
    struct replay_input *input = self;

    /* The first log waits at its start until the second is loaded too. */
    if (input->overlay.player.playback.is_loading)
        input->player.ticked_ns = now_ns;
    finish_seeking(input);
    input->seeking.has_begun = false;
    player_tick(&input->player, now_ns);
    publish(input);
    player_prepare(&input->player);
    player_prepare(&input->overlay.player);
}

/* False while there is nothing to move about in. */
static bool get_ready(struct replay_input *input)
{
    if (is_loading(input) || input->player.has_failed)
        return false;
    finish_seeking(input);
    player_tick(&input->player, clock_now_ns());
    input->player.playback.feedback = NULL;
    return true;
}

/* An end of the range is put at the frame under the cursor, or else at the position. */
static void move_range_end(struct replay_input *input, struct display_options display,
                           bool is_start)
{
    struct player *player = &input->player;
    const struct frame *cursor = player->playback.cursor;
    const struct snapshot snapshot = snapshot_of_followed(player->monitor, display);
    const struct range range = input->range;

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
    select_range(&input->range, player, at_ns, other_ns);
}

static void obey(void *self, const struct request *request, struct display_options display)
{
    struct replay_input *input = self;

    if (!get_ready(input))
        return;
    switch (request->kind) {
    case REQUEST_GO_TO:
        player_go_to(&input->player, request->from_ns);
        break;
    case REQUEST_CURSOR:
        player_put_cursor(&input->player, display, request->from_ns, request->to_ns);
        break;
    case REQUEST_RANGE:
        select_range(&input->range, &input->player, request->from_ns, request->to_ns);
        break;
    case REQUEST_SAVE:
        save_range(&input->range, &input->player, input->base, request->text);
        break;
    case REQUEST_SHIFT:
        input->overlay.shown.shift_ns += request->from_ns;
        break;
    case REQUEST_NONE:
        break;
    }
    publish(input);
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

static void seek_by(struct replay_input *input, int64_t step_ns)
{
    struct seeking *seeking = &input->seeking;
    const struct player *player = &input->player;

    if (!seeking->is_waiting && !get_ready(input))
        return;

    const int64_t from_ns = seeking->is_waiting ? seeking->target_ns : player->pacer.position_ns;
    seeking->target_ns = MIN(MAX(from_ns + step_ns, player->earliest_ns), player->buffer.end_ns);
    seeking->is_waiting = true;
    if (!seeking->has_begun)
        finish_seeking(input);
    seeking->has_begun = true;
}

/* It belongs after the frame under the cursor, or where a seek that is waiting leads. */
static void mark(void *self, const struct log_event *event)
{
    struct replay_input *input = self;
    struct player *player = &input->player;
    char process[NAME_SIZE], origin[ORIGIN_SIZE];

    text_format(process, sizeof process, "%s", event->text);
    text_format(origin, sizeof origin, "%s", event->origin);
    if (get_ready(input))
        player_insert(player,
                      player->cursor != NO_CURSOR ? player->cursor + 1 : player->pacer.fed.frames,
                      &(struct log_event){.kind = EVENT_MARK, .text = process, .origin = origin});
}

/* Why a section cannot be dropped or restored, or NULL. */
static const char *why_fixed(const struct snapshot *whole, const struct section *section,
                             const struct choices *choices)
{
    if (whole->measure.selection.count > 0)
        return "--section is set";
    if (section_counts(section) &&
        section_length_ns(section) + whole->account->set_aside.total_ns >=
            whole->to_ns - whole->from_ns)
        return "only this counts";
    return choices->count == CHOICES_MAX && section->choice == CHOICE_NONE ? "too many choices"
                                                                           : NULL;
}

/* Drop or restore the section under the cursor, or else the one at the position. */
static void toggle_section(struct replay_input *input, struct display_options display)
{
    struct player *player = &input->player;
    const struct snapshot now = snapshot_of_followed(player->monitor, display);
    const struct snapshot whole = snapshot_of_run(player->buffer.whole, now.key, display);
    char process[NAME_SIZE];

    if (!now.has_frames || !whole.has_frames)
        return;

    const struct section *found =
        account_section_at(whole.account, playback_moment_ns(&player->playback, whole.from_ns));
    if (found == NULL) {
        player->playback.feedback = "too far back";
        return;
    }

    const struct section section = *found;
    player->playback.feedback = why_fixed(&whole, &section, &player->buffer.whole->streams.choices);
    if (player->playback.feedback != NULL)
        return;
    /* A launch that is renamed may name its only program differently. */
    text_format(process, sizeof process, "%s", whole.log.choice_count > 1 ? whole.id->process : "");

    const struct log_event choice = {.kind = EVENT_CHOICE,
                                     .text = process,
                                     .count = section_counts(&section) ? CHOICE_DROPPED
                                                                       : CHOICE_RESTORED,
                                     .limits = {section.from_ns, section.to_ns}};
    player_insert(player, 0, &choice);
    player->playback.feedback = section_counts(&section) ? "section dropped" : "section restored";
    if (launch_folder_is(input->path) && !launch_choices_add(input->path, &choice))
        player->playback.feedback = "cannot be saved";
}

static void act(void *self, enum action action, struct display_options display)
{
    struct replay_input *input = self;
    struct player *player = &input->player;

    if (seek_step_ns(player, action) != 0) {
        seek_by(input, seek_step_ns(player, action));
        return;
    }
    if (!get_ready(input))
        return;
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
    case ACTION_DROP:
        toggle_section(input, display);
        break;
    case ACTION_LOOP:
        player->playback.loops = !player->playback.loops;
        break;
    case ACTION_WIDEN:
        pacer_refeed(&player->pacer);
        break;
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
        move_range_end(input, display, action == ACTION_RANGE_START);
        break;
    case ACTION_PICK:
    case ACTION_BACK:
        clear_range(&input->range);
        player->cursor = NO_CURSOR;
        break;
    case ACTION_SERIES:
    case ACTION_NARROW:
        player->cursor = NO_CURSOR;
        break;
    default:
        break;
    }
    publish(input);
}

static struct input_state state(const void *self)
{
    const struct replay_input *input = self;
    const struct player *player = &input->player;
    const struct player *failed = player->has_failed ? player : &input->overlay.player;

    return (struct input_state){
        .label = input->path,
        .waiting = "",
        .failure = failed->has_failed ? &failed->error : NULL,
        .has_ended = player_is_over(player),
        .is_busy = is_loading(input),
        .written_ns = INT64_MAX,
        .playback = &player->playback,
    };
}

static void close_input(void *self, bool can_print)
{
    struct replay_input *input = self;

    (void)can_print;
    close_overlay(&input->overlay);
    clear_range(&input->range);
    player_close(&input->player);
    free(input);
}

struct input input_of_replay(const char *path, const char *second_path)
{
    static const struct input_hooks hooks = {.open = open_input,
                                             .tick = tick,
                                             .act = act,
                                             .mark = mark,
                                             .obey = obey,
                                             .state = state,
                                             .finish = finish,
                                             .close = close_input};
    struct replay_input *input = memory_new(1, sizeof *input);

    input->path = path;
    input->second_path = second_path;
    return (struct input){&hooks, input, path};
}
