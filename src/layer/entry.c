/* How the loader gets in: the one exported function, the table of hooks, and load, fork and exit.
 */
#include <pthread.h>
#include <string.h>

#include "layer/hooks.h"
#include "layer/settings.h"
#include "layer/swap_chains.h"
#include "layer/threads.h"
#include "layer/writer.h"

#define LOADER_INTERFACE_VERSION 2

struct hook {
    const char *name;
    PFN_vkVoidFunction function;
    bool is_for_device;
    bool is_for_logging; /* the others are needed to pass calls on at all */
};

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle,
                                                                       const char *name);

#define HOOK(name) "vk" #name, (PFN_vkVoidFunction)hook_##name
#define DEVICE_HOOK(name) {HOOK(name), true, true},

static const struct hook hooks[] = {{HOOK(DestroyInstance), false, false},
                                    {HOOK(DestroySurfaceKHR), false, true},
                                    {HOOK(GetDeviceProcAddr), true, false},
                                    {HOOK(DestroyDevice), true, false},
                                    HOOKED_DEVICE_FUNCTIONS(DEVICE_HOOK)};

/* What the next layer lacks, this one lacks too. */
static PFN_vkVoidFunction hook_or_next(const char *name, bool is_for_device,
                                       PFN_vkVoidFunction next)
{
    for (size_t i = 0; next != NULL && i < sizeof hooks / sizeof hooks[0]; i++) {
        const struct hook *hook = &hooks[i];

        if (strcmp(hook->name, name) == 0 && (hook->is_for_device || !is_for_device) &&
            (settings_get()->is_logging || !hook->is_for_logging))
            return hook->function;
    }
    return next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle,
                                                                       const char *name)
{
    const struct device *device = handle != NULL ? device_of(handle) : NULL;

    if (device == NULL)
        return NULL;
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)hook_GetDeviceProcAddr;
    return hook_or_next(name, true, device->GetDeviceProcAddr(handle, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                         const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)hook_GetInstanceProcAddr;
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)hook_CreateInstance;
    /* Some layers ask for this one without an instance. */
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)hook_CreateDevice;

    const struct instance *instance = handle != NULL ? instance_of(handle) : NULL;
    if (instance == NULL)
        return NULL;
    return hook_or_next(name, false, instance->GetInstanceProcAddr(handle, name));
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < LOADER_INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = LOADER_INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}

static void forget_parent(void)
{
    writer_forget();
    threads_forget();
    swap_chains_forget();
}

__attribute__((constructor)) static void on_load(void)
{
    writer_set_up();
    settings_read(threads_set_up() && pthread_atfork(NULL, NULL, forget_parent) == 0);
}

/* The library is never unloaded, so this runs at exit, after the game's own exit handlers. */
__attribute__((destructor)) static void on_exit_of_process(void)
{
    writer_exit();
}
