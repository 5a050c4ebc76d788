#include "layer/registry.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct registry_entry {
    _Alignas(8) _Atomic uint64_t handle; /* 0 while it cannot be found */
    const void *_Atomic owner;
    atomic_bool is_taken;
    struct registry_entry *next;
    _Alignas(8) unsigned char data[];
};

_Static_assert(sizeof(struct registry_entry) <= REGISTRY_HEAD_BYTES, "a static entry has room");

static struct registry_entry *entry_of(void *data)
{
    return (void *)((unsigned char *)data - offsetof(struct registry_entry, data));
}

static struct registry_entry *new_entry(struct registry *registry)
{
    uint32_t used = registry->fixed_used;

    while (used < registry->fixed_count) {
        if (atomic_compare_exchange_weak(&registry->fixed_used, &used, used + 1))
            return (void *)&registry->fixed[used * REGISTRY_ENTRY_WORDS(registry->data_size)];
    }
    return calloc(1, sizeof(struct registry_entry) + registry->data_size);
}

void *registry_reserve(struct registry *registry)
{
    struct registry_entry *entry;

    for (entry = registry->first; entry != NULL; entry = entry->next) {
        if (!atomic_exchange(&entry->is_taken, true))
            return memset(entry->data, 0, registry->data_size);
    }
    entry = new_entry(registry);
    if (entry == NULL)
        return NULL;
    entry->is_taken = true;
    entry->next = registry->first;
    while (!atomic_compare_exchange_weak(&registry->first, &entry->next, entry))
        continue;
    return entry->data;
}

void registry_publish(void *data, const void *owner, uint64_t handle)
{
    entry_of(data)->owner = owner;
    entry_of(data)->handle = handle;
}

void *registry_find(struct registry *registry, const void *owner, uint64_t handle)
{
    if (handle == 0)
        return NULL;
    for (struct registry_entry *entry = registry->first; entry != NULL; entry = entry->next) {
        /* Another thread may give the entry to another object between the first two reads. */
        if (atomic_load(&entry->handle) == handle && entry->owner == owner &&
            entry->handle == handle)
            return entry->data;
    }
    return NULL;
}

void *registry_next(struct registry *registry, const void *owner, void *data)
{
    struct registry_entry *entry = registry->first;

    if (data != NULL)
        entry = entry_of(data)->next;
    while (entry != NULL && (entry->handle == 0 || entry->owner != owner))
        entry = entry->next;
    return entry != NULL ? entry->data : NULL;
}

void registry_release(void *data)
{
    if (data == NULL)
        return;
    entry_of(data)->handle = 0;
    entry_of(data)->owner = NULL;
    entry_of(data)->is_taken = false;
}
