/* The functions that the layer puts in the place of Vulkan's. Each passes its call on. */
#ifndef FRAMETAIL_LAYER_HOOKS_H
#define FRAMETAIL_LAYER_HOOKS_H

#include "layer/objects.h"

/* This gives each hook the type of its Vulkan function. */
#define DECLARE_HOOK(name) __typeof__(*(PFN_vk##name)NULL) hook_##name;

DECLARE_HOOK(CreateInstance)
DECLARE_HOOK(DestroyInstance)
DECLARE_HOOK(DestroySurfaceKHR)
DECLARE_HOOK(CreateDevice)
DECLARE_HOOK(DestroyDevice)
HOOKED_DEVICE_FUNCTIONS(DECLARE_HOOK)
/* NOLINTBEGIN(readability-redundant-declaration) */
RUNS_EACH_FRAME DECLARE_HOOK(QueuePresentKHR)
RUNS_EACH_FRAME DECLARE_HOOK(QueueSubmit)
RUNS_EACH_FRAME DECLARE_HOOK(QueueSubmit2)
RUNS_EACH_FRAME DECLARE_HOOK(QueueSubmit2KHR)
/* NOLINTEND(readability-redundant-declaration) */

#endif
