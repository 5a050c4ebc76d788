/* What the layer needs of Vulkan that the first headers of version 1.3 lack. */
#ifndef FRAMETAIL_LAYER_NEWER_VULKAN_H
#define FRAMETAIL_LAYER_NEWER_VULKAN_H

#include <vulkan/vulkan_core.h>

/* The layer reads nothing of shader objects but the handles. */
#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
typedef struct VkShaderCreateInfoEXT VkShaderCreateInfoEXT;
typedef VkResult(VKAPI_PTR *PFN_vkCreateShadersEXT)(VkDevice, uint32_t,
                                                    const VkShaderCreateInfoEXT *,
                                                    const VkAllocationCallbacks *, VkShaderEXT *);
#endif

#ifndef VK_EXT_swapchain_maintenance1
#define VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT ((VkStructureType)1000275003)
typedef struct VkSwapchainPresentModeInfoEXT {
    VkStructureType sType;
    const void *pNext;
    uint32_t swapchainCount;
    const VkPresentModeKHR *pPresentModes;
} VkSwapchainPresentModeInfoEXT;
#endif

#endif
