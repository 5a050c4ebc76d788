/* The hooks that count submits and, with GPU timing, put timestamps around their batches. */
#include <stdlib.h>
#include <string.h>

#include "layer/gpu_timing.h"
#include "layer/hooks.h"
#include "layer/queue_timer.h"
#include "layer/threads.h"

#define MOST_BATCHES 64
#define MOST_BUFFERS 1024

/* The game's batches with the layer's command buffers in them, for either kind of submit. */
struct submit_draft {
    union {
        VkSubmitInfo first[MOST_BATCHES];
        VkSubmitInfo2 second[MOST_BATCHES];
    } batches;
    union {
        VkCommandBuffer first[MOST_BUFFERS + TIMER_COPY_BUFFERS];
        VkCommandBufferSubmitInfo second[MOST_BUFFERS + TIMER_COPY_BUFFERS];
    } buffers;
    uint32_t buffer_count;
    VkCommandBuffer copies[TIMER_COPY_BUFFERS];
};

/* One call of the game's. */
struct submit {
    const struct device *device;
    struct queue *queue; /* set while this call has the queue's timer and draft to itself */
    struct queue_timer *timer;
    struct submit_draft *draft;
    bool has_gap;
};

/* False if the call is to be passed on as it is. */
static bool begin_submit(struct submit *submit, VkQueue handle, uint32_t batch_count)
{
    const struct device *device = device_of_queue(handle);

    *submit = (struct submit){.device = device};
    thread_count_submit();
    if (device->gpu_timing == NULL || batch_count == 0)
        return false;

    struct queue *queue = queue_of(device, handle);
    if (queue != NULL && !gpu_timing_counts_family(device, queue->family))
        return false;
    /* A queue that synchronises itself may be given two submits at once. */
    submit->has_gap = true;
    if (queue == NULL || atomic_exchange(&queue->is_submitting, true))
        return false;
    submit->queue = queue;
    submit->timer = gpu_timing_timer_of(device, queue);
    if (queue->draft == NULL)
        queue->draft = malloc(sizeof *queue->draft);
    submit->draft = queue->draft;
    if (submit->timer == NULL || submit->draft == NULL || batch_count > MOST_BATCHES)
        return false;
    submit->draft->buffer_count = 0;
    submit->has_gap = false;
    return true;
}

static VkResult end_submit(const struct submit *submit, VkResult result)
{
    if (submit->has_gap)
        gpu_timing_note_gap(submit->device);
    if (submit->timer != NULL && submit->has_gap)
        queue_timer_note_gap(submit->timer);
    if (submit->timer != NULL)
        queue_timer_settle(submit->timer, result == VK_SUCCESS);
    if (submit->queue != NULL)
        submit->queue->is_submitting = false;
    return result;
}

/* The command buffers to put around a batch. False if it stays as it is. */
static bool wrap_batch(struct submit *submit, uint32_t buffer_count, bool may_change,
                       VkCommandBuffer *before, VkCommandBuffer *after)
{
    if (buffer_count == 0)
        return false;
    if (may_change && (uint64_t)submit->draft->buffer_count + buffer_count + 2 <= MOST_BUFFERS &&
        queue_timer_wrap(submit->timer, before, after))
        return true;
    submit->has_gap = true;
    return false;
}

static uint32_t plan_copies(const struct submit *submit)
{
    return queue_timer_copy(submit->timer, gpu_timing_frame(submit->device), submit->draft->copies);
}

/* A device group's masks must match the command buffers, and protected work takes no queries. */
static bool may_change_batch(const VkSubmitInfo *batch)
{
    for (const VkBaseInStructure *item = batch->pNext; item != NULL; item = item->pNext) {
        if (item->sType == VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO ||
            (item->sType == VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO &&
             ((const VkProtectedSubmitInfo *)item)->protectedSubmit))
            return false;
    }
    return true;
}

static const VkSubmitInfo *draft_first_kind(struct submit *submit, uint32_t count,
                                            const VkSubmitInfo *batches)
{
    struct submit_draft *draft = submit->draft;
    VkSubmitInfo *last_timed = NULL;

    for (uint32_t i = 0; i < count; i++) {
        VkCommandBuffer *buffers = &draft->buffers.first[draft->buffer_count];
        const uint32_t own = batches[i].commandBufferCount;
        VkCommandBuffer before, after;

        draft->batches.first[i] = batches[i];
        if (!wrap_batch(submit, own, may_change_batch(&batches[i]), &before, &after))
            continue;
        buffers[0] = before;
        memcpy(&buffers[1], batches[i].pCommandBuffers, own * sizeof(VkCommandBuffer));
        buffers[own + 1] = after;
        draft->buffer_count += own + 2;
        last_timed = &draft->batches.first[i];
        last_timed->pCommandBuffers = buffers;
        last_timed->commandBufferCount = own + 2;
    }
    if (last_timed == NULL)
        return batches;

    const uint32_t copy_count = plan_copies(submit);
    for (uint32_t i = 0; i < copy_count; i++)
        draft->buffers.first[draft->buffer_count++] = draft->copies[i];
    last_timed->commandBufferCount += copy_count;
    return draft->batches.first;
}

static VkCommandBufferSubmitInfo info_of(VkCommandBuffer buffer)
{
    return (VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                       .commandBuffer = buffer};
}

static const VkSubmitInfo2 *draft_second_kind(struct submit *submit, uint32_t count,
                                              const VkSubmitInfo2 *batches)
{
    struct submit_draft *draft = submit->draft;
    VkSubmitInfo2 *last_timed = NULL;

    for (uint32_t i = 0; i < count; i++) {
        VkCommandBufferSubmitInfo *buffers = &draft->buffers.second[draft->buffer_count];
        const uint32_t own = batches[i].commandBufferInfoCount;
        const bool is_protected = (batches[i].flags & VK_SUBMIT_PROTECTED_BIT) != 0;
        VkCommandBuffer before, after;

        draft->batches.second[i] = batches[i];
        if (!wrap_batch(submit, own, !is_protected, &before, &after))
            continue;
        buffers[0] = info_of(before);
        memcpy(&buffers[1], batches[i].pCommandBufferInfos, own * sizeof *buffers);
        buffers[own + 1] = info_of(after);
        draft->buffer_count += own + 2;
        last_timed = &draft->batches.second[i];
        last_timed->pCommandBufferInfos = buffers;
        last_timed->commandBufferInfoCount = own + 2;
    }
    if (last_timed == NULL)
        return batches;

    const uint32_t copy_count = plan_copies(submit);
    for (uint32_t i = 0; i < copy_count; i++)
        draft->buffers.second[draft->buffer_count++] = info_of(draft->copies[i]);
    last_timed->commandBufferInfoCount += copy_count;
    return draft->batches.second;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue queue, uint32_t count,
                                                const VkSubmitInfo *batches, VkFence fence)
{
    struct submit submit;

    if (begin_submit(&submit, queue, count))
        batches = draft_first_kind(&submit, count, batches);
    return end_submit(&submit, submit.device->QueueSubmit(queue, count, batches, fence));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2(VkQueue queue, uint32_t count,
                                                 const VkSubmitInfo2 *batches, VkFence fence)
{
    struct submit submit;

    if (begin_submit(&submit, queue, count))
        batches = draft_second_kind(&submit, count, batches);
    return end_submit(&submit, submit.device->QueueSubmit2(queue, count, batches, fence));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2KHR(VkQueue queue, uint32_t count,
                                                    const VkSubmitInfo2 *batches, VkFence fence)
{
    struct submit submit;

    if (begin_submit(&submit, queue, count))
        batches = draft_second_kind(&submit, count, batches);
    return end_submit(&submit, submit.device->QueueSubmit2KHR(queue, count, batches, fence));
}
