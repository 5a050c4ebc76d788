/* The hooks that time the creation of pipelines and shaders, and the allocation of memory. */
#include "layer/hooks.h"
#include "layer/threads.h"

/* A game may ask only for those that are in its cache, and then gets no handle for the others. */
static uint32_t count_pipelines(VkResult result, uint32_t count, const VkPipeline *pipelines)
{
    uint32_t made = 0;

    if (result != VK_PIPELINE_COMPILE_REQUIRED)
        return result >= VK_SUCCESS ? count : 0;
    for (uint32_t i = 0; i < count; i++)
        made += pipelines[i] != VK_NULL_HANDLE;
    return made;
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_CREATING);
    const VkResult result =
        device_of(device)->CreateGraphicsPipelines(device, cache, count, infos, allocator, made);

    thread_end_creating(slot, count_pipelines(result, count, made), 0);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateComputePipelines(VkDevice device, VkPipelineCache cache,
                                                           uint32_t count,
                                                           const VkComputePipelineCreateInfo *infos,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkPipeline *made)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_CREATING);
    const VkResult result =
        device_of(device)->CreateComputePipelines(device, cache, count, infos, allocator, made);

    thread_end_creating(slot, count_pipelines(result, count, made), 0);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *made)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_CREATING);
    const VkResult result = device_of(device)->CreateRayTracingPipelinesKHR(
        device, operation, cache, count, infos, allocator, made);

    thread_end_creating(slot, count_pipelines(result, count, made), 0);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateRayTracingPipelinesNV(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkRayTracingPipelineCreateInfoNV *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_CREATING);
    const VkResult result = device_of(device)->CreateRayTracingPipelinesNV(device, cache, count,
                                                                           infos, allocator, made);

    thread_end_creating(slot, count_pipelines(result, count, made), 0);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice device,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *made)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_CREATING);
    const VkResult result = device_of(device)->CreateShaderModule(device, info, allocator, made);

    thread_end_creating(slot, 0, result == VK_SUCCESS);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *made)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_CREATING);
    const VkResult result =
        device_of(device)->CreateShadersEXT(device, count, infos, allocator, made);

    thread_end_creating(slot, 0, result == VK_SUCCESS ? count : 0);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateMemory(VkDevice device,
                                                   const VkMemoryAllocateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkDeviceMemory *memory)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_ALLOCATING);
    const VkResult result = device_of(device)->AllocateMemory(device, info, allocator, memory);

    thread_end_allocating(slot);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_FreeMemory(VkDevice device, VkDeviceMemory memory,
                                           const VkAllocationCallbacks *allocator)
{
    struct thread_slot *slot = thread_begin(ACTIVITY_ALLOCATING);

    device_of(device)->FreeMemory(device, memory, allocator);
    thread_end_allocating(slot);
}
