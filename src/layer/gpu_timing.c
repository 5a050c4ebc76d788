#include "layer/gpu_timing.h"

#include <stdlib.h>

#include "layer/queue_timer.h"
#include "layer/settings.h"

#define MOST_FAMILIES 32
#define SPANS_AT_ONCE (4 * TIMER_SLOTS)
/* A driver resets a GPU that is stuck for seconds, so a longer span is a fault of the counter. */
#define LONGEST_SPAN_NS (60 * NS_PER_S)

/* Spans of two queues can overlap and yet be collected apart, so the latest are kept. */
/* The timestamps of different queues are taken to be on one clock. */
#define SPANS_KEPT 64

/* Ticks from the timing's origin. */
struct interval {
    int64_t begin, end;
};

struct gpu_timing {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t family_count;
    uint64_t tick_mask; /* the bits that are valid on every timed queue */
    double ns_per_tick;
    _Atomic uint32_t frame, gaps;
    _Alignas(8) _Atomic int64_t busy_ns;
    atomic_bool has_spans, is_collecting;
    uint64_t origin_ticks;
    size_t kept;
    struct interval intervals[SPANS_KEPT + SPANS_AT_ONCE]; /* in the order of their starts */
};

static bool is_group_of_devices(const VkDeviceCreateInfo *info)
{
    for (const VkBaseInStructure *item = info->pNext; item != NULL; item = item->pNext) {
        if (item->sType == VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO)
            return ((const VkDeviceGroupDeviceCreateInfo *)item)->physicalDeviceCount > 1;
    }
    return false;
}

static bool draws_or_computes(const VkQueueFamilyProperties *family)
{
    return (family->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0;
}

struct gpu_timing *gpu_timing_new(const struct device *device, const VkDeviceCreateInfo *info)
{
    VkPhysicalDeviceProperties properties;

    if (device->set_loader_data == NULL || is_group_of_devices(info))
        return NULL;

    struct gpu_timing *timing = calloc(1, sizeof *timing);
    if (timing == NULL)
        return NULL;
    device->instance->GetPhysicalDeviceProperties(device->physical, &properties);
    timing->ns_per_tick = properties.limits.timestampPeriod;
    timing->family_count = MOST_FAMILIES;
    device->instance->GetPhysicalDeviceQueueFamilyProperties(
        device->physical, &timing->family_count, timing->families);
    timing->tick_mask = UINT64_MAX;
    for (uint32_t i = 0; i < timing->family_count; i++) {
        const uint32_t bits = timing->families[i].timestampValidBits;

        if (draws_or_computes(&timing->families[i]) && bits > 0 && bits < 64)
            timing->tick_mask &= (UINT64_C(1) << bits) - 1;
    }
    return timing;
}

void gpu_timing_free(struct device *device)
{
    struct queue *queue = NULL;

    while ((queue = registry_next(&queues, device, queue)) != NULL) {
        queue_timer_free(queue->timer);
        free(queue->draft);
    }
    free(device->gpu_timing);
    device->gpu_timing = NULL;
}

bool gpu_timing_counts_family(const struct device *device, uint32_t family)
{
    const struct gpu_timing *timing = device->gpu_timing;

    return family >= timing->family_count || draws_or_computes(&timing->families[family]);
}

struct queue_timer *gpu_timing_timer_of(const struct device *device, struct queue *queue)
{
    const struct gpu_timing *timing = device->gpu_timing;

    if (!queue->has_tried_timer && queue->family < timing->family_count &&
        timing->families[queue->family].timestampValidBits > 0)
        queue->timer = queue_timer_new(device, queue->family);
    queue->has_tried_timer = true;
    return queue->timer;
}

void gpu_timing_note_gap(const struct device *device)
{
    device->gpu_timing->gaps++;
}

uint32_t gpu_timing_frame(const struct device *device)
{
    return device->gpu_timing->frame;
}

/* The counter may wrap around, so the answer is the one that is nearest to 0. */
static int64_t ticks_between(const struct gpu_timing *timing, uint64_t from, uint64_t to)
{
    const uint64_t ticks = (to - from) & timing->tick_mask;

    return (int64_t)(ticks > timing->tick_mask / 2 ? ticks | ~timing->tick_mask : ticks);
}

/* False if the span makes no sense. */
static bool insert_span(struct gpu_timing *timing, size_t count, uint64_t origin_ticks,
                        const struct gpu_span *span)
{
    const int64_t begin = ticks_between(timing, origin_ticks, span->begin_ticks);
    const int64_t length = ticks_between(timing, span->begin_ticks, span->end_ticks);

    if (length < 0 || length > INT64_MAX / 4 || begin > INT64_MAX / 4 || begin < INT64_MIN / 4 ||
        (double)length * timing->ns_per_tick > (double)LONGEST_SPAN_NS)
        return false;
    for (; count > 0 && timing->intervals[count - 1].begin > begin; count--)
        timing->intervals[count] = timing->intervals[count - 1];
    timing->intervals[count] = (struct interval){begin, begin + length};
    return true;
}

static int64_t union_ticks(const struct interval *intervals, size_t count)
{
    int64_t ticks = 0, covered_to = INT64_MIN;

    for (size_t i = 0; i < count; i++) {
        if (intervals[i].begin > covered_to)
            covered_to = intervals[i].begin;
        if (intervals[i].end > covered_to) {
            ticks += intervals[i].end - covered_to;
            covered_to = intervals[i].end;
        }
    }
    return ticks;
}

/* The origin moves to the first that is kept, so that the counter never wraps far from it. */
static void keep_latest(struct gpu_timing *timing, size_t count)
{
    timing->kept = count < SPANS_KEPT ? count : SPANS_KEPT;

    const struct interval *first = &timing->intervals[count - timing->kept];
    const int64_t shift = first->begin;
    timing->origin_ticks += (uint64_t)shift;
    for (size_t i = 0; i < timing->kept; i++)
        timing->intervals[i] = (struct interval){first[i].begin - shift, first[i].end - shift};
}

static void add_finished_spans(const struct device *device, struct gpu_timing *timing)
{
    int64_t counted_ticks = union_ticks(timing->intervals, timing->kept);
    struct queue *queue = NULL;
    size_t count = timing->kept;

    while ((queue = registry_next(&queues, device, queue)) != NULL) {
        struct queue_timer *timer = queue->timer;
        struct gpu_span span;

        while (timer != NULL && count < SPANS_KEPT + SPANS_AT_ONCE &&
               queue_timer_take(timer, &span)) {
            /* Before the origin, the counter has been reset or has wrapped in a long pause. */
            if (count == timing->kept &&
                (count == 0 || ticks_between(timing, timing->origin_ticks, span.end_ticks) < 0)) {
                timing->origin_ticks = span.begin_ticks;
                timing->kept = count = 0;
                counted_ticks = 0;
            }

            const bool is_sound = insert_span(timing, count, timing->origin_ticks, &span);
            count += is_sound;
            if (!is_sound || span.follows_gap)
                timing->gaps++;
        }
    }
    if (count == timing->kept)
        return;
    timing->busy_ns += (int64_t)((double)(union_ticks(timing->intervals, count) - counted_ticks) *
                                 timing->ns_per_tick);
    timing->has_spans = true;
    keep_latest(timing, count);
}

struct gpu_totals gpu_timing_collect(const struct device *device)
{
    struct gpu_timing *timing = device->gpu_timing;

    if (timing == NULL)
        return (struct gpu_totals){0};
    if (!atomic_exchange(&timing->is_collecting, true)) {
        add_finished_spans(device, timing);
        timing->is_collecting = false;
    }
    return (struct gpu_totals){timing->has_spans, timing->busy_ns, timing->gaps};
}

struct gpu_totals gpu_timing_end_frame(const struct device *device)
{
    if (device->gpu_timing != NULL)
        device->gpu_timing->frame++;
    return gpu_timing_collect(device);
}

int64_t gpu_totals_between(struct gpu_totals before, struct gpu_totals after)
{
    if (!after.has_spans || after.gaps != before.gaps)
        return UNKNOWN_NS;
    return after.busy_ns - before.busy_ns;
}
