#include "batch/handover.h"

#include <stdlib.h>

#include "os/thread.h"

/* The ring takes 350 kB, and so stays in the cache of a core. A larger one is no faster. */
#define BATCH_FRAMES 256
#define BATCH_IDS 16
#define BATCH_EVENTS 32
#define BATCHES 8

struct batch {
    size_t frame_count, id_count, event_count;
    struct frame frames[BATCH_FRAMES];
    uint8_t id_places[BATCH_FRAMES];
    struct stream_id ids[BATCH_IDS];
    struct placed_event {
        size_t frames_before;
        struct log_event event;
    } events[BATCH_EVENTS];
};

struct handover {
    struct sink next;
    struct thread *thread; /* NULL until a batch is full, and if the system allows none */
    struct batch *open;
    struct batch batches[BATCHES]; /* a ring */

    struct mutex *mutex; /* for these */
    size_t filled, passed;
    bool is_ending;
};

static void pass_on(const struct batch *batch, struct sink next)
{
    size_t frame = 0;

    for (size_t i = 0; i <= batch->event_count; i++) {
        const bool has_event = i < batch->event_count;
        const size_t end = has_event ? batch->events[i].frames_before : batch->frame_count;

        for (; frame < end; frame++)
            sink_frame(&next, &batch->ids[batch->id_places[frame]], &batch->frames[frame]);
        if (has_event)
            sink_event(&next, batch->events[i].event);
    }
}

static void empty(struct batch *batch)
{
    for (size_t i = 0; i < batch->event_count; i++)
        log_event_free(&batch->events[i].event);
    batch->frame_count = batch->id_count = batch->event_count = 0;
}

/* Whichever thread is faster sleeps until the other has done half of the ring, and is not woken
 * for every batch. */
static void pass_on_all(void *context)
{
    struct handover *handover = context;

    mutex_lock(handover->mutex);
    while (!handover->is_ending || handover->passed < handover->filled) {
        if (handover->passed == handover->filled) {
            mutex_wait(handover->mutex);
            continue;
        }
        mutex_unlock(handover->mutex);
        pass_on(&handover->batches[handover->passed % BATCHES], handover->next);
        mutex_lock(handover->mutex);
        if (handover->filled - ++handover->passed == BATCHES / 2)
            mutex_wake(handover->mutex);
    }
    mutex_unlock(handover->mutex);
}

SELDOM_CALLED static void hand_over(struct handover *handover)
{
    if (handover->thread == NULL)
        handover->thread = thread_start(pass_on_all, handover);
    if (handover->thread == NULL) {
        pass_on(handover->open, handover->next);
    } else {
        mutex_lock(handover->mutex);
        if (++handover->filled - handover->passed == BATCHES / 2)
            mutex_wake(handover->mutex);
        while (handover->filled - handover->passed == BATCHES)
            mutex_wait(handover->mutex);
        mutex_unlock(handover->mutex);
        handover->open = &handover->batches[handover->filled % BATCHES];
    }
    empty(handover->open);
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct handover *handover = context;
    struct batch *batch = handover->open;
    size_t place = 0;

    while (place < batch->id_count && batch->ids[place].key != id->key)
        place++;
    if (place == batch->id_count)
        batch->ids[batch->id_count++] = *id;
    batch->frames[batch->frame_count] = *frame;
    batch->id_places[batch->frame_count++] = (uint8_t)place;
    if (batch->frame_count == BATCH_FRAMES || batch->id_count == BATCH_IDS)
        hand_over(handover);
}

static void on_event(void *context, const struct log_event *event)
{
    struct handover *handover = context;
    struct batch *batch = handover->open;

    batch->events[batch->event_count++] =
        (struct placed_event){batch->frame_count, log_event_copy(event)};
    if (batch->event_count == BATCH_EVENTS)
        hand_over(handover);
}

struct handover *handover_new(struct sink next)
{
    struct handover *handover = memory_new(1, sizeof *handover);

    handover->next = next;
    handover->open = handover->batches;
    handover->mutex = mutex_new();
    return handover;
}

struct sink handover_sink(struct handover *handover)
{
    return (struct sink){handover, on_frame, on_event};
}

void handover_finish(struct handover *handover)
{
    if (handover == NULL)
        return;
    mutex_lock(handover->mutex);
    handover->is_ending = true;
    mutex_wake(handover->mutex);
    mutex_unlock(handover->mutex);
    thread_join(handover->thread);
    pass_on(handover->open, handover->next);
    for (size_t i = 0; i < BATCHES; i++)
        empty(&handover->batches[i]);
    mutex_free(handover->mutex);
    free(handover);
}
