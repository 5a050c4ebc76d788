#include "sources/replay/player.h"

#include <math.h>
#include <stdlib.h>

#include "core/monitor.h"

#define AFTER_HITCH_NS (500 * NS_PER_MS)
#define LONGEST_TICK_NS NS_PER_S /* time spent suspended is not played */
#define PREPARED_FRAMES 100000   /* at a time: few enough not to hold up a key */
#define SLOWEST 0.25
#define FASTEST 64

/* The frames that the cursor may rest on. */
struct frame_filter {
    const struct run *run; /* in the monitor that has seen everything; NULL has no frames */
    enum series_kind series;
    const struct hitch_list *hitches; /* only the first frames of these; or NULL for all */
};

bool player_open(struct player *player, const char *path, struct player_options options,
                 struct monitor *monitor, struct sink sink, struct error *error)
{
    *player =
        (struct player){.options = options, .monitor = monitor, .sink = sink, .cursor = NO_CURSOR};
    replay_buffer_init(&player->buffer, options.measure, options.process);
    player->playback = (struct playback){.speed = options.speed, .whole = player->buffer.whole};
    player->playback.is_loading = loader_open(&player->loader, path, options.column,
                                              replay_buffer_sink(&player->buffer), error);
    return player->playback.is_loading;
}

static bool begins_hitch(struct frame_filter filter, const struct replay_frame *item)
{
    const struct hitch *hitch = hitch_list_at(filter.hitches, item->run_ns);

    return hitch != NULL && hitch->first_end_ns == item->run_ns;
}

/* The nearest such frame from this index on, which `item` is set to; NO_CURSOR if there is none. */
static size_t find_with(struct store_reader *reader, const struct replay_buffer *buffer,
                        struct frame_filter filter, size_t index, enum direction direction,
                        struct replay_frame *item)
{
    if (filter.run == NULL || filter.run->series[filter.series] == NULL)
        return NO_CURSOR;
    for (; index >= buffer->start.frames && index < buffer->frames.count;
         index += (size_t)direction) {
        *item = *store_read(reader, index);
        if (replay_buffer_is_in_run(buffer, filter.run, index, item) &&
            item->frame.interval_ns[filter.series] > 0 &&
            (filter.hitches == NULL || begins_hitch(filter, item)))
            return index;
    }
    return NO_CURSOR;
}

static size_t find(const struct replay_buffer *buffer, struct frame_filter filter, size_t index,
                   enum direction direction)
{
    struct store_reader reader = {.store = &buffer->frames};
    struct replay_frame item;

    return find_with(&reader, buffer, filter, index, direction, &item);
}

static struct replay_frame frame_at(const struct player *player, size_t index)
{
    struct store_reader reader = {.store = &player->buffer.frames};

    return *store_read(&reader, index);
}

void player_publish(struct player *player)
{
    const struct replay_frame *item = player->cursor != NO_CURSOR ? &player->under_cursor : NULL;

    if (item != NULL) {
        const struct stream *stream = player_whole_stream(player);

        player->under_cursor = frame_at(player, player->cursor);
        if (stream != NULL)
            replay_buffer_is_in_run(&player->buffer, stream->run, player->cursor,
                                    &player->under_cursor);
    }
    player->playback.position_ns = player->pacer.position_ns - player->origin_ns;
    player->playback.length_ns = player->buffer.end_ns - player->origin_ns;
    player->playback.earliest_ns =
        player->buffer.start.frames > 0 ? player->earliest_ns - player->origin_ns : 0;
    player->playback.cursor = item != NULL ? &item->frame : NULL;
    player->playback.cursor_ns = item != NULL ? item->run_ns : 0;
}

void player_seek(struct player *player, int64_t position_ns)
{
    player->cursor = NO_CURSOR;
    pacer_seek(&player->pacer, MAX(position_ns, player->earliest_ns));
}

/* Find where the figures of a run of the whole log begin. False if it has no frame there. */
static bool find_start(struct player *player, const struct snapshot *whole)
{
    const struct stream *stream = streams_find_run(&player->buffer.whole->streams, whole->key);
    const struct frame_filter filter = {stream != NULL ? stream->run : NULL, whole->basis, NULL};
    const size_t first = find(&player->buffer, filter, player->buffer.start.frames, FORWARD);

    if (first == NO_CURSOR)
        return false;

    const struct replay_frame item = frame_at(player, first);
    player->earliest_ns = item.at_ns;
    player->earliest_run_ns =
        player->buffer.start.frames > 0 ? item.run_ns - item.frame.interval_ns[whole->basis] : 0;
    player->origin_ns = MIN(item.at_ns - item.run_ns, whole->activity.offset_ns) + whole->from_ns;
    return true;
}

static bool begin_playing(struct player *player, const struct snapshot *whole)
{
    player->entered_key = whole->key;
    monitor_pick(player->monitor, whole->key);
    player->options.measure.skip_ns = player->monitor->measure.skip_ns = whole->measure.skip_ns;
    player->options.measure.until_ns = player->monitor->measure.until_ns = whole->measure.until_ns;
    player->pacer = pacer_start(&player->buffer, player->sink, player->playback.speed);
    player->pacer.checkpoints = &player->checkpoints;
    player->pacer.monitor = player->monitor;
    return find_start(player, whole);
}

void player_open_live(struct player *player, const struct monitor *live)
{
    *player = (struct player){.options = {.process = live->wanted, .measure = live->measure},
                              .cursor = NO_CURSOR};
    replay_buffer_init(&player->buffer, live->measure, live->wanted);
}

bool player_enter(struct player *player, struct monitor *monitor, uint64_t run_key,
                  struct display_options display)
{
    const struct snapshot whole = snapshot_of_run(player->buffer.whole, run_key, display);

    player->options.display = display;
    player->monitor = monitor;
    player->sink = monitor_sink(monitor);
    player->playback = (struct playback){
        .speed = 1, .is_paused = true, .is_of_live = true, .whole = player->buffer.whole};
    if (!whole.has_frames || !begin_playing(player, &whole))
        return false;
    player->pacer.position_ns = player->buffer.end_ns;
    player->pacer.fed = replay_buffer_end(&player->buffer);
    player_publish(player);
    return true;
}

bool player_follow_start(struct player *player)
{
    const struct snapshot whole =
        snapshot_of_run(player->buffer.whole, player->entered_key, player->options.display);

    checkpoints_free(&player->checkpoints);
    checkpoints_free(&player->lead_ins);
    if (!whole.has_frames || !find_start(player, &whole))
        return false;
    if (player->cursor < player->buffer.start.frames)
        player->cursor = NO_CURSOR;
    if (player->pacer.fed.frames <= player->buffer.start.frames) {
        player->pacer.position_ns = player->earliest_ns;
        pacer_refeed(&player->pacer);
    }
    player_publish(player);
    return true;
}

void player_follow_pick(struct player *player)
{
    const struct stream *picked = monitor_followed(player->monitor);

    if (picked == NULL)
        return;

    const struct snapshot whole =
        snapshot_of_run(player->buffer.whole, stream_run_key(picked), player->options.display);
    if (whole.has_frames && find_start(player, &whole))
        player->entered_key = whole.key;
}

void player_leave(struct player *player)
{
    checkpoints_free(&player->checkpoints);
    checkpoints_free(&player->lead_ins);
    player->monitor = NULL;
}

static void load(struct player *player)
{
    const enum load_state state = loader_step(&player->loader, &player->error);

    player->playback.loaded_share = loader_progress(&player->loader);
    if (state == LOAD_GOING)
        return;
    loader_close(&player->loader);
    player->playback.is_loading = false;

    const struct snapshot whole = snapshot_of_game(player->buffer.whole, player->options.display);
    player->has_failed =
        state != LOAD_DONE || !player->options.check(&whole, player->loader.path, &player->error);
    if (player->has_failed)
        return;

    /* It stays with the run that a report would give, so that it ends on the same figures. */
    begin_playing(player, &whole);
    player_seek(player, 0);
}

void player_tick(struct player *player, int64_t now_ns)
{
    if (player->playback.is_loading)
        load(player);
    else if (player->playback.loops && !player->playback.is_paused &&
             pacer_is_at_end(&player->pacer))
        player_seek(player, 0);
    else if (!player->playback.is_paused)
        pacer_run(&player->pacer, MIN(MAX(now_ns - player->ticked_ns, 0), LONGEST_TICK_NS));
    player->ticked_ns = now_ns;
    if (!player->playback.is_loading && !player->has_failed)
        player_publish(player);
}

const struct stream *player_whole_stream(const struct player *player)
{
    const struct stream *followed = monitor_followed(player->monitor);

    return followed != NULL
               ? streams_find_run(&player->buffer.whole->streams, stream_run_key(followed))
               : NULL;
}

static struct frame_filter followed_frames(const struct player *player,
                                           struct display_options display)
{
    const struct snapshot snapshot = snapshot_of_followed(player->monitor, display);
    const struct stream *stream = player_whole_stream(player);

    return (struct frame_filter){stream != NULL ? stream->run : NULL, snapshot.basis, NULL};
}

/* Pause on a frame, with so much after it played. The figures run up to the position, and the graph
 * shows only the window before it. */
static void rest_cursor(struct player *player, size_t index, int64_t after_ns, bool always_seeks)
{
    const int64_t at_ns = frame_at(player, index).at_ns;

    if (always_seeks || at_ns + after_ns > player->pacer.position_ns ||
        at_ns <= player->pacer.position_ns - player->monitor->measure.window_ns)
        player_seek(player, at_ns + after_ns);
    player->cursor = index;
    player->playback.is_paused = true;
}

void player_move_cursor(struct player *player, struct display_options display,
                        enum cursor_step step, enum direction direction)
{
    struct frame_filter filter = followed_frames(player, display);
    const struct snapshot now = snapshot_of_followed(player->monitor, display);
    const bool hitches_only = step == STEP_HITCH && now.has_frames;
    size_t from = player->cursor + (size_t)direction;

    if (hitches_only)
        filter.hitches = snapshot_outline(&now, player->buffer.whole).hitch_list;
    if (player->cursor == NO_CURSOR)
        from = player->pacer.fed.frames - (direction == BACKWARD);

    const size_t found = find(&player->buffer, filter, from, direction);
    if (found == NO_CURSOR) {
        player->playback.feedback = "no more frames";
        if (direction == BACKWARD && player->buffer.start.frames > 0)
            player->playback.feedback = TOO_FAR_BACK;
        else if (hitches_only)
            player->playback.feedback =
                direction == FORWARD ? "no later hitch" : "no earlier hitch";
        return;
    }
    rest_cursor(player, found, hitches_only ? AFTER_HITCH_NS : 0, hitches_only);
}

/* The first frame of a run and series that ends at this moment of its own, or later. */
static size_t find_from(const struct player *player, struct frame_filter filter, int64_t run_ns)
{
    size_t low = player->buffer.start.frames, high = player->buffer.frames.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const size_t next = find(&player->buffer, filter, middle, FORWARD);

        if (next != NO_CURSOR && frame_at(player, next).run_ns < run_ns)
            low = next + 1;
        else
            high = middle;
    }
    return find(&player->buffer, filter, low, FORWARD);
}

void player_go_to(struct player *player, int64_t run_ns)
{
    const size_t found =
        find_from(player, followed_frames(player, player->options.display), run_ns);

    player_seek(player, found != NO_CURSOR ? frame_at(player, found).at_ns : player->buffer.end_ns);
    if (run_ns < player->earliest_run_ns)
        player->playback.feedback = TOO_FAR_BACK;
}

void player_put_cursor(struct player *player, struct display_options display, int64_t from_ns,
                       int64_t to_ns)
{
    struct store_reader reader = {.store = &player->buffer.frames};
    const struct frame_filter filter = followed_frames(player, display);
    size_t longest = find_from(player, filter, from_ns);
    struct replay_frame item;
    int64_t longest_ns = 0;

    for (size_t i = longest;
         (i = find_with(&reader, &player->buffer, filter, i, FORWARD, &item)) != NO_CURSOR &&
         item.run_ns <= to_ns;
         i++) {
        if (item.frame.interval_ns[filter.series] > longest_ns) {
            longest = i;
            longest_ns = item.frame.interval_ns[filter.series];
        }
    }
    if (to_ns < player->earliest_run_ns)
        player->playback.feedback = TOO_FAR_BACK;
    else if (longest != NO_CURSOR)
        rest_cursor(player, longest, AFTER_HITCH_NS, from_ns == to_ns);
}

void player_insert(struct player *player, size_t frames, const struct log_event *event)
{
    replay_buffer_insert(&player->buffer, frames, event);
    checkpoints_free(&player->checkpoints);
    checkpoints_free(&player->lead_ins);
    pacer_refeed(&player->pacer);
}

void player_prepare(struct player *player)
{
    if (player->pacer.checkpoints != NULL)
        checkpoints_prepare(&player->checkpoints, &player->buffer, player->monitor,
                            PREPARED_FRAMES);
}

void player_toggle_pause(struct player *player)
{
    const bool starts_over = pacer_is_at_end(&player->pacer) && player->cursor == NO_CURSOR &&
                             !player->playback.is_of_live;

    player->playback.is_paused = !player->playback.is_paused && !starts_over;
    player->cursor = NO_CURSOR;
    if (starts_over)
        player_seek(player, 0);
}

void player_scale_speed(struct player *player, double factor)
{
    player->pacer.speed = player->playback.speed =
        fmin(fmax(player->playback.speed * factor, SLOWEST), FASTEST);
}

bool player_is_over(const struct player *player)
{
    return !player->playback.is_loading && !player->has_failed && !player->playback.loops &&
           pacer_is_at_end(&player->pacer);
}

void player_close(struct player *player)
{
    if (player->playback.is_loading)
        loader_close(&player->loader);
    player_leave(player);
    replay_buffer_free(&player->buffer);
}
