/* What the probe needs to know of other processes, apart from reading files. */
#ifndef FRAMETAIL_OS_TASKS_H
#define FRAMETAIL_OS_TASKS_H

#include "base/lists.h"

/* Whether this system describes its processes in /proc. */
bool tasks_can_be_probed(void);
/* The time that all of a process's threads have run; -1 if it cannot be had. */
int64_t tasks_run_ns(int32_t pid);
/* Whether an entry of /proc/PID/fd is open for writing. */
bool tasks_descriptor_writes(const char *path);
/* Where a link leads; empty if it cannot be read. */
void tasks_read_link(const char *path, char target[PATH_SIZE]);

#endif
