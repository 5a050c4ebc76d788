/*
 * The timestamps of one queue. A timed batch gets a command buffer before and after its own. Once a
 * frame, further ones copy the timestamps into mapped memory, so reading them needs no call, which
 * could wait. One thread at a time submits, and one at a time takes spans.
 */
#ifndef FRAMETAIL_LAYER_QUEUE_TIMER_H
#define FRAMETAIL_LAYER_QUEUE_TIMER_H

#include "layer/objects.h"

/* The batches whose spans have not been taken yet. */
#define TIMER_SLOTS 128
/* The most command buffers that queue_timer_copy gives. */
#define TIMER_COPY_BUFFERS (TIMER_SLOTS + 1)

struct gpu_span {
    uint64_t begin_ticks, end_ticks;
    bool follows_gap; /* a batch before it was not timed */
};

/* NULL on any failure. */
struct queue_timer *queue_timer_new(const struct device *device, uint32_t family);
/* The queue must be idle. NULL does nothing. */
void queue_timer_free(struct queue_timer *timer);

/* The command buffers for the next batch of a submit. False if all slots are in use. */
bool queue_timer_wrap(struct queue_timer *timer, VkCommandBuffer *before, VkCommandBuffer *after);
/* Those for the end of the submit's last timed batch. None, unless a copy is due. */
uint32_t queue_timer_copy(struct queue_timer *timer, uint32_t frame,
                          VkCommandBuffer buffers[TIMER_COPY_BUFFERS]);
/* End a submit. If its command buffers did not reach the queue, their slots are free again. */
void queue_timer_settle(struct queue_timer *timer, bool is_submitted);
void queue_timer_note_gap(struct queue_timer *timer);

/* The oldest span, if the GPU has finished and copied it. */
bool queue_timer_take(struct queue_timer *timer, struct gpu_span *span);

#endif
