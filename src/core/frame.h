/* One row of a log, whichever tool wrote it, and the stream it belongs to. */
#ifndef FRAMETAIL_CORE_FRAME_H
#define FRAMETAIL_CORE_FRAME_H

#include "base/base.h"
#include "core/value.h"

#define INTERVAL_MIN_NS NS_PER_US
#define INTERVAL_MAX_NS (3600 * NS_PER_S)

enum series_kind { SERIES_RENDERED, SERIES_PRESENTED, SERIES_DISPLAYED, SERIES_COUNT };

extern const char *const series_names[SERIES_COUNT];

enum frame_flag {
    FRAME_GENERATED = 1 << 0,
    FRAME_SHOWN = 1 << 1,   /* known to have reached the screen */
    FRAME_DROPPED = 1 << 2, /* known not to have */
    FRAME_BAD_DISPLAY_TIME = 1 << 3,
    FRAME_POWER_LIMITED = 1 << 4,
    FRAME_HEAT_LIMITED = 1 << 5,
    FRAME_HAS_ELAPSED = 1 << 6,
    FRAME_UNIT_ASSUMED = 1 << 7,     /* a bare number that was taken for milliseconds */
    FRAME_CPU_BUSY_IS_WORK = 1 << 8, /* VALUE_CPU_BUSY_MS is one thread's work, with no waiting */
    FRAME_OLD = 1 << 9,              /* it was in its log before the watching began */
};

#define FRAME_LIMIT_FLAGS (FRAME_POWER_LIMITED | FRAME_HEAT_LIMITED)

/* The numbers are CapFrameX's codes. */
enum present_mode {
    MODE_UNKNOWN,
    MODE_LEGACY_FLIP,
    MODE_LEGACY_COPY,
    MODE_INDEPENDENT_FLIP,
    MODE_COMPOSED_FLIP,
    MODE_COMPOSED_GPU_GDI,
    MODE_COMPOSED_CPU_GDI,
    MODE_COMPOSITION_ATLAS,
    MODE_HARDWARE_COMPOSED,
    MODE_OTHER,
    MODE_DIRECT_FLIP,
    MODE_COUNT
};

/* As PresentMon spells them; empty for MODE_UNKNOWN. */
extern const char *const present_mode_names[MODE_COUNT];

/* Integers throughout, so that a frame survives a recording or a datagram bit for bit. */
struct frame {
    int64_t interval_ns[SERIES_COUNT]; /* 0 where the row is no part of that series */
    int64_t elapsed_ns;                /* the logger's own clock, with FRAME_HAS_ELAPSED */
    /* Windows's counter at its present, or at its start in a log without presents; 0 if the row has
     * none. It tells the probe when the frame was, and is never stored. */
    int64_t counter_ticks;
    int32_t thousandths[VALUE_COUNT];
    uint32_t known; /* one bit for each value_kind that the row has */
    uint16_t flags; /* of enum frame_flag */
    uint8_t mode;   /* an enum present_mode */
};

_Static_assert(VALUE_COUNT <= 8 * sizeof((struct frame){0}.known),
               "frame.known has one bit for each value_kind");

#define NAME_SIZE 128
#define ORIGIN_SIZE 72
/* A frame that is this much longer than its whole log so far is the machine's uptime. */
#define UPTIME_LEAST_MS 10000

/* After this long without a frame a stream is no longer live. PresentMon sends a burst a second. */
#define STALE_AFTER_NS (3 * NS_PER_S)

#define PID_UNKNOWN (-1)
#define STREAMS_MAX 64 /* that are followed at once */

struct stream_id {
    uint64_t key; /* a hash of the rest; see stream_id_seal */
    int64_t pid;
    uint64_t swap_chain;
    bool has_swap_chain;
    char process[NAME_SIZE];
    char origin[ORIGIN_SIZE]; /* tells senders and successive logs apart; often empty */
    char format[24];
};

/* Work out the key, after the other members have been set. */
void stream_id_seal(struct stream_id *id);

/* The process name, or the best stand-in for it. */
const char *stream_id_name(const struct stream_id *id);

/* PresentMon logs a present under the address 0 when it has not seen the call that made it. */
static inline bool stream_id_lacks_address(const struct stream_id *id)
{
    return id->has_swap_chain && id->swap_chain == 0;
}

/* An interval in nanoseconds, or 0 when it is outside the limits or not a number. */
static inline int64_t interval_from_ms(double ms)
{
    const double ns = ms * (double)NS_PER_MS;

    return ns >= INTERVAL_MIN_NS - 0.5 && ns <= (double)INTERVAL_MAX_NS ? round_to_int64(ns) : 0;
}

static inline bool frame_has(const struct frame *frame, enum value_kind kind)
{
    return (frame->known >> kind & 1) != 0;
}

/* A value in its unit; NAN when the row has none. */
static inline double frame_value(const struct frame *frame, enum value_kind kind)
{
    return frame_has(frame, kind) ? frame->thousandths[kind] * 0.001 : __builtin_nan("");
}

/* Store a reading, unless it is NAN or out of range. */
static inline void frame_set(struct frame *frame, enum value_kind kind, double value)
{
    if (value >= value_info[kind].least && value <= value_info[kind].most) {
        frame->thousandths[kind] = (int32_t)round_to_int64(value * 1000);
        frame->known |= 1U << kind;
    }
}

/* The same for the logger's clock. */
static inline void frame_set_elapsed(struct frame *frame, double elapsed_ns)
{
    if (elapsed_ns >= 0 && elapsed_ns < 0x1p52) {
        frame->elapsed_ns = round_to_int64(elapsed_ns);
        frame->flags |= FRAME_HAS_ELAPSED;
    }
}

/* The interval by which a frame's pace is judged. */
static inline int64_t frame_interval_ns(const struct frame *frame)
{
    const int64_t presented_ns = frame->interval_ns[SERIES_PRESENTED];

    return presented_ns > 0 ? presented_ns : frame->interval_ns[SERIES_RENDERED];
}

/* Take time off the start of a frame. How that time was spent is then not known. */
void frame_shorten(struct frame *frame, int64_t by_ns);

/* A time axis: the logger's clock where it has one, otherwise the sum of intervals. */
struct axis {
    int64_t now_ns;
    int64_t elapsed_ns;
    bool has_elapsed;
    bool has_presented;
};

/* Move the axis to the end of this frame, and return the step. */
int64_t axis_advance(struct axis *axis, const struct frame *frame);

/* What a row's step on the time axis is. */
enum row_timing {
    TIMING_OWN,    /* the frame's own time */
    TIMING_SAMPLE, /* the time since the row before, in which other frames were drawn */
    TIMING_FIRST,  /* the frame's own time, since no row is before it */
};

/* A frame on its run's clock. */
struct timed_frame {
    struct frame frame;
    int64_t end_ns, step_ns;
    enum row_timing timing;
};

#endif
