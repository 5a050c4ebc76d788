#include "core/run/stream.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/process_name.h"

/* To take the lead a stream needs this fraction more rows, or a second or two of them, so that
 * equals do not take turns. */
#define LEAD_MARGIN 32
/* A shorter wait or overlap is only the order in which the rows of two streams came. */
#define JITTER_NS (250 * NS_PER_MS)
#define FIRST_FRAMES_MAX 4096

_Static_assert(STREAMS_MAX <= 64, "each stream has a bit in a uint64_t");

struct stream *streams_find(const struct streams *streams, uint64_t key)
{
    for (size_t i = 0; i < streams->count; i++)
        if (streams->items[i]->id.key == key ||
            (streams->items[i]->leads && streams->items[i]->run_key == key))
            return streams->items[i];
    return NULL;
}

const struct stream *streams_find_run(const struct streams *streams, uint64_t key)
{
    const struct stream *stream = streams_find(streams, key);

    return stream != NULL && stream->run == NULL ? streams_find(streams, stream->run_key) : stream;
}

bool stream_is_of_program(const struct stream *stream, const struct stream *other)
{
    if (process_name_is_unknown(stream->id.process))
        return stream->id.pid == other->id.pid && process_name_is_unknown(other->id.process);
    return strcmp(stream->id.process, other->id.process) == 0;
}

static void forget_first_frames(struct stream *stream)
{
    free(stream->first_frames);
    stream->first_frames = NULL;
    stream->first_frame_count = stream->first_frame_capacity = 0;
}

/* Put a copy of another stream's run in place of its own, or an empty run for NULL. */
static void take_run(const struct streams *streams, struct stream *stream,
                     const struct stream *from, struct run_part part,
                     const struct measure_options *measure)
{
    ASSERT(from == NULL || from->run != NULL);
    run_free(stream->run);
    stream->run = from != NULL ? run_copy(from->run) : run_new(measure);
    stream->members = (from != NULL ? from->members : 0) | stream->bit;
    stream->weight = from != NULL ? from->weight : 0;
    stream->lent.rows = 0;
    stream->inherited_turn = part.first_turn;
    stream->inherited_ns = stream->run->axis.now_ns;
    if (from == NULL)
        run_take_choices(stream->run, &streams->choices, stream->id.process);
    run_begin_part(stream->run, part, measure);
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++)
        run_set_picture(stream->run, kind, stream->inherited_ns, stream->picture[kind]);
    if (from != NULL && strcmp(from->id.origin, stream->id.origin) != 0)
        run_end_capture(stream->run, measure);

    const struct declaration *declared = &streams->declaration;
    if (declared->is_made && strcmp(declared->origin, stream->id.origin) == 0 &&
        strcmp(declared->name, stream->run->sections.cutter.name) != 0)
        run_declare(stream->run, declared->name, measure);
}

SELDOM_CALLED static void hand_over(struct stream *leader, struct stream *stream)
{
    leader->leads = false;
    leader->seen_ns = stream->run->axis.now_ns;
    stream->leads = true;
    stream->weight = MAX(stream->weight, leader->weight);
}

static void carry_on(const struct streams *streams, struct stream *stream, struct stream *leader,
                     int64_t overlap_ns, const struct measure_options *measure)
{
    const bool has_hole =
        stream_id_lacks_address(&stream->id) || stream_id_lacks_address(&leader->id);

    take_run(streams, stream, leader,
             (struct run_part){stream->id.key, streams->turns, has_hole, overlap_ns}, measure);
    forget_first_frames(stream);
    stream->activity = leader->activity;
    leader->is_continued = true;
    leader->lent.rows = leader->rows;
    leader->lent.turn = leader->activity.last_turn;
    leader->lent.clock_ns = leader->run->axis.now_ns;
    hand_over(leader, stream);
}

/* What was in a log before the watching began is no part of the run that is watched. */
static struct stream *find_parent(const struct streams *streams, const struct stream *stream)
{
    for (size_t i = 0; i < streams->count; i++) {
        struct stream *other = streams->items[i];

        if (other->leads && other->is_wanted == stream->is_wanted &&
            other->is_old == stream->is_old && stream_is_of_program(stream, other))
            return other;
    }
    return NULL;
}

/* False if the row must not count. */
SELDOM_CALLED static bool begin(const struct streams *streams, struct stream *stream,
                                const struct frame *frame, const struct measure_options *measure)
{
    struct stream *parent = find_parent(streams, stream);

    stream->first_turn = streams->turns;
    stream->first_interval_ns = frame_interval_ns(frame);
    if (parent == NULL) {
        take_run(streams, stream, NULL, (struct run_part){stream->id.key, streams->turns, false, 0},
                 measure);
        stream->run_key = ~stream->id.key;
        stream->leads = true;
        return true;
    }
    carry_on(streams, stream, parent, 0, measure);
    stream->run_key = parent->run_key;
    stream->parent_key = parent->id.key;
    if (parent->length_ns - parent->first_interval_ns <= STOPPED_AFTER_NS || stream_is_idle(parent))
        stream->first_frames = memory_grow(NULL, 0, &stream->first_frame_capacity, sizeof *frame);
    /* The row is timed from a present that gave no row, which may lie anywhere in the parent's
     * time. If the game stalled before a hole, the next row of its own swap chain says so. */
    if (!stream->id.has_swap_chain || stream->id.pid != parent->id.pid)
        return true;
    return frame_interval_ns(frame) <=
           (stream_id_lacks_address(&stream->id) ? 2 * parent->last_interval_ns : STALL_MAX_NS);
}

/*
 * A brief or idle stream has turned out to present beside one that carried on from it. It did not
 * lead up to that one, so its rows are taken out of that one's run again.
 */
static void disown(const struct streams *streams, struct stream *child, const struct stream *parent,
                   const struct measure_options *measure)
{
    const struct stream *before = streams_find(streams, parent->parent_key);
    const int64_t end_ns = child->run->axis.now_ns;

    if (parent->parent_key != 0 && (before == NULL || before->run == NULL || !before->is_continued))
        return;
    take_run(streams, child, before, (struct run_part){child->id.key, child->first_turn, false, 0},
             measure);
    for (size_t i = 0; i < child->first_frame_count; i++)
        run_add(child->run, &child->first_frames[i], measure);
    child->parent_key = parent->parent_key;
    child->kept_rows = child->run->kept_rows - (before != NULL ? before->run->kept_rows : 0);
    child->weight += child->first_frame_count;
    child->activity.offset_ns += end_ns - child->run->axis.now_ns;
}

/* Whether an interval reaches back over that time. PresentMon times a present from the last one at
 * its address, however long ago that was, and gives no row for the very first. */
static bool spans(int64_t interval_ns, int64_t since_ns, const struct stream *leader)
{
    return interval_ns > since_ns - since_ns / 8 - leader->last_interval_ns;
}

/* How much of a returning stream's interval the leader's run has already. */
static int64_t covered_ns(int64_t interval_ns, int64_t since_ns, const struct stream *leader)
{
    const int64_t pace_ns = leader->last_interval_ns;

    if (interval_ns - since_ns >= pace_ns / 2)
        return MAX(since_ns, 0);
    /* It is taken to be at the leader's pace. The next spanning interval makes up for the error. */
    if (interval_ns > 2 * pace_ns && spans(interval_ns, since_ns, leader))
        return interval_ns - pace_ns;
    return 0;
}

/*
 * Whether a stream that presents again had been absent while the leader went on, and not presenting
 * beside it. `since_ns` is how far the leader has come since the stream's last row.
 */
static bool was_absent(const struct stream *stream, const struct stream *leader,
                       int64_t interval_ns, int64_t since_ns)
{
    const int64_t usual_ns = stream->last_interval_ns, pace_ns = leader->last_interval_ns;
    /* A first frame may have begun at any time, so it proves no time to have passed. */
    const int64_t proven_ns = since_ns - leader->first_interval_ns;
    const bool is_spanning = spans(interval_ns, since_ns, leader);
    const bool has_grown = is_spanning && interval_ns - usual_ns > MAX(since_ns, usual_ns) / 2;
    const bool has_same_pace = interval_ns < 2 * pace_ns && pace_ns < 2 * interval_ns;

    if (stream->run == NULL || proven_ns > interval_ns + STOPPED_AFTER_NS)
        return true;
    /* Rows without an address fill holes of any length. */
    if (stream_id_lacks_address(&stream->id))
        return has_grown || (is_spanning && stream->is_continued && !has_same_pace) ||
               (has_same_pace && since_ns > 2 * interval_ns);
    if (stream_id_lacks_address(&leader->id) && stream->is_continued)
        return has_grown || has_same_pace;
    return has_grown && proven_ns > (stream->is_continued ? JITTER_NS : STALL_MAX_NS);
}

/* A stream that others carried on from has gone on beside them, so its rows do not weigh for them.
 */
static void take_weight_back(const struct streams *streams, struct stream *stream)
{
    for (size_t i = 0; i < streams->count; i++) {
        struct stream *other = streams->items[i];

        if (other != stream && stream_is_in(stream, other) &&
            other->inherited_turn > stream->lent.turn)
            other->weight -= MIN(stream->lent.rows, other->weight);
    }
    stream->lent.rows = 0;
}

/* Whether the leader has stopped, and the two overlapped for under half of the time of each. */
static bool has_outlived(const struct streams *streams, const struct stream *stream,
                         const struct stream *leader)
{
    const int64_t alone_ns = streams->clock_ns - leader->activity.clock_at_last_ns;
    const int64_t overlap_ns = stream->run->axis.now_ns - stream->inherited_ns - alone_ns;

    return alone_ns > MAX(overlap_ns, leader->last_interval_ns + STOPPED_AFTER_NS) &&
           2 * overlap_ns < leader->run->axis.now_ns && !stream_is_idle(stream);
}

/* Deal with the row of a stream that does not lead. Returns how much of it the run has already. */
SELDOM_CALLED static int64_t meet_leader(const struct streams *streams, struct stream *stream,
                                         struct stream *leader, int64_t interval_ns,
                                         const struct measure_options *measure)
{
    const int64_t since_ns = leader->run->axis.now_ns - stream->seen_ns;

    if (stream->is_displaced && since_ns <= STALL_MAX_NS) {
        hand_over(leader, stream);
        return 0;
    }
    if (stream->is_displaced || was_absent(stream, leader, interval_ns, since_ns)) {
        const int64_t overlap_ns = covered_ns(interval_ns, since_ns, leader);

        carry_on(streams, stream, leader, overlap_ns, measure);
        return overlap_ns;
    }
    if (stream->lent.rows > 0 &&
        stream->run->axis.now_ns + interval_ns - stream->lent.clock_ns > JITTER_NS)
        take_weight_back(streams, stream);
    if (leader->first_frames != NULL && leader->parent_key == stream->id.key) {
        disown(streams, leader, stream, measure);
        forget_first_frames(leader);
        stream->lent.rows = 0;
    } else if (has_outlived(streams, stream, leader)) {
        hand_over(leader, stream);
        leader->is_displaced = true;
    }
    return 0;
}

static bool is_busier(const struct stream *stream, const struct stream *leader)
{
    return stream->weight >
           leader->weight + MIN(leader->weight / LEAD_MARGIN, leader->activity.recent_rows);
}

SELDOM_CALLED static void keep_first_frame(struct stream *stream, const struct frame *frame)
{
    if (stream->first_frame_count == FIRST_FRAMES_MAX || stream->length_ns > STALL_MAX_NS) {
        forget_first_frames(stream);
        return;
    }
    stream->first_frames = memory_grow(stream->first_frames, stream->first_frame_count,
                                       &stream->first_frame_capacity, sizeof *frame);
    stream->first_frames[stream->first_frame_count++] = *frame;
}

/* A silence is explained by the frames that arrive right after it, if they took that long. */
static void account_for_silence(struct activity *activity, int64_t step_ns, int64_t arrived_ns)
{
    if (arrived_ns - activity->arrived_ns > STALE_AFTER_NS) {
        activity->unexplained_ns += arrived_ns - activity->arrived_ns;
        activity->resumed_ns = arrived_ns;
    }
    if (activity->unexplained_ns > 0 && arrived_ns - activity->resumed_ns < NS_PER_S)
        activity->unexplained_ns = MAX(activity->unexplained_ns - step_ns, 0);
}

/* Put a stream's latest row on the log's clock. */
static void place(struct streams *streams, struct stream *stream, int64_t step_ns,
                  int64_t arrived_ns, const struct measure_options *measure)
{
    struct activity *activity = &stream->activity;
    const int64_t now_ns = stream->run->axis.now_ns;
    const bool is_first = activity->first_turn == 0;

    /* A run that starts or comes back is taken to end its frame at the log's present. */
    if (is_first || (stream->rows == 1 && step_ns > STALE_AFTER_NS) ||
        activity->offset_ns + now_ns < streams->clock_ns - STALE_AFTER_NS)
        activity->offset_ns = MAX(streams->clock_ns - now_ns, is_first ? 0 : INT64_MIN);
    if (is_first) {
        activity->first_ns = activity->offset_ns;
        activity->first_turn = streams->turns;
        activity->first_arrived_ns = arrived_ns;
    }
    /* A silence between two streams counts too, unless only a splash screen came before it. */
    if (stream->run->rows > stream->run->rows_before_part + 1 ||
        now_ns - step_ns - measure->skip_ns > STALE_AFTER_NS)
        account_for_silence(activity, step_ns, arrived_ns);
    activity->arrived_ns = arrived_ns;
    activity->last_ns = activity->offset_ns + now_ns;
    activity->last_turn = streams->turns;
    activity->recent_rows++;
    streams->clock_ns = MAX(streams->clock_ns, activity->last_ns);
    activity->clock_at_last_ns = streams->clock_ns;
}

static int64_t count(struct stream *stream, const struct frame *frame,
                     const struct measure_options *measure)
{
    const uint64_t kept_before = stream->run->kept_rows;
    const int64_t step_ns = run_add(stream->run, frame, measure);

    stream->kept_rows += stream->run->kept_rows - kept_before;
    stream->weight++;
    stream->length_ns += step_ns;
    if (stream->first_frames != NULL)
        keep_first_frame(stream, frame);
    return step_ns;
}

SELDOM_CALLED static void renew_log(const struct streams *streams, const char *origin)
{
    for (size_t i = 0; i < streams->count; i++)
        streams->items[i]->is_old &= strcmp(streams->items[i]->id.origin, origin) != 0;
}

void stream_add(struct streams *streams, struct stream *stream, const struct frame *frame,
                int64_t arrived_ns, const struct measure_options *measure)
{
    const int64_t interval_ns = frame_interval_ns(frame);
    struct stream *leader = stream;
    struct frame shortened;
    bool counts = true;

    streams->turns++;
    if (stream->is_old && !(frame->flags & FRAME_OLD))
        renew_log(streams, stream->id.origin);
    if (stream->rows++ == 0) {
        counts = begin(streams, stream, frame, measure);
    } else if (!stream->leads) {
        leader = streams_find(streams, stream->run_key);
        ASSERT(leader != NULL);
        shortened = *frame;
        frame_shorten(&shortened, meet_leader(streams, stream, leader, interval_ns, measure));
        frame = &shortened;
        stream->is_continued = stream->is_displaced = false;
    }

    const int64_t step_ns = counts ? count(stream, frame, measure) : 0;
    if (interval_ns > 0)
        stream->last_interval_ns = interval_ns;
    place(streams, stream, step_ns, arrived_ns, measure);
    if (stream->leads)
        return;
    stream->beside_ns += step_ns;
    stream->seen_ns = leader->run->axis.now_ns;
    if (is_busier(stream, leader))
        hand_over(leader, stream);
}

void stream_add_pause(const struct stream *stream, uint64_t pause_ms,
                      const struct measure_options *measure)
{
    const int64_t at_ns =
        MAX(stream->inherited_ns, stream->run->axis.now_ns - stream->last_interval_ns);

    if (at_ns > measure->skip_ns && (measure->until_ns == 0 || at_ns < measure->until_ns))
        run_add_pause(stream->run, (struct placed_pause){at_ns, (double)pause_ms});
}

void stream_set_picture(struct stream *stream, enum picture_kind kind, const char *text)
{
    const bool is_from_start = stream->rows <= 1 || stream->picture[kind][0] == '\0';

    text_format(stream->picture[kind], sizeof stream->picture[kind], "%s", text);
    if (stream->run != NULL)
        run_set_picture(stream->run, kind,
                        is_from_start ? stream->inherited_ns : stream->run->axis.now_ns, text);
}

void streams_tidy(struct streams *streams)
{
    for (size_t i = 0; i < streams->count; i++) {
        struct stream *stream = streams->items[i];

        stream->activity.recent_rows /= 2;
        if (!stream->is_continued || stream->is_displaced || stream->run == NULL)
            continue;

        const struct stream *leader = streams_find(streams, stream->run_key);
        ASSERT(leader != NULL && leader->run != NULL);
        if (leader->run->axis.now_ns - stream->seen_ns > stream->last_interval_ns + STALL_MAX_NS) {
            run_free(stream->run);
            stream->run = NULL;
            forget_first_frames(stream);
        }
    }
}

struct stream *streams_append(struct streams *streams, const struct stream_id *id)
{
    struct stream *stream = memory_new(1, sizeof *stream);
    uint64_t taken = 0;

    ASSERT(streams->count < STREAMS_MAX);
    for (size_t i = 0; i < streams->count; i++)
        taken |= streams->items[i]->bit;
    *stream = (struct stream){.id = *id, .bit = ~taken & (taken + 1), .is_old = true};
    return streams->items[streams->count++] = stream;
}

void streams_remove(struct streams *streams, size_t index)
{
    struct stream *gone = streams->items[index];

    streams->items[index] = streams->items[--streams->count];
    for (size_t i = 0; i < streams->count; i++)
        streams->items[i]->members &= ~gone->bit;
    run_free(gone->run);
    free(gone->first_frames);
    free(gone);
}

struct stream *stream_copy(const struct stream *stream)
{
    struct stream *copy = memory_copy(stream, 1, sizeof *stream);

    copy->run = run_copy(stream->run);
    copy->first_frames = memory_copy(stream->first_frames, stream->first_frame_capacity,
                                     sizeof *stream->first_frames);
    return copy;
}
