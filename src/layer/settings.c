#include "layer/settings.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "layer/log_format.h"

static char folder_path[PATH_MAX];
USED_EACH_FRAME static struct settings settings = {.folder = folder_path};

const struct settings *settings_get(void)
{
    return &settings;
}

int64_t now_ns(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec - settings.origin_ns;
}

int64_t calendar_ns(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void settings_read(bool can_log)
{
    const char *folder = secure_getenv(LAYER_FOLDER_VARIABLE);
    const char *gpu_timing = secure_getenv(LAYER_GPU_VARIABLE);

    settings.origin_ns = now_ns();
    /* A file's name must fit after the folder's. */
    if (!can_log || folder == NULL || folder[0] == '\0' ||
        strlen(folder) + NAME_MAX + 2 > sizeof folder_path)
        return;
    memcpy(folder_path, folder, strlen(folder) + 1);
    settings.is_logging = true;
    settings.times_gpu = gpu_timing != NULL && strcmp(gpu_timing, "1") == 0;
}
