/* Windows has no /proc, so the probe is never opened, and each answer is "not known". */
#include "os/tasks.h"

bool tasks_can_be_probed(void)
{
    return false;
}

int64_t tasks_run_ns(int32_t pid)
{
    (void)pid;
    return -1;
}

bool tasks_descriptor_writes(const char *path)
{
    (void)path;
    return false;
}

void tasks_read_link(const char *path, char target[PATH_SIZE])
{
    (void)path;
    target[0] = '\0';
}
