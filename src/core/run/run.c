#include "core/run/run.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"

#define MEMORY_FULL_SHARE 0.95
#define READINGS_HOLD_NS (3 * NS_PER_S)
#define MARKS_APART_NS (5 * NS_PER_S) /* closer ones are of one change */
#define REPEATS_LEAST_ROWS \
    3 /* before a part is taken to be sampled, so that a row may be held back */
#define SAMPLED_LEAST_ROWS 10 /* for one part of several to make the whole run a sampled one */

_Static_assert(sizeof(struct run) < LARGE_BLOCK_BYTES && sizeof(struct series) < LARGE_BLOCK_BYTES,
               "a log of many short streams would spend its time in system calls");
_Static_assert(STRETCHES_KEPT >= VERDICT_SPAN + STILL_MOST_S,
               "a verdict must be able to wait until its readings prove stale");

SELDOM_CALLED struct run *run_new(const struct measure_options *measure)
{
    struct run *run = memory_new(1, sizeof *run);

    if (measure->keeps_readings)
        run->sensors.timeline = memory_new(1, sizeof *run->sensors.timeline);
    run->sensors.keeps_trend = measure->window_ns > 0;
    bottleneck_init(&run->bottleneck, measure->cap_fps, measure->window_ns > 0);
    return run;
}

bool run_is_sampled(const struct run *run)
{
    const bool has_enough = run->rows_before_part == 0 || run->clocked_rows >= SAMPLED_LEAST_ROWS;

    return run->has_sampled_part || (has_enough && run->consecutive_rows * 2 < run->clocked_rows);
}

enum series_kind run_natural_basis(const struct run *run)
{
    if (run->series[SERIES_RENDERED] != NULL &&
        (run->generated_rows > 0 || run->series[SERIES_PRESENTED] == NULL))
        return SERIES_RENDERED;
    return run->series[SERIES_PRESENTED] != NULL ? SERIES_PRESENTED : SERIES_DISPLAYED;
}

bool run_has_uneven_presents(const struct run *run)
{
    const struct series *presented = run->series[SERIES_PRESENTED];

    return presented != NULL && run->generated_rows == 0 && !run_is_sampled(run) &&
           cadence_is_uneven(&run->cadence, histogram_quantile_ms(&presented->histogram, 0.5));
}

static struct section_context context_of(const struct run *run,
                                         const struct measure_options *measure)
{
    return (struct section_context){
        .series = run->series,
        .basis = run_natural_basis(run),
        .terms = {.is_sampled = run_is_sampled(run),
                  .has_faulty_display = run->series[SERIES_DISPLAYED] != NULL &&
                                        run->dropped_yet_timed_rows * 100 > run->dropped_rows,
                  .has_uneven_presents = run->generated_rows > 0 || run_has_uneven_presents(run),
                  .marks_generation = run->generated_rows > 0,
                  .percentiles = measure->percentiles},
        .measure = measure};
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
    return frame->known & ~run->unreadable & ~run->stillness.stale;
}

static void forget_stale_readings(struct run *run)
{
    const uint32_t kinds = run->stillness.stale;
    const int64_t since_ns = run->stillness.since_ns;
    struct frame stale = run->stillness.seen;

    stale.known = kinds & ~run->unreadable;
    run->stale_values |= stale.known;
    run->repeats.held.frame.known &= ~kinds;
    cutter_forget_readings(&run->sections.cutter, &stale, since_ns);
    sensors_forget(&run->sensors, kinds, since_ns);
    if (kinds >> VALUE_GPU_LOAD_PCT & 1)
        bottleneck_forget_gpu_load(&run->bottleneck, since_ns);
}

SELDOM_CALLED static void look_for_stale_readings(struct run *run, const struct frame *frame,
                                                  int64_t start_ns)
{
    if (stillness_look(&run->stillness, frame, start_ns, run->axis.now_ns))
        forget_stale_readings(run);
    if (run->stillness.stale != 0)
        run->stale_ns = run->to_ns;
}

static float known_value(const struct frame *frame, enum value_kind kind)
{
    return frame_has(frame, kind) ? (float)frame->thousandths[kind] * 0.001F : NAN;
}

static void count_flags(struct run *run, const struct frame *frame)
{
    const unsigned flags = frame->flags;

    run->generated_rows += (flags & FRAME_GENERATED) != 0;
    run->dropped_rows += (flags & FRAME_DROPPED) != 0;
    run->bad_display_rows += (flags & FRAME_BAD_DISPLAY_TIME) != 0;
    if (flags & FRAME_POWER_LIMITED)
        run->power_limited_ns = run->to_ns;
    if (flags & FRAME_HEAT_LIMITED)
        run->heat_limited_ns = run->to_ns;
}

SELDOM_CALLED static struct series *new_series(const struct run *run,
                                               const struct measure_options *measure)
{
    struct series *series = memory_new(1, sizeof *series);

    series->finder.rule = measure->hitch_rule;
    series->keeps_window = measure->window_ns > 0;
    if (run->latest_marks.last_ns > 0)
        trails_mark(&series->trails, run->latest_marks.last_ns);
    return series;
}

/* Returns whether the row is a hitch frame of the game's own making. */
static bool add_intervals(struct run *run, const struct frame *frame,
                          const struct measure_options *measure)
{
    const struct busy_growth growth = {
        .cpu_ms = busy_growth_ms(&run->cpu_busy, known_value(frame, VALUE_CPU_BUSY_MS), false),
        .gpu_ms = busy_growth_ms(&run->gpu_busy, known_value(frame, VALUE_GPU_BUSY_MS), true),
    };
    struct series *displayed = run->series[SERIES_DISPLAYED];
    bool hitched = false;

#pragma GCC unroll 3
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        if (frame->interval_ns[kind] == 0)
            continue;
        if (run->series[kind] == NULL)
            run->series[kind] = new_series(run, measure);
        hitched |= series_add(run->series[kind], frame->interval_ns[kind], run->to_ns, &growth) &&
                   kind != SERIES_DISPLAYED;
    }
    if (frame->interval_ns[SERIES_PRESENTED] > 0)
        cadence_add(&run->cadence, frame->interval_ns[SERIES_PRESENTED]);
    if (displayed != NULL && displayed->keeps_window && (frame->flags & FRAME_SHOWN) &&
        frame->interval_ns[SERIES_DISPLAYED] == 0)
        window_push(&displayed->window, 0, run->to_ns);
    return hitched;
}

SELDOM_CALLED static void file_stretches(struct run *run)
{
    const int64_t sure_until_ns =
        stillness_is_suspect(&run->stillness) ? run->stillness.since_ns : INT64_MAX;
    struct judged_stretch judged;

    while (bottleneck_take(&run->bottleneck, sure_until_ns, &judged)) {
        tally_add_stretch(cutter_tally_at(&run->sections.cutter, judged.middle_ns), &judged);
        for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
            if (run->series[kind] != NULL)
                trails_set_verdict(&run->series[kind]->trails, judged.middle_ns,
                                   judged.evidence.verdict);
    }
}

static void add_to_bottleneck(struct run *run, const struct timed_frame *row)
{
    const struct frame *frame = &row->frame;
    const int64_t interval_ns =
        frame->interval_ns[run->series[SERIES_RENDERED] != NULL ? SERIES_RENDERED
                                                                : SERIES_PRESENTED];
    const int64_t step_ns = frame->flags & FRAME_HAS_ELAPSED ? row->step_ns : interval_ns;

    if (interval_ns == 0 || (frame->flags & FRAME_GENERATED))
        return;

    const struct load_sample sample = {
        .interval_ms = (float)interval_ns * 1e-6F,
        .step_ms = (float)step_ns * 1e-6F,
        .gpu_busy_ms = known_value(frame, VALUE_GPU_BUSY_MS),
        .gpu_load_pct = known_value(frame, VALUE_GPU_LOAD_PCT),
        .thread_work_ms =
            (frame->flags & FRAME_CPU_BUSY_IS_WORK) ? known_value(frame, VALUE_CPU_BUSY_MS) : NAN,
    };
    if (bottleneck_add(&run->bottleneck, sample, step_ns, row->end_ns))
        file_stretches(run);
}

static bool is_memory_full(const struct frame *frame, const struct measure_options *measure)
{
    const double size_gib =
        measure->vram_gib > 0 ? measure->vram_gib : frame_value(frame, VALUE_VRAM_SIZE_GIB);

    return frame_value(frame, VALUE_VRAM_USED_GIB) > MEMORY_FULL_SHARE * size_gib;
}

/* Put the latest readings in place of those that a frame lacks. */
static void fill_in(const struct run *run, struct frame *frame)
{
    const struct frame *readings = &run->readings;

    if (run->axis.now_ns - run->readings_ns > READINGS_HOLD_NS)
        return;
    for (uint32_t lacking = readings->known & ~frame->known; lacking != 0; lacking &= lacking - 1)
        frame->thousandths[__builtin_ctz(lacking)] = readings->thousandths[__builtin_ctz(lacking)];
    frame->known |= readings->known;
    frame->flags |= readings->flags & FRAME_LIMIT_FLAGS;
}

SELDOM_CALLED static void review_sections(struct run *run, const struct measure_options *measure)
{
    const struct section_context context = context_of(run, measure);

    sections_review(&run->sections, &context);
}

static void count_row(struct run *run, const struct timed_frame *row,
                      const struct measure_options *measure)
{
    run->to_ns = row->end_ns;
    count_flags(run, &row->frame);
    mode_follower_add(&run->modes, row);
    if (add_intervals(run, &row->frame, measure) && is_memory_full(&row->frame, measure))
        run->memory_pressed_ns = run->to_ns;
    if (cutter_add(&run->sections.cutter, row))
        review_sections(run, measure);
    add_to_bottleneck(run, row);
    sensors_add(&run->sensors, row);
    if (measure->window_ns > 0)
        run_trim(run, measure->window_ns);
}

struct counting {
    struct run *run;
    const struct measure_options *measure;
};

static void count_sample(void *context, const struct timed_frame *row)
{
    const struct counting *counting = context;

    count_row(counting->run, row, counting->measure);
}

static void count_held_rows(struct run *run, const struct measure_options *measure)
{
    run->is_ending_fresh = false;
    if (run->repeats.held_rows > 0)
        repeats_finish(&run->repeats, count_sample, &(struct counting){run, measure});
}

/* See how a row's frame time agrees with the logger's clock. */
static enum row_timing check_clock(struct run *run, const struct frame *frame, int64_t step_ns)
{
    const int64_t interval_ns = frame->interval_ns[SERIES_PRESENTED];
    const bool is_next = step_matches_interval(ns_to_ms(step_ns), ns_to_ms(interval_ns));

    run->clocked_rows++;
    run->consecutive_rows += is_next;
    run->has_impossible_frame |= (frame->flags & FRAME_HAS_ELAPSED) &&
                                 interval_ns > frame->elapsed_ns + UPTIME_LEAST_MS * NS_PER_MS;
    return is_next ? TIMING_OWN : TIMING_SAMPLE;
}

int64_t run_add(struct run *run, const struct frame *frame, const struct measure_options *measure)
{
    const int64_t start_ns = run->axis.now_ns;
    const bool is_clocked = run->axis.has_elapsed;
    const int64_t step_ns = axis_advance(&run->axis, frame);

    run->rows++;
    run->is_ending_fresh = false;
    if (frame->flags & FRAME_UNIT_ASSUMED)
        unit_signs_add(&run->unit_signs, frame->interval_ns[SERIES_PRESENTED]);
    if (start_ns < measure->skip_ns || (measure->until_ns > 0 && start_ns >= measure->until_ns))
        return step_ns;

    struct timed_frame row = {*frame, run->axis.now_ns, step_ns,
                              is_clocked ? check_clock(run, frame, step_ns) : TIMING_OWN};
    if (run->kept_rows++ == 0) {
        run->from_ns = start_ns;
        row.timing = TIMING_FIRST;
    }
    if (start_ns >= run->stillness.due_ns)
        look_for_stale_readings(run, frame, start_ns);
    row.frame.known = readable_values(run, frame);
    if (run->readings.known != 0)
        fill_in(run, &row.frame);
    if (frame->flags & FRAME_DROPPED) {
        run->dropped_yet_timed_rows += frame->interval_ns[SERIES_DISPLAYED] > 0;
        row.frame.interval_ns[SERIES_DISPLAYED] = 0;
    }
    if (run->consecutive_rows * 2 < run->clocked_rows && run->clocked_rows >= REPEATS_LEAST_ROWS &&
        frame->interval_ns[SERIES_PRESENTED] > 0) {
        repeats_add(&run->repeats, &row, count_sample, &(struct counting){run, measure});
    } else {
        count_held_rows(run, measure);
        count_row(run, &row, measure);
    }
    return step_ns;
}

void run_restart(struct run *run, const struct measure_options *measure)
{
    count_held_rows(run, measure);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            hitch_finder_restart(&run->series[kind]->finder);
    cutter_cut_at_stream(&run->sections.cutter, run->axis.now_ns);
}

SELDOM_CALLED void run_begin_part(struct run *run, struct run_part part,
                                  const struct measure_options *measure)
{
    count_held_rows(run, measure);
    run->repeats = (struct repeats){0};
    run->has_sampled_part |= run->clocked_rows >= SAMPLED_LEAST_ROWS && run_is_sampled(run);
    run->clocked_rows = run->consecutive_rows = 0;
    run->rows_before_part = run->rows;
    /* Each log has a clock and columns of its own. */
    run->axis = (struct axis){.now_ns = run->axis.now_ns};
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        run->unreadable |= (uint32_t)value_info[kind].is_zero_until_readable << kind;
    if (!part.is_same_picture)
        run_restart(run, measure);
    if (measure->keeps_parts) {
        run->parts = memory_grow(run->parts, run->part_count, &run->part_capacity, sizeof part);
        run->parts[run->part_count++] = part;
    }
}

/* A freeze that is still going on belongs to what follows. */
static void count_rows_before_cut(struct run *run, const struct measure_options *measure)
{
    run->is_ending_fresh = false;
    repeats_release(&run->repeats, count_sample, &(struct counting){run, measure});
}

void run_declare(struct run *run, const char *name, const struct measure_options *measure)
{
    count_rows_before_cut(run, measure);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            hitch_finder_cut(&run->series[kind]->finder);
    cutter_declare(&run->sections.cutter, name);
    run->is_named_by_mark &= name == NULL;
}

void run_set_picture(struct run *run, enum picture_kind kind, int64_t from_ns, const char *text)
{
    run->is_ending_fresh = false;
    picture_history_set(&run->pictures[kind], from_ns, text);
}

void run_mark(struct run *run, int64_t at_ns)
{
    struct latest_marks *marks = &run->latest_marks;

    if (at_ns <= marks->last_ns)
        return;
    run->is_ending_fresh = false;
    if (at_ns - marks->last_ns >= MARKS_APART_NS)
        marks->earlier_ns = marks->last_ns;
    marks->last_ns = at_ns;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            trails_mark(&run->series[kind]->trails, at_ns);
}

bool run_rename(struct run *run, int64_t cut_ns, const char *name)
{
    run->is_ending_fresh = false;
    return cutter_rename(&run->sections.cutter, cut_ns, name);
}

void run_set_unfocused(struct run *run, bool is_unfocused, const struct measure_options *measure)
{
    count_rows_before_cut(run, measure);
    cutter_set_unfocused(&run->sections.cutter, is_unfocused);
}

void run_end_capture(struct run *run, const struct measure_options *measure)
{
    const struct drawing_end *before = &run->drawing;
    const bool is_judged =
        run->kept_rows > 0 && (measure->until_ns == 0 || run->axis.now_ns < measure->until_ns);

    run->drawing = (struct drawing_end){
        .unended_logs = before->unended_logs +
                        (is_judged && before->tells_end && before->ended_at_row != run->rows)};
    run_set_unfocused(run, false, measure);
    if (run->sections.cutter.name[0] != '\0' && !run->is_named_by_mark)
        run_declare(run, "", measure);
}

void run_follow_drawing(struct run *run, const struct log_event *event, bool is_of_latest_log)
{
    if (!is_of_latest_log) {
        run->drawing.unended_logs -= event->kind == EVENT_END && run->drawing.unended_logs > 0;
        return;
    }
    run->drawing.tells_end = true;
    if (event->kind == EVENT_END) {
        run->drawing.ended_at_row = run->rows;
        run->drawing.idle_ms = event->count;
    }
}

void run_take_choices(struct run *run, const struct choices *choices, const char *process)
{
    struct cutter *cutter = &run->sections.cutter;

    ASSERT(run->rows == 0 && cutter->choices == NULL);
    if (choices->count > 0)
        cutter->choices = memory_new(choices->count, sizeof *cutter->choices);
    for (size_t i = 0; i < choices->count; i++)
        if (choices->items[i].program == 0 ||
            choices->items[i].program == span_hash(span_of(process), 0))
            cutter->choices[cutter->choice_count++] = choices->items[i];
}

void run_set_launched(struct run *run, bool begins_with_launch)
{
    run->is_ending_fresh &= run->sections.cutter.begins_with_launch == begins_with_launch;
    run->sections.cutter.begins_with_launch = begins_with_launch;
}

static void free_one(struct run *run)
{
    if (run == NULL)
        return;
    account_free(run->account);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        series_free(run->series[kind]);
    sections_free(&run->sections);
    bottleneck_free(&run->bottleneck);
    reading_timeline_free(run->sensors.timeline);
    free(run->loads);
    free(run->parts);
    free(run->modes.history.items);
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++)
        free(run->pictures[kind].items);
    free(run);
}

const struct run *run_ended(struct run *run, const struct measure_options *measure)
{
    if (run->series[run_natural_basis(run)] == NULL)
        return NULL;
    if (!run->is_ending_fresh) {
        account_free(run->account);
        run->account = NULL;
        free_one(run->ended);
        run->ended = run->repeats.held_rows > 0 ? run_copy(run) : NULL;

        struct run *ended = run->ended != NULL ? run->ended : run;
        count_held_rows(ended, measure);

        const struct section_context context = context_of(ended, measure);
        ended->account = account_new(&ended->sections, &ended->bottleneck, &context);
        run->is_ending_fresh = true;
    }
    return run->ended != NULL ? run->ended : run;
}

void run_add_gap(struct run *run, uint64_t gap_ms)
{
    /* Before a part's first row, a stream's gap is the time that other streams filled. */
    if (run->kept_rows > 1 && run->rows > run->rows_before_part + 1 &&
        run->to_ns == run->axis.now_ns) {
        run->is_ending_fresh = false;
        run->gaps++;
        run->gap_s += (double)gap_ms / 1000;
    }
}

void run_add_pause(struct run *run, struct placed_pause pause)
{
    run->is_ending_fresh = false;
    pauses_add(&run->pauses, pause);
}

void run_add_cause(struct run *run, const struct cause_report *report, int64_t reported_ns)
{
    run->is_ending_fresh = false;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (run->series[kind] != NULL)
            hitch_finder_set_cause(&run->series[kind]->finder, &report->cause, report->frame_ns,
                                   reported_ns - report->ago_ns);
}

void run_add_load(struct run *run, const struct load_report *report,
                  const struct measure_options *measure)
{
    const int64_t now_ns = run->axis.now_ns;

    run->is_ending_fresh = false;
    run->readings = report->readings;
    run->readings_ns = now_ns;
    if (load_is_only_readings(report))
        return;
    if (run->loads == NULL)
        run->loads = memory_new(1, sizeof *run->loads);

    /* It does not count while no frames come, or outside --skip and --until. */
    const bool counts = now_ns > run->loads->latest_ns && now_ns > measure->skip_ns &&
                        (measure->until_ns == 0 || now_ns <= measure->until_ns);
    load_history_add(run->loads, report, now_ns, counts);
    if (counts)
        bottleneck_add_load(&run->bottleneck, report);
}

SELDOM_CALLED void run_trim(struct run *run, int64_t window_ns)
{
    run->is_ending_fresh = false;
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
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++)
        picture_history_unshare(&copy->pictures[kind]);
    picture_history_unshare(&copy->modes.history);
    copy->is_ending_fresh = false;
    copy->account = NULL;
    copy->ended = NULL;
    sections_unshare(&copy->sections);
    bottleneck_unshare(&copy->bottleneck);
    copy->sensors.timeline = reading_timeline_copy(run->sensors.timeline);
    copy->loads = memory_copy(run->loads, 1, sizeof *run->loads);
    return copy;
}

size_t run_bytes(const struct run *run)
{
    size_t bytes = sizeof *run + bottleneck_bytes(&run->bottleneck) +
                   sections_bytes(&run->sections) + (run->loads != NULL ? sizeof *run->loads : 0);

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        bytes += run->series[kind] != NULL ? series_bytes(run->series[kind]) : 0;
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++)
        bytes += run->pictures[kind].capacity * sizeof(struct picture_change);
    return bytes + run->modes.history.capacity * sizeof(struct picture_change);
}

void run_free(struct run *run)
{
    if (run != NULL)
        free_one(run->ended);
    free_one(run);
}
