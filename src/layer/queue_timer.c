#include "layer/queue_timer.h"

#include <stdlib.h>

enum command { COMMAND_BEGIN, COMMAND_END, COMMAND_COPY, COMMAND_ANNOUNCE, COMMAND_COUNT };

/* What the GPU writes. */
struct results {
    uint64_t ticks[TIMER_SLOTS][2];
    /* Not 0 once this slot, and each before it, has been copied. */
    _Atomic uint32_t is_announced[TIMER_SLOTS];
};

/* How many batches have got so far. A batch's slot is its number, modulo TIMER_SLOTS. */
struct progress {
    uint32_t timed, copied;
    uint32_t frame_of_copy;
    bool has_gap;
};

struct queue_timer {
    const struct device *device;
    VkCommandPool command_pool;
    VkQueryPool query_pool;
    VkBuffer buffer;
    VkDeviceMemory memory;
    struct results *results;
    VkCommandBuffer commands[TIMER_SLOTS][COMMAND_COUNT]; /* each is recorded at its first use */
    bool is_broken;
    bool follows_gap[TIMER_SLOTS];
    struct progress planned, submitted;
    _Atomic uint32_t copies_submitted, taken;
    uint32_t announced;
};

static bool choose_memory_type(const struct device *device, uint32_t allowed, uint32_t *type)
{
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;

    device->instance->GetPhysicalDeviceMemoryProperties(device->physical, &memory);
    for (*type = 0; *type < memory.memoryTypeCount; ++*type) {
        if ((allowed >> *type & 1) != 0 &&
            (memory.memoryTypes[*type].propertyFlags & wanted) == wanted)
            return true;
    }
    return false;
}

/* A call that fails may leave anything in its result, so a handle is kept only after success. */
static bool map_results(struct queue_timer *timer)
{
    const struct device *device = timer->device;
    const VkBufferCreateInfo buffer_info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                            .size = sizeof(struct results),
                                            .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryAllocateInfo memory_info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO};
    VkMemoryRequirements needs;
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;

    if (device->CreateBuffer(device->handle, &buffer_info, NULL, &buffer) != VK_SUCCESS)
        return false;
    timer->buffer = buffer;
    device->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    memory_info.allocationSize = needs.size;
    if (!choose_memory_type(device, needs.memoryTypeBits, &memory_info.memoryTypeIndex) ||
        device->AllocateMemory(device->handle, &memory_info, NULL, &memory) != VK_SUCCESS)
        return false;
    timer->memory = memory;
    if (device->BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        device->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return false;
    timer->results = mapped;
    return true;
}

static bool make_pools(struct queue_timer *timer, uint32_t family)
{
    const struct device *device = timer->device;
    const VkCommandPoolCreateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    const VkQueryPoolCreateInfo queries_info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                .queryCount = 2 * TIMER_SLOTS};
    VkCommandPool commands;
    VkQueryPool queries;

    if (device->CreateCommandPool(device->handle, &commands_info, NULL, &commands) != VK_SUCCESS)
        return false;
    timer->command_pool = commands;
    if (device->CreateQueryPool(device->handle, &queries_info, NULL, &queries) != VK_SUCCESS)
        return false;
    timer->query_pool = queries;
    return true;
}

struct queue_timer *queue_timer_new(const struct device *device, uint32_t family)
{
    struct queue_timer *timer = calloc(1, sizeof *timer);

    if (timer == NULL)
        return NULL;
    timer->device = device;
    timer->planned.frame_of_copy = UINT32_MAX;
    timer->submitted = timer->planned;
    if (make_pools(timer, family) && map_results(timer))
        return timer;
    queue_timer_free(timer);
    return NULL;
}

void queue_timer_free(struct queue_timer *timer)
{
    if (timer == NULL)
        return;

    const struct device *device = timer->device;
    device->DestroyCommandPool(device->handle, timer->command_pool, NULL);
    device->DestroyQueryPool(device->handle, timer->query_pool, NULL);
    device->DestroyBuffer(device->handle, timer->buffer, NULL);
    device->FreeMemory(device->handle, timer->memory, NULL);
    free(timer);
}

static void record_barrier(const struct queue_timer *timer, VkCommandBuffer buffer)
{
    const VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = timer->buffer,
        .size = VK_WHOLE_SIZE,
    };

    timer->device->CmdPipelineBarrier(buffer, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                      0, 0, NULL, 1, &barrier, 0, NULL);
}

static void record_command(const struct queue_timer *timer, VkCommandBuffer buffer, uint32_t slot,
                           enum command command)
{
    const struct device *device = timer->device;
    VkQueryPool queries = timer->query_pool;

    if (command == COMMAND_BEGIN) {
        device->CmdResetQueryPool(buffer, queries, 2 * slot, 2);
        /* At the top of the pipe it could be written while the batch still waits for a semaphore.
         */
        device->CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 2 * slot);
    } else if (command == COMMAND_END) {
        device->CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries,
                                  2 * slot + 1);
    } else if (command == COMMAND_COPY) {
        device->CmdCopyQueryPoolResults(buffer, queries, 2 * slot, 2, timer->buffer,
                                        slot * sizeof timer->results->ticks[0], sizeof(uint64_t),
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    } else {
        record_barrier(timer, buffer);
        device->CmdFillBuffer(buffer, timer->buffer,
                              offsetof(struct results, is_announced) + slot * sizeof(uint32_t),
                              sizeof(uint32_t), 1);
        record_barrier(timer, buffer);
    }
}

/* NULL on failure, after which the timer makes no further command buffer. */
static VkCommandBuffer command_for(struct queue_timer *timer, uint32_t batch, enum command command)
{
    const struct device *device = timer->device;
    const uint32_t slot = batch % TIMER_SLOTS;
    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = timer->command_pool,
        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1};
    /* It is submitted again once its result is seen, which may be before its batch has ended. */
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    VkCommandBuffer buffer = timer->commands[slot][command];

    if (buffer != NULL || timer->is_broken)
        return buffer;
    timer->is_broken = true;
    if (device->AllocateCommandBuffers(device->handle, &allocation, &buffer) != VK_SUCCESS ||
        device->set_loader_data(device->handle, buffer) != VK_SUCCESS ||
        device->BeginCommandBuffer(buffer, &begin) != VK_SUCCESS)
        return NULL;
    record_command(timer, buffer, slot, command);
    if (device->EndCommandBuffer(buffer) != VK_SUCCESS)
        return NULL;
    timer->is_broken = false;
    timer->commands[slot][command] = buffer;
    return buffer;
}

bool queue_timer_wrap(struct queue_timer *timer, VkCommandBuffer *before, VkCommandBuffer *after)
{
    const uint32_t batch = timer->planned.timed, slot = batch % TIMER_SLOTS;

    if (batch - timer->taken == TIMER_SLOTS)
        return false;
    *before = command_for(timer, batch, COMMAND_BEGIN);
    *after = command_for(timer, batch, COMMAND_END);
    if (timer->is_broken)
        return false;
    /* On x86 the default order is a locked instruction, and on memory that is not cached that
     * locks the bus for every core. */
    atomic_store_explicit(&timer->results->is_announced[slot], 0, memory_order_release);
    timer->follows_gap[slot] = timer->planned.has_gap;
    timer->planned.has_gap = false;
    timer->planned.timed++;
    return true;
}

uint32_t queue_timer_copy(struct queue_timer *timer, uint32_t frame,
                          VkCommandBuffer buffers[TIMER_COPY_BUFFERS])
{
    struct progress *planned = &timer->planned;
    const uint32_t count = planned->timed - planned->copied;
    const bool is_full = planned->timed - timer->taken == TIMER_SLOTS;

    /* A copy waits for the work before it, so there is one a frame unless the slots run short. */
    if (count == 0 || (frame == planned->frame_of_copy && count < TIMER_SLOTS / 2 && !is_full))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        buffers[i] = command_for(timer, planned->copied + i, COMMAND_COPY);
    buffers[count] = command_for(timer, planned->timed - 1, COMMAND_ANNOUNCE);
    if (timer->is_broken)
        return 0;
    planned->copied = planned->timed;
    planned->frame_of_copy = frame;
    return count + 1;
}

void queue_timer_settle(struct queue_timer *timer, bool is_submitted)
{
    if (is_submitted)
        timer->submitted = timer->planned;
    else
        timer->planned = timer->submitted;
    timer->copies_submitted = timer->submitted.copied;
}

void queue_timer_note_gap(struct queue_timer *timer)
{
    timer->planned.has_gap = true;
}

bool queue_timer_take(struct queue_timer *timer, struct gpu_span *span)
{
    const uint32_t batch = timer->taken, slot = batch % TIMER_SLOTS;
    const uint32_t copies = timer->copies_submitted;

    for (uint32_t later = batch; timer->announced == batch && later != copies; later++) {
        if (timer->results->is_announced[later % TIMER_SLOTS] != 0)
            timer->announced = later + 1;
    }
    if (timer->announced == batch)
        return false;
    *span = (struct gpu_span){timer->results->ticks[slot][0], timer->results->ticks[slot][1],
                              timer->follows_gap[slot]};
    timer->taken = batch + 1;
    return true;
}
