/*
 * A Vulkan driver that draws nothing, on a headless surface. It has what lavapipe lacks: several
 * queues, timestamps whose right answer is known, failures on demand, and frames that cost so
 * little that a layer's share can be measured. Its variables:
 *
 *   NULL_DRIVER_FAIL=NAME     vkCreateQueryPool fails, or vkAllocateCommandBuffers soon does
 *   NULL_DRIVER_COMPILE_US=N  how long a pipeline takes
 *   NULL_DRIVER_CALL_BACK=1   vkDestroyDevice frees memory through the loader, as a layer may
 *
 * On every queue, the Nth pair of timestamps spans from N ms to 0.4 ms later. Each further queue is
 * 0.1 ms behind the one before. The counter has 24 bits of microseconds, and wraps in the 50th
 * span.
 */
#define VK_NO_PROTOTYPES
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vk_icd.h>

/* Vulkan sets the parameters. NOLINTBEGIN(misc-unused-parameters) */

#define QUEUE_COUNT 4
#define IMAGE_COUNT 3
#define MOST_COMMANDS 8
#define TICK_BITS 24
#define FIRST_TICK ((1 << TICK_BITS) - 49200)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A handle of an object that cannot be dispatched is an integer in a 32-bit program. */
union handle {
    uint64_t number;
    void *pointer;
    VkBuffer buffer;
    VkCommandPool command_pool;
    VkDeviceMemory memory;
    VkQueryPool query_pool;
};
#define POINTER_OF(kind, value) ((union handle){.kind = (value)}.pointer)

struct object {
    uintptr_t loader_data;
};

struct queue {
    uintptr_t loader_data;
    uint64_t index, timestamps;
};

struct device {
    uintptr_t loader_data;
    struct queue queues[QUEUE_COUNT];
};

struct instance {
    uintptr_t loader_data;
    struct object physical;
};

struct buffer {
    VkDeviceSize size;
    char *bytes;
};

/* It writes a timestamp at `from`; or else copies `size` bytes from there, or `value`, to `to`. */
struct command {
    uint64_t *from;
    char *to;
    size_t size;
    uint32_t value;
};

struct command_buffer {
    uintptr_t loader_data;
    struct command_buffer *next_in_pool;
    unsigned count;
    struct command commands[MOST_COMMANDS];
};

static const char *failing;
static long compile_ns;

static bool fails(const char *name)
{
    return failing != NULL && strcmp(failing, name) == 0;
}

static VkResult give(void *pointer, void *handle)
{
    union handle value = {0};

    value.pointer = pointer;
    memcpy(handle, &value, sizeof value);
    return pointer != NULL ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult give_list(const void *items, uint32_t total, size_t size, uint32_t *count,
                          void *out)
{
    if (out == NULL || *count > total)
        *count = total;
    if (out != NULL)
        memcpy(out, items, *count * size);
    return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}
#define GIVE_LIST(items, count, out) give_list(items, COUNT_OF(items), sizeof(items)[0], count, out)

/* These three stand for many functions. The caller cleans up the arguments that they ignore. */
static VkResult do_nothing(void)
{
    return VK_SUCCESS;
}

static VkResult create_any(VkDevice device, const void *info, const void *allocator, uint64_t *made)
{
    static atomic_uint last;

    *made = ++last;
    return VK_SUCCESS;
}

static void free_any(VkDevice device, VkDeviceMemory handle)
{
    free(POINTER_OF(memory, handle));
}

static VkResult CreateInstance(const void *info, const void *allocator, struct instance **made)
{
    const char *compile_us = getenv("NULL_DRIVER_COMPILE_US");

    failing = getenv("NULL_DRIVER_FAIL");
    compile_ns = 1000 * (compile_us != NULL ? strtol(compile_us, NULL, 10) : 200);
    *made = malloc(sizeof **made);
    **made = (struct instance){ICD_LOADER_MAGIC, {ICD_LOADER_MAGIC}};
    return VK_SUCCESS;
}

static VkResult CreateDevice(void *physical, const void *info, const void *allocator,
                             struct device **made)
{
    *made = malloc(sizeof **made);
    (*made)->loader_data = ICD_LOADER_MAGIC;
    for (unsigned i = 0; i < QUEUE_COUNT; i++)
        (*made)->queues[i] = (struct queue){ICD_LOADER_MAGIC, i, 0};
    return VK_SUCCESS;
}

/* The loader's, which the game is linked with. */
__attribute__((weak)) void vkFreeMemory(VkDevice device, VkDeviceMemory memory,
                                        const VkAllocationCallbacks *allocator);

static void DestroyDevice(VkDevice device)
{
    if (getenv("NULL_DRIVER_CALL_BACK") != NULL)
        vkFreeMemory(device, VK_NULL_HANDLE, NULL);
    free(device);
}

static VkResult EnumerateInstanceVersion(uint32_t *version)
{
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

static VkResult EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, void *out)
{
    static const VkExtensionProperties extensions[] = {{VK_KHR_SURFACE_EXTENSION_NAME, 25},
                                                       {VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME, 1}};

    return GIVE_LIST(extensions, count, out);
}

static VkResult EnumerateDeviceExtensionProperties(void *physical, const char *layer,
                                                   uint32_t *count, void *out)
{
    static const VkExtensionProperties extensions[] = {
        {VK_KHR_SWAPCHAIN_EXTENSION_NAME, 70}, {VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, 1}};

    return GIVE_LIST(extensions, count, out);
}

static VkResult EnumeratePhysicalDevices(struct instance *instance, uint32_t *count, void *out)
{
    void *const physicals[] = {&instance->physical};

    return GIVE_LIST(physicals, count, out);
}

static void GetPhysicalDeviceProperties(void *physical, VkPhysicalDeviceProperties *properties)
{
    *properties = (VkPhysicalDeviceProperties){.apiVersion = VK_API_VERSION_1_3,
                                               .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
                                               .deviceName = "Null, \"no\"\nGPU",
                                               .limits.timestampPeriod = 1000,
                                               .limits.nonCoherentAtomSize = 1};
}

static void GetPhysicalDeviceProperties2(void *physical, VkPhysicalDeviceProperties2 *properties)
{
    GetPhysicalDeviceProperties(physical, &properties->properties);
    for (VkBaseOutStructure *item = properties->pNext; item != NULL; item = item->pNext) {
        if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
            memcpy(((VkPhysicalDeviceDriverProperties *)item)->driverName, "null", sizeof "null");
            memcpy(((VkPhysicalDeviceDriverProperties *)item)->driverInfo, "1.0", sizeof "1.0");
        }
    }
}

static void GetPhysicalDeviceQueueFamilyProperties(void *physical, uint32_t *count, void *out)
{
    static const VkQueueFamilyProperties families[] = {
        {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, QUEUE_COUNT, TICK_BITS, {1, 1, 1}}};

    GIVE_LIST(families, count, out);
}

static void GetPhysicalDeviceMemoryProperties(void *physical, VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 1,
        .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                         0}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{1 << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

static VkResult GetPhysicalDeviceSurfaceSupportKHR(void *physical, uint32_t family,
                                                   VkSurfaceKHR surface, VkBool32 *is_supported)
{
    *is_supported = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceCapabilitiesKHR(void *physical, VkSurfaceKHR surface,
                                                        VkSurfaceCapabilitiesKHR *out)
{
    *out = (VkSurfaceCapabilitiesKHR){.minImageCount = IMAGE_COUNT,
                                      .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceFormatsKHR(void *physical, VkSurfaceKHR surface,
                                                   uint32_t *count, void *out)
{
    static const VkSurfaceFormatKHR formats[] = {{VK_FORMAT_B8G8R8A8_UNORM, 0}};

    return GIVE_LIST(formats, count, out);
}

static VkResult GetPhysicalDeviceSurfacePresentModesKHR(void *physical, VkSurfaceKHR surface,
                                                        uint32_t *count, void *out)
{
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR,
                                             VK_PRESENT_MODE_IMMEDIATE_KHR};

    return GIVE_LIST(modes, count, out);
}

static void GetDeviceQueue(struct device *device, uint32_t family, uint32_t index,
                           struct queue **queue)
{
    *queue = &device->queues[index];
}

static VkResult GetSwapchainImagesKHR(void *device, VkSwapchainKHR swap_chain, uint32_t *count,
                                      void *out)
{
    static const uint64_t images[IMAGE_COUNT] = {1, 2, 3};

    return GIVE_LIST(images, count, out);
}

static VkResult AcquireNextImageKHR(void *device, VkSwapchainKHR swap_chain, uint64_t timeout_ns,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *image)
{
    *image = 0;
    return VK_SUCCESS;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const void *infos, const void *allocator, uint64_t *made)
{
    nanosleep(&(struct timespec){compile_ns / 1000000000, compile_ns % 1000000000}, NULL);
    for (uint32_t i = 0; i < count; i++)
        create_any(device, NULL, NULL, &made[i]);
    return VK_SUCCESS;
}

static VkResult AllocateDescriptorSets(VkDevice device, const void *info, uint64_t *made)
{
    return create_any(device, info, NULL, made);
}

static VkResult AllocateMemory(void *device, const VkMemoryAllocateInfo *info,
                               const void *allocator, void *made)
{
#ifdef __i386__
    /* A driver may rely on its caller's stack being aligned, and so may libc. */
    if ((uintptr_t)__builtin_dwarf_cfa() % 16 != 0)
        return VK_ERROR_UNKNOWN;
#endif
    return give(malloc((size_t)info->allocationSize), made);
}

static VkResult MapMemory(void *device, VkDeviceMemory memory, VkDeviceSize offset,
                          VkDeviceSize size, VkFlags flags, void **bytes)
{
    *bytes = (char *)POINTER_OF(memory, memory) + offset;
    return VK_SUCCESS;
}

static VkResult CreateBuffer(void *device, const VkBufferCreateInfo *info, const void *allocator,
                             void *made)
{
    struct buffer *buffer = malloc(sizeof *buffer);

    *buffer = (struct buffer){.size = info->size};
    return give(buffer, made);
}

static void GetBufferMemoryRequirements(void *device, VkBuffer handle, VkMemoryRequirements *needs)
{
    *needs = (VkMemoryRequirements){((struct buffer *)POINTER_OF(buffer, handle))->size, 8, 1};
}

static void GetImageMemoryRequirements(void *device, VkImage image, VkMemoryRequirements *needs)
{
    *needs = (VkMemoryRequirements){8, 8, 1};
}

static VkResult BindBufferMemory(void *device, VkBuffer handle, VkDeviceMemory memory,
                                 VkDeviceSize offset)
{
    ((struct buffer *)POINTER_OF(buffer, handle))->bytes =
        (char *)POINTER_OF(memory, memory) + offset;
    return VK_SUCCESS;
}

static VkResult CreateQueryPool(void *device, const VkQueryPoolCreateInfo *info,
                                const void *allocator, void *made)
{
    return give(fails("vkCreateQueryPool") ? NULL : calloc(info->queryCount, sizeof(uint64_t)),
                made);
}

static VkResult CreateCommandPool(void *device, const void *info, const void *allocator, void *made)
{
    return give(calloc(1, sizeof(struct command_buffer)), made);
}

/* A pool is the head of a list of its command buffers. */
static void DestroyCommandPool(void *device, VkCommandPool pool)
{
    for (struct command_buffer *buffer = POINTER_OF(command_pool, pool); buffer != NULL;) {
        struct command_buffer *next = buffer->next_in_pool;

        free(buffer);
        buffer = next;
    }
}

/* When it is told to fail, a pool still has room for the game's own few. */
static VkResult AllocateCommandBuffers(void *device, const VkCommandBufferAllocateInfo *info,
                                       struct command_buffer **made)
{
    struct command_buffer *pool = POINTER_OF(command_pool, info->commandPool);

    if (fails("vkAllocateCommandBuffers") && ++pool->count > 21)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        made[i] = calloc(1, sizeof(struct command_buffer));
        made[i]->loader_data = ICD_LOADER_MAGIC;
        made[i]->next_in_pool = pool->next_in_pool;
        pool->next_in_pool = made[i];
    }
    return VK_SUCCESS;
}

static VkResult BeginCommandBuffer(struct command_buffer *buffer)
{
    buffer->count = 0;
    return VK_SUCCESS;
}

static void add_command(struct command_buffer *buffer, struct command command)
{
    if (buffer->count < MOST_COMMANDS)
        buffer->commands[buffer->count++] = command;
}

static void CmdWriteTimestamp(struct command_buffer *buffer, VkFlags stage, VkQueryPool pool,
                              uint32_t query)
{
    add_command(buffer, (struct command){.from = (uint64_t *)POINTER_OF(query_pool, pool) + query});
}

static char *bytes_of(VkBuffer handle, VkDeviceSize offset)
{
    return ((struct buffer *)POINTER_OF(buffer, handle))->bytes + offset;
}

static void CmdCopyQueryPoolResults(struct command_buffer *buffer, VkQueryPool pool, uint32_t first,
                                    uint32_t count, VkBuffer to, VkDeviceSize offset)
{
    add_command(buffer, (struct command){.from = (uint64_t *)POINTER_OF(query_pool, pool) + first,
                                         .to = bytes_of(to, offset),
                                         .size = count * sizeof(uint64_t)});
}

/* Only the first word is filled. */
static void CmdFillBuffer(struct command_buffer *buffer, VkBuffer to, VkDeviceSize offset,
                          VkDeviceSize size, uint32_t value)
{
    add_command(buffer, (struct command){.to = bytes_of(to, offset), .value = value});
}

static void execute(struct queue *queue, const struct command_buffer *buffer)
{
    for (unsigned i = 0; i < buffer->count; i++) {
        const struct command *command = &buffer->commands[i];

        if (command->to == NULL) {
            const uint64_t number = queue->timestamps++;

            *command->from =
                (FIRST_TICK + number / 2 * 1000 + number % 2 * 400 + queue->index * 100) %
                (1 << TICK_BITS);
        } else if (command->from != NULL) {
            memcpy(command->to, command->from, command->size);
        } else {
            *(_Atomic uint32_t *)(void *)command->to = command->value;
        }
    }
}

static VkResult QueueSubmit(struct queue *queue, uint32_t count, const VkSubmitInfo *batches)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < batches[i].commandBufferCount; j++)
            execute(queue, (void *)batches[i].pCommandBuffers[j]);
    }
    return VK_SUCCESS;
}

static VkResult QueueSubmit2(struct queue *queue, uint32_t count, const VkSubmitInfo2 *batches)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < batches[i].commandBufferInfoCount; j++)
            execute(queue, (void *)batches[i].pCommandBufferInfos[j].commandBuffer);
    }
    return VK_SUCCESS;
}

static PFN_vkVoidFunction find_function(const void *object, const char *name);

#define AS(name, function)                         \
    {                                              \
        "vk" #name, (PFN_vkVoidFunction)(function) \
    }
#define OWN(name) AS(name, name)

static const struct {
    const char *name;
    PFN_vkVoidFunction function;
} functions[] = {
    AS(CreateComputePipelines, create_pipelines),
    AS(CreateGraphicsPipelines, create_pipelines),
    AS(DestroyBuffer, free_any),
    AS(DestroyInstance, free),
    AS(DestroyQueryPool, free_any),
    AS(FreeMemory, free_any),
    AS(GetDeviceProcAddr, find_function),
    AS(GetPhysicalDeviceProperties2KHR, GetPhysicalDeviceProperties2),
    /* The loader does these itself for a driver that lacks them. */
    AS(CreateDebugReportCallbackEXT, NULL),
    AS(CreateDebugUtilsMessengerEXT, NULL),
    AS(EnumeratePhysicalDeviceGroups, NULL),
    AS(EnumeratePhysicalDeviceGroupsKHR, NULL),
    OWN(AcquireNextImageKHR),
    OWN(AllocateCommandBuffers),
    OWN(AllocateDescriptorSets),
    OWN(AllocateMemory),
    OWN(BeginCommandBuffer),
    OWN(BindBufferMemory),
    OWN(CmdCopyQueryPoolResults),
    OWN(CmdFillBuffer),
    OWN(CmdWriteTimestamp),
    OWN(CreateBuffer),
    OWN(CreateCommandPool),
    OWN(CreateDevice),
    OWN(CreateInstance),
    OWN(CreateQueryPool),
    OWN(DestroyCommandPool),
    OWN(DestroyDevice),
    OWN(EnumerateDeviceExtensionProperties),
    OWN(EnumerateInstanceExtensionProperties),
    OWN(EnumerateInstanceVersion),
    OWN(EnumeratePhysicalDevices),
    OWN(GetBufferMemoryRequirements),
    OWN(GetDeviceQueue),
    OWN(GetImageMemoryRequirements),
    OWN(GetPhysicalDeviceMemoryProperties),
    OWN(GetPhysicalDeviceProperties),
    OWN(GetPhysicalDeviceProperties2),
    OWN(GetPhysicalDeviceQueueFamilyProperties),
    OWN(GetPhysicalDeviceSurfaceCapabilitiesKHR),
    OWN(GetPhysicalDeviceSurfaceFormatsKHR),
    OWN(GetPhysicalDeviceSurfacePresentModesKHR),
    OWN(GetPhysicalDeviceSurfaceSupportKHR),
    OWN(GetSwapchainImagesKHR),
    OWN(MapMemory),
    OWN(QueueSubmit),
    OWN(QueueSubmit2),
};

static PFN_vkVoidFunction find_function(const void *object, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    }
    if (strncmp(name, "vkCreate", strlen("vkCreate")) == 0)
        return (PFN_vkVoidFunction)create_any;
    return (PFN_vkVoidFunction)do_nothing;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char *name);
VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version);

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    return strncmp(name, "vk_", strlen("vk_")) != 0 ? find_function(instance, name) : NULL;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    if (*version > 5)
        *version = 5;
    return VK_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */
