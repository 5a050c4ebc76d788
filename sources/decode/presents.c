#include "sources/decode/presents.h"

#include <math.h>

#include "sources/decode/clock_check.h"

/* A step is timed before its presents. In a capture with XeSS it is that of the group before. */
#define GROUP_MISFIT_SHARE 0.25
/* Seconds of a compositor's rows. After so many, a game whose rows are held has ended. */
#define PASSED_BY_MOST 512

/* Add one frame's rendered interval and busy times to another's, and leave it without them. */
static void move_times(struct frame *from, struct frame *to)
{
    static const enum value_kind kinds[] = {VALUE_CPU_BUSY_MS, VALUE_GPU_BUSY_MS};

    to->interval_ns[SERIES_RENDERED] =
        MIN(present_own_ns(to) + present_own_ns(from), INTERVAL_MAX_NS);
    from->interval_ns[SERIES_RENDERED] = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        frame_set(to, kinds[i],
                  known_or(frame_value(to, kinds[i]), 0) + frame_value(from, kinds[i]));
        from->known &= ~(1U << kinds[i]);
    }
    /* PresentMon has worked these out as if each row were a step of the game. */
    from->known &= ~(1U << VALUE_ANIMATION_ERROR_MS);
    to->known &= ~(1U << VALUE_ANIMATION_ERROR_MS);
}

/* Name the process in a cause, since the log may have several. */
struct cause_sink {
    const struct sink *sink;
    const char *process;
};

static void send_cause(void *context, const struct log_event *event)
{
    const struct cause_sink *causes = context;
    struct log_event named = *event;

    named.text = causes->process;
    sink_event(causes->sink, named);
}

static void judge_work(const struct reader *reader, struct present_stream *stream,
                       const struct stream_id *id, const struct present *present)
{
    struct cause_sink causes = {&reader->sink, id->process};

    if (stream->judge == NULL) {
        stream->judge = memory_new(1, sizeof *stream->judge);
        stream->id = *id;
    }
    if (present->compiling_ns > 0)
        work_judge_add_work(stream->judge,
                            &(struct thread_work){.thread = WORK_ALL_THREADS,
                                                  .pipelines = present->pipelines,
                                                  .creating_ns = present->compiling_ns});
    if (!(present->frame.flags & FRAME_GENERATED))
        work_judge_add_frame(stream->judge, present_own_ns(&present->frame), 0,
                             &(struct sink){.context = &causes, .event = send_cause}, id->origin);
}

/* As in a log that marks generated rows, the rendered row covers its whole group. */
static void send_row(const struct presents *presents, const struct reader *reader,
                     struct present_stream *stream, const struct stream_id *id,
                     struct present *present, bool is_generated)
{
    struct frame *frame = &present->frame, *owed = &stream->generation.owed;

    if (is_generated) {
        move_times(frame, owed);
        frame->flags |= FRAME_GENERATED;
    } else if (present_own_ns(owed) > 0 && !(frame->flags & FRAME_GENERATED)) {
        move_times(owed, frame);
    }
    sink_frame(&reader->sink, id, frame);
    if (presents->has_compiles)
        judge_work(reader, stream, id, present);
}

/* Pass on the held rows. Those without a step are generated if that is believed, and they are not
 * longer than this. */
static void pass_held(struct presents *presents, const struct reader *reader,
                      int64_t longest_generated_ns)
{
    struct held_rows *held = &presents->held;

    for (struct present *item = held->items; item < held->items + held->count; item++)
        send_row(presents, reader, held->stream, &held->id, item,
                 held->stream->generation.groups == GROUPS_TO_BELIEVE && item->step_ns == 0 &&
                     present_own_ns(&item->frame) <= longest_generated_ns);
    held->count = 0;
}

/* A stall among them must show in the rendered frames even so. */
void presents_flush(struct presents *presents, const struct reader *reader)
{
    const struct held_rows *held = &presents->held;

    if (held->count > 0)
        pass_held(presents, reader, held->stream->generation.group_ns * 3 / 2);
}

static bool is_as_long(int64_t step_ns, int64_t group_ns)
{
    return fabs((double)(step_ns - group_ns)) <= GROUP_MISFIT_SHARE * (double)group_ns;
}

/* Count a row into its group. False if it is no part of one. */
static bool follow_groups(struct generation *generation, const struct present *present)
{
    const bool had_rows = generation->rows > 0 && generation->rows < GROUP_ROWS_MAX;

    generation->rows = MIN(generation->rows + 1, GROUP_ROWS_MAX);
    if (present->step_ns == 0 && generation->rows == GROUP_ROWS_MAX)
        return false;
    generation->rows_ns += present_own_ns(&present->frame);
    if (present->step_ns == 0) {
        generation->has_dropped_row |= (present->frame.flags & FRAME_DROPPED) != 0;
        return true;
    }

    const bool fits_step =
        !generation->has_dropped_row && (is_as_long(present->step_ns, generation->rows_ns) ||
                                         is_as_long(present->step_ns, generation->group_ns));
    const bool is_group = had_rows && (fits_step || generation->groups == GROUPS_TO_BELIEVE);
    *generation = (struct generation){.groups = MIN(generation->groups + 1, GROUPS_TO_BELIEVE),
                                      .group_ns = generation->rows_ns,
                                      .usual_rows = generation->rows,
                                      .has_had_step = true,
                                      .owed = generation->owed};
    return is_group;
}

/* A group with several times the usual rows, and as many times the usual length, has lost the steps
 * between. It is no hitch. */
static void restore_lost_steps(struct held_rows *held, const struct generation *before,
                               struct generation *after)
{
    const size_t groups = before->usual_rows > 1 ? held->count / before->usual_rows : 0;

    if (before->groups < GROUPS_TO_BELIEVE || groups < 2 ||
        held->count != groups * before->usual_rows ||
        !is_as_long(after->group_ns / (int64_t)groups, before->group_ns) ||
        (before->has_lost_steps &&
         is_as_long(held->items[held->count - 1].step_ns, after->group_ns)))
        return;
    for (size_t i = before->usual_rows; i < held->count; i += before->usual_rows)
        held->items[i - 1].step_ns = before->group_ns;
    after->usual_rows = before->usual_rows;
    after->group_ns /= (int64_t)groups;
    after->has_lost_steps = true;
}

/* The compositor's rows come between those of a group. */
static bool passes_by(struct held_rows *held, const struct present_stream *stream,
                      const struct present *present)
{
    if (held->count == 0 || held->stream == stream)
        return false;
    return held->stream->generation.has_had_step && !stream->generation.has_had_step &&
           present->step_ns == 0 && ++held->passed_by < PASSED_BY_MOST;
}

static void hold_or_send(struct presents *presents, const struct reader *reader,
                         struct present_stream *stream, struct present *present)
{
    struct held_rows *held = &presents->held;
    struct generation *generation = &stream->generation;
    const bool is_marked = (present->frame.flags & FRAME_GENERATED) != 0;
    const struct generation before = *generation;

    if (passes_by(held, stream, present)) {
        generation->rows = GROUP_ROWS_MAX;
        send_row(presents, reader, stream, &reader->id, present, false);
        return;
    }
    held->passed_by = 0;
    if (held->stream != stream || is_marked)
        presents_flush(presents, reader);
    if (is_marked) {
        send_row(presents, reader, stream, &reader->id, present, false);
    } else if (follow_groups(generation, present)) {
        ASSERT(held->count < COUNT_OF(held->items));
        if (held->count == 0)
            held->id = reader->id;
        held->stream = stream;
        held->items[held->count++] = *present;
        if (present->step_ns > 0 && generation->groups == GROUPS_TO_BELIEVE) {
            restore_lost_steps(held, &before, generation);
            pass_held(presents, reader, INT64_MAX);
        }
    } else {
        generation->groups = 0;
        pass_held(presents, reader, 0);
        send_row(presents, reader, stream, &reader->id, present, false);
    }
}

__attribute__((noinline)) void presents_add(struct presents *presents, struct reader *reader,
                                            struct present_stream *stream, struct present *present,
                                            double gap_ms)
{
    reader_count(reader, &present->frame);
    if (presents->has_steps) {
        hold_or_send(presents, reader, stream, present);
    } else {
        stream->generation.rows = GROUP_ROWS_MAX;
        send_row(presents, reader, stream, &reader->id, present, false);
    }
    if (gap_ms > 0) {
        if (presents->held.stream == stream)
            presents_flush(presents, reader);
        clock_send_gap(reader, gap_ms);
    }
}

void present_stream_end(const struct present_stream *stream, const struct reader *reader)
{
    struct cause_sink causes = {&reader->sink, stream->id.process};

    if (stream->judge != NULL)
        work_judge_finish(stream->judge, &(struct sink){.context = &causes, .event = send_cause},
                          stream->id.origin);
}
