#include "layer/objects.h"

struct registry instances = {.data_size = sizeof(struct instance)};
struct registry devices = {.data_size = sizeof(struct device)};
struct registry queues = {.data_size = sizeof(struct queue)};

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
