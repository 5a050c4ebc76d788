/* The hooks that make and destroy instances and devices, and that hand out queues. */
#include <string.h>

#include "layer/gpu_label.h"
#include "layer/gpu_timing.h"
#include "layer/hooks.h"
#include "layer/settings.h"
#include "layer/swap_chains.h"
#include "layer/writer.h"

/* The loader's note for the layers. Those of instances and of devices start alike. */
static void *find_loader_note(const void *chain, VkStructureType type, VkLayerFunction function)
{
    for (const VkBaseInStructure *item = chain; item != NULL; item = item->pNext) {
        if (item->sType == type && ((const VkLayerDeviceCreateInfo *)item)->function == function)
            return (void *)item;
    }
    return NULL;
}

/* NULL if the game may not call it, and so neither may the layer. */
static const char *name_of_properties2(const VkInstanceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->ppEnabledExtensionNames[i],
                   VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME) == 0)
            return "vkGetPhysicalDeviceProperties2KHR";
    }
    if (info->pApplicationInfo != NULL && info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1)
        return "vkGetPhysicalDeviceProperties2";
    return NULL;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link = find_loader_note(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);

    if (link == NULL || link->u.pLayerInfo == NULL)
        return VK_ERROR_INITIALIZATION_FAILED;

    const PFN_vkGetInstanceProcAddr next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    const PFN_vkCreateInstance create = (PFN_vkCreateInstance)next(NULL, "vkCreateInstance");
    if (create == NULL)
        return VK_ERROR_INITIALIZATION_FAILED;

    /* Without a place for the next layer's functions, no later call could be passed on. */
    struct instance *instance = registry_reserve(&instances);
    if (instance == NULL)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    const VkResult result = create(info, allocator, handle);
    if (result != VK_SUCCESS) {
        registry_release(instance);
        return result;
    }
    instance->handle = *handle;
    instance->GetInstanceProcAddr = next;
#define LOAD(name) instance->name = (PFN_vk##name)next(*handle, "vk" #name);
    INSTANCE_FUNCTIONS(LOAD)
#undef LOAD

    const char *properties2 = name_of_properties2(info);
    if (properties2 != NULL)
        instance->GetPhysicalDeviceProperties2 =
            (PFN_vkGetPhysicalDeviceProperties2)next(*handle, properties2);
    registry_publish(instance, NULL, dispatch_key(*handle));
    return result;
}

/* A game may leave by _exit once it has destroyed everything. */
static void flush_after_last(struct registry *registry)
{
    if (registry_next(registry, NULL, NULL) == NULL)
        writer_flush();
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                const VkAllocationCallbacks *allocator)
{
    struct instance *instance = handle != NULL ? instance_of(handle) : NULL;

    if (instance == NULL)
        return;

    swap_chains_leave_instance(instance);
    instance->DestroyInstance(handle, allocator);
    registry_release(instance);
    flush_after_last(&instances);
}

static void set_up_device(struct device *device, const VkDeviceCreateInfo *info)
{
    const VkLayerDeviceCreateInfo *callback = find_loader_note(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);

#define LOAD(name) \
    device->name = (PFN_vk##name)device->GetDeviceProcAddr(device->handle, "vk" #name);
    LOAD(DestroyDevice)
    HOOKED_DEVICE_FUNCTIONS(LOAD)
    CALLED_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    if (callback != NULL)
        device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
    if (settings_get()->is_logging)
        device->label = gpu_label_of(device->instance, device->physical);
    if (settings_get()->times_gpu)
        device->gpu_timing = gpu_timing_new(device, info);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link = find_loader_note(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    const struct instance *instance = instance_of(physical);

    if (link == NULL || link->u.pLayerInfo == NULL || instance == NULL)
        return VK_ERROR_INITIALIZATION_FAILED;

    const VkLayerDeviceLink next = *link->u.pLayerInfo;
    const PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    if (create == NULL)
        return VK_ERROR_INITIALIZATION_FAILED;

    struct device *device = registry_reserve(&devices);
    if (device == NULL)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    link->u.pLayerInfo = next.pNext;

    const VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        registry_release(device);
        return result;
    }
    device->handle = *handle;
    device->physical = physical;
    device->instance = instance;
    device->GetDeviceProcAddr = next.pfnNextGetDeviceProcAddr;
    set_up_device(device, info);
    registry_publish(device, NULL, dispatch_key(*handle));
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                              const VkAllocationCallbacks *allocator)
{
    struct device *device = handle != NULL ? device_of(handle) : NULL;
    struct queue *queue = NULL;

    if (device == NULL)
        return;

    swap_chains_leave_device(device);
    gpu_timing_free(device);
    while ((queue = registry_next(&queues, device, queue)) != NULL)
        registry_release(queue);
    /* A layer below may still free its own objects through this one. */
    device->DestroyDevice(handle, allocator);
    registry_release(device);
    flush_after_last(&devices);
}

static void add_queue(const struct device *device, VkQueue handle, uint32_t family)
{
    if (handle == NULL || queue_of(device, handle) != NULL)
        return;

    struct queue *queue = registry_reserve(&queues);
    if (queue == NULL)
        return;
    queue->family = family;
    registry_publish(queue, device, (uintptr_t)handle);
}

VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index,
                                               VkQueue *queue)
{
    const struct device *device = device_of(handle);

    device->GetDeviceQueue(handle, family, index, queue);
    add_queue(device, *queue, family);
}

VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                                VkQueue *queue)
{
    const struct device *device = device_of(handle);

    device->GetDeviceQueue2(handle, info, queue);
    add_queue(device, *queue, info->queueFamilyIndex);
}
