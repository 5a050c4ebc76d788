#include "core/sink.h"

#include "base/base.h"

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

void tee_add(struct tee *tee, struct sink sink)
{
    ASSERT(tee->count < TEE_SINKS_MAX);
    tee->sinks[tee->count++] = sink;
}

static void tee_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    const struct tee *tee = context;

    for (size_t i = 0; i < tee->count; i++)
        sink_frame(&tee->sinks[i], id, frame);
}

static void tee_event(void *context, const struct log_event *event)
{
    const struct tee *tee = context;

    for (size_t i = 0; i < tee->count; i++)
        sink_event(&tee->sinks[i], *event);
}

struct sink tee_sink(struct tee *tee)
{
    return (struct sink){tee, tee_frame, tee_event};
}
