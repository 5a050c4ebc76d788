/* Windows's list of every process, with the threads of one. Reading it needs no rights, and opens
 * no process, which an anti-cheat might object to. Only the build for Windows has the functions. */
#ifndef FRAMETAIL_OS_TASK_LIST_H
#define FRAMETAIL_OS_TASK_LIST_H

#include "base/base.h"

#define LISTED_NAME_SIZE 128

enum listed_state {
    LISTED_UNKNOWN, /* Wine does not say */
    LISTED_RUNNING,
    LISTED_READY, /* to run, with no core */
    LISTED_SUSPENDED,
    LISTED_PAGING,
    LISTED_SLEEPING,
    LISTED_WAITING,
};

/* Counts are since it started. */
struct listed_thread {
    int32_t id;
    int64_t started, run_ns; /* the first only tells which of two is the older */
    uint32_t times_scheduled;
    enum listed_state state;
};

struct listed_process {
    int32_t pid, parent;
    int64_t started, run_ns;
    int64_t read_bytes; /* from the cache, pipes and devices too */
    int64_t resident_bytes;
    uint32_t major_faults;
    char name[LISTED_NAME_SIZE];
};

/* All zeros is an empty list. */
struct task_list {
    struct listed_process *processes;
    size_t process_count, process_capacity;
    struct listed_thread *threads;
    size_t thread_count, thread_capacity;
    int64_t step_ns;           /* by which run times move */
    int64_t idle_ns, total_ns; /* of all cores, since the machine started */
    int64_t used_bytes;        /* of the machine's memory */
    void *answer;              /* the system's own */
    size_t answer_bytes;
};

/* Fill it anew, with the threads of this process. After a failure it is empty. */
void task_list_read(struct task_list *list, int32_t pid);
void task_list_free(struct task_list *list);

/* NULL if it has ended. */
static inline const struct listed_process *task_list_find(const struct task_list *list, int32_t pid)
{
    for (size_t i = 0; i < list->process_count; i++)
        if (list->processes[i].pid == pid)
            return &list->processes[i];
    return NULL;
}

#endif
