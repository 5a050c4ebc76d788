/* Everything that is counted about the frames of one swap chain of one process. */
#ifndef FRAMETAIL_CORE_RUN_STREAM_H
#define FRAMETAIL_CORE_RUN_STREAM_H

#include "core/cadence.h"
#include "core/cause/load.h"
#include "core/limit/bottleneck.h"
#include "core/options.h"
#include "core/run/presence.h"
#include "core/sensors.h"
#include "core/series.h"
#include "core/unit_doubt.h"

/* A processor's usual busy time, and its latest ones. */
struct busy_history {
    float usual_ms;
    float latest_ms[2];
};

struct stream {
    struct stream_id id;
    struct presence presence;
    struct axis axis;
    uint64_t rows;      /* all of them */
    uint64_t kept_rows; /* those between --skip and --until; the rest counts only these */
    int64_t from_ns, first_end_ns, to_ns;
    struct series *series[SERIES_COUNT]; /* NULL until it has a frame */
    uint64_t generated_rows, shown_rows, dropped_rows;
    uint64_t dropped_yet_timed_rows, bad_display_rows;
    uint64_t clocked_rows, consecutive_rows; /* for telling samples from every frame */
    bool has_impossible_frame; /* as in a recording made before readers skipped those */
    uint64_t gaps;
    double gap_s; /* in all of them */
    struct unit_signs unit_signs;
    uint64_t mode_rows[MODE_COUNT];
    enum present_mode mode;
    uint32_t unreadable; /* a bit for each zero-until-readable value that has only been 0 */
    struct busy_history cpu_busy, gpu_busy;
    int64_t power_limited_ns, heat_limited_ns, memory_pressed_ns; /* the last time; 0 for never */
    struct cadence cadence;                                       /* of the presented series */
    struct bottleneck bottleneck;
    struct sensors sensors;
    struct load_history *loads; /* NULL until the probe has reported */
};

struct stream *stream_new(const struct stream_id *id, const struct measure_options *measure);

/* Count a row, and return how far it moved the time axis. */
int64_t stream_add(struct stream *stream, const struct frame *frame,
                   const struct measure_options *measure);

/* Note time that no frame covers, just before the latest row. */
void stream_add_gap(struct stream *stream, uint64_t gap_ms);
/* What the probe found. */
void stream_add_cause(struct stream *stream, const struct cause_report *report);
void stream_add_load(struct stream *stream, const struct load_report *report,
                     const struct measure_options *measure);
/* Forget what lies outside the rolling window. */
void stream_trim(struct stream *stream, int64_t window_ns);

/* How many frames the longest of its rolling windows holds. */
size_t stream_window_frames(const struct stream *stream);

/* Forget the oldest frames, until the longest window holds this many fewer. */
void stream_shorten_windows(struct stream *stream, size_t frames);

struct stream *stream_copy(const struct stream *stream);

void stream_free(struct stream *stream);

#endif
