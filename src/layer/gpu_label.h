/* The names of a GPU and of its driver. */
#ifndef FRAMETAIL_LAYER_GPU_LABEL_H
#define FRAMETAIL_LAYER_GPU_LABEL_H

#include "layer/objects.h"

/* Devices with equal names share a label. NULL if there is no memory. */
const struct gpu_label *gpu_label_of(const struct instance *instance, VkPhysicalDevice physical);

#endif
