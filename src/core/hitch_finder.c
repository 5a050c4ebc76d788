#include "core/hitch_finder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A side needs so many frames to make a baseline. The later side is looked at in such steps. */
#define LEAST_FRAMES 8
#define OPENING_LEAST_FRAMES 3
#define TINY_RATIO 10
#define BURST_MOST_FRAMES 7
#define LEAST_BURSTS 2
/* Frames this long, of which each differs from the next by this share, are stalls and not a pace.
 */
#define CRAWL_LEAST_NS (100 * NS_PER_MS)
#define CRAWL_UNEVEN_SHARE 0.25

static bool is_far_over(const struct hitch_rule *rule, int64_t interval_ns, int64_t sum_ns,
                        int64_t count)
{
    return (interval_ns - rule->floor_ns) * count >= sum_ns &&
           (double)(interval_ns * count) > rule->factor * (double)sum_ns;
}

static inline void weigh_against(struct hitch_finder *finder, struct open_frame *frame,
                                 int64_t sum_ns, int64_t count)
{
    int64_t interval_ns = frame->own_ns + finder->carried_ns;

    frame->before_ns = 0;
    finder->carried_ns = interval_ns * count * TINY_RATIO < sum_ns ? interval_ns : 0;
    if (finder->carried_ns > 0)
        return;
    frame->interval_ns = interval_ns;
    frame->number = finder->seen;
    finder->latest_ns[finder->seen % COUNT_OF(finder->latest_ns)] = interval_ns;
    if (is_far_over(&finder->rule, interval_ns, sum_ns, count) && sum_ns > 0) {
        frame->before_ns = MAX(sum_ns / count, 1);
        interval_ns = (int64_t)(finder->rule.factor * (double)sum_ns) / count;
    }

    int64_t *oldest_ns = &finder->baseline_ns[finder->seen++ % HITCH_BASELINE_FRAMES];
    finder->baseline_sum_ns += interval_ns - *oldest_ns;
    *oldest_ns = interval_ns;
}

/* Take a frame into the baseline, and fill in how it stands against the frames before it. */
static inline void weigh(struct hitch_finder *finder, struct open_frame *frame)
{
    if (finder->seen >= HITCH_BASELINE_FRAMES)
        weigh_against(finder, frame, finder->baseline_sum_ns, HITCH_BASELINE_FRAMES);
    else if (finder->seen >= LEAST_FRAMES)
        weigh_against(finder, frame, finder->baseline_sum_ns, (int64_t)finder->seen);
    else
        weigh_against(finder, frame, finder->opening_ns, 1);
}

static uint64_t frames_after(const struct hitch_finder *finder, const struct open_frame *frame)
{
    return finder->seen - 1 - frame->number;
}

/* The baseline before a candidate, or the lower quartile of the frames after it if that is more. */
static int64_t baseline_of(const struct hitch_finder *finder, const struct open_frame *frame)
{
    const size_t count =
        MIN(frames_after(finder, frame), HITCH_BASELINE_FRAMES) / LEAST_FRAMES * LEAST_FRAMES;
    double later_ns[HITCH_BASELINE_FRAMES];
    double sum_ns = 0, change_ns = 0;
    size_t faster = 0;

    for (size_t i = 0; i < count; i++) {
        const int64_t interval_ns =
            finder->latest_ns[(frame->number + 1 + i) % COUNT_OF(finder->latest_ns)];

        later_ns[i] = (double)interval_ns;
        faster += interval_ns <= frame->before_ns;
        sum_ns += later_ns[i];
        change_ns += i > 0 ? fabs(later_ns[i] - later_ns[i - 1]) : 0;
    }
    if (count == 0 || faster > count / 4)
        return frame->before_ns;
    qsort(later_ns, count, sizeof *later_ns, compare_doubles);
    if (later_ns[count / 4] >= CRAWL_LEAST_NS && change_ns > CRAWL_UNEVEN_SHARE * sum_ns)
        return frame->before_ns;
    return (int64_t)later_ns[count / 4];
}

static void judge(const struct hitch_finder *finder, struct open_frame *frame)
{
    frame->excess_ns = 0;
    if (frame->before_ns == 0)
        return;

    frame->baseline_ns = MAX(baseline_of(finder, frame), frame->least_baseline_ns);
    if (frame->baseline_ns == frame->before_ns ||
        is_far_over(&finder->rule, frame->interval_ns, frame->baseline_ns, 1))
        frame->excess_ns = frame->interval_ns - frame->baseline_ns;
}

/* Whether all the frames that make a candidate's later baseline are far over its earlier one. */
static bool begins_slow_stretch(const struct hitch_finder *finder, const struct open_frame *frame)
{
    for (uint64_t later = 1; later <= HITCH_BASELINE_FRAMES; later++)
        if (!is_far_over(&finder->rule,
                         finder->latest_ns[(frame->number + later) % COUNT_OF(finder->latest_ns)],
                         frame->before_ns, 1))
            return false;
    return true;
}

/* The last frames of a slow stretch have fast ones after them, so they keep its pace as a baseline.
 */
static void spare_slow_stretch(struct hitch_finder *finder, struct open_frame *first)
{
    for (struct open_frame *frame = first + 1;
         frame < finder->open + finder->open_count &&
         frame->number <= first->number + HITCH_BASELINE_FRAMES;
         frame++) {
        if (frame->before_ns == 0)
            continue;
        frame->least_baseline_ns = MAX(frame->least_baseline_ns, first->baseline_ns);
        judge(finder, frame);
    }
}

/* CPU busy time includes waiting for the GPU, so the GPU is asked first. */
static enum processor slow_processor_of(const struct open_frame *frame)
{
    const double half_ms = ns_to_ms(frame->excess_ns) / 2;

    if (frame->growth.gpu_ms >= half_ms)
        return PROCESSOR_GPU;
    if (isnan(frame->growth.gpu_ms) || frame->growth.cpu_ms < half_ms)
        return PROCESSOR_UNKNOWN;
    return PROCESSOR_CPU;
}

static void extend(struct hitch *hitch, const struct open_frame *frame)
{
    const enum processor processor = slow_processor_of(frame);

    if (hitch->slow_processor == PROCESSOR_UNKNOWN ||
        (processor != PROCESSOR_UNKNOWN && frame->interval_ns > hitch->length_ns))
        hitch->slow_processor = processor;
    if (frame->interval_ns > hitch->worst_ns) {
        hitch->worst_ns = frame->interval_ns;
        hitch->worst_end_ns = frame->end_ns;
    }
    if (hitch->cause.kind == CAUSE_NOT_PROBED)
        hitch->cause = frame->cause;
    hitch->end_ns = frame->end_ns;
    hitch->length_ns += frame->interval_ns;
    hitch->excess_ns += frame->excess_ns;
    hitch->frames++;
}

/* List the hitches of the open frames afresh. Hitch frames in a row make one. */
static void list_open_hitches(struct hitch_finder *finder)
{
    struct hitch *hitch = NULL;
    uint64_t next_number = 0;

    finder->list.count = finder->settled;
    for (struct open_frame *frame = finder->open; frame < finder->open + finder->open_count;
         frame++) {
        frame->began_hitch = frame->begins_hitch;
        frame->begins_hitch =
            frame->excess_ns > 0 && (hitch == NULL || frame->number != next_number);
        if (frame->excess_ns == 0)
            continue;
        if (hitch == NULL || frame->begins_hitch)
            hitch = hitch_list_add(
                &finder->list,
                &(struct hitch){.start_ns = MAX(frame->end_ns - frame->interval_ns, 0),
                                .first_end_ns = frame->end_ns});
        extend(hitch, frame);
        next_number = frame->ends_hitch ? UINT64_MAX : frame->number + 1;
    }
}

/* The first so many open frames are judged for good. */
static void settle(struct hitch_finder *finder, size_t count)
{
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        if (finder->open[i].begins_hitch) {
            ASSERT(finder->settled < finder->list.count);
            finder->settled_causes[finder->list.items[finder->settled++].cause.kind]++;
            finder->settled_count++;
        }
    }
    finder->open_count -= count;
    memmove(finder->open, finder->open + count, finder->open_count * sizeof *finder->open);
}

/* Candidates in a row may be one hitch, so they are settled together. */
static size_t count_final_frames(const struct hitch_finder *finder)
{
    size_t count = 0;
    uint64_t next_number = UINT64_MAX;

    for (size_t i = 0; i < finder->open_count; i++) {
        const struct open_frame *frame = &finder->open[i];

        if (frame->before_ns == 0)
            continue;
        if (frame->number != next_number)
            count = i;
        if (frames_after(finder, frame) <= HITCH_BASELINE_FRAMES)
            return count;
        next_number = frame->number + 1;
    }
    return finder->open_count;
}

SELDOM_CALLED static void add_open_frame(struct hitch_finder *finder,
                                         const struct open_frame *frame)
{
    finder->open =
        memory_grow(finder->open, finder->open_count, &finder->open_capacity, sizeof *frame);
    finder->open[finder->open_count++] = *frame;
}

/* Add each burst of tiny intervals to the long one after it. False if they make no such pattern. */
static bool join_bursts(const struct open_frame *frames, size_t count, double tiny_ns,
                        double *joined_ns, size_t *joined)
{
    size_t bursts = 0, run = 0;
    double carried_ns = 0;

    *joined = 0;
    for (size_t i = 0; i < count && run <= BURST_MOST_FRAMES; i++) {
        carried_ns += (double)frames[i].own_ns;
        if ((double)frames[i].own_ns < tiny_ns) {
            run++;
            continue;
        }
        bursts += run > 0;
        joined_ns[(*joined)++] = carried_ns;
        carried_ns = 0;
        run = 0;
    }
    return run <= BURST_MOST_FRAMES && bursts >= LEAST_BURSTS && 2 * bursts >= *joined;
}

/* The usual length among the first frames, to judge those that have too few before them. */
static int64_t opening_ns_of(const struct open_frame *frames, size_t count)
{
    double sorted_ns[HITCH_BASELINE_FRAMES], joined_ns[HITCH_BASELINE_FRAMES];
    size_t joined = 0;

    ASSERT(count <= HITCH_BASELINE_FRAMES);
    if (count < OPENING_LEAST_FRAMES)
        return 0;
    for (size_t i = 0; i < count; i++)
        sorted_ns[i] = (double)frames[i].own_ns;

    const double median_ns = median_of(sorted_ns, count);
    /* With up to eight frames for each rendered one, the longest eighth are no part of a burst. */
    const double long_ns = sorted_ns[count - 1 - count / 9];
    return (int64_t)(join_bursts(frames, count, long_ns / TINY_RATIO, joined_ns, &joined)
                         ? median_of(joined_ns, joined)
                         : median_ns);
}

/* Each of the first frames is a better baseline for those before it, so all are judged again. */
SELDOM_CALLED static void add_opening_frame(struct hitch_finder *finder, int64_t interval_ns,
                                            int64_t end_ns, const struct busy_growth *growth)
{
    if (finder->rule.factor == 0)
        finder->rule.factor = HITCH_FACTOR;
    if (finder->rule.floor_ns == 0)
        finder->rule.floor_ns = HITCH_FLOOR_NS;
    add_open_frame(
        finder, &(struct open_frame){.own_ns = interval_ns, .end_ns = end_ns, .growth = *growth});
    finder->opening_frames++;
    finder->opening_ns = opening_ns_of(finder->open, finder->open_count);
    memset(finder->baseline_ns, 0, sizeof finder->baseline_ns);
    finder->baseline_sum_ns = finder->carried_ns = 0;
    finder->seen = 0;
    for (size_t i = 0; i < finder->open_count; i++)
        weigh(finder, &finder->open[i]);
    for (size_t i = 0; i < finder->open_count; i++)
        judge(finder, &finder->open[i]);
    list_open_hitches(finder);
}

/* A frame has been taken into the baseline. False if no verdict was due. */
SELDOM_CALLED static bool review_open_frames(struct hitch_finder *finder)
{
    bool has_judged = false;

    settle(finder, count_final_frames(finder));
    for (struct open_frame *frame = finder->open; frame < finder->open + finder->open_count;
         frame++) {
        const uint64_t after = frames_after(finder, frame);

        if (frame->before_ns == 0 || after > HITCH_BASELINE_FRAMES || after % LEAST_FRAMES != 0)
            continue;
        judge(finder, frame);
        if (after == HITCH_BASELINE_FRAMES && begins_slow_stretch(finder, frame))
            spare_slow_stretch(finder, frame);
        has_judged = true;
    }
    if (has_judged)
        list_open_hitches(finder);
    return has_judged;
}

bool hitch_finder_add(struct hitch_finder *finder, int64_t interval_ns, int64_t end_ns,
                      const struct busy_growth *growth)
{
    struct open_frame weighed;

    if (finder->opening_frames < HITCH_BASELINE_FRAMES) {
        add_opening_frame(finder, interval_ns, end_ns, growth);
        return true;
    }
    weighed.own_ns = interval_ns;
    weigh(finder, &weighed);
    if (weighed.before_ns > 0)
        add_open_frame(finder, &(struct open_frame){.own_ns = interval_ns,
                                                    .end_ns = end_ns,
                                                    .growth = *growth,
                                                    .number = weighed.number,
                                                    .interval_ns = weighed.interval_ns,
                                                    .before_ns = weighed.before_ns});
    return finder->open_count > 0 && finder->carried_ns == 0 && review_open_frames(finder);
}

void hitch_finder_restart(struct hitch_finder *finder)
{
    settle(finder, finder->open_count);
    finder->opening_frames = 0;
}

void hitch_finder_cut(struct hitch_finder *finder)
{
    if (finder->open_count > 0)
        finder->open[finder->open_count - 1].ends_hitch = true;
}

void hitch_finder_set_cause(struct hitch_finder *finder, const struct cause *cause,
                            int64_t frame_ns, int64_t end_ns)
{
    /* The middle of the frame, since times are rounded on the way and series end a little apart. */
    struct hitch *hitch = hitch_list_at(&finder->list, end_ns - frame_ns / 2);

    if (hitch == NULL || hitch < finder->list.items + finder->list.filed)
        return;
    /* What was timed beats what was sampled, whichever comes first. */
    if (hitch->cause.kind != CAUSE_NOT_PROBED &&
        (hitch < finder->list.items + finder->settled || !cause_is_timed(cause) ||
         cause_is_timed(&hitch->cause)))
        return;
    hitch->cause = *cause;
    if (hitch < finder->list.items + finder->settled)
        finder->settled_causes[cause->kind]++;
    for (size_t i = 0; i < finder->open_count; i++)
        if (finder->open[i].end_ns >= hitch->first_end_ns &&
            finder->open[i].end_ns <= hitch->end_ns)
            finder->open[i].cause = *cause;
}

void hitch_finder_forget(struct hitch_finder *finder, size_t count)
{
    struct hitch_list *list = &finder->list;

    ASSERT(count <= finder->settled);
    finder->settled -= count;
    list->filed -= MIN(count, list->filed);
    list->count -= count;
    memmove(list->items, list->items + count, list->count * sizeof *list->items);
}

int64_t hitch_finder_usual_ns(const struct hitch_finder *finder)
{
    return finder->baseline_sum_ns / (int64_t)MIN(MAX(finder->seen, 1), HITCH_BASELINE_FRAMES);
}

void hitch_finder_unshare(struct hitch_finder *finder)
{
    finder->list.items =
        memory_copy(finder->list.items, finder->list.capacity, sizeof *finder->list.items);
    finder->open = memory_copy(finder->open, finder->open_capacity, sizeof *finder->open);
}

void hitch_finder_free(struct hitch_finder *finder)
{
    free(finder->list.items);
    free(finder->open);
}
