/* The figures of one run at one moment. All that needs hindsight is decided here. */
#ifndef FRAMETAIL_CORE_SNAPSHOT_H
#define FRAMETAIL_CORE_SNAPSHOT_H

#include "core/cause/load.h"
#include "core/metadata.h"
#include "core/options.h"
#include "core/run/game.h"
#include "core/run/marks.h"
#include "core/section/account.h"
#include "core/sink.h"
#include "core/unit_doubt.h"

struct monitor;

/* In the order in which they are listed. */
enum warning {
    WARNING_DOUBTFUL_UNIT,
    WARNING_IMPOSSIBLE_FRAME,
    WARNING_UNFINISHED,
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
    bool has_stale_readings; /* which would hide those */
};

enum live_state { STATE_WAITING, STATE_LIVE, STATE_STALE, STATE_ENDED, STATE_COUNT };

extern const char *const live_state_names[STATE_COUNT];

struct stream_summary {
    const struct stream_id *id;
    uint64_t rows;
    uint64_t kept_rows; /* those between --skip and --until */
    bool is_counted;    /* its rows are in the snapshot's run */
};

/* A run that can be picked: a program's, or that of a stream beside the one that leads it. */
struct run_summary {
    uint64_t key;
    const struct stream_id *id; /* of its latest stream */
    uint64_t rows;
};

/* Why a log that has had rows may have no figures. */
enum empty_reason {
    EMPTY_NO_FRAME_TIMES,
    EMPTY_OUT_OF_RANGE, /* --skip and --until left nothing */
    EMPTY_NO_SUCH_PROCESS
};

/* The log as a whole, whichever of its runs is shown. */
struct log_summary {
    struct stream_summary streams[STREAMS_MAX]; /* most rows first */
    size_t stream_count;
    struct run_summary choices[STREAMS_MAX]; /* likewise */
    size_t choice_count;
    uint64_t picked_key; /* the run that the user chose, or 0 */
    const char *wanted;  /* from --process, or NULL */
    uint64_t rows;       /* of all streams */
    uint64_t evicted_streams, evicted_rows;
    bool evicted_a_game; /* or what could have been one */
    uint64_t runs;       /* more than one in some captures */
    struct damage damage;
    const struct metadata *notes;
    const struct marks *marks;
    struct time_limits recorded_limits; /* in force when it was recorded */
    enum empty_reason empty_reason;     /* for a snapshot without frames */
    int64_t game_length_ns;             /* before --skip and --until */
    int64_t now_ns;                     /* by the caller's clock */
    bool is_skipping;                   /* the followed run has not come past --skip */
};

/* How the watching of a run went, which no log shows. All zeros is a log that was read whole. */
struct course {
    int64_t duration_ns; /* that was asked for by the clock, or 0 */
    bool is_live;        /* frames came as they were made, so the rest applies */
    bool had_new_frames; /* and not only those that a log held before */
    bool time_is_up;
    bool was_interrupted; /* by a signal, while its game ran */
    bool ended_in_order;  /* and not because something hung */
    bool game_is_gone;
    int64_t seen_pid;          /* the one process of it whose exit status is known, or 0 */
    int64_t ended_ns;          /* by the monitor's clock */
    int64_t written_ns;        /* no frame is newer than this */
    const char *doubt;         /* why the frames are not the whole run, or NULL */
    const char *why_no_frames; /* or NULL */
};

/* Whether a log says that its game has stopped drawing. Most logs never do. */
enum ending { ENDING_UNTOLD, ENDING_AWAITED, ENDING_SEEN };

/* It points into the monitor, and so holds only until the next frame. Unknown is NAN. */
struct snapshot {
    struct log_summary log;
    struct course course; /* whoever watched a live input fills it in */
    struct measure_options measure;

    /* These hold for a run whose frames all lie outside --skip and --until too. */
    uint64_t key;      /* by which the run is found again, in any monitor of the log; 0 for none */
    uint64_t mark_key; /* under which its marks are kept */
    const struct stream_id *id; /* of its latest stream; with no run, one with empty names */
    size_t stream_count;
    int64_t length_ns; /* before --skip and --until */
    struct activity activity;
    struct rival rivals[STREAMS_MAX];
    size_t rival_count;
    bool is_game; /* and not a compositor or the like, unless that was asked for */
    bool is_said_to_generate;

    bool has_frames;
    /* These six are NULL without frames. */
    const struct account *account; /* its sections */
    const struct series *series;   /* every frame of the basis: its window and timeline */
    const struct sensors *sensors;
    /* Of the frames of the basis that count. A snapshot of some sections has none of the three. */
    const struct histogram *histogram;
    const struct hitches *hitches;
    const struct hitch_list *hitch_list; /* all of them if the options keep them; else the latest */
    const struct load_history *loads;    /* NULL when the game's threads were not probed */
    bool has_series[SERIES_COUNT];
    int64_t from_ns, to_ns; /* all of its sections, on the run's clock */
    struct latest_marks latest_marks;
    uint64_t generated_rows, dropped_rows;
    const struct picture_history *pictures;   /* one for each kind; NULL without frames */
    struct note picture_notes[PICTURE_COUNT]; /* of the frames that count; see snapshot_note */
    enum present_mode latest_mode;
    const struct picture_history
        *modes; /* of its frames, or else of its notes; NULL without frames */
    enum ending ending;
    bool has_unended_log; /* before its last one */
    double last_idle_s;   /* from the last frame until an ending that was seen */
    struct display_options display;
    enum series_kind basis;
    bool sampled, generated, display_faulty;
    double duration_s;                      /* of what counts */
    double whole_duration_s;                /* of every frame */
    struct figures totals[SERIES_COUNT];    /* no frames where the log lacks that series */
    double percentiles_ms[PERCENTILES_MAX]; /* the chosen ones, of the basis */
    double means[VALUE_COUNT];
    struct latency latencies[LATENCY_KINDS];
    struct figures window; /* of the basis; without what does not count, if the present does */
    double current_fps[SERIES_COUNT]; /* over the last second */
    struct run_verdict run;
    struct evidence present;
    const struct stream_id *scaler; /* a scaler or frame generator beside it, or NULL */
    double scaler_fps;
    struct strain strain, window_strain;
    bool has_stale_gpu_power; /* at some time */
    double dropped_share;
    enum present_mode usual_mode;
    double coverage; /* the share of its program's time that the basis has frames for */
    uint64_t gaps;
    double gap_s;            /* by the log's clock, in all of them */
    double longest_pause_ms; /* between two swap chains; 0 for none */
    enum unit_doubt unit_doubt;
    const struct stream_id *other_program; /* the first of another name among the rivals, or NULL */
    bool warnings[WARNING_COUNT];
};

struct snapshot snapshot_of_game(const struct monitor *monitor, struct display_options display);
/* Of the run that the user has picked, or else the one that is presenting now. */
struct snapshot snapshot_of_followed(const struct monitor *monitor, struct display_options display);
/* Of the run with another snapshot's key. It has no frames if there is none. */
struct snapshot snapshot_of_run(const struct monitor *monitor, uint64_t key,
                                struct display_options display);
/* Of a rival in the same log. */
struct snapshot snapshot_of_rival(const struct snapshot *snapshot, const struct rival *rival);

/* Each of these three has the figures of other frames than those that count. The snapshot must
 * have frames. For a name, the options must keep sections. */
struct snapshot snapshot_of_every_frame(const struct snapshot *snapshot);
struct snapshot snapshot_of_section(const struct snapshot *snapshot, size_t index);
struct snapshot snapshot_of_name(const struct snapshot *snapshot, const char *name,
                                 bool with_guesses);

/* A whole run, for drawing in one line. */
struct run_outline {
    const struct timeline *timeline;
    const struct account *account;
    const struct hitch_list *hitch_list;
    uint64_t hitch_count;
    int64_t from_ns, to_ns;
};

/* The outline of its basis in `whole`, a monitor that has seen more of the log; failing that, or
 * for NULL, its own. The snapshot must have frames. */
struct run_outline snapshot_outline(const struct snapshot *snapshot, const struct monitor *whole);

/* Whether a listed hitch lies between two moments, if only in part. */
bool outline_has_hitch(const struct run_outline *run, int64_t from_ns, int64_t to_ns);
/* Whether the longest frame between them is sure to count: they all do, or it is a hitch's. */
bool outline_counts_worst(const struct run_outline *run, int64_t from_ns, int64_t to_ns);

static inline size_t snapshot_section_count(const struct snapshot *snapshot)
{
    return snapshot->account != NULL ? snapshot->account->count : 0;
}

/* The one that the latest frame is in. The snapshot must have frames. */
static inline const struct section *snapshot_last_section(const struct snapshot *snapshot)
{
    return account_section(snapshot->account, snapshot->account->count - 1);
}

static inline double snapshot_set_aside_s(const struct snapshot *snapshot)
{
    return snapshot->account != NULL ? ns_to_s(snapshot->account->set_aside.total_ns) : 0;
}

/* Whether a gate must hold on every frame as well as on what counts. */
static inline bool snapshot_is_judged_whole_too(const struct snapshot *snapshot)
{
    return snapshot_set_aside_s(snapshot) > 0 && snapshot->measure.selection.count == 0;
}

/* The word for the window's frames that end after a moment. The snapshot must have intervals. */
enum feel snapshot_feel_after(const struct snapshot *snapshot, int64_t after_ns);

/* The highest reading among the frames that count; NAN without one. */
double snapshot_max_reading(const struct snapshot *snapshot, enum value_kind kind);

static inline struct latency snapshot_latency(const struct snapshot *snapshot, enum value_kind kind)
{
    ASSERT(value_is_latency(kind));
    return snapshot->latencies[kind - VALUE_FIRST_LATENCY];
}

struct mode_change {
    int64_t at_ns;
    const char *from, *to;
};

/* The changes between present modes that each held in counted time. Returns how many. */
size_t snapshot_mode_changes(const struct snapshot *snapshot,
                             struct mode_change changes[PICTURE_CHANGES_MAX]);

struct mode_share {
    char name[NOTE_TEXT_SIZE];
    double share; /* of the counted time whose mode is known */
};

/* The longest first. Returns how many. */
size_t snapshot_mode_shares(const struct snapshot *snapshot, struct mode_share shares[MODE_COUNT]);

/* The totals of the basis. */
static inline const struct figures *snapshot_total(const struct snapshot *snapshot)
{
    return &snapshot->totals[snapshot->basis];
}

/* "frozen", "suspended" or "exited", for a game whose frames have stopped; NULL when unknown. */
static inline const char *snapshot_silence(const struct snapshot *snapshot)
{
    const struct load_history *loads = snapshot->loads;
    const enum game_state state = loads != NULL ? load_history_at(loads, 0)->state : GAME_UNKNOWN;

    if (state == GAME_UNKNOWN ||
        (state != GAME_EXITED && snapshot->log.now_ns - loads->arrived_ns > LOAD_REPORT_HOLDS_NS))
        return NULL;
    return state == GAME_RUNNING && snapshot->ending == ENDING_SEEN ? "closing"
                                                                    : silent_game_names[state];
}

static inline bool snapshot_may_have_generated(const struct snapshot *snapshot)
{
    return snapshot->generated || snapshot->warnings[WARNING_UNEVEN_PRESENTS];
}

/* The user says that frames are generated. Unmarked ones would be taken for steps of the game. */
void snapshot_declare_generation(struct snapshot *snapshot);

/* Whether the basis has intervals that can be trusted one by one. */
static inline bool snapshot_has_intervals(const struct snapshot *snapshot)
{
    return snapshot->series != NULL &&
           !(snapshot->display_faulty && snapshot->basis == SERIES_DISPLAYED);
}

/* The share of the counted time that is spent in frames whose rate, rounded, is below this one. */
double snapshot_share_below(const struct snapshot *snapshot, double fps);

/* The rates below which time is worth counting: 30, 60 and the cap. Returns how many. */
#define SLOW_RATES_MAX 3
size_t snapshot_slow_rates(const struct snapshot *snapshot, double rates_fps[SLOW_RATES_MAX]);
/* The text of a note that holds for its stream, or NULL. A resolution or a present mode is that of
 * the frames that count, unless the user has noted one. Such a text lies in the snapshot itself. */
const char *snapshot_note(const struct snapshot *snapshot, const char *key);

/* Whether a note of the walk below is worked out from the frames that count. */
bool snapshot_is_picture_note(const struct snapshot *snapshot, const struct note *note);

/* The text of a doubt that is noted for any of its streams, and bears on its frames; or NULL. */
const char *snapshot_noted_doubt(const struct snapshot *snapshot, enum doubt_kind kind);

static inline bool snapshot_reaches_until(const struct snapshot *snapshot)
{
    return snapshot->measure.until_ns > 0 && snapshot->length_ns >= snapshot->measure.until_ns;
}

/* Walk the notes that hold for its stream: the one after `note`, or the first for NULL. */
const struct note *snapshot_next_note(const struct snapshot *snapshot, const struct note *note);

/* Walk the marks of its run in the same way. */
static inline const struct mark *snapshot_next_mark(const struct snapshot *snapshot,
                                                    const struct mark *mark)
{
    return marks_next(snapshot->log.marks, snapshot->mark_key, mark);
}

/* How to choose among programs that could each be the game. */
static inline const char *snapshot_process_advice(const struct snapshot *snapshot)
{
    return snapshot->log.wanted == NULL ? "choose one with --process"
                                        : "both fit the name given, so give a PID or a log's name";
}

/* Whether the game was probed, or a hitch has a cause from its log. */
bool snapshot_has_causes(const struct snapshot *snapshot);

#endif
