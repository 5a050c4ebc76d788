#include "core/sink.h"

#include <stdlib.h>

#include "base/text.h"

struct log_event log_event_copy(const struct log_event *event)
{
    struct log_event copy = *event;

    copy.cause = memory_copy(event->cause, 1, sizeof *event->cause);
    copy.load = memory_copy(event->load, 1, sizeof *event->load);
    copy.key = text_copy(event->key);
    copy.text = text_copy(event->text);
    copy.origin = text_copy(event->origin);
    return copy;
}

void log_event_free(const struct log_event *copy)
{
    free((void *)copy->cause);
    free((void *)copy->load);
    free((void *)copy->key);
    free((void *)copy->text);
    free((void *)copy->origin);
}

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
