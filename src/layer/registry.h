/*
 * What the layer knows about one kind of Vulkan object, found by its handle without a lock.
 * The first entries are in static memory. All are reused and never freed, so memory follows the
 * most objects that were alive at once. Vulkan forbids using an object while it is destroyed, and
 * that is all that guards an entry's data.
 */
#ifndef FRAMETAIL_LAYER_REGISTRY_H
#define FRAMETAIL_LAYER_REGISTRY_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "layer/each_frame.h"

/* Handles are pointers in a 64-bit program, and some are integers in a 32-bit one. */
#if UINTPTR_MAX == UINT64_MAX
#define HANDLE_NUMBER(handle) ((uint64_t)(uintptr_t)(handle))
#else
#define HANDLE_NUMBER(handle) (handle)
#endif

struct registry {
    struct registry_entry *_Atomic first;
    size_t data_size;
    uint64_t *fixed;
    uint32_t fixed_count;
    _Atomic uint32_t fixed_used;
};

#define REGISTRY_HEAD_BYTES 32
#define REGISTRY_ENTRY_WORDS(data_size) ((REGISTRY_HEAD_BYTES + (data_size) + 7) / 8)
/* Static memory for `count` entries, and a registry that starts with it. */
#define REGISTRY_ROOM(name, type, count) \
    static _Alignas(8) uint64_t name[count][REGISTRY_ENTRY_WORDS(sizeof(type))]
#define REGISTRY_IN(room, type)                                 \
    {                                                           \
        .data_size = sizeof(type), .fixed = (uint64_t *)(room), \
        .fixed_count = sizeof(room) / sizeof(room)[0]           \
    }

/* Zeroed data that cannot be found yet; NULL if the static entries are taken and malloc fails. */
void *registry_reserve(struct registry *registry);
/* Handles of different owners may be equal. A handle is not 0, and the owner may be NULL. */
void registry_publish(void *data, const void *owner, uint64_t handle);
RUNS_EACH_FRAME void *registry_find(struct registry *registry, const void *owner, uint64_t handle);
/* The owner's next entry; its first after NULL. `data` may have been released. */
void *registry_next(struct registry *registry, const void *owner, void *data);
/* NULL does nothing. */
void registry_release(void *data);

#endif
