#include "os/tasks.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool tasks_can_be_probed(void)
{
    return true;
}

int64_t tasks_run_ns(int32_t pid)
{
    /* What clock_getcpuclockid gives, without its system call to check that the process exists. */
    const clockid_t clock = (clockid_t)(~(uint32_t)pid << 3 | 2);
    struct timespec time;

    return clock_gettime(clock, &time) == 0 ? time.tv_sec * NS_PER_S + time.tv_nsec : -1;
}

bool tasks_descriptor_writes(const char *path)
{
    struct stat link;

    return lstat(path, &link) == 0 && (link.st_mode & S_IWUSR) != 0;
}

void tasks_read_link(const char *path, char target[PATH_SIZE])
{
    const ssize_t length = readlink(path, target, PATH_SIZE - 1);

    target[MAX(length, 0)] = '\0';
}
