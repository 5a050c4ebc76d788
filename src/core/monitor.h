/* Takes in a log's frames and events. Snapshots are taken from it. */
#ifndef FRAMETAIL_CORE_MONITOR_H
#define FRAMETAIL_CORE_MONITOR_H

#include "core/metadata.h"
#include "core/run/game.h"
#include "core/run/marks.h"
#include "core/sink.h"

#define WINDOW_MIN_NS NS_PER_S
#define WINDOW_MAX_NS (600 * NS_PER_S)
#define WINDOW_FRAMES_MAX 2000000

/* The streams that had to give way to new ones, other than those whose rows are still counted. */
struct evictions {
    uint64_t streams, rows;
    bool had_game; /* one of them could have been the game */
};

struct monitor {
    struct measure_options measure;
    const char *wanted;   /* a name, PID, origin or file name from --process, or NULL */
    const char *launched; /* a name that is surely a game's, or NULL */
    struct streams streams;
    size_t latest; /* the stream that had the last row */
    struct evictions evictions;
    struct following following;
    int64_t reviewed_ns; /* when, on the log's clock, the choice of what to follow was last made */
    uint64_t picked_key; /* the run that the user chose, or 0 */
    struct metadata notes;
    struct marks marks;
    struct time_limits recorded_limits; /* they apply where the user gave none */
    struct damage damage;
    uint64_t further_runs;
    bool was_reset;
    uint64_t revision; /* changes whenever anything else does */
    int64_t now_ns;    /* the caller's clock, with which arriving frames are stamped */
};

/* `process` is a name, PID or origin that must outlive the monitor, or NULL for any. */
struct monitor *monitor_new(const struct measure_options *measure, const char *process);

void monitor_add(struct monitor *monitor, const struct stream_id *id, const struct frame *frame);

void monitor_event(struct monitor *monitor, const struct log_event *event);
/* What a log last said of its picture. It is empty where the user has said it instead. */
const char *monitor_logged_picture(const struct monitor *monitor, const char *origin,
                                   enum picture_kind kind);
/* Tell a stream's run whether the notes show that it begins with its game's launch. */
void monitor_see_if_launched(const struct monitor *monitor, const struct stream *stream);
/* Store a note, and change no stream's picture. The context is the monitor. */
void monitor_keep_note(void *context, const struct log_event *event);

struct sink monitor_sink(struct monitor *monitor);

/* Let time pass for a live input, in which a program may have stopped with no row to say so. */
void monitor_tick(struct monitor *monitor);

/* The stream that leads the game's run; NULL for none. */
const struct stream *monitor_game(const struct monitor *monitor);
/* The same for the run that the user has picked, or else the one that is presenting now. */
const struct stream *monitor_followed(const struct monitor *monitor);
/* No more rows will count, so follow the game, whichever program presented last. */
void monitor_follow_game(struct monitor *monitor);

/* Start the totals afresh. Notes stay. */
void monitor_reset(struct monitor *monitor);

/* Only the current window is kept, so a wider one fills as time passes. */
void monitor_set_window(struct monitor *monitor, int64_t window_ns);

/* Follow the run with this key; 0 goes back to whichever is presenting. */
void monitor_pick(struct monitor *monitor, uint64_t key);

/* The rows of all streams so far. */
uint64_t monitor_rows(const struct monitor *monitor);

struct monitor *monitor_copy(const struct monitor *monitor);

/* About how much memory a copy takes. */
size_t monitor_bytes(const struct monitor *monitor);

/* Take on the figures and marks of a monitor whose window is at least as wide. The window, the
 * pick and the notes stay. */
void monitor_restore(struct monitor *monitor, const struct monitor *saved);

void monitor_free(struct monitor *monitor);

#endif
