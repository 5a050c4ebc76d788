/* The scripted game's use of Vulkan. It reads its own options. */
#ifndef FRAMETAIL_TESTS_LAYER_GRAPHICS_H
#define FRAMETAIL_TESTS_LAYER_GRAPHICS_H

#include <pthread.h>
#include <stdbool.h>
#include <vulkan/vulkan.h>

#include "options.h"

#define MOST_OF_EACH 4
#define MOST_WINDOWS (MOST_OF_EACH * MOST_OF_EACH * MOST_OF_EACH)
#define MOST_IMAGES 8
#define CHECK(call) ((call) >= VK_SUCCESS ? (void)0 : fail(#call))

struct queue {
    VkQueue handle;
    pthread_mutex_t lock;
};

struct device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    unsigned queue_count;
    struct queue queues[MOST_OF_EACH];
    bool uses_submit2;
};

struct window {
    struct device *device;
    struct queue *queue;
    VkSurfaceKHR surface;
    VkSwapchainKHR swap_chain;
    uint32_t image_count, image;
    VkCommandPool pool;
    VkCommandBuffer drawings[MOST_IMAGES], filler;
    VkSemaphore acquired, drawn[MOST_IMAGES];
    VkFence done;
    VkBuffer scene;
    VkDeviceMemory scene_memory;
    unsigned extra_submits;
    unsigned presents_in_mode, presents; /* the first is 0 if presents choose no mode */
};

/* The windows of one device are next to each other. */
struct graphics {
    struct xcb_connection_t *x;
    unsigned instance_count, device_count, window_count;
    VkInstance instances[MOST_OF_EACH];
    struct device devices[MOST_OF_EACH * MOST_OF_EACH];
    struct window windows[MOST_WINDOWS];
};

void graphics_open(struct graphics *graphics);
void graphics_destroy_swap_chains(struct graphics *graphics);
/* After the swap chains have been destroyed. */
void graphics_close(struct graphics *graphics);

void window_draw(struct window *window);
/* One present for windows of one device that have been drawn. */
void windows_present(struct window *windows, unsigned count);
void window_recreate(struct window *window, bool passes_old);

/* Memory that the host can write. */
VkDeviceMemory device_allocate(const struct device *device, VkDeviceSize bytes);

#endif
