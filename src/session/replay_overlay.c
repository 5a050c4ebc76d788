#include "session/replay_overlay.h"

bool replay_overlay_open(struct replay_overlay *overlay, const char *path,
                         struct player_options options, struct error *error)
{
    overlay->monitor = monitor_new(&options.measure, options.process);

    const bool is_open = player_open(&overlay->player, path, options, overlay->monitor,
                                     monitor_sink(overlay->monitor), error);
    overlay->shown = (struct overlay){
        .label = path, .monitor = overlay->monitor, .whole = overlay->player.buffer.whole};
    return is_open;
}

void replay_overlay_follow(struct replay_overlay *overlay, const struct player *first)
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

void replay_overlay_close(struct replay_overlay *overlay)
{
    if (overlay->monitor != NULL)
        player_close(&overlay->player);
    monitor_free(overlay->monitor);
}
