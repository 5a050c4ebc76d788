#include "sinks/debug_sink.h"

#include <string.h>

#include "os/debug_log.h"
#include "sources/formats/recording_write.h"

/* A log of damaged rows must not make a debug log of the same size. */
#define EVENTS_MAX 1000

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct debug_sink *state = context;

    (void)frame;
    if (state->frames++ == 0)
        debug_log("input: first frame, of %s in the format %s", stream_id_name(id), id->format);
}

static void on_event(void *context, const struct log_event *event)
{
    struct debug_sink *state = context;
    char line[RECORDING_LINE_SIZE];

    if (event->kind != EVENT_LOAD && event->kind != EVENT_FRONT && state->events++ < EVENTS_MAX)
        debug_log("input: %.*s", (int)recording_write_event(line, event) - 1, line);
}

struct sink debug_sink_of(struct debug_sink *state)
{
    return (struct sink){state, on_frame, on_event};
}
