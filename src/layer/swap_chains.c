#include "layer/swap_chains.h"

#include "layer/drawing.h"
#include "layer/gpu_timing.h"
#include "layer/hooks.h"
#include "layer/ring.h"
#include "layer/settings.h"
#include "layer/threads.h"
#include "layer/writer.h"

/* A change of mode begins a section, and a game with adaptive vsync may choose at every present.
 * So a chosen mode must last as long as one in PresentMon's rows: MODE_HOLDS_NS. */
#define CHOSEN_MODE_HOLDS_NS (200 * NS_PER_MS)

struct swap_chain {
    struct swap_chain_label label;
    const char *chosen_mode; /* of its latest present; NULL before the first */
    int64_t chosen_ns;
    struct gpu_totals gpu_at_last_present;
};

struct surface {
    uint32_t swap_chain_number;
};

USED_EACH_FRAME REGISTRY_ROOM(swap_chain_room, struct swap_chain, 8);
REGISTRY_ROOM(surface_room, struct surface, 8);

/* Owned by devices, and by instances. */
static struct registry swap_chains = REGISTRY_IN(swap_chain_room, struct swap_chain);
static struct registry surfaces = REGISTRY_IN(surface_room, struct surface);

static _Atomic uint32_t last_number, last_creation, alive_count;
static uint32_t last_creation_of_parent;

static const char *present_mode_word(VkPresentModeKHR mode)
{
    switch (mode) {
    case VK_PRESENT_MODE_IMMEDIATE_KHR:
        return "immediate";
    case VK_PRESENT_MODE_MAILBOX_KHR:
        return "mailbox";
    case VK_PRESENT_MODE_FIFO_KHR:
        return "fifo";
    case VK_PRESENT_MODE_FIFO_RELAXED_KHR:
        return "fifo-relaxed";
    default:
        return "other";
    }
}

static struct swap_chain *swap_chain_of(const struct device *device, VkSwapchainKHR handle)
{
    return registry_find(&swap_chains, device, HANDLE_NUMBER(handle));
}

/* That of the swap chain that it replaces, or of its surface's last one, or else a new one. */
static uint32_t choose_number(const struct device *device, const VkSwapchainCreateInfoKHR *info)
{
    const struct swap_chain *old = swap_chain_of(device, info->oldSwapchain);
    struct surface *surface =
        registry_find(&surfaces, device->instance, HANDLE_NUMBER(info->surface));
    uint32_t number;

    if (old != NULL)
        number = old->label.number;
    else if (surface != NULL)
        number = surface->swap_chain_number;
    else
        number = ++last_number;

    if (surface == NULL && (surface = registry_reserve(&surfaces)) != NULL)
        registry_publish(surface, device->instance, HANDLE_NUMBER(info->surface));
    if (surface != NULL)
        surface->swap_chain_number = number;
    return number;
}

/* The writer looks at other loggers' files when the first one comes and when the last has gone. */
static void open_drawing(void)
{
    if (drawing_open())
        writer_start(now_ns());
}

static void close_drawing(void)
{
    if (drawing_close())
        writer_wake();
}

static bool add_swap_chain(const struct device *device, const VkSwapchainCreateInfoKHR *info,
                           VkSwapchainKHR handle)
{
    struct swap_chain *swap_chain = registry_reserve(&swap_chains);

    if (swap_chain == NULL)
        return false;
    swap_chain->label = (struct swap_chain_label){
        .number = choose_number(device, info),
        .creation = ++last_creation,
        .width = info->imageExtent.width,
        .height = info->imageExtent.height,
        .present_mode = present_mode_word(info->presentMode),
        .gpu = device->label,
    };
    swap_chain->gpu_at_last_present = gpu_timing_collect(device);
    alive_count++;
    registry_publish(swap_chain, device, HANDLE_NUMBER(handle));
    return true;
}

/* False if it was the parent's, before a fork. */
static bool remove_swap_chain(struct swap_chain *swap_chain)
{
    const bool is_own = swap_chain->label.creation > last_creation_of_parent;
    uint32_t place;

    registry_release(swap_chain);
    if (!is_own || --alive_count > 0 || !drawing_end())
        return is_own;
    if (ring_reserve(1, true, &place))
        ring_fill(place, &(struct record){.kind = RECORD_ENDED, .ended_ns = now_ns()});
    else
        ring_lose(0, 1);
    writer_wake();
    return true;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSwapchainKHR(VkDevice handle,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *made)
{
    const struct device *device = device_of(handle);

    open_drawing();

    const VkResult result = device->CreateSwapchainKHR(handle, info, allocator, made);
    if (result != VK_SUCCESS || !add_swap_chain(device, info, *made))
        close_drawing();
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSharedSwapchainsKHR(
    VkDevice handle, uint32_t count, const VkSwapchainCreateInfoKHR *infos,
    const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    const struct device *device = device_of(handle);

    for (uint32_t i = 0; i < count; i++)
        open_drawing();

    const VkResult result =
        device->CreateSharedSwapchainsKHR(handle, count, infos, allocator, made);
    for (uint32_t i = 0; i < count; i++) {
        if (result != VK_SUCCESS || !add_swap_chain(device, &infos[i], made[i]))
            close_drawing();
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR destroyed,
                                                    const VkAllocationCallbacks *allocator)
{
    const struct device *device = device_of(handle);
    struct swap_chain *swap_chain = swap_chain_of(device, destroyed);
    /* First, since another thread may be given the same handle as soon as it is free. */
    const bool was_open = swap_chain != NULL && remove_swap_chain(swap_chain);

    device->DestroySwapchainKHR(handle, destroyed, allocator);
    if (was_open)
        close_drawing();
}

VKAPI_ATTR void VKAPI_CALL hook_DestroySurfaceKHR(VkInstance handle, VkSurfaceKHR destroyed,
                                                  const VkAllocationCallbacks *allocator)
{
    const struct instance *instance = instance_of(handle);

    registry_release(registry_find(&surfaces, instance, HANDLE_NUMBER(destroyed)));
    instance->DestroySurfaceKHR(handle, destroyed, allocator);
}

/* DXVK turns vsync on and off in this way, without a new swap chain. NULL if none are chosen. */
static const VkPresentModeKHR *chosen_modes(const VkPresentInfoKHR *info)
{
    for (const VkBaseInStructure *item = info->pNext; item != NULL; item = item->pNext) {
        if (item->sType == VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT)
            return ((const VkSwapchainPresentModeInfoEXT *)item)->pPresentModes;
    }
    return NULL;
}

/* `mode` is NULL if the present keeps the one before. */
static void follow_mode(struct swap_chain *swap_chain, const VkPresentModeKHR *mode, int64_t at_ns)
{
    const char *word = mode != NULL ? present_mode_word(*mode) : NULL;

    if (swap_chain->chosen_mode == NULL) {
        swap_chain->chosen_mode = word != NULL ? word : swap_chain->label.present_mode;
        swap_chain->label.present_mode = swap_chain->chosen_mode;
    } else if (word != NULL && word != swap_chain->chosen_mode) {
        swap_chain->chosen_mode = word;
        swap_chain->chosen_ns = at_ns;
    } else if (at_ns - swap_chain->chosen_ns >= CHOSEN_MODE_HOLDS_NS) {
        swap_chain->label.present_mode = swap_chain->chosen_mode;
    }
}

static struct record record_of_present(struct swap_chain *swap_chain, int64_t at_ns,
                                       const struct thread_label *thread, struct gpu_totals gpu)
{
    if (swap_chain == NULL)
        return (struct record){.kind = RECORD_DROPPED, .dropped.presents = 1};

    const int64_t gpu_ns = gpu_totals_between(swap_chain->gpu_at_last_present, gpu);
    swap_chain->gpu_at_last_present = gpu;
    return (struct record){
        .kind = RECORD_PRESENT, .thread = *thread, .present = {at_ns, gpu_ns, swap_chain->label}};
}

static void log_present(const struct device *device, const VkPresentInfoKHR *info, int64_t at_ns)
{
    const struct thread_label thread = thread_label(at_ns);
    /* After a frame the caches are cold, and code that is not called costs no miss. */
    const struct gpu_totals gpu =
        device->gpu_timing != NULL ? gpu_timing_end_frame(device) : (struct gpu_totals){0};
    const VkPresentModeKHR *modes = chosen_modes(info);
    uint32_t work_count, place = 0;
    const struct record *work = threads_begin_harvest(at_ns, &work_count);
    const bool has_room = ring_reserve(work_count + info->swapchainCount, false, &place);

    if (!has_room)
        ring_lose(info->swapchainCount, work_count);
    for (uint32_t i = 0; has_room && i < work_count; i++)
        ring_fill(place++, &work[i]);
    if (work != NULL)
        threads_end_harvest();
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        struct swap_chain *swap_chain = swap_chain_of(device, info->pSwapchains[i]);

        if (swap_chain != NULL)
            follow_mode(swap_chain, modes != NULL ? &modes[i] : NULL, at_ns);

        const struct record record = record_of_present(swap_chain, at_ns, &thread, gpu);
        if (has_room)
            ring_fill(place++, &record);
    }
    if (drawing_begin(at_ns))
        writer_start(at_ns);
    else
        writer_note_present(at_ns);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    const int64_t at_ns = now_ns();
    const struct device *device = device_of_queue(queue);

    log_present(device, info, at_ns);
    return device->QueuePresentKHR(queue, info);
}

void swap_chains_leave_device(const struct device *device)
{
    struct swap_chain *swap_chain = NULL;

    while ((swap_chain = registry_next(&swap_chains, device, swap_chain)) != NULL) {
        if (remove_swap_chain(swap_chain))
            close_drawing();
    }
}

void swap_chains_leave_instance(const struct instance *instance)
{
    struct surface *surface = NULL;

    while ((surface = registry_next(&surfaces, instance, surface)) != NULL)
        registry_release(surface);
}

void swap_chains_forget(void)
{
    last_creation_of_parent = last_creation;
    alive_count = 0;
    drawing_forget();
}
