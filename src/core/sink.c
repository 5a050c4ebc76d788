#include "core/sink.h"

static void drop_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    (void)context, (void)id, (void)frame;
}

static void drop_event(void *context, const struct log_event *event)
{
    (void)context, (void)event;
}

struct sink sink_nowhere(void)
{
    return (struct sink){NULL, drop_frame, drop_event};
}
