/* Takes in a log's frames and events. Snapshots are taken from it. */
#ifndef FRAMETAIL_CORE_MONITOR_H
#define FRAMETAIL_CORE_MONITOR_H

#include "core/metadata.h"
#include "core/run/marks.h"
#include "core/run/stream_table.h"
#include "core/sink.h"

#define WINDOW_MIN_NS NS_PER_S
#define WINDOW_MAX_NS (600 * NS_PER_S)
#define WINDOW_FRAMES_MAX 2000000

struct monitor {
    struct measure_options measure;
    struct stream_table stream_table;
    struct metadata notes;
    struct marks marks;
    struct time_limits recorded_limits; /* only to be mentioned */
    struct damage damage;
    uint64_t further_runs;
    uint64_t revision; /* changes whenever anything else does */
    int64_t now_ns;    /* the caller's clock, with which arriving frames are stamped */
};

/* `process` is a name, PID or origin that must outlive the monitor, or NULL for any. */
struct monitor *monitor_new(const struct measure_options *measure, const char *process);

void monitor_add(struct monitor *monitor, const struct stream_id *id, const struct frame *frame);

/* EVENT_RESTART is left to the caller: a live view resets, and a report keeps both logs. */
void monitor_event(struct monitor *monitor, const struct log_event *event);

struct sink monitor_sink(struct monitor *monitor);
/* The same, but the figures start afresh with each log, as those on a screen do. */
struct sink monitor_restarting_sink(struct monitor *monitor);

/* Start the totals afresh. Notes and marks stay. */
void monitor_reset(struct monitor *monitor);

/* Only the current window is kept, so a wider one fills as time passes. */
void monitor_set_window(struct monitor *monitor, int64_t window_ns);

/* Follow the stream with this key; 0 goes back to whichever is presenting. */
void monitor_pick(struct monitor *monitor, uint64_t key);

/* The rows of all streams so far. */
uint64_t monitor_rows(const struct monitor *monitor);

struct monitor *monitor_copy(const struct monitor *monitor);

/* About how much memory a copy takes. */
size_t monitor_bytes(const struct monitor *monitor);

/* Take on the figures and marks of a monitor whose window is at least as wide. The window, the
 * pick and the notes stay. */
void monitor_restore(struct monitor *monitor, const struct monitor *saved);

/* Take what the rest of a log adds when it all lies past --until, from a monitor that has seen it.
 * The two must have the same streams. */
void monitor_pass_over_rest(struct monitor *monitor, const struct monitor *whole);

void monitor_free(struct monitor *monitor);

#endif
