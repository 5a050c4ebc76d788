/* How long a device has been busy: the union of the spans of all of its queues. */
#ifndef FRAMETAIL_LAYER_GPU_TIMING_H
#define FRAMETAIL_LAYER_GPU_TIMING_H

#include "layer/each_frame.h"
#include "layer/objects.h"

/* Since the device was made. All 0 without GPU timing. */
struct gpu_totals {
    bool has_spans;
    int64_t busy_ns;
    uint32_t gaps; /* it grows when a batch is not timed, and again when its time would have come */
};

/* NULL if the device cannot be timed. */
struct gpu_timing *gpu_timing_new(const struct device *device, const VkDeviceCreateInfo *info);
void gpu_timing_free(struct device *device);

/* Whether the family's queues draw or compute. The others are left alone, and are not counted. */
bool gpu_timing_counts_family(const struct device *device, uint32_t family);
/* The queue's timer, made at the first call; NULL if it has none. For the thread that submits. */
struct queue_timer *gpu_timing_timer_of(const struct device *device, struct queue *queue);
void gpu_timing_note_gap(const struct device *device);
/* The number of presents so far. */
uint32_t gpu_timing_frame(const struct device *device);

/* Add the spans that have finished. */
struct gpu_totals gpu_timing_collect(const struct device *device);
/* The same, at a present. */
struct gpu_totals gpu_timing_end_frame(const struct device *device);
/* The busy time, or UNKNOWN_NS. */
RUNS_EACH_FRAME int64_t gpu_totals_between(struct gpu_totals before, struct gpu_totals after);

#endif
