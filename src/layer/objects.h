/* The game's instances, devices and queues, with the next layer's functions for each. */
#ifndef FRAMETAIL_LAYER_OBJECTS_H
#define FRAMETAIL_LAYER_OBJECTS_H

#define VK_NO_PROTOTYPES
#include <stdbool.h>
#include <vulkan/vk_layer.h>

#include "layer/each_frame.h"
#include "layer/newer_vulkan.h"
#include "layer/record.h"
#include "layer/registry.h"

/*
 * An old 32-bit game may call with a stack that is aligned to only 4 bytes, and libc relies on 16.
 * GCC's -mstackrealign aligns it only in a function that itself needs that.
 */
#ifdef __i386__
#undef VKAPI_ATTR
#define VKAPI_ATTR __attribute__((force_align_arg_pointer))
#endif

#define INSTANCE_FUNCTIONS(X)             \
    X(DestroyInstance)                    \
    X(DestroySurfaceKHR)                  \
    X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceMemoryProperties)  \
    X(GetPhysicalDeviceProperties)        \
    X(GetPhysicalDeviceQueueFamilyProperties)

/* The functions of a device that the layer hooks. */
#define HOOKED_DEVICE_FUNCTIONS(X)  \
    X(AllocateMemory)               \
    X(CreateComputePipelines)       \
    X(CreateGraphicsPipelines)      \
    X(CreateRayTracingPipelinesKHR) \
    X(CreateRayTracingPipelinesNV)  \
    X(CreateShaderModule)           \
    X(CreateShadersEXT)             \
    X(CreateSharedSwapchainsKHR)    \
    X(CreateSwapchainKHR)           \
    X(DestroySwapchainKHR)          \
    X(FreeMemory)                   \
    X(GetDeviceQueue)               \
    X(GetDeviceQueue2)              \
    X(QueuePresentKHR)              \
    X(QueueSubmit)                  \
    X(QueueSubmit2)                 \
    X(QueueSubmit2KHR)

/* Those that it only calls, for GPU timing. All are in Vulkan 1.0. */
#define CALLED_DEVICE_FUNCTIONS(X) \
    X(AllocateCommandBuffers)      \
    X(BeginCommandBuffer)          \
    X(BindBufferMemory)            \
    X(CmdCopyQueryPoolResults)     \
    X(CmdFillBuffer)               \
    X(CmdPipelineBarrier)          \
    X(CmdResetQueryPool)           \
    X(CmdWriteTimestamp)           \
    X(CreateBuffer)                \
    X(CreateCommandPool)           \
    X(CreateQueryPool)             \
    X(DestroyBuffer)               \
    X(DestroyCommandPool)          \
    X(DestroyQueryPool)            \
    X(EndCommandBuffer)            \
    X(GetBufferMemoryRequirements) \
    X(MapMemory)

#define FUNCTION_MEMBER(name) PFN_vk##name name;

struct instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    /* NULL unless the game has asked for a version or an extension that has it. */
    PFN_vkGetPhysicalDeviceProperties2 GetPhysicalDeviceProperties2;
    INSTANCE_FUNCTIONS(FUNCTION_MEMBER)
};

struct device {
    VkDevice handle;
    VkPhysicalDevice physical;
    const struct instance *instance;
    const struct gpu_label *label; /* may be NULL */
    struct gpu_timing *gpu_timing; /* NULL without it */
    PFN_vkSetDeviceLoaderData set_loader_data;
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    PFN_vkDestroyDevice DestroyDevice;
    HOOKED_DEVICE_FUNCTIONS(FUNCTION_MEMBER)
    CALLED_DEVICE_FUNCTIONS(FUNCTION_MEMBER)
};

struct queue {
    uint32_t family;
    atomic_bool is_submitting;
    bool has_tried_timer;
    struct queue_timer *_Atomic timer;
    struct submit_draft *draft; /* from malloc */
};

/* A queue is found by its device and handle. The others have no owner, and go by dispatch_key. */
extern struct registry instances, devices, queues;

/* The loader's table. An instance shares it with its physical devices, a device with its queues. */
static inline uint64_t dispatch_key(const void *handle)
{
    return (uintptr_t) * (void *const *)handle;
}

/* Of an instance or a physical device. */
struct instance *instance_of(const void *handle);
/* Of a device or a queue. */
RUNS_EACH_FRAME struct device *device_of(const void *handle);
/* NULL if there was no memory for it. */
struct queue *queue_of(const struct device *device, VkQueue handle);
/* This also works for a queue that a layer above has not given the loader's table. */
RUNS_EACH_FRAME struct device *device_of_queue(VkQueue handle);

#endif
