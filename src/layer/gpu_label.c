#include "layer/gpu_label.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct gpu_label *_Atomic labels;

static bool has_driver_properties(const struct instance *instance, VkPhysicalDevice physical)
{
    uint32_t count = 0;
    bool is_found = false;

    if (instance->GetPhysicalDeviceProperties2 == NULL ||
        instance->EnumerateDeviceExtensionProperties(physical, NULL, &count, NULL) != VK_SUCCESS)
        return false;

    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    if (extensions != NULL &&
        instance->EnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) >= 0) {
        for (uint32_t i = 0; i < count && !is_found; i++)
            is_found =
                strcmp(extensions[i].extensionName, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME) == 0;
    }
    free(extensions);
    return is_found;
}

static void name_driver(const struct instance *instance, VkPhysicalDevice physical,
                        struct gpu_label *label)
{
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};

    instance->GetPhysicalDeviceProperties2(physical, &properties);
    snprintf(label->driver, sizeof label->driver, "%.*s%s%.*s", GPU_NAME_SIZE - 1,
             driver.driverName, driver.driverInfo[0] != '\0' ? " " : "", GPU_NAME_SIZE - 1,
             driver.driverInfo);
}

const struct gpu_label *gpu_label_of(const struct instance *instance, VkPhysicalDevice physical)
{
    struct gpu_label *label = calloc(1, sizeof *label);
    VkPhysicalDeviceProperties properties;

    if (label == NULL)
        return NULL;
    instance->GetPhysicalDeviceProperties(physical, &properties);
    snprintf(label->device, sizeof label->device, "%.*s", GPU_NAME_SIZE - 1, properties.deviceName);
    if (has_driver_properties(instance, physical))
        name_driver(instance, physical, label);
    for (const struct gpu_label *other = labels; other != NULL; other = other->next) {
        if (strcmp(other->device, label->device) == 0 &&
            strcmp(other->driver, label->driver) == 0) {
            free(label);
            return other;
        }
    }
    label->next = labels;
    while (!atomic_compare_exchange_weak(&labels, &label->next, label))
        continue;
    return label;
}
