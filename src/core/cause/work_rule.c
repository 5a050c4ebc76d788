#include "core/cause/work_rule.h"

#include <string.h>

#include "core/hitch_finder.h"

/* No hitch rule that a user is likely to choose takes less for a hitch. */
#define EXCESS_LEAST_NS (4 * NS_PER_MS)
/* PresentMon ends a frame's work when the GPU has done the frame. Direct3D queues up to three, so
 * the start of a compile can be logged so many frames early. */
#define QUEUED_FRAMES_MOST 3

static const struct frame_work no_frame;

static struct frame_work *frame_at(struct work_judge *judge, uint64_t number)
{
    return &judge->frames[number % COUNT_OF(judge->frames)];
}

/* A thread that finds no room takes the place of the least busy. */
void work_judge_add_work(struct work_judge *judge, const struct thread_work *work)
{
    struct frame_work *frame = frame_at(judge, judge->number);
    struct thread_work *least = frame->threads;

    for (struct thread_work *own = frame->threads; own < frame->threads + frame->count; own++) {
        if (own->thread == work->thread) {
            own->pipelines += work->pipelines;
            own->submits += work->submits;
            own->creating_ns = MIN(own->creating_ns + work->creating_ns, INTERVAL_MAX_NS);
            own->allocating_ns = MIN(own->allocating_ns + work->allocating_ns, INTERVAL_MAX_NS);
            own->quiet_ns = work->creating_ns > 0 ? work->quiet_ns : own->quiet_ns;
            return;
        }
        if (own->creating_ns + own->allocating_ns < least->creating_ns + least->allocating_ns)
            least = own;
    }
    if (frame->count < WORK_THREADS_MAX)
        frame->threads[frame->count++] = *work;
    else if (work->creating_ns + work->allocating_ns > least->creating_ns + least->allocating_ns)
        *least = *work;
}

/* Whether a thread spent a good part of a frame creating, and that frame was on time even so. */
static bool created_in_passing(const struct frame_work *frame, uint64_t thread)
{
    for (size_t i = 0; frame->excess_ns == 0 && i < frame->count; i++)
        if (frame->threads[i].thread == thread)
            return 4 * frame->threads[i].creating_ns >= frame->interval_ns;
    return false;
}

/* A frame, and those on either side of it. */
struct frames_around {
    const struct frame_work *before, *own, *after;
};

static bool was_waited_for(const struct frames_around *frames, const struct thread_work *work)
{
    const struct frame_work *frame = frames->own;

    if (work->thread == WORK_ALL_THREADS)
        return frame->lead_in.busy_frames <= QUEUED_FRAMES_MOST &&
               !created_in_passing(frames->after, work->thread);
    if (work->thread == frame->presenter)
        return true;
    if (work->quiet_ns == 0 || created_in_passing(frames->after, work->thread))
        return false;
    return work->submits > 0 ||
           (work->quiet_ns <= frame->interval_ns - frame->excess_ns + frame->excess_ns / 10 &&
            !created_in_passing(frames->before, work->thread));
}

static uint32_t clue_of(uint64_t value)
{
    return (uint32_t)MIN(value, UINT32_MAX);
}

static uint32_t clue_ms_of(int64_t ns)
{
    return clue_of((uint64_t)((ns + NS_PER_MS / 2) / NS_PER_MS));
}

static struct cause cause_of(enum cause_kind kind, const struct thread_work *work)
{
    struct cause cause = {.kind = kind};

    memcpy(cause.name, work->name, sizeof cause.name);
    cause.clues[CLUE_CREATING_MS] = clue_ms_of(work->creating_ns);
    cause.clues[CLUE_ALLOCATING_MS] = clue_ms_of(work->allocating_ns);
    return cause;
}

/* Several threads may have compiled for one frame. Their pipelines add up, and their times do not.
 */
static struct cause explain(const struct frames_around *frames, const struct sink *sink,
                            const char *origin)
{
    const struct frame_work *frame = frames->own;
    const struct thread_work *creator = NULL, *allocator = NULL;
    uint64_t pipelines = 0;

    for (const struct thread_work *work = frame->threads;
         frame->excess_ns > 0 && work < frame->threads + frame->count; work++) {
        if (2 * work->allocating_ns >= frame->excess_ns &&
            work->allocating_ns > work->creating_ns &&
            (work->thread == frame->presenter || work->submits > 0))
            allocator = work;
        if (work->creating_ns == 0)
            continue;
        if (!was_waited_for(frames, work)) {
            if (4 * work->creating_ns >= frame->excess_ns && work->thread != WORK_ALL_THREADS)
                sink_event(sink, (struct log_event){.kind = EVENT_BYSTANDER,
                                                    .origin = origin,
                                                    .count = work->thread});
            continue;
        }
        pipelines += work->pipelines;
        if (creator == NULL || work->creating_ns > creator->creating_ns)
            creator = work;
    }
    if (allocator != NULL)
        return cause_of(CAUSE_GAME, allocator);
    if (creator == NULL || 2 * creator->creating_ns < frame->excess_ns)
        return (struct cause){0};

    struct cause cause = cause_of(CAUSE_SHADER, creator);
    cause.clues[CLUE_PIPELINES] = clue_of(pipelines > 0 ? pipelines : frame->lead_in.pipelines);
    return cause;
}

/* The explained frames must be most of their hitch. */
static void close_hitch(struct work_judge *judge, const struct sink *sink, const char *origin)
{
    if (judge->open.cause.kind != CAUSE_NOT_PROBED &&
        judge->open_excess_ns >= judge->unexplained_ns)
        sink_event(
            sink, (struct log_event){.kind = EVENT_CAUSE, .origin = origin, .cause = &judge->open});
    judge->open = (struct cause_report){0};
    judge->open_excess_ns = judge->unexplained_ns = 0;
}

static void extend_hitch(struct work_judge *judge, const struct cause *cause,
                         const struct frames_around *frames)
{
    struct cause sum = frames->own->interval_ns > judge->open.frame_ns ? *cause : judge->open.cause;

    for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
        sum.clues[clue] = clue_of((uint64_t)judge->open.cause.clues[clue] + cause->clues[clue]);
    judge->open.cause = sum;
    judge->open_excess_ns += frames->own->excess_ns;
    if (frames->own->interval_ns > judge->open.frame_ns) {
        judge->open.frame_ns = frames->own->interval_ns;
        judge->open.ago_ns = frames->after->interval_ns;
    }
}

static bool is_like_hitch(const struct frame_work *frame)
{
    return (double)frame->interval_ns >
               HITCH_FACTOR * (double)(frame->interval_ns - frame->excess_ns) &&
           frame->excess_ns > 0;
}

static void judge_frame(struct work_judge *judge, const struct frames_around *frames,
                        const struct sink *sink, const char *origin)
{
    const struct cause cause = explain(frames, sink, origin);
    const int64_t lost_ns = is_like_hitch(frames->own) ? frames->own->excess_ns : 0;

    judge->open.ago_ns += frames->after->interval_ns;
    if (cause.kind != CAUSE_NOT_PROBED)
        extend_hitch(judge, &cause, frames);
    else
        judge->unexplained_ns += lost_ns;
    if (lost_ns == 0 || !is_like_hitch(frames->after))
        close_hitch(judge, sink, origin);
}

/* The median of the latest frames; 0 before the first. */
static int64_t usual_ns(const struct work_judge *judge)
{
    const size_t count = MIN(judge->number, WORK_USUAL_FRAMES);
    double sorted_ns[WORK_USUAL_FRAMES];

    for (size_t i = 0; i < count; i++)
        sorted_ns[i] = (double)judge->intervals_ns[i];
    return count > 0 ? (int64_t)median_of(sorted_ns, count) : 0;
}

/* Most frames are hardly slower than the quickest of the latest, and need no median. */
static int64_t excess_of(const struct work_judge *judge, int64_t interval_ns)
{
    int64_t least_ns = judge->intervals_ns[0];

    for (size_t i = 1; i < WORK_USUAL_FRAMES; i++)
        least_ns = MIN(least_ns, judge->intervals_ns[i]);
    if (interval_ns - least_ns < EXCESS_LEAST_NS)
        return 0;

    const int64_t excess_ns = interval_ns - usual_ns(judge);
    return excess_ns >= EXCESS_LEAST_NS && 6 * excess_ns >= interval_ns ? excess_ns : 0;
}

/* A pipeline is counted only in the frame in which it is begun. */
static struct lead_in lead_in_after(const struct frame_work *frame)
{
    const struct thread_work *work = frame->threads;

    if (frame->count == 0 || work->thread != WORK_ALL_THREADS)
        return (struct lead_in){0};
    if (frame->excess_ns > 0)
        return (struct lead_in){.busy_frames = frame->lead_in.busy_frames};
    if (!created_in_passing(frame, work->thread))
        return (struct lead_in){.pipelines = work->pipelines};
    return (struct lead_in){frame->lead_in.busy_frames + 1,
                            frame->lead_in.pipelines + work->pipelines};
}

void work_judge_add_frame(struct work_judge *judge, int64_t interval_ns, uint64_t presenter,
                          const struct sink *sink, const char *origin)
{
    struct frame_work *latest = frame_at(judge, judge->number);

    latest->interval_ns = interval_ns;
    latest->excess_ns = excess_of(judge, interval_ns);
    latest->presenter = presenter;
    judge->intervals_ns[judge->number % WORK_USUAL_FRAMES] = interval_ns;
    if (judge->number > 0 && frame_at(judge, judge->number - 1)->excess_ns > 0)
        judge_frame(judge,
                    &(struct frames_around){frame_at(judge, judge->number + 1),
                                            frame_at(judge, judge->number - 1), latest},
                    sink, origin);
    frame_at(judge, ++judge->number)->count = 0;
    frame_at(judge, judge->number)->lead_in = lead_in_after(latest);
}

void work_judge_finish(struct work_judge *judge, const struct sink *sink, const char *origin)
{
    if (judge->number > 0) {
        const struct frame_work *last = frame_at(judge, judge->number - 1);

        judge_frame(judge,
                    &(struct frames_around){frame_at(judge, judge->number + 1), last, &no_frame},
                    sink, origin);
    }
    memset(judge, 0, sizeof *judge);
}
