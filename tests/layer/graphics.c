#include "graphics.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>

#include "layer/newer_vulkan.h"

#define WIDTH 64
#define HEIGHT 48
#define SCENE_BYTES (16 << 20)
#define INFO(type) .sType = VK_STRUCTURE_TYPE_##type

static VkInstance make_instance(bool is_headless)
{
    const char *const extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME,
                                      is_headless ? VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME
                                                  : VK_KHR_XCB_SURFACE_EXTENSION_NAME};
    const VkApplicationInfo application = {
        INFO(APPLICATION_INFO),
        .apiVersion = VK_MAKE_API_VERSION(0, 1, (unsigned)option_number("minor", 3), 0)};
    const VkInstanceCreateInfo info = {INFO(INSTANCE_CREATE_INFO), .pApplicationInfo = &application,
                                       .enabledExtensionCount = 2,
                                       .ppEnabledExtensionNames = extensions};
    VkInstance instance;

    CHECK(vkCreateInstance(&info, NULL, &instance));
    return instance;
}

/* The first family of lavapipe, and of the null driver, draws and presents. */
static void make_device(struct device *device, VkInstance instance)
{
    static const float priorities[MOST_OF_EACH] = {1, 1, 1, 1};
    const char *const extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkPhysicalDeviceVulkan13Features features = {INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                                       .synchronization2 = VK_TRUE};
    VkQueueFamilyProperties family;
    uint32_t count = 1;

    *device = (struct device){.instance = instance,
                              .queue_count = option_count("queues", 1, MOST_OF_EACH),
                              .uses_submit2 = option_count("submit2", 0, 1)};
    CHECK(vkEnumeratePhysicalDevices(instance, &count, &device->physical));
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, &family);
    if (device->queue_count > family.queueCount)
        device->queue_count = family.queueCount;

    const VkDeviceQueueCreateInfo queues = {INFO(DEVICE_QUEUE_CREATE_INFO),
                                            .queueCount = device->queue_count,
                                            .pQueuePriorities = priorities};
    const VkDeviceCreateInfo info = {
        INFO(DEVICE_CREATE_INFO),   .pNext = device->uses_submit2 ? &features : NULL,
        .queueCreateInfoCount = 1,  .pQueueCreateInfos = &queues,
        .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
    CHECK(vkCreateDevice(device->physical, &info, NULL, &device->handle));
    for (unsigned i = 0; i < device->queue_count; i++) {
        vkGetDeviceQueue(device->handle, 0, i, &device->queues[i].handle);
        pthread_mutex_init(&device->queues[i].lock, NULL);
    }
}

#ifdef __i386__
/* With the stack aligned to 4 bytes, as old 32-bit programs have it. */
VkResult allocate_unaligned(PFN_vkAllocateMemory allocate, VkDevice device, const void *info,
                            const void *allocator, VkDeviceMemory *memory);
__asm__(".pushsection .text\n"
        "allocate_unaligned: push %ebp; mov %esp, %ebp; and $-16, %esp; sub $4, %esp\n"
        "push 24(%ebp); push 20(%ebp); push 16(%ebp); push 12(%ebp); call *8(%ebp); leave; ret\n"
        ".popsection");
#endif

VkDeviceMemory device_allocate(const struct device *device, VkDeviceSize bytes)
{
    VkMemoryAllocateInfo info = {INFO(MEMORY_ALLOCATE_INFO), .allocationSize = bytes};
    VkPhysicalDeviceMemoryProperties types;
    VkDeviceMemory memory;

    vkGetPhysicalDeviceMemoryProperties(device->physical, &types);
    while ((types.memoryTypes[info.memoryTypeIndex].propertyFlags &
            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) == 0)
        info.memoryTypeIndex++;
#ifdef __i386__
    if (option_count("unaligned", 0, 1)) {
        CHECK(allocate_unaligned(vkAllocateMemory, device->handle, &info, NULL, &memory));
        return memory;
    }
#endif
    CHECK(vkAllocateMemory(device->handle, &info, NULL, &memory));
    return memory;
}

static void make_surface(struct window *window, xcb_connection_t *x)
{
    VkInstance instance = window->device->instance;
    VkBool32 is_supported = VK_FALSE;

    if (x == NULL) {
        const VkHeadlessSurfaceCreateInfoEXT info = {INFO(HEADLESS_SURFACE_CREATE_INFO_EXT)};
        const PFN_vkCreateHeadlessSurfaceEXT create =
            (PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateHeadlessSurfaceEXT");

        CHECK(create(instance, &info, NULL, &window->surface));
    } else {
        const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(x)).data;
        const VkXcbSurfaceCreateInfoKHR info = {INFO(XCB_SURFACE_CREATE_INFO_KHR), .connection = x,
                                                .window = xcb_generate_id(x)};

        xcb_create_window(x, XCB_COPY_FROM_PARENT, info.window, screen->root, 0, 0, WIDTH, HEIGHT,
                          0, XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
        xcb_map_window(x, info.window);
        xcb_flush(x);
        CHECK(vkCreateXcbSurfaceKHR(instance, &info, NULL, &window->surface));
    }
    CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(window->device->physical, 0, window->surface,
                                               &is_supported));
    if (!is_supported)
        fail("the first queue family cannot present");
}

static VkCommandBuffer begin_commands(const struct window *window)
{
    const VkCommandBufferAllocateInfo allocation = {
        INFO(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = window->pool, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {INFO(COMMAND_BUFFER_BEGIN_INFO),
                                            .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    VkCommandBuffer commands;

    CHECK(vkAllocateCommandBuffers(window->device->handle, &allocation, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

static VkCommandBuffer record_drawing(const struct window *window, VkImage image)
{
    const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkClearColorValue colour = {.float32 = {0.1F, 0.3F, 0.5F, 1}};
    const VkMemoryBarrier between_fills = {INFO(MEMORY_BARRIER),
                                           .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                           .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT};
    VkImageMemoryBarrier barrier = {
        INFO(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkCommandBuffer commands = begin_commands(window);

    for (unsigned i = 0; i < option_count("heavy", 0, 1000); i++) {
        vkCmdPipelineBarrier(commands, transfer, transfer, 0, 1, &between_fills, 0, NULL, 0, NULL);
        vkCmdFillBuffer(commands, window->scene, 0, SCENE_BYTES, i);
    }
    vkCmdPipelineBarrier(commands, transfer, transfer, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdClearColorImage(commands, image, barrier.newLayout, &colour, 1, &barrier.subresourceRange);
    barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    vkCmdPipelineBarrier(commands, transfer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0,
                         NULL, 1, &barrier);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

/* The game's own cap sets the pace, unless it is asked for FIFO. */
static VkPresentModeKHR choose_present_mode(const struct window *window)
{
    VkPresentModeKHR modes[8];
    uint32_t count = 8;

    CHECK(vkGetPhysicalDeviceSurfacePresentModesKHR(window->device->physical, window->surface,
                                                    &count, modes));
    for (uint32_t i = 0; i < count && option_count("fifo", 0, 1) == 0; i++) {
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR)
            return modes[i];
    }
    return VK_PRESENT_MODE_FIFO_KHR;
}

static void make_swap_chain(struct window *window, VkSwapchainKHR old)
{
    const struct device *device = window->device;
    VkSurfaceCapabilitiesKHR capabilities;
    VkSurfaceFormatKHR format;
    VkImage images[MOST_IMAGES];
    uint32_t count = 1;

    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, window->surface,
                                                    &capabilities));
    CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(device->physical, window->surface, &count, &format));

    const VkSwapchainCreateInfoKHR info = {INFO(SWAPCHAIN_CREATE_INFO_KHR),
                                           .surface = window->surface,
                                           .minImageCount = capabilities.minImageCount,
                                           .imageFormat = format.format,
                                           .imageColorSpace = format.colorSpace,
                                           .imageExtent = {WIDTH, HEIGHT},
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                           .preTransform = capabilities.currentTransform,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = choose_present_mode(window),
                                           .oldSwapchain = old};
    CHECK(vkCreateSwapchainKHR(device->handle, &info, NULL, &window->swap_chain));
    CHECK(vkGetSwapchainImagesKHR(device->handle, window->swap_chain, &window->image_count, NULL));
    if (window->image_count > MOST_IMAGES)
        fail("too many images");
    CHECK(
        vkGetSwapchainImagesKHR(device->handle, window->swap_chain, &window->image_count, images));
    for (uint32_t i = 0; i < window->image_count; i++)
        window->drawings[i] = record_drawing(window, images[i]);
}

static void make_scene(struct window *window)
{
    const VkBufferCreateInfo info = {INFO(BUFFER_CREATE_INFO), .size = SCENE_BYTES,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkDevice device = window->device->handle;
    VkMemoryRequirements needs;

    CHECK(vkCreateBuffer(device, &info, NULL, &window->scene));
    vkGetBufferMemoryRequirements(device, window->scene, &needs);
    window->scene_memory = device_allocate(window->device, needs.size);
    CHECK(vkBindBufferMemory(device, window->scene, window->scene_memory, 0));
}

static void make_window(struct window *window, struct device *device, unsigned index,
                        xcb_connection_t *x)
{
    const VkCommandPoolCreateInfo pool = {INFO(COMMAND_POOL_CREATE_INFO)};
    const VkSemaphoreCreateInfo semaphore = {INFO(SEMAPHORE_CREATE_INFO)};
    const VkFenceCreateInfo fence = {INFO(FENCE_CREATE_INFO),
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};

    *window = (struct window){.device = device,
                              .queue = &device->queues[index % device->queue_count],
                              .extra_submits = option_count("submits", 1, 1000) - 1,
                              .presents_in_mode = option_count("choose", 0, 1000)};
    CHECK(vkCreateCommandPool(device->handle, &pool, NULL, &window->pool));
    CHECK(vkCreateFence(device->handle, &fence, NULL, &window->done));
    CHECK(vkCreateSemaphore(device->handle, &semaphore, NULL, &window->acquired));
    for (unsigned i = 0; i < MOST_IMAGES; i++)
        CHECK(vkCreateSemaphore(device->handle, &semaphore, NULL, &window->drawn[i]));
    window->filler = begin_commands(window);
    CHECK(vkEndCommandBuffer(window->filler));
    if (option_count("heavy", 0, 1000) > 0)
        make_scene(window);
    make_surface(window, x);
    make_swap_chain(window, VK_NULL_HANDLE);
}

/* Real time is taken only where it is allowed. */
static void pin_thread(void)
{
    const int core = sched_getcpu();
    cpu_set_t cores;

    if (core < 0)
        fail("sched_getcpu");
    CPU_ZERO(&cores);
    CPU_SET((size_t)core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        fail("sched_setaffinity");
    sched_setscheduler(0, SCHED_RR, &(struct sched_param){.sched_priority = 1});
}

void graphics_open(struct graphics *graphics)
{
    const bool is_headless = option_count("headless", 0, 1);

    memset(graphics, 0, sizeof *graphics);
    if (!is_headless && xcb_connection_has_error(graphics->x = xcb_connect(NULL, NULL)))
        fail("there is no X display");
    while (graphics->instance_count < option_count("instances", 1, MOST_OF_EACH)) {
        VkInstance instance = make_instance(is_headless);

        graphics->instances[graphics->instance_count++] = instance;
        if (option_count("pin", 0, 1))
            pin_thread();
        for (unsigned i = 0; i < option_count("devices", 1, MOST_OF_EACH); i++) {
            struct device *device = &graphics->devices[graphics->device_count++];

            make_device(device, instance);
            for (unsigned j = 0; j < option_count("windows", 1, MOST_OF_EACH); j++)
                make_window(&graphics->windows[graphics->window_count++], device, j, graphics->x);
        }
    }
}

static void wait_until_idle(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    CHECK(vkQueueWaitIdle(queue->handle));
    pthread_mutex_unlock(&queue->lock);
}

void graphics_destroy_swap_chains(struct graphics *graphics)
{
    for (unsigned i = 0; i < graphics->window_count; i++) {
        const struct window *window = &graphics->windows[i];

        CHECK(vkDeviceWaitIdle(window->device->handle));
        vkDestroySwapchainKHR(window->device->handle, window->swap_chain, NULL);
    }
}

void graphics_close(struct graphics *graphics)
{
    for (unsigned i = 0; i < graphics->window_count; i++) {
        const struct window *window = &graphics->windows[i];
        VkDevice device = window->device->handle;

        for (unsigned j = 0; j < MOST_IMAGES; j++)
            vkDestroySemaphore(device, window->drawn[j], NULL);
        vkDestroySemaphore(device, window->acquired, NULL);
        vkDestroyFence(device, window->done, NULL);
        vkDestroyCommandPool(device, window->pool, NULL);
        vkDestroyBuffer(device, window->scene, NULL);
        vkFreeMemory(device, window->scene_memory, NULL);
        vkDestroySurfaceKHR(window->device->instance, window->surface, NULL);
    }
    for (unsigned i = 0; i < graphics->device_count; i++)
        vkDestroyDevice(graphics->devices[i].handle, NULL);
    for (unsigned i = 0; i < graphics->instance_count; i++)
        vkDestroyInstance(graphics->instances[i], NULL);
    if (graphics->x != NULL)
        xcb_disconnect(graphics->x);
}

/* Only the frame's last submit has the semaphores and the fence. */
static void submit(const struct window *window, VkCommandBuffer commands, bool is_last)
{
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo first_kind = {INFO(SUBMIT_INFO),
                                     .waitSemaphoreCount = is_last,
                                     .pWaitSemaphores = &window->acquired,
                                     .pWaitDstStageMask = &stage,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &commands,
                                     .signalSemaphoreCount = is_last,
                                     .pSignalSemaphores = &window->drawn[window->image]};
    const VkSemaphoreSubmitInfo wait = {INFO(SEMAPHORE_SUBMIT_INFO), .semaphore = window->acquired,
                                        .stageMask = stage};
    const VkSemaphoreSubmitInfo signal = {INFO(SEMAPHORE_SUBMIT_INFO),
                                          .semaphore = window->drawn[window->image],
                                          .stageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    const VkCommandBufferSubmitInfo buffer = {INFO(COMMAND_BUFFER_SUBMIT_INFO),
                                              .commandBuffer = commands};
    const VkSubmitInfo2 second_kind = {INFO(SUBMIT_INFO_2),
                                       .waitSemaphoreInfoCount = is_last,
                                       .pWaitSemaphoreInfos = &wait,
                                       .commandBufferInfoCount = 1,
                                       .pCommandBufferInfos = &buffer,
                                       .signalSemaphoreInfoCount = is_last,
                                       .pSignalSemaphoreInfos = &signal};
    VkFence fence = is_last ? window->done : VK_NULL_HANDLE;

    pthread_mutex_lock(&window->queue->lock);
    if (window->device->uses_submit2)
        CHECK(vkQueueSubmit2(window->queue->handle, 1, &second_kind, fence));
    else
        CHECK(vkQueueSubmit(window->queue->handle, 1, &first_kind, fence));
    pthread_mutex_unlock(&window->queue->lock);
}

void window_draw(struct window *window)
{
    VkDevice device = window->device->handle;

    CHECK(vkWaitForFences(device, 1, &window->done, VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(device, 1, &window->done));
    CHECK(vkAcquireNextImageKHR(device, window->swap_chain, UINT64_MAX, window->acquired,
                                VK_NULL_HANDLE, &window->image));
    for (unsigned i = 0; i < window->extra_submits; i++)
        submit(window, window->filler, false);
    submit(window, window->drawings[window->image], true);
}

static VkPresentModeKHR next_mode(struct window *window)
{
    if (window->presents_in_mode > 0 && window->presents++ / window->presents_in_mode % 2 != 0)
        return VK_PRESENT_MODE_MAILBOX_KHR;
    return VK_PRESENT_MODE_FIFO_KHR;
}

void windows_present(struct window *windows, unsigned count)
{
    VkSwapchainKHR swap_chains[MOST_OF_EACH];
    VkSemaphore drawn[MOST_OF_EACH];
    uint32_t images[MOST_OF_EACH];
    VkPresentModeKHR modes[MOST_OF_EACH];
    const VkSwapchainPresentModeInfoEXT choice = {INFO(SWAPCHAIN_PRESENT_MODE_INFO_EXT),
                                                  .swapchainCount = count, .pPresentModes = modes};
    const VkPresentInfoKHR info = {
        INFO(PRESENT_INFO_KHR),      .pNext = windows->presents_in_mode > 0 ? &choice : NULL,
        .waitSemaphoreCount = count, .pWaitSemaphores = drawn,
        .swapchainCount = count,     .pSwapchains = swap_chains,
        .pImageIndices = images};

    for (unsigned i = 0; i < count; i++) {
        swap_chains[i] = windows[i].swap_chain;
        images[i] = windows[i].image;
        drawn[i] = windows[i].drawn[images[i]];
        modes[i] = next_mode(&windows[i]);
    }
    pthread_mutex_lock(&windows->queue->lock);
    CHECK(vkQueuePresentKHR(windows->queue->handle, &info));
    pthread_mutex_unlock(&windows->queue->lock);
}

void window_recreate(struct window *window, bool passes_old)
{
    const struct device *device = window->device;
    VkSwapchainKHR old = window->swap_chain;

    wait_until_idle(window->queue);
    vkFreeCommandBuffers(device->handle, window->pool, window->image_count, window->drawings);
    if (!passes_old) {
        vkDestroySwapchainKHR(device->handle, old, NULL);
        old = VK_NULL_HANDLE;
    }
    make_swap_chain(window, old);
    vkDestroySwapchainKHR(device->handle, old, NULL);
}
