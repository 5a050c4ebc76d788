#include "layer/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "layer/ring.h"
#include "layer/settings.h"

#define SLOT_COUNT 512
#define NAME_CHECK_NS (100 * NS_PER_MS)
#define LEAST_WORK_NS (NS_PER_MS / 10)

enum slot_state { SLOT_FREE, SLOT_LIVE, SLOT_ENDED };

/* A slot's sums at the last harvest. */
struct harvested {
    int64_t spent_ns[ACTIVITY_COUNT];
    uint32_t pipelines, shaders, submits;
};

/*
 * Only a slot's thread writes it, but for `harvested`. Its sums only grow, also from one thread to
 * the next.
 */
struct thread_slot {
    /*
     * Twice the time spent, between calls. During a call: twice (the time spent - the call's
     * start), plus one. So one read gives the time spent up to any moment.
     */
    _Alignas(64) _Atomic int64_t stopwatches[ACTIVITY_COUNT];
    _Atomic int64_t created_at_ns;
    _Atomic uint64_t name[THREAD_NAME_SIZE / sizeof(uint64_t)];
    _Atomic uint32_t pipelines, shaders, submits;
    _Atomic int32_t id;
    _Atomic enum slot_state state;
    int64_t next_name_check_ns;
    struct harvested harvested;
};

USED_EACH_FRAME static pthread_key_t slot_key;
static struct thread_slot slots[SLOT_COUNT];
USED_EACH_FRAME static _Atomic uint32_t slots_used;
USED_EACH_FRAME static atomic_bool has_untimed_work;

USED_EACH_FRAME static atomic_bool is_harvesting;
static struct record harvest[SLOT_COUNT];

/* A thread may be cancelled in the middle of a call. */
static void end_thread(void *context)
{
    struct thread_slot *slot = context;

    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        if (slot->stopwatches[activity] % 2 != 0)
            slot->stopwatches[activity] += 2 * now_ns() - 1;
    }
    slot->state = SLOT_ENDED;
}

bool threads_set_up(void)
{
    return pthread_key_create(&slot_key, end_thread) == 0;
}

void threads_forget(void)
{
    pthread_setspecific(slot_key, NULL);
    memset(slots, 0, slots_used * sizeof slots[0]);
    slots_used = 0;
    has_untimed_work = false;
    is_harvesting = false;
}

static struct thread_slot *claim_slot(enum slot_state wanted)
{
    for (uint32_t i = 0; i < SLOT_COUNT; i++) {
        enum slot_state state = wanted;

        if (slots[i].state != wanted ||
            !atomic_compare_exchange_strong(&slots[i].state, &state, SLOT_LIVE))
            continue;

        uint32_t used = slots_used;
        while (used <= i && !atomic_compare_exchange_weak(&slots_used, &used, i + 1))
            continue;
        return &slots[i];
    }
    return NULL;
}

static struct thread_slot *own_slot(void)
{
    struct thread_slot *slot = pthread_getspecific(slot_key);

    if (slot != NULL)
        return slot;
    slot = claim_slot(SLOT_FREE);
    /* Hundreds of threads have ended since the last present. This one takes over the work of one.
     */
    if (slot == NULL)
        slot = claim_slot(SLOT_ENDED);
    if (slot == NULL)
        return NULL;
    slot->id = (int32_t)syscall(SYS_gettid);
    slot->next_name_check_ns = 0;
    if (pthread_setspecific(slot_key, slot) == 0)
        return slot;
    slot->state = SLOT_ENDED;
    return NULL;
}

static void check_name(struct thread_slot *slot, int64_t at_ns)
{
    uint64_t name[2] = {0};

    if (at_ns < slot->next_name_check_ns)
        return;
    slot->next_name_check_ns = at_ns + NAME_CHECK_NS;
    prctl(PR_GET_NAME, name);
    slot->name[0] = name[0];
    slot->name[1] = name[1];
}

static struct thread_label label_of(const struct thread_slot *slot)
{
    const uint64_t name[2] = {slot->name[0], slot->name[1]};
    struct thread_label label = {.id = slot->id};

    memcpy(label.name, name, sizeof label.name - 1);
    return label;
}

struct thread_label thread_label(int64_t at_ns)
{
    struct thread_slot *slot = own_slot();
    struct thread_label label = {0};

    if (slot != NULL) {
        check_name(slot, at_ns);
        return label_of(slot);
    }
    label.id = (int32_t)syscall(SYS_gettid);
    prctl(PR_GET_NAME, label.name);
    return label;
}

struct thread_slot *thread_begin(enum activity activity)
{
    struct thread_slot *slot = own_slot();

    if (slot == NULL) {
        has_untimed_work = true;
        return NULL;
    }
    /* A call inside a call, from the game's allocation callback, is part of the outer one. */
    if (slot->stopwatches[activity] % 2 != 0)
        return NULL;

    const int64_t at_ns = now_ns();
    check_name(slot, at_ns);
    slot->stopwatches[activity] += 1 - 2 * at_ns;
    return slot;
}

void thread_end_creating(struct thread_slot *slot, uint32_t pipelines, uint32_t shaders)
{
    if (slot == NULL)
        return;

    const int64_t at_ns = now_ns();
    slot->pipelines += pipelines;
    slot->shaders += shaders;
    slot->created_at_ns = at_ns;
    slot->stopwatches[ACTIVITY_CREATING] += 2 * at_ns - 1;
}

void thread_end_allocating(struct thread_slot *slot)
{
    if (slot != NULL)
        slot->stopwatches[ACTIVITY_ALLOCATING] += 2 * now_ns() - 1;
}

void thread_count_submit(void)
{
    struct thread_slot *slot = own_slot();

    if (slot != NULL)
        slot->submits++;
}

static int64_t harvest_time_ns(int64_t stopwatch, int64_t at_ns, int64_t *harvested_ns)
{
    const int64_t spent_ns = stopwatch % 2 != 0 ? (stopwatch - 1) / 2 + at_ns : stopwatch / 2;
    const int64_t new_ns = spent_ns - *harvested_ns;

    if (new_ns <= 0)
        return 0;
    *harvested_ns = spent_ns;
    return new_ns;
}

static uint32_t harvest_count(uint32_t count, uint32_t *harvested_count)
{
    const uint32_t added = count - *harvested_count;

    *harvested_count = count;
    return added;
}

static struct work_record harvest_slot(const struct thread_slot *slot, struct harvested *before,
                                       int64_t at_ns)
{
    const int64_t creating = slot->stopwatches[ACTIVITY_CREATING];
    const int64_t allocating = slot->stopwatches[ACTIVITY_ALLOCATING];
    const int64_t created_at_ns = slot->created_at_ns;
    struct work_record work = {
        .pipelines = harvest_count(slot->pipelines, &before->pipelines),
        .shaders = harvest_count(slot->shaders, &before->shaders),
        .submits = harvest_count(slot->submits, &before->submits),
        .creating_ns = harvest_time_ns(creating, at_ns, &before->spent_ns[ACTIVITY_CREATING]),
        .allocating_ns = harvest_time_ns(allocating, at_ns, &before->spent_ns[ACTIVITY_ALLOCATING]),
        .quiet_ns = UNKNOWN_NS,
    };

    if (creating % 2 != 0 || allocating % 2 != 0 || created_at_ns > at_ns)
        work.quiet_ns = 0;
    else if (work.creating_ns > 0)
        work.quiet_ns = at_ns - created_at_ns;
    return work;
}

const struct record *threads_begin_harvest(int64_t at_ns, uint32_t *count)
{
    *count = 0;
    if (atomic_exchange(&is_harvesting, true))
        return NULL;
    if (has_untimed_work && atomic_exchange(&has_untimed_work, false))
        ring_lose(0, 1);
    for (uint32_t i = 0, used = slots_used; i < used; i++) {
        enum slot_state state = slots[i].state;

        if (state == SLOT_FREE)
            continue;

        const struct work_record work = harvest_slot(&slots[i], &slots[i].harvested, at_ns);
        if (work.creating_ns + work.allocating_ns >= LEAST_WORK_NS)
            harvest[(*count)++] =
                (struct record){.kind = RECORD_WORK, .thread = label_of(&slots[i]), .work = work};
        if (state == SLOT_ENDED)
            atomic_compare_exchange_strong(&slots[i].state, &state, SLOT_FREE);
    }
    return harvest;
}

void threads_end_harvest(void)
{
    atomic_store_explicit(&is_harvesting, false, memory_order_release);
}
