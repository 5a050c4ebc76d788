/* The input that plays a recorded log, with a second beside it, and keeps what is said of it. */
#include <stdlib.h>

#include "session/controls.h"
#include "session/input.h"
#include "sources/launch_choices.h"
#include "sources/launch_folder.h"

/* The second log, which keeps in step with the first. All zeros is none. */
struct replay_overlay {
    struct overlay shown;
    struct player player;
    struct monitor *monitor;
};

struct replay_input {
    const char *path, *second_path;
    struct controls controls;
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

    input->controls.base = wiring->base;
    return player_open(&input->controls.player, input->path, playing, wiring->monitor, wiring->sink,
                       error) &&
           (input->second_path == NULL ||
            open_overlay(&input->overlay, input->second_path, playing, error));
}

static bool is_loading(const struct replay_input *input)
{
    return input->controls.player.playback.is_loading || input->overlay.player.playback.is_loading;
}

static void publish(struct replay_input *input)
{
    follow_overlay(&input->overlay, &input->controls.player);
    input->controls.player.playback.overlay =
        input->second_path != NULL && !is_loading(input) ? &input->overlay.shown : NULL;
}

static void finish(void *self, bool goes_on)
{
    struct replay_input *input = self;

    (void)goes_on;
    controls_finish_seeking(&input->controls);
}

static void tick(void *self, int64_t now_ns)
{
    struct replay_input *input = self;

    /* The first log waits at its start until the second is loaded too. */
    if (input->overlay.player.playback.is_loading)
        input->controls.player.ticked_ns = now_ns;
    controls_tick(&input->controls, now_ns);
    publish(input);
    player_prepare(&input->controls.player);
    player_prepare(&input->overlay.player);
}

/* False while there is nothing to move about in. */
static bool is_ready(const struct replay_input *input)
{
    return !is_loading(input) && !input->controls.player.has_failed;
}

static void obey(void *self, const struct request *request, struct display_options display)
{
    struct replay_input *input = self;

    if (!is_ready(input))
        return;
    controls_obey(&input->controls, request, display);
    if (request->kind == REQUEST_SHIFT)
        input->overlay.shown.shift_ns += request->from_ns;
    publish(input);
}

/* It belongs after the frame under the cursor, or where a seek that is waiting leads. */
static void mark(void *self, const struct log_event *event)
{
    struct replay_input *input = self;
    struct player *player = &input->controls.player;
    char process[NAME_SIZE], origin[ORIGIN_SIZE];

    text_format(process, sizeof process, "%s", event->text);
    text_format(origin, sizeof origin, "%s", event->origin);
    if (!is_ready(input))
        return;
    controls_catch_up(&input->controls);
    player_insert(player,
                  player->cursor != NO_CURSOR && event->count == 0 ? player->cursor + 1
                                                                   : player->pacer.fed.frames,
                  &(struct log_event){.kind = EVENT_MARK,
                                      .key = event->key,
                                      .text = process,
                                      .origin = origin,
                                      .count = event->count});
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
    struct player *player = &input->controls.player;
    const struct snapshot now = snapshot_of_followed(player->monitor, display);
    const struct snapshot whole = snapshot_of_run(player->buffer.whole, now.key, display);
    char process[NAME_SIZE];

    if (!now.has_frames || !whole.has_frames)
        return;

    const struct section *found =
        account_section_at(whole.account, playback_moment_ns(&player->playback, whole.from_ns));
    if (found == NULL) {
        player->playback.feedback = TOO_FAR_BACK;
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

    if (!is_ready(input))
        return;
    controls_act(&input->controls, action, display);
    if (action == ACTION_DROP)
        toggle_section(input, display);
    publish(input);
}

static struct input_state state(const void *self)
{
    const struct replay_input *input = self;
    const struct player *player = &input->controls.player;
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
    controls_clear(&input->controls);
    player_close(&input->controls.player);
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
