/* The figures of one stream at one moment. All that needs hindsight is decided here. */
#ifndef FRAMETAIL_CORE_SNAPSHOT_H
#define FRAMETAIL_CORE_SNAPSHOT_H

#include "core/cause/load.h"
#include "core/limit/bottleneck.h"
#include "core/metadata.h"
#include "core/options.h"
#include "core/run/marks.h"
#include "core/sensors.h"
#include "core/series.h"
#include "core/sink.h"
#include "core/unit_doubt.h"

struct monitor;
struct stream;

/* In the order in which they are listed. */
enum warning {
    WARNING_DOUBTFUL_UNIT,
    WARNING_IMPOSSIBLE_FRAME,
    WARNING_SAMPLED,
    WARNING_UNEVEN_PRESENTS,
    WARNING_NO_SUCH_SERIES,
    WARNING_LOST_DATAGRAMS,
    WARNING_SKIPPED_ROWS,
    WARNING_GAPS,
    WARNING_TRUNCATED,
    WARNING_STREAMS_DROPPED,
    WARNING_SEVERAL_RUNS,
    WARNING_DISPLAY_TIMES,
    WARNING_SEVERAL_PROGRAMS,
    WARNING_PARTIAL,
    WARNING_SHORT,
    WARNING_COUNT
};

/* Signs of a limit beside the verdict. */
struct strain {
    bool power_limited, heat_limited, clock_fell, memory_pressed;
};

enum live_state { STATE_WAITING, STATE_LIVE, STATE_STALE, STATE_ENDED, STATE_COUNT };

extern const char *const live_state_names[STATE_COUNT];

struct stream_summary {
    const struct stream_id *id;
    uint64_t rows;
    uint64_t kept_rows; /* those between --skip and --until */
};

/* Why a log that has had rows may have no figures. */
enum empty_reason {
    EMPTY_NO_FRAME_TIMES,
    EMPTY_OUT_OF_RANGE, /* --skip and --until left nothing */
    EMPTY_NO_SUCH_PROCESS
};

/* The log as a whole, whichever of its streams is shown. */
struct log_summary {
    struct stream_summary streams[STREAMS_MAX]; /* most rows first */
    size_t stream_count;
    uint64_t picked_key; /* the stream that the user chose, or 0 */
    const char *wanted;  /* from --process, or NULL */
    uint64_t rows;       /* of all streams */
    uint64_t evicted_streams, evicted_rows;
    uint64_t runs; /* more than one in some captures */
    struct damage damage;
    const struct metadata *notes;
    const struct marks *marks;
    struct time_limits recorded_limits; /* in force when it was recorded, and not applied */
    enum empty_reason empty_reason;     /* for a snapshot without frames */
    int64_t main_length_ns;             /* of the main stream, before --skip and --until */
    bool is_skipping;                   /* the followed stream has not come past --skip */
};

/* It points into the monitor, and so holds only until the next frame. Unknown is NAN. */
struct snapshot {

    struct log_summary log;
    struct measure_options measure;

    bool has_frames;
    const struct stream_id *id;       /* without frames, one with empty names and the key 0 */
    const struct series *series;      /* the basis: histogram, window, timeline and hitches */
    const struct sensors *sensors;    /* this and `series` are NULL without frames */
    const struct load_history *loads; /* NULL when the game's threads were not probed */
    bool has_series[SERIES_COUNT];
    int64_t from_ns, to_ns; /* what was counted, on the stream's time axis */
    uint64_t generated_rows, dropped_rows;
    enum present_mode latest_mode;
    struct display_options display;
    enum series_kind basis;
    bool sampled, generated, display_faulty;
    double duration_s;
    struct figures totals[SERIES_COUNT]; /* no frames where the log lacks that series */
    struct figures window;               /* of the basis */
    double current_fps[SERIES_COUNT];    /* over the last second */
    struct run_verdict run;
    struct evidence present;
    const struct stream_id *scaler; /* a scaler or frame generator beside it, or NULL */
    double scaler_fps;
    struct strain strain, window_strain;
    double dropped_share;
    enum present_mode usual_mode;
    double coverage;
    uint64_t gaps;
    double gap_s; /* by the log's clock, in all of them */
    enum unit_doubt unit_doubt;
    const struct stream_id *rival; /* another program that could be the game, or NULL */
    bool warnings[WARNING_COUNT];
};

/* `stream` is one of the monitor's, or NULL. */
struct snapshot snapshot_take(const struct monitor *monitor, const struct stream *stream,
                              struct display_options display);

/* A whole run, for drawing in one line. */
struct run_outline {
    const struct timeline *timeline;
    const struct hitches *hitches;
    int64_t from_ns, to_ns;
};

/* The outline of its basis in `whole`, a monitor that has seen more of the log; failing that, or
 * for NULL, its own. The snapshot must have frames. */
struct run_outline snapshot_outline(const struct snapshot *snapshot, const struct monitor *whole);

/* The totals of the basis. */
static inline const struct figures *snapshot_total(const struct snapshot *snapshot)
{
    return &snapshot->totals[snapshot->basis];
}

/* "frozen", "suspended" or "exited", for a game whose frames have stopped; NULL when unknown. */
static inline const char *snapshot_silence(const struct snapshot *snapshot)
{
    return snapshot->loads != NULL ? silent_game_names[load_history_at(snapshot->loads, 0)->state]
                                   : NULL;
}

static inline bool snapshot_may_have_generated(const struct snapshot *snapshot)
{
    return snapshot->generated || snapshot->warnings[WARNING_UNEVEN_PRESENTS];
}

/* Whether the basis has intervals that can be trusted one by one. */
static inline bool snapshot_has_intervals(const struct snapshot *snapshot)
{
    return snapshot->series != NULL &&
           !(snapshot->display_faulty && snapshot->basis == SERIES_DISPLAYED);
}

/* The smoothness of some of its figures, by the chosen kind of low. */
double snapshot_smoothness_pct(const struct snapshot *snapshot, const struct figures *figures);

/* The word for it, which heeds the hitches too; NULL when unknown. */
const struct smoothness_band *snapshot_smoothness(const struct snapshot *snapshot,
                                                  const struct figures *figures);

/* The rates below which time is worth counting: 30, 60 and the cap. Returns how many. */
#define SLOW_RATES_MAX 3
size_t snapshot_slow_rates(const struct snapshot *snapshot, double rates_fps[SLOW_RATES_MAX]);
/* The text of a note that holds for its stream, or NULL. */
const char *snapshot_note(const struct snapshot *snapshot, const char *key);

/* Walk the notes that hold for its stream: the one after `note`, or the first for NULL. */
const struct note *snapshot_next_note(const struct snapshot *snapshot, const struct note *note);

/* Walk the marks of its stream in the same way. */
static inline const struct mark *snapshot_next_mark(const struct snapshot *snapshot,
                                                    const struct mark *mark)
{
    return marks_next(snapshot->log.marks, snapshot->id->key, mark);
}

#endif
