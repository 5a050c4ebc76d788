#include "sources/replay/excerpt.h"

#include <string.h>

#include "base/text.h"

#define STEP_FRAMES 2048
/* How far from a hitch the moment that its cause names may lie, and more. */
#define CAUSE_SLACK_NS (10 * NS_PER_S)

static bool is_before(const struct monitor *monitor, int64_t at_ns)
{
    for (size_t i = 0; i < monitor->streams.count; i++) {
        const struct run *run = monitor->streams.items[i]->run;

        if (run != NULL && run->axis.now_ns >= at_ns)
            return false;
    }
    return true;
}

/* Whether the run is the one that leads in the end, and has come so far that no cause can reach
 * back to the part. */
static bool is_complete(const struct monitor *monitor, const struct replay_buffer *buffer,
                        uint64_t run_key)
{
    const struct stream *stream = streams_find_run(&monitor->streams, run_key);
    const struct stream *whole = streams_find_run(&buffer->whole->streams, run_key);
    const struct run_part *part =
        whole != NULL ? run_part_at(whole->run, monitor_rows(monitor)) : NULL;

    return stream != NULL && part != NULL && part->first_turn == stream->inherited_turn &&
           stream->run->axis.now_ns - monitor->measure.until_ns - CAUSE_SLACK_NS >
               buffer->cause_delay_ns;
}

struct monitor *excerpt_measure(const struct replay_buffer *buffer, struct checkpoints *lead_ins,
                                uint64_t run_key, struct time_limits part)
{
    const struct measure_options measure = replay_buffer_skipping_measure(buffer);
    struct monitor *model = monitor_new(&measure, buffer->whole->wanted);
    const struct checkpoint *start = checkpoints_reach(
        lead_ins, buffer, model, store_count_until(&buffer->frames, part.skip_ns));
    monitor_free(model);
    while (start > lead_ins->items && !is_before(start->monitor, part.skip_ns))
        start--;

    struct monitor *monitor = monitor_copy(start->monitor);
    struct replay_place place = start->place;

    monitor->measure.skip_ns = part.skip_ns;
    monitor->measure.until_ns = part.until_ns;
    do
        replay_buffer_feed(buffer, &place, MIN(place.frames + STEP_FRAMES, buffer->frames.count),
                           monitor_sink(monitor));
    while (place.frames < buffer->frames.count && !is_complete(monitor, buffer, run_key));
    return monitor;
}

/* A sink that is fed a whole buffer, and passes on an excerpt of it. */
struct excerpt {
    const struct replay_buffer *buffer;
    const struct stream *stream;
    const struct time_limits *part, *last_part; /* the first is the present one, or the next */
    enum excerpt_clock clock;
    struct sink out;
    struct store_reader reader;
    size_t index;
    int64_t now_ns; /* on the run's clock */
    bool latest_was_passed, latest_began_part;
    uint64_t passed_frames;
    const struct time_limits *passed_part; /* of the latest frame that was passed */
    int64_t passed_from_ns, passed_to_ns;  /* of the frames of that part */
    int64_t left_out_ns; /* between parts, which the latest log's clock is not to show */
    bool is_unfocused;
    const char *picture[PICTURE_COUNT]; /* as it was last passed on, or NULL */
};

void excerpt_send_note(int64_t from_ns, const struct sink *sink)
{
    char text[NOTE_TEXT_SIZE];

    text_format(text, sizeof text, "from %.3f s of a longer run", ns_to_s(from_ns));
    sink_event(sink,
               (struct log_event){
                   .kind = EVENT_NOTE, .key = EXCERPT_NOTE, .text = text, .origin = ORIGIN_ANY});
}

/* A mark can be named long after it was made, so only the whole run knows. NULL for no name. */
static const char *section_name_at(const struct excerpt *excerpt, int64_t start_ns)
{
    const struct run *run = run_ended(excerpt->stream->run, &excerpt->buffer->whole->measure);
    const struct section *section =
        run != NULL ? account_section_at(run->account, start_ns + 1) : NULL;

    return section != NULL && section->name[0] != '\0' ? section->name : NULL;
}

/* Say what holds at a part's first frame. Such a frame does not come right after the game's launch.
 */
static void begin_part(struct excerpt *excerpt, int64_t start_ns)
{
    const char *origin = excerpt->stream->id.origin, *name = section_name_at(excerpt, start_ns);

    if (excerpt->clock == EXCERPT_RUN_CLOCK)
        sink_event(&excerpt->out,
                   (struct log_event){.kind = EVENT_LIMITS, .limits = *excerpt->part});
    if (start_ns > 0 && excerpt->passed_frames == 0)
        excerpt_send_note(start_ns, &excerpt->out);
    if (name != NULL || excerpt->passed_frames > 0)
        sink_event(&excerpt->out,
                   (struct log_event){.kind = EVENT_SCENE, .key = name, .origin = origin});
    excerpt->passed_part = excerpt->part;
    excerpt->passed_from_ns = start_ns;
}

static void pass_picture(struct excerpt *excerpt, int64_t start_ns)
{
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++) {
        const char *text = picture_history_at(&excerpt->stream->run->pictures[kind], start_ns);

        if (text != excerpt->picture[kind] && text[0] != '\0')
            sink_event(&excerpt->out, (struct log_event){.kind = EVENT_NOTE,
                                                         .key = picture_keys[kind],
                                                         .text = text,
                                                         .origin = excerpt->stream->id.origin});
        excerpt->picture[kind] = text;
    }
}

static void pass_frame(struct excerpt *excerpt, struct replay_frame *item, int64_t start_ns)
{
    const bool is_first = excerpt->passed_part != excerpt->part;

    if (is_first)
        begin_part(excerpt, start_ns);
    pass_picture(excerpt, start_ns);
    if (excerpt->clock == EXCERPT_RUN_CLOCK) {
        item->frame.elapsed_ns = item->run_ns;
    } else if (excerpt->passed_frames > 0 && excerpt->latest_began_part) {
        item->frame.flags &= (uint16_t)~FRAME_HAS_ELAPSED; /* each log has a clock of its own */
    } else {
        excerpt->left_out_ns +=
            is_first && excerpt->passed_frames > 0 ? start_ns - excerpt->passed_to_ns : 0;
        item->frame.elapsed_ns = MAX(item->frame.elapsed_ns - excerpt->left_out_ns, 0);
    }
    excerpt->passed_frames++;
    excerpt->passed_to_ns = item->run_ns;
    excerpt->latest_was_passed = true;
    sink_frame(&excerpt->out, &excerpt->stream->id, &item->frame);
    if (is_first && (excerpt->is_unfocused || excerpt->passed_frames > 1))
        sink_event(&excerpt->out, (struct log_event){.kind = EVENT_FOCUS,
                                                     .text = "",
                                                     .origin = excerpt->stream->id.origin,
                                                     .count = excerpt->is_unfocused});
}

static void cut_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct excerpt *excerpt = context;
    const size_t index = excerpt->index++;
    const struct run_part *part = run_part_at(excerpt->stream->run, index + 1);
    struct replay_frame item = *store_read(&excerpt->reader, index);
    const int64_t start_ns = excerpt->now_ns;

    (void)frame;
    excerpt->latest_was_passed = false;
    if (part == NULL || part->stream_key != id->key)
        return;
    excerpt->now_ns = item.run_ns;
    excerpt->latest_began_part = part->first_turn == index + 1;
    if (excerpt->latest_began_part)
        excerpt->left_out_ns = 0;
    while (excerpt->part < excerpt->last_part && start_ns >= excerpt->part->until_ns)
        excerpt->part++;
    if (start_ns >= excerpt->part->skip_ns && start_ns < excerpt->part->until_ns &&
        replay_buffer_is_in_run(excerpt->buffer, excerpt->stream->run, index, &item))
        pass_frame(excerpt, &item, start_ns);
}

/* Causes and marks count back from the latest frame, which may lie past the last that was passed.
 */
static bool move_back(const struct excerpt *excerpt, int64_t *ago_ns)
{
    const int64_t at_ns = excerpt->now_ns - *ago_ns;

    *ago_ns = excerpt->passed_to_ns - at_ns;
    return excerpt->passed_frames > 0 && at_ns > excerpt->passed_from_ns && *ago_ns > -NS_PER_US;
}

/* Whether a log with this origin has rows in the run. */
static bool is_of_run(const struct excerpt *excerpt, const char *origin)
{
    const struct streams *streams = &excerpt->buffer->whole->streams;

    for (size_t i = 0; i < streams->count; i++)
        if (stream_is_in(streams->items[i], excerpt->stream) &&
            strcmp(streams->items[i]->id.origin, origin) == 0)
            return true;
    return false;
}

/* What a log says of its picture holds only for some frames, and is passed on with those. */
static bool holds_throughout(const struct log_event *note)
{
    return picture_kind_of(note->key) == PICTURE_COUNT || note->count == NOTE_HOLDS ||
           strcmp(note->origin, ORIGIN_ANY) == 0;
}

static void cut_event(void *context, const struct log_event *event)
{
    struct excerpt *excerpt = context;
    struct log_event moved = *event;
    struct cause_report cause;
    bool belongs = excerpt->passed_frames > 0 && excerpt->passed_to_ns == excerpt->now_ns;

    if (event->kind == EVENT_FOCUS && is_of_run(excerpt, event->origin) &&
        (event->text[0] == '\0' || strcmp(event->text, excerpt->stream->id.process) == 0))
        excerpt->is_unfocused = event->count != 0;
    if (event->kind == EVENT_CAUSE) {
        cause = *event->cause;
        belongs = move_back(excerpt, &cause.ago_ns);
        cause.ago_ns = MAX(cause.ago_ns, 0);
        moved.cause = &cause;
    } else if (event->kind == EVENT_MARK) {
        int64_t ago_ns = (int64_t)MIN(event->count, INT32_MAX) * NS_PER_MS;

        belongs = move_back(excerpt, &ago_ns);
        moved.count = (uint64_t)(ago_ns / NS_PER_MS);
    } else if (event->kind == EVENT_NOTE) {
        belongs = holds_throughout(event);
    } else if (event->kind == EVENT_GAP) {
        belongs = excerpt->latest_was_passed && !excerpt->latest_began_part;
    }
    if (event->kind != EVENT_NOTE && event->origin != NULL && is_of_run(excerpt, event->origin))
        moved.origin = excerpt->stream->id.origin;
    if (belongs && event->kind != EVENT_LIMITS)
        sink_event(&excerpt->out, moved);
}

void excerpt_parts_add(struct excerpt_parts *parts, int64_t from_ns, int64_t to_ns)
{
    if (parts->count > 0 && parts->items[parts->count - 1].until_ns == from_ns) {
        parts->items[parts->count - 1].until_ns = to_ns;
        return;
    }
    parts->items = memory_grow(parts->items, parts->count, &parts->capacity, sizeof *parts->items);
    parts->items[parts->count++] = (struct time_limits){from_ns, to_ns};
}

uint64_t excerpt_send_parts(const struct replay_buffer *buffer, const struct stream *stream,
                            const struct excerpt_parts *parts, enum excerpt_clock clock,
                            struct sink sink)
{
    ASSERT(parts->count > 0);

    struct excerpt excerpt = {.buffer = buffer,
                              .stream = stream,
                              .part = parts->items,
                              .last_part = parts->items + parts->count - 1,
                              .clock = clock,
                              .out = sink,
                              .reader.store = &buffer->frames,
                              .index = buffer->start.frames};
    struct replay_place place = buffer->start;

    replay_buffer_feed(buffer, &place, buffer->frames.count,
                       (struct sink){&excerpt, cut_frame, cut_event});
    return excerpt.passed_frames;
}

uint64_t excerpt_send(const struct replay_buffer *buffer, const struct stream *stream,
                      struct time_limits part, struct sink sink)
{
    return excerpt_send_parts(buffer, stream, &(struct excerpt_parts){&part, 1, 1},
                              EXCERPT_OWN_CLOCK, sink);
}

static void note_zero(void *context, const struct stream_id *id, const struct frame *frame)
{
    int64_t *zero_ns = context;

    (void)id;
    if (*zero_ns == INT64_MAX)
        *zero_ns = frame->elapsed_ns - frame_interval_ns(frame);
}

int64_t excerpt_zero_ns(const struct replay_buffer *buffer, const struct stream *stream,
                        int64_t from_ns)
{
    struct time_limits part = {from_ns, INT64_MAX};
    int64_t zero_ns = INT64_MAX;

    excerpt_send_parts(buffer, stream, &(struct excerpt_parts){&part, 1, 1}, EXCERPT_RUN_CLOCK,
                       (struct sink){&zero_ns, note_zero, sink_nowhere().event});
    return zero_ns == INT64_MAX ? from_ns : zero_ns;
}
