/*
 * Finding the frames that took far longer than those on both sides of them.
 *
 * A frame that is far longer than the mean of those before it is listed at once. It is withdrawn if
 * the frames after it turn out to be as slow, since the pace has then changed.
 */
#ifndef FRAMETAIL_CORE_HITCH_FINDER_H
#define FRAMETAIL_CORE_HITCH_FINDER_H

#include "core/hitch.h"

#define HITCH_BASELINE_FRAMES 32 /* on each side */

/* A hitch frame takes over `factor` times the baseline, and at least `floor_ns` more. */
struct hitch_rule {
    double factor;    /* 0 for HITCH_FACTOR */
    int64_t floor_ns; /* 0 for HITCH_FLOOR_NS */
};

/* CapFrameX's factor. The floor acts only above 188 FPS; on 773 real logs it took out 118 hitches,
 * none of them with a frame of 100 ms. */
#define HITCH_FACTOR 2.5
#define HITCH_FLOOR_NS (8 * NS_PER_MS)
/* Closer to 1, the baseline would take thousands of frames to follow a change of pace. */
#define HITCH_FACTOR_LEAST 1.2
#define HITCH_FACTOR_MOST 1000

/* A processor's usual busy time, and its latest ones. */
struct busy_history {
    float usual_ms;
    float latest_ms[2];
};

/* The GPU runs behind the CPU, so its long frame can be logged two rows before the hitch. */
static inline double busy_growth_ms(struct busy_history *history, float busy_ms, bool lags)
{
    if (__builtin_isnan(busy_ms))
        return __builtin_nan("");
    const float earlier_ms = lags ? MAX(history->latest_ms[0], history->latest_ms[1]) : 0;
    const float growth_ms = MAX(busy_ms, earlier_ms) - history->usual_ms;

    if (history->usual_ms == 0)
        history->usual_ms = busy_ms;
    history->usual_ms += (MIN(busy_ms, 2.5F * history->usual_ms) - history->usual_ms) / 16;
    history->latest_ms[1] = history->latest_ms[0];
    history->latest_ms[0] = busy_ms;
    return growth_ms;
}

/* How much busier than usual each processor has just been; NAN where the log has no busy time. */
struct busy_growth {
    double cpu_ms, gpu_ms;
};

/* A frame whose verdict may still change. */
struct open_frame {
    int64_t own_ns, end_ns;
    struct busy_growth growth;
    struct cause cause;

    uint64_t number;                /* among those that the baseline has taken in */
    int64_t interval_ns;            /* with the tiny intervals just before it */
    int64_t before_ns;              /* the baseline before it; 0 unless it is a candidate by that */
    int64_t least_baseline_ns;      /* the pace of a slow stretch that it lies in; else 0 */
    int64_t baseline_ns;            /* from both sides */
    int64_t excess_ns;              /* 0 while it is no hitch frame */
    bool ends_hitch;                /* a section is declared after it */
    bool begins_hitch, began_hitch; /* now, and before the latest frame was added */
};

/* All zeros has seen nothing, and goes by the usual rule. */
struct hitch_finder {
    struct hitch_rule rule;
    struct hitch_list list;
    size_t settled; /* the first so many of those will not change, but for their causes */
    uint64_t settled_count, settled_causes[CAUSE_COUNT]; /* since the start; they only grow */

    size_t opening_frames;
    int64_t opening_ns; /* the baseline until there are frames enough for one; 0 judges none */
    int64_t baseline_ns[HITCH_BASELINE_FRAMES], baseline_sum_ns;
    int64_t latest_ns[2 * HITCH_BASELINE_FRAMES];
    uint64_t seen;
    int64_t carried_ns; /* a burst of tiny intervals, waiting for the next real one */

    struct open_frame *open;
    size_t open_count, open_capacity;
};

/* True if the open frames have been judged anew. */
bool hitch_finder_add(struct hitch_finder *finder, int64_t interval_ns, int64_t end_ns,
                      const struct busy_growth *growth);
/* Judge the next frames by themselves, as those of a new scene or resolution must be. */
void hitch_finder_restart(struct hitch_finder *finder);
/* No hitch goes on from the frames so far into the next. */
void hitch_finder_cut(struct hitch_finder *finder);
/* Give a cause to the hitch that holds a frame of this length and end, unless it has one as good.
 */
void hitch_finder_set_cause(struct hitch_finder *finder, const struct cause *cause,
                            int64_t frame_ns, int64_t end_ns);
/* Take the first so many hitches off the list. They must be settled. */
void hitch_finder_forget(struct hitch_finder *finder, size_t count);
/* The mean of the latest frames. There must have been one. */
int64_t hitch_finder_usual_ns(const struct hitch_finder *finder);

/* Give a struct that was copied by assignment its own memory. */
void hitch_finder_unshare(struct hitch_finder *finder);
void hitch_finder_free(struct hitch_finder *finder);

#endif
