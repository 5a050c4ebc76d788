/* Plays a log that it loads, or the past of a live input, into a monitor, and moves about in it. */
#ifndef FRAMETAIL_SOURCES_REPLAY_PLAYER_H
#define FRAMETAIL_SOURCES_REPLAY_PLAYER_H

#include "core/input_status.h"
#include "sources/loader.h"
#include "sources/replay/pacer.h"

#define NO_CURSOR SIZE_MAX
#define TOO_FAR_BACK "too far back"

enum direction { BACKWARD = -1, FORWARD = 1 };
enum cursor_step { STEP_FRAME, STEP_HITCH };

struct player_options {
    const char *process;
    struct column_choice column;
    struct measure_options measure;
    struct display_options display;
    double speed;
    /* Whether the whole log has the figures that were asked for. */
    bool (*check)(const struct snapshot *whole, const char *path, struct error *error);
};

/* All zeros is a player that has not been opened. */
struct player {
    struct player_options options;
    struct playback playback;
    struct loader loader;
    struct replay_buffer buffer;
    struct checkpoints checkpoints;
    struct checkpoints lead_ins; /* for measuring ranges */
    struct pacer pacer;
    struct monitor *monitor;
    struct sink sink;
    int64_t ticked_ns;
    int64_t origin_ns;       /* where the game's run starts, on the log's clock */
    int64_t earliest_ns;     /* the first position at which there are figures */
    int64_t earliest_run_ns; /* what lies before this on the run's clock is forgotten */
    uint64_t entered_key;    /* of the run that it began with */
    size_t cursor;           /* an index into the buffer */
    struct replay_frame under_cursor;
    bool has_failed;
    struct error error;
};

/* The sink must lead to the monitor. A seek sets the monitor directly, so the sink misses frames.
 */
bool player_open(struct player *player, const char *path, struct player_options options,
                 struct monitor *monitor, struct sink sink, struct error *error);
/* For a live input, whose frames the caller sends to the buffer. It measures as `live` does. */
void player_open_live(struct player *player, const struct monitor *live);
/*
 * Pause at the end of such a buffer, on the run with this key, with a monitor that has had all that
 * the buffer has. False if none of the run's frames are there.
 */
bool player_enter(struct player *player, struct monitor *monitor, uint64_t run_key,
                  struct display_options display);
/* The buffer has forgotten its start. False if none of the run's frames are left. */
bool player_follow_start(struct player *player);
/* Count time from the start of the run that the monitor now follows. */
void player_follow_pick(struct player *player);
/* Let go of the monitor, and of all that made seeking quick. */
void player_leave(struct player *player);

/* Load some more, or play on. */
void player_tick(struct player *player, int64_t now_ns);

/* These need a log that has been loaded. Positions are on the log's clock. */
void player_seek(struct player *player, int64_t position_ns);
void player_move_cursor(struct player *player, struct display_options display,
                        enum cursor_step step, enum direction direction);
/* Pause with the cursor on the longest frame that ends between two moments of the followed run,
 * or on the next one. What lies a little later is played too, so that a hitch has its cause.
 * For one moment, as from a list, the figures always go there too. */
void player_put_cursor(struct player *player, struct display_options display, int64_t from_ns,
                       int64_t to_ns);
/* Seek to a moment of the followed run. */
void player_go_to(struct player *player, int64_t run_ns);
/* The stream that leads the followed run at the end of the log; NULL if there is none. */
const struct stream *player_whole_stream(const struct player *player);
/* Make an event part of the log, after the first so many frames, and work all figures out anew. */
void player_insert(struct player *player, size_t frames, const struct log_event *event);
/* Use a spare moment to make later seeks quick. */
void player_prepare(struct player *player);
void player_toggle_pause(struct player *player);
void player_scale_speed(struct player *player, double factor);
/* Bring the playback up to date with what has been changed. */
void player_publish(struct player *player);

bool player_is_over(const struct player *player);
void player_close(struct player *player);

#endif
