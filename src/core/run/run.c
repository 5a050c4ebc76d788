#include "core/run/run.h"

#include <math.h>
#include <stdlib.h>

#include "base/base.h"

#define MEMORY_FULL_SHARE 0.95
#define READINGS_HOLD_NS (3 * NS_PER_S)
#define SAMPLED_LEAST_ROWS 10 /* for one part of several to make the whole run a sampled one */

_Static_assert(sizeof(struct run) < LARGE_BLOCK_BYTES && sizeof(struct series) < LARGE_BLOCK_BYTES,
               "a log of many short streams would spend its time in system calls");

SELDOM_CALLED struct run *run_new(const struct measure_options *measure)
{
    struct run *run = memory_new(1, sizeof *run);

    if (measure->keeps_readings)
        run->sensors.timeline = memory_new(1, sizeof *run->sensors.timeline);
    bottleneck_init(&run->bottleneck, measure->cap_fps, measure->window_ns > 0);
    return run;
}

bool run_is_sampled(const struct run *run)
{
    const bool has_enough = run->rows_before_part == 0 || run->clocked_rows >= SAMPLED_LEAST_ROWS;

    return run->has_sampled_part || (has_enough && run->consecutive_rows * 2 < run->clocked_rows);
}

SELDOM_CALLED void run_begin_part(struct run *run, struct run_part part,
                                  const struct measure_options *measure)
{
    run->has_sampled_part |= run->clocked_rows >= SAMPLED_LEAST_ROWS && run_is_sampled(run);
    run->clocked_rows = run->consecutive_rows = 0;
    run->rows_before_part = run->rows;
    /* Each log has a clock and columns of its own. */
    run->axis = (struct axis){.now_ns = run->axis.now_ns};
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        run->unreadable |= (uint32_t)value_info[kind].is_zero_until_readable << kind;
    for (enum series_kind kind = 0; kind < SERIES_COUNT && !part.is_same_picture; kind++)
        if (run->series[kind] != NULL)
            series_reopen(run->series[kind]);
    if (measure->keeps_parts) {
        run->parts = memory_grow(run->parts, run->part_count, &run->part_capacity, sizeof part);
        run->parts[run->part_count++] = part;
    }
}

const struct run_part *run_part_at(const struct run *run, uint64_t turn)
{
    size_t low = 0, high = run->part_count;

    ASSERT(run->part_count > 0);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (run->parts[middle].first_turn <= turn)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &run->parts[low - 1] : NULL;
}

static uint32_t readable_values(struct run *run, const struct frame *frame)
{
    for (uint32_t unsure = frame->known & run->unreadable; unsure != 0; unsure &= unsure - 1)
        if (frame->thousandths[__builtin_ctz(unsure)] != 0)
            run->unreadable &= ~(unsure & -unsure);
    return frame->known & ~run->unreadable;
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

static void count_flags(struct run *run, const struct frame *frame)
{
    const unsigned flags = frame->flags;

    run->generated_rows += (flags & FRAME_GENERATED) != 0;
    run->shown_rows += (flags & FRAME_SHOWN) != 0;
    run->dropped_rows += (flags & FRAME_DROPPED) != 0;
    run->dropped_yet_timed_rows +=
        (flags & FRAME_DROPPED) != 0 && frame->interval_ns[SERIES_DISPLAYED] > 0;
    run->bad_display_rows += (flags & FRAME_BAD_DISPLAY_TIME) != 0;
    if (flags & FRAME_POWER_LIMITED)
        run->power_limited_ns = run->to_ns;
    if (flags & FRAME_HEAT_LIMITED)
        run->heat_limited_ns = run->to_ns;
    ASSERT(frame->mode < MODE_COUNT);
    run->mode_rows[frame->mode]++;
    run->mode = frame->mode;
}

/* Returns whether the row is a hitch frame of the game's own making. */
static bool add_intervals(struct run *run, const struct frame *frame,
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
            if (run->series[kind] == NULL) {
                run->series[kind] = memory_new(1, sizeof *run->series[kind]);
                run->series[kind]->hitches.keeps_all = measure->keeps_hitches;
            }
            if (kind == SERIES_PRESENTED)
                cadence_add(&run->cadence, interval_ns);
            step = series_add(run->series[kind], interval_ns, run->to_ns, growth);
            hitched |= step != HITCH_NONE && !is_display;
        }
        const bool belongs = interval_ns > 0 || (is_display && (frame->flags & FRAME_SHOWN));
        if (measure->window_ns > 0 && belongs && run->series[kind] != NULL)
            window_push(&run->series[kind]->window,
                        (struct window_entry){run->to_ns, (uint64_t)interval_ns & (UINT64_MAX >> 2),
                                              step != HITCH_NONE, step == HITCH_BEGINS});
    }
    return hitched;
}

static void add_to_bottleneck(struct run *run, const struct frame *frame, uint32_t known,
                              int64_t step_ns)
{
    const int64_t interval_ns =
        frame->interval_ns[run->series[SERIES_RENDERED] != NULL ? SERIES_RENDERED
                                                                : SERIES_PRESENTED];

    if (interval_ns == 0 || (frame->flags & FRAME_GENERATED))
        return;
    if (!(frame->flags & FRAME_HAS_ELAPSED))
        step_ns = interval_ns;
    bottleneck_add(&run->bottleneck,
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
static const struct frame *fill_in(const struct run *run, const struct frame *frame,
                                   uint32_t *known, struct frame *filled)
{
    const struct frame *readings = &load_history_at(run->loads, 0)->readings;

    if (run->to_ns - run->loads->latest_ns > READINGS_HOLD_NS)
        return frame;
    *filled = *frame;
    for (uint32_t lacking = readings->known & ~*known; lacking != 0; lacking &= lacking - 1)
        filled->thousandths[__builtin_ctz(lacking)] = readings->thousandths[__builtin_ctz(lacking)];
    filled->known = *known |= readings->known;
    return filled;
}

int64_t run_add(struct run *run, const struct frame *frame, const struct measure_options *measure)
{
    const int64_t start_ns = run->axis.now_ns;
    const bool clocked = run->axis.has_elapsed;
    const int64_t step_ns = axis_advance(&run->axis, frame);

    run->rows++;
    if (frame->flags & FRAME_UNIT_ASSUMED)
        unit_signs_add(&run->unit_signs, frame->interval_ns[SERIES_PRESENTED]);
    if (start_ns < measure->skip_ns || (measure->until_ns > 0 && start_ns >= measure->until_ns))
        return step_ns;
    run->to_ns = run->axis.now_ns;
    if (run->kept_rows++ == 0) {
        run->from_ns = start_ns;
        run->first_end_ns = run->to_ns;
    }
    if (clocked) {
        run->clocked_rows++;
        run->has_impossible_frame |=
            (frame->flags & FRAME_HAS_ELAPSED) &&
            frame->interval_ns[SERIES_PRESENTED] > frame->elapsed_ns + UPTIME_LEAST_MS * NS_PER_MS;
        run->consecutive_rows += step_matches_interval(
            ns_to_ms(step_ns), ns_to_ms(frame->interval_ns[SERIES_PRESENTED]));
    }
    uint32_t known = readable_values(run, frame);
    struct frame filled;

    if (run->loads != NULL)
        frame = fill_in(run, frame, &known, &filled);

    const struct busy_growth growth = {
        .cpu_ms =
            busy_growth_ms(&run->cpu_busy, known_value(frame, known, VALUE_CPU_BUSY_MS), false),
        .gpu_ms =
            busy_growth_ms(&run->gpu_busy, known_value(frame, known, VALUE_GPU_BUSY_MS), true),
    };
    count_flags(run, frame);
    if (add_intervals(run, frame, &growth, measure) && is_memory_full(frame, measure))
        run->memory_pressed_ns = run->to_ns;
    add_to_bottleneck(run, frame, known, step_ns);
    sensors_add(&run->sensors, frame, known, run->to_ns, step_ns);
    if (measure->window_ns > 0)
        run_trim(run, measure->window_ns);
    return step_ns;
}

void run_add_gap(struct run *run, uint64_t gap_ms)
{
    /* Before a part's first row, a stream's gap is the time that other streams filled. */
    if (run->kept_rows > 1 && run->rows > run->rows_before_part + 1 &&
        run->to_ns == run->axis.now_ns) {
        run->gaps++;
        run->gap_s += (double)gap_ms / 1000;
    }
}

void run_add_cause(struct run *run, const struct cause_report *report, int64_t reported_ns)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            hitches_set_cause(&run->series[kind]->hitches, &report->cause, report->frame_ns,
                              reported_ns - report->ago_ns);
}

void run_add_load(struct run *run, const struct load_report *report,
                  const struct measure_options *measure)
{
    const int64_t now_ns = run->axis.now_ns;

    if (run->loads == NULL)
        run->loads = memory_new(1, sizeof *run->loads);

    /* It does not count while no frames come, or outside --skip and --until. */
    const bool counts = now_ns > run->loads->latest_ns && now_ns > measure->skip_ns &&
                        (measure->until_ns == 0 || now_ns <= measure->until_ns);
    load_history_add(run->loads, report, now_ns, counts);
    if (counts)
        bottleneck_add_load(&run->bottleneck, report);
}

void run_trim(struct run *run, int64_t window_ns)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            window_trim(&run->series[kind]->window, run->to_ns - window_ns);
}

size_t run_window_frames(const struct run *run)
{
    size_t frames = 0;

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            frames = MAX(frames, run->series[kind]->window.count);
    return frames;
}

void run_shorten_windows(struct run *run, size_t frames)
{
    const size_t held = run_window_frames(run);

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        while (run->series[kind] != NULL &&
               run->series[kind]->window.count > held - MIN(frames, held))
            window_pop(&run->series[kind]->window);
}

struct run *run_copy(const struct run *run)
{
    struct run *copy = memory_copy(run, 1, sizeof *run);

    if (copy == NULL)
        return NULL;
    copy->parts = memory_copy(run->parts, run->part_capacity, sizeof *run->parts);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        copy->series[kind] = series_copy(run->series[kind]);
    bottleneck_unshare(&copy->bottleneck);
    copy->sensors.timeline = reading_timeline_copy(run->sensors.timeline);
    copy->loads = memory_copy(run->loads, 1, sizeof *run->loads);
    return copy;
}

size_t run_bytes(const struct run *run)
{
    size_t bytes = sizeof *run + bottleneck_bytes(&run->bottleneck) +
                   (run->loads != NULL ? sizeof *run->loads : 0);

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        bytes += run->series[kind] != NULL ? series_bytes(run->series[kind]) : 0;
    return bytes;
}

void run_free(struct run *run)
{
    if (run == NULL)
        return;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        series_free(run->series[kind]);
    bottleneck_free(&run->bottleneck);
    reading_timeline_free(run->sensors.timeline);
    free(run->loads);
    free(run->parts);
    free(run);
}
