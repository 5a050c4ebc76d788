/* One program's frames on one clock, and all that is counted about them. */
#ifndef FRAMETAIL_CORE_RUN_RUN_H
#define FRAMETAIL_CORE_RUN_RUN_H

#include "core/cadence.h"
#include "core/cause/load.h"
#include "core/run/marks.h"
#include "core/run/modes.h"
#include "core/run/pauses.h"
#include "core/section/account.h"
#include "core/sensors.h"
#include "core/sink.h"
#include "core/unit_doubt.h"

/* From one row of the log on, a run's frames are those of this stream. */
struct run_part {
    uint64_t stream_key;
    uint64_t first_turn;  /* counting the rows of all streams, from 1 */
    bool is_same_picture; /* it fills a hole in the part before, or goes on after one */
    int64_t overlap_ns;   /* taken off its first frame, since the part before covers that time */
};

/* What a log says of the end of its game's drawing. */
struct drawing_end {
    bool tells_end;
    uint64_t ended_at_row; /* 0 until it has ended; it is taken back by any further row */
    uint64_t idle_ms;      /* from the last frame until then */
    uint64_t unended_logs; /* earlier ones of the run, which have not said so */
};

struct run {
    struct run_part *parts; /* all of them, if the options keep parts */
    size_t part_count, part_capacity;
    uint64_t rows_before_part; /* of the latest part */
    struct axis axis;
    uint64_t rows;      /* all of them */
    uint64_t kept_rows; /* those between --skip and --until; the rest counts only these */
    int64_t from_ns, to_ns;
    struct series *series[SERIES_COUNT]; /* NULL until it has a frame */
    uint64_t generated_rows, dropped_rows;
    uint64_t dropped_yet_timed_rows, bad_display_rows;
    uint64_t clocked_rows, consecutive_rows; /* of the latest part, to tell samples from frames */
    bool has_sampled_part;
    struct repeats repeats;
    bool has_impossible_frame; /* as in a recording made before readers skipped those */
    uint64_t gaps;
    double gap_s; /* in all of them */
    struct pauses pauses;
    struct unit_signs unit_signs;
    struct mode_follower modes;
    uint32_t unreadable; /* a bit for each zero-until-readable value that has only been 0 */
    struct stillness stillness;
    int64_t stale_ns;      /* the last time that readings were left out for that; 0 for never */
    uint32_t stale_values; /* a bit for each that ever was */
    struct busy_history cpu_busy, gpu_busy;
    int64_t power_limited_ns, heat_limited_ns, memory_pressed_ns; /* the last time; 0 for never */
    struct cadence cadence;                                       /* of the presented series */
    struct bottleneck bottleneck;
    struct sensors sensors;
    struct drawing_end drawing;
    struct load_history *loads; /* NULL until the probe has reported */
    struct frame readings;      /* the latest that came beside the log */
    int64_t readings_ns;
    struct sections sections;
    struct picture_history pictures[PICTURE_COUNT];
    struct latest_marks latest_marks;
    bool is_named_by_mark; /* its present section, which then goes on into the next log */

    /* What run_ended has worked out. A change to the run only makes it stale. */
    bool is_ending_fresh;
    struct account *account;
    struct run *ended; /* a copy that has counted the rows which this one holds back; or NULL */
};

struct run *run_new(const struct measure_options *measure);

/* The rows that follow are another stream's. A new run needs this too. */
void run_begin_part(struct run *run, struct run_part part, const struct measure_options *measure);
/* The part that a row of the log lies in, or NULL. The options must keep parts. */
const struct run_part *run_part_at(const struct run *run, uint64_t turn);

/* Count a row, and return how far it moved the time axis. */
int64_t run_add(struct run *run, const struct frame *frame, const struct measure_options *measure);

/* Note time that no frame covers, just before the latest row. */
void run_add_gap(struct run *run, uint64_t gap_ms);
void run_add_pause(struct run *run, struct placed_pause pause);
/* What the probe found. A cause was reported at that moment of the run's clock. */
void run_add_cause(struct run *run, const struct cause_report *report, int64_t reported_ns);
void run_add_load(struct run *run, const struct load_report *report,
                  const struct measure_options *measure);
/* Each of these holds from the next row on. A restart is a new scene in the same stream. */
void run_restart(struct run *run, const struct measure_options *measure);
/* From this moment on, its frames have that resolution or present mode. */
void run_set_picture(struct run *run, enum picture_kind kind, int64_t from_ns, const char *text);
/* Take an EVENT_END or an EVENT_END_AWAITED. */
void run_follow_drawing(struct run *run, const struct log_event *event, bool is_of_latest_log);
/* What one log said of the scene, the background and its end does not hold for the next. */
void run_end_capture(struct run *run, const struct measure_options *measure);
/* Begin a section. For NULL it keeps the present name. */
void run_declare(struct run *run, const char *name, const struct measure_options *measure);
/* Compare the frames before this moment with those since, unless a later one is marked. */
void run_mark(struct run *run, int64_t at_ns);
/* Name what was declared at a moment. Returns whether that is the latest declaration. */
bool run_rename(struct run *run, int64_t cut_ns, const char *name);
void run_set_unfocused(struct run *run, bool is_unfocused, const struct measure_options *measure);
/* Take those of the user's choices that are for this program, before its first row. */
void run_take_choices(struct run *run, const struct choices *choices, const char *process);
/* Say whether its clock starts when its game did. */
void run_set_launched(struct run *run, bool begins_with_launch);

/*
 * The run as it would be if it ended now, with its account; NULL if no frame has counted. That
 * holds until the run is changed and this is called again.
 */
const struct run *run_ended(struct run *run, const struct measure_options *measure);

/* Forget what lies outside the rolling window. */
void run_trim(struct run *run, int64_t window_ns);

/* How many frames the longest of its rolling windows holds. */
size_t run_window_frames(const struct run *run);

/* Forget the oldest frames, until the longest window holds this many fewer. */
void run_shorten_windows(struct run *run, size_t frames);

/* Whether some of its rows are samples, and not every frame. */
bool run_is_sampled(const struct run *run);
/* The series that the headline is of, unless another is asked for. */
enum series_kind run_natural_basis(const struct run *run);
/* Whether its presents alternate or come in bursts, though no frame is marked as generated. */
bool run_has_uneven_presents(const struct run *run);

/* NULL for NULL. */
struct run *run_copy(const struct run *run);
/* About how much memory a copy takes. */
size_t run_bytes(const struct run *run);
void run_free(struct run *run);

#endif
