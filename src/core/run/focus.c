#include "core/run/focus.h"

#include <string.h>

#include "base/text.h"

void focus_set_front(struct focus *focus, int64_t pid, int64_t now_ns)
{
    if (pid == 0 || (focus->change_count > 0 && focus->changes[focus->change_count - 1].pid == pid))
        return;
    if (focus->change_count == FOCUS_CHANGES_KEPT)
        memmove(focus->changes, focus->changes + 1, --focus->change_count * sizeof *focus->changes);
    focus->changes[focus->change_count++] = (struct front_change){now_ns, pid};
}

/* A new stream takes the place of the one that has been silent longest. */
static struct focus_stream *find_stream(struct focus *focus, const struct stream_id *id)
{
    struct focus_stream *const end = focus->streams + FOCUS_STREAMS_KEPT;
    struct focus_stream *idlest = focus->streams;

    for (struct focus_stream *stream = focus->streams; stream < end; stream++) {
        if (stream->key == id->key)
            return stream;
        if (stream->read_ns < idlest->read_ns)
            idlest = stream;
    }

    struct focus_stream added = {.key = id->key, .process = span_hash(span_of(id->process), 0)};
    for (const struct focus_stream *other = focus->streams; other < end; other++)
        added.is_unfocused |= other->process == added.process && other->is_unfocused;
    *idlest = added;
    return idlest;
}

/* Whether other windows were in front for most of a frame. A player looks away from a game that
 * has frozen too, so a moment of that does not excuse a long frame. */
static bool was_behind(const struct focus *focus, struct focus_stream *stream, int64_t pid,
                       int64_t from_ns, int64_t to_ns)
{
    int64_t behind_ns = 0;

    for (size_t i = 0; i < focus->change_count && focus->changes[i].at_ns < to_ns; i++) {
        const struct front_change *change = &focus->changes[i];
        const int64_t until_ns = i + 1 < focus->change_count ? MIN(change[1].at_ns, to_ns) : to_ns;

        if (change->pid == pid)
            stream->was_in_front = true;
        else if (stream->was_in_front)
            behind_ns += MAX(until_ns - MAX(change->at_ns, from_ns), 0);
    }
    return 2 * behind_ns > to_ns - from_ns;
}

bool focus_add_frame(struct focus *focus, const struct stream_id *id, const struct frame *frame,
                     int64_t now_ns, struct log_event *event)
{
    if (focus->change_count == 0 || id->pid == PID_UNKNOWN || id->process[0] == '\0')
        return false;

    struct focus_stream *stream = find_stream(focus, id);
    const int64_t step_ns = axis_advance(&stream->link.axis, frame);

    stream->read_ns = now_ns;
    clock_link_read(&stream->link, now_ns);

    const int64_t end_ns = stream->link.axis.now_ns + clock_link_offset_ns(&stream->link);
    const bool is_behind = was_behind(focus, stream, id->pid, end_ns - step_ns, end_ns);
    if (step_ns == 0 || is_behind == stream->is_unfocused)
        return false;
    for (size_t i = 0; i < FOCUS_STREAMS_KEPT; i++)
        if (focus->streams[i].process == stream->process)
            focus->streams[i].is_unfocused = is_behind;
    *event = (struct log_event){
        .kind = EVENT_FOCUS, .text = id->process, .origin = id->origin, .count = is_behind};
    return true;
}
