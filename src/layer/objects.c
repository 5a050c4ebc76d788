#include "layer/objects.h"

/* No call can be passed on without these, so they must not depend on malloc. Without memory the log
 * may lack the GPU's name and its time, and some presents are dropped and counted. */
REGISTRY_ROOM(instance_room, struct instance, 256);
REGISTRY_ROOM(device_room, struct device, 256);
REGISTRY_ROOM(queue_room, struct queue, 1024);

struct registry instances = REGISTRY_IN(instance_room, struct instance);
struct registry devices = REGISTRY_IN(device_room, struct device);
struct registry queues = REGISTRY_IN(queue_room, struct queue);

struct instance *instance_of(const void *handle)
{
    return registry_find(&instances, NULL, dispatch_key(handle));
}

struct device *device_of(const void *handle)
{
    return registry_find(&devices, NULL, dispatch_key(handle));
}

struct device *device_of_queue(VkQueue handle)
{
    struct device *device = device_of(handle);

    if (device != NULL)
        return device;
    while ((device = registry_next(&devices, NULL, device)) != NULL) {
        if (queue_of(device, handle) != NULL)
            break;
    }
    return device;
}

struct queue *queue_of(const struct device *device, VkQueue handle)
{
    return registry_find(&queues, device, (uintptr_t)handle);
}
