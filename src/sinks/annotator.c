#include "sinks/annotator.h"

#include "base/text.h"
#include "os/clock.h"
#include "os/system.h"

static const struct {
    const char *key;
    bool is_of_machine;
    void (*read)(char *out, size_t size);
} facts[] = {
    {.key = "Date", .read = clock_write_now},
    {.key = "Kernel", .is_of_machine = true, .read = system_kernel},
    {.key = "CPU", .is_of_machine = true, .read = system_cpu},
};

static void on_event(void *context, const struct log_event *event)
{
    struct annotator *annotator = context;

    if (event->kind == EVENT_NOTE)
        metadata_set(&annotator->notes, event);
    if (event->kind != EVENT_LIMITS)
        sink_event(&annotator->out, *event);
}

/* They are given the log's origin, so that a later note of the log's own replaces them. */
static void add_missing_notes(struct annotator *annotator, const char *origin)
{
    char text[NOTE_TEXT_SIZE];
    const bool is_local = annotator->is_local(annotator->context);

    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if ((facts[i].is_of_machine && !is_local) ||
            metadata_find(&annotator->notes, origin, facts[i].key) != NULL)
            continue;
        facts[i].read(text, sizeof text);
        if (text[0] != '\0')
            on_event(annotator,
                     &(struct log_event){
                         .kind = EVENT_NOTE, .key = facts[i].key, .text = text, .origin = origin});
    }
}

static bool is_annotated(const struct annotator *annotator, const struct stream_id *id)
{
    const uint64_t origin = span_hash(span_of(id->origin), 0);

    for (size_t i = 0; i < MIN(annotator->origin_count, ANNOTATED_ORIGINS_MAX); i++)
        if (annotator->origins[i] == origin)
            return true;
    return false;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct annotator *annotator = context;
    const struct time_limits limits = {annotator->measure->skip_ns, annotator->measure->until_ns};

    if (annotator->origin_count == 0 && (limits.skip_ns > 0 || limits.until_ns > 0))
        sink_event(&annotator->out, (struct log_event){.kind = EVENT_LIMITS, .limits = limits});
    if (!is_annotated(annotator, id)) {
        annotator->origins[annotator->origin_count++ % ANNOTATED_ORIGINS_MAX] =
            span_hash(span_of(id->origin), 0);
        add_missing_notes(annotator, id->origin);
    }
    sink_frame(&annotator->out, id, frame);
}

struct sink annotator_sink(struct annotator *annotator)
{
    return (struct sink){annotator, on_frame, on_event};
}

void annotator_free(struct annotator *annotator)
{
    metadata_free(&annotator->notes);
}
