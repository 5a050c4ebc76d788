#include "core/run/stream.h"

#include <math.h>
#include <stdlib.h>

#include "base/base.h"

#define MEMORY_FULL_SHARE 0.95
#define READINGS_HOLD_NS (3 * NS_PER_S)

_Static_assert(sizeof(struct stream) < LARGE_BLOCK_BYTES &&
                   sizeof(struct series) < LARGE_BLOCK_BYTES,
               "a log of many short streams would spend its time in system calls");

SELDOM_CALLED struct stream *stream_new(const struct stream_id *id,
                                        const struct measure_options *measure)
{
    struct stream *stream = memory_new(1, sizeof *stream);

    stream->id = *id;
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        stream->unreadable |= (uint32_t)value_info[kind].is_zero_until_readable << kind;
    if (measure->keeps_readings)
        stream->sensors.timeline = memory_new(1, sizeof *stream->sensors.timeline);
    bottleneck_init(&stream->bottleneck, measure->cap_fps, measure->window_ns > 0);
    return stream;
}

static uint32_t readable_values(struct stream *stream, const struct frame *frame)
{
    for (uint32_t unsure = frame->known & stream->unreadable; unsure != 0; unsure &= unsure - 1)
        if (frame->thousandths[__builtin_ctz(unsure)] != 0)
            stream->unreadable &= ~(unsure & -unsure);
    return frame->known & ~stream->unreadable;
}

static float known_value(const struct frame *frame, uint32_t known, enum value_kind kind)
{
    return known >> kind & 1 ? (float)frame->thousandths[kind] * 0.001F : NAN;
}

/* The GPU runs behind the CPU, so its long frame can be logged two rows before the hitch. */
static double busy_growth_ms(struct busy_history *history, float busy_ms, bool lags)
{
    if (isnan(busy_ms))
        return NAN;
    const float earlier_ms = lags ? MAX(history->latest_ms[0], history->latest_ms[1]) : 0;
    const float growth_ms = MAX(busy_ms, earlier_ms) - history->usual_ms;

    if (history->usual_ms == 0)
        history->usual_ms = busy_ms;
    history->usual_ms += (MIN(busy_ms, 2.5F * history->usual_ms) - history->usual_ms) / 16;
    history->latest_ms[1] = history->latest_ms[0];
    history->latest_ms[0] = busy_ms;
    return growth_ms;
}

static void count_flags(struct stream *stream, const struct frame *frame)
{
    const unsigned flags = frame->flags;

    stream->generated_rows += (flags & FRAME_GENERATED) != 0;
    stream->shown_rows += (flags & FRAME_SHOWN) != 0;
    stream->dropped_rows += (flags & FRAME_DROPPED) != 0;
    stream->dropped_yet_timed_rows +=
        (flags & FRAME_DROPPED) != 0 && frame->interval_ns[SERIES_DISPLAYED] > 0;
    stream->bad_display_rows += (flags & FRAME_BAD_DISPLAY_TIME) != 0;
    if (flags & FRAME_POWER_LIMITED)
        stream->power_limited_ns = stream->to_ns;
    if (flags & FRAME_HEAT_LIMITED)
        stream->heat_limited_ns = stream->to_ns;
    ASSERT(frame->mode < MODE_COUNT);
    stream->mode_rows[frame->mode]++;
    stream->mode = frame->mode;
}

/* Returns whether the row is a hitch frame of the game's own making. */
static bool add_intervals(struct stream *stream, const struct frame *frame,
                          const struct busy_growth *growth, const struct measure_options *measure)
{
    bool hitched = false;

#pragma GCC unroll 3
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        const bool is_display = kind == SERIES_DISPLAYED;
        const int64_t interval_ns =
            is_display && (frame->flags & FRAME_DROPPED) ? 0 : frame->interval_ns[kind];
        enum hitch_step step = HITCH_NONE;

        if (interval_ns > 0) {
            if (stream->series[kind] == NULL) {
                stream->series[kind] = memory_new(1, sizeof *stream->series[kind]);
                stream->series[kind]->hitches.keeps_all = measure->keeps_hitches;
            }
            if (kind == SERIES_PRESENTED)
                cadence_add(&stream->cadence, interval_ns);
            step = series_add(stream->series[kind], interval_ns, stream->to_ns, growth);
            hitched |= step != HITCH_NONE && !is_display;
        }
        const bool belongs = interval_ns > 0 || (is_display && (frame->flags & FRAME_SHOWN));
        if (measure->window_ns > 0 && belongs && stream->series[kind] != NULL)
            window_push(&stream->series[kind]->window,
                        (struct window_entry){stream->to_ns,
                                              (uint64_t)interval_ns & (UINT64_MAX >> 2),
                                              step != HITCH_NONE, step == HITCH_BEGINS});
    }
    return hitched;
}

static void add_to_bottleneck(struct stream *stream, const struct frame *frame, uint32_t known,
                              int64_t step_ns)
{
    const int64_t interval_ns =
        frame->interval_ns[stream->series[SERIES_RENDERED] != NULL ? SERIES_RENDERED
                                                                   : SERIES_PRESENTED];

    if (interval_ns == 0 || (frame->flags & FRAME_GENERATED))
        return;
    if (!(frame->flags & FRAME_HAS_ELAPSED))
        step_ns = interval_ns;
    bottleneck_add(&stream->bottleneck,
                   (struct load_sample){
                       .interval_ms = (float)interval_ns * 1e-6F,
                       .step_ms = (float)step_ns * 1e-6F,
                       .gpu_busy_ms = known_value(frame, known, VALUE_GPU_BUSY_MS),
                       .gpu_load_pct = known_value(frame, known, VALUE_GPU_LOAD_PCT),
                       .thread_work_ms = (frame->flags & FRAME_CPU_BUSY_IS_WORK)
                                             ? known_value(frame, known, VALUE_CPU_BUSY_MS)
                                             : NAN,
                   },
                   step_ns);
}

static bool is_memory_full(const struct frame *frame, const struct measure_options *measure)
{
    const double size_gib =
        measure->vram_gib > 0 ? measure->vram_gib : frame_value(frame, VALUE_VRAM_SIZE_GIB);

    return frame_value(frame, VALUE_VRAM_USED_GIB) > MEMORY_FULL_SHARE * size_gib;
}

/* The frame, or a copy with the probe's latest readings in place of those that it lacks. */
static const struct frame *fill_in(const struct stream *stream, const struct frame *frame,
                                   uint32_t *known, struct frame *filled)
{
    const struct frame *readings = &load_history_at(stream->loads, 0)->readings;

    if (stream->to_ns - stream->loads->latest_ns > READINGS_HOLD_NS)
        return frame;
    *filled = *frame;
    for (uint32_t lacking = readings->known & ~*known; lacking != 0; lacking &= lacking - 1)
        filled->thousandths[__builtin_ctz(lacking)] = readings->thousandths[__builtin_ctz(lacking)];
    filled->known = *known |= readings->known;
    return filled;
}

int64_t stream_add(struct stream *stream, const struct frame *frame,
                   const struct measure_options *measure)
{
    const int64_t start_ns = stream->axis.now_ns;
    const bool clocked = stream->axis.has_elapsed;
    const int64_t step_ns = axis_advance(&stream->axis, frame);

    stream->rows++;
    if (frame->flags & FRAME_UNIT_ASSUMED)
        unit_signs_add(&stream->unit_signs, frame->interval_ns[SERIES_PRESENTED]);
    if (start_ns < measure->skip_ns || (measure->until_ns > 0 && start_ns >= measure->until_ns))
        return step_ns;
    stream->to_ns = stream->axis.now_ns;
    if (stream->kept_rows++ == 0) {
        stream->from_ns = start_ns;
        stream->first_end_ns = stream->to_ns;
    }
    if (clocked) {
        stream->clocked_rows++;
        stream->has_impossible_frame |=
            (frame->flags & FRAME_HAS_ELAPSED) &&
            frame->interval_ns[SERIES_PRESENTED] > frame->elapsed_ns + UPTIME_LEAST_MS * NS_PER_MS;
        stream->consecutive_rows += step_matches_interval(
            ns_to_ms(step_ns), ns_to_ms(frame->interval_ns[SERIES_PRESENTED]));
    }
    uint32_t known = readable_values(stream, frame);
    struct frame filled;

    if (stream->loads != NULL)
        frame = fill_in(stream, frame, &known, &filled);

    const struct busy_growth growth = {
        .cpu_ms =
            busy_growth_ms(&stream->cpu_busy, known_value(frame, known, VALUE_CPU_BUSY_MS), false),
        .gpu_ms =
            busy_growth_ms(&stream->gpu_busy, known_value(frame, known, VALUE_GPU_BUSY_MS), true),
    };
    count_flags(stream, frame);
    if (add_intervals(stream, frame, &growth, measure) && is_memory_full(frame, measure))
        stream->memory_pressed_ns = stream->to_ns;
    add_to_bottleneck(stream, frame, known, step_ns);
    sensors_add(&stream->sensors, frame, known, stream->to_ns, step_ns);
    if (measure->window_ns > 0)
        stream_trim(stream, measure->window_ns);
    return step_ns;
}

void stream_add_gap(struct stream *stream, uint64_t gap_ms)
{
    if (stream->kept_rows > 1 && stream->to_ns == stream->axis.now_ns) {
        stream->gaps++;
        stream->gap_s += (double)gap_ms / 1000;
    }
}

void stream_add_cause(struct stream *stream, const struct cause_report *report)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (stream->series[kind] != NULL)
            hitches_set_cause(&stream->series[kind]->hitches, &report->cause, report->frame_ns,
                              stream->axis.now_ns - report->ago_ns);
}

void stream_add_load(struct stream *stream, const struct load_report *report,
                     const struct measure_options *measure)
{
    const int64_t now_ns = stream->axis.now_ns;

    if (stream->loads == NULL)
        stream->loads = memory_new(1, sizeof *stream->loads);

    /* It does not count while no frames come, or outside --skip and --until. */
    const bool counts = now_ns > stream->loads->latest_ns && now_ns > measure->skip_ns &&
                        (measure->until_ns == 0 || now_ns <= measure->until_ns);
    load_history_add(stream->loads, report, now_ns, counts);
    if (counts)
        bottleneck_add_load(&stream->bottleneck, report);
}

void stream_trim(struct stream *stream, int64_t window_ns)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (stream->series[kind] != NULL)
            window_trim(&stream->series[kind]->window, stream->to_ns - window_ns);
}

size_t stream_window_frames(const struct stream *stream)
{
    size_t frames = 0;

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (stream->series[kind] != NULL)
            frames = MAX(frames, stream->series[kind]->window.count);
    return frames;
}

void stream_shorten_windows(struct stream *stream, size_t frames)
{
    const size_t held = stream_window_frames(stream);

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        while (stream->series[kind] != NULL &&
               stream->series[kind]->window.count > held - MIN(frames, held))
            window_pop(&stream->series[kind]->window);
}

struct stream *stream_copy(const struct stream *stream)
{
    struct stream *copy = memory_new(1, sizeof *copy);

    *copy = *stream;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        copy->series[kind] = series_copy(stream->series[kind]);
    bottleneck_unshare(&copy->bottleneck);
    copy->sensors.timeline = reading_timeline_copy(stream->sensors.timeline);
    copy->loads = memory_copy(stream->loads, 1, sizeof *stream->loads);
    return copy;
}

void stream_free(struct stream *stream)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        series_free(stream->series[kind]);
    bottleneck_free(&stream->bottleneck);
    reading_timeline_free(stream->sensors.timeline);
    free(stream->loads);
    free(stream);
}
