#include "core/run/range_filter.h"

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct range_filter *filter = context;
    const int64_t start_ns = filter->axis.now_ns;

    if (id->key != filter->stream_key)
        return;
    axis_advance(&filter->axis, frame);
    if (start_ns < filter->from_ns || start_ns >= filter->to_ns)
        return;
    if (filter->passed_frames++ == 0)
        filter->passed_from_ns = start_ns;
    filter->passed_to_ns = filter->axis.now_ns;
    sink_frame(&filter->out, id, frame);
}

/* Causes and marks count back from the latest frame, and may come after the last that was passed.
 */
static bool move_back(const struct range_filter *filter, int64_t *ago_ns)
{
    const int64_t at_ns = filter->axis.now_ns - *ago_ns;

    *ago_ns = filter->passed_to_ns - at_ns;
    return filter->passed_frames > 0 && at_ns > filter->passed_from_ns && *ago_ns > -NS_PER_US;
}

static void on_event(void *context, const struct log_event *event)
{
    const struct range_filter *filter = context;
    struct log_event moved = *event;
    struct cause_report cause;
    bool belongs = filter->passed_frames > 0 && filter->passed_to_ns == filter->axis.now_ns;

    if (event->kind == EVENT_CAUSE) {
        cause = *event->cause;
        belongs = move_back(filter, &cause.ago_ns);
        cause.ago_ns = MAX(cause.ago_ns, 0);
        moved.cause = &cause;
    } else if (event->kind == EVENT_MARK) {
        int64_t ago_ns = (int64_t)MIN(event->count, INT32_MAX) * NS_PER_MS;

        belongs = move_back(filter, &ago_ns);
        moved.count = (uint64_t)(ago_ns / NS_PER_MS);
    }
    if (event->kind == EVENT_NOTE || (belongs && event->kind != EVENT_LIMITS))
        sink_event(&filter->out, moved);
}

struct sink range_filter_sink(struct range_filter *filter)
{
    return (struct sink){filter, on_frame, on_event};
}
