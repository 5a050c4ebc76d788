#include "os/task_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/windows/win32.h"

/* It needs the types of the header above. */
#include <winternl.h>

#define NS_PER_TICK 100
#define ANSWER_LEAST_BYTES (256 << 10)
#define ANSWER_TRIES 4
#define USUAL_STEP_TICKS 156250

/* The kernel's own numbers for a thread's state, and for why it waits. */
enum { READY = 1, RUNNING = 2, STANDBY = 3, WAITING = 5, TRANSITION = 6, DEFERRED_READY = 7 };
enum { PAGE_IN = 2, DELAY = 4, SUSPENDED = 5, WR_PAGE_IN = 9, WR_DELAY = 11, WR_SUSPENDED = 12 };

typedef NTSTATUS(NTAPI *query_call)(SYSTEM_INFORMATION_CLASS kind, void *answer, ULONG bytes,
                                    ULONG *needed_bytes);

_Static_assert(sizeof(SYSTEM_PROCESS_INFORMATION) == 256 && sizeof(SYSTEM_THREADS) == 80,
               "the kernel's layout");

/* Programs start between two tries, so there is room to spare. */
static bool ask(struct task_list *list)
{
    const query_call query = (query_call)(void (*)(void))GetProcAddress(GetModuleHandleA("ntdll"),
                                                                        "NtQuerySystemInformation");
    ULONG needed_bytes = 0;

    for (int tries = 0; tries < ANSWER_TRIES; tries++) {
        if (list->answer == NULL || needed_bytes > list->answer_bytes) {
            free(list->answer);
            list->answer_bytes = needed_bytes + needed_bytes / 4 + ANSWER_LEAST_BYTES;
            list->answer = memory_new(list->answer_bytes, 1);
        }
        if (query(SystemProcessInformation, list->answer, (ULONG)list->answer_bytes,
                  &needed_bytes) >= 0)
            return true;
    }
    return false;
}

static enum listed_state state_of_wait(int reason)
{
    if (reason == SUSPENDED || reason == WR_SUSPENDED)
        return LISTED_SUSPENDED;
    if (reason == PAGE_IN || reason == WR_PAGE_IN)
        return LISTED_PAGING;
    return reason == DELAY || reason == WR_DELAY ? LISTED_SLEEPING : LISTED_WAITING;
}

static enum listed_state state_of(const SYSTEM_THREADS *thread)
{
    switch ((int)thread->State) {
    case RUNNING:
    case STANDBY:
        return LISTED_RUNNING;
    case READY:
    case DEFERRED_READY:
        return LISTED_READY;
    case TRANSITION:
        return LISTED_PAGING;
    case WAITING:
        return state_of_wait((int)thread->WaitReason);
    default:
        return LISTED_UNKNOWN;
    }
}

static void add_threads(struct task_list *list, const SYSTEM_PROCESS_INFORMATION *process)
{
    const SYSTEM_THREADS *threads = (const SYSTEM_THREADS *)(process + 1);

    for (const SYSTEM_THREADS *each = threads; each < threads + process->NumberOfThreads; each++) {
        list->threads = memory_grow(list->threads, list->thread_count, &list->thread_capacity,
                                    sizeof *list->threads);
        list->threads[list->thread_count++] = (struct listed_thread){
            .id = (int32_t)(intptr_t)each->ClientId.UniqueThread,
            .started = each->CreateTime.QuadPart,
            .run_ns = (each->KernelTime.QuadPart + each->UserTime.QuadPart) * NS_PER_TICK,
            .times_scheduled = each->ContextSwitchCount,
            .state = state_of(each)};
    }
}

static void add_process(struct task_list *list, const SYSTEM_PROCESS_INFORMATION *entry)
{
    struct listed_process process = {
        .pid = (int32_t)(intptr_t)entry->UniqueProcessId,
        .parent = (int32_t)(intptr_t)entry->InheritedFromUniqueProcessId,
        .started = entry->CreateTime.QuadPart,
        .run_ns = (entry->KernelTime.QuadPart + entry->UserTime.QuadPart) * NS_PER_TICK,
        .read_bytes = (int64_t)entry->IoCounters.ReadTransferCount,
        .resident_bytes = (int64_t)entry->VirtualMemoryCounters.WorkingSetSize,
        .major_faults = entry->Reserved[1].LowPart};
    char name[3 * MAX_PATH];
    const int length =
        WideCharToMultiByte(CP_UTF8, 0, entry->ImageName.Buffer, entry->ImageName.Length / 2, name,
                            sizeof name, NULL, NULL);

    text_clean(process.name, sizeof process.name, (struct span){name, (size_t)length});
    list->processes =
        memory_grow(list->processes, list->process_count, &list->process_capacity, sizeof process);
    list->processes[list->process_count++] = process;
}

static int64_t ns_of(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * NS_PER_TICK;
}

/* The kernel's time includes the idle time. */
static void read_machine(struct task_list *list)
{
    FILETIME idle = {0}, kernel = {0}, user = {0};
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    DWORD adjustment = 0, step_ticks = USUAL_STEP_TICKS;
    BOOL is_fixed = FALSE;

    GetSystemTimes(&idle, &kernel, &user);
    GlobalMemoryStatusEx(&memory);
    GetSystemTimeAdjustment(&adjustment, &step_ticks, &is_fixed);
    list->idle_ns = ns_of(idle);
    list->total_ns = ns_of(kernel) + ns_of(user);
    list->used_bytes = (int64_t)(memory.ullTotalPhys - memory.ullAvailPhys);
    list->step_ns = (int64_t)step_ticks * NS_PER_TICK;
}

/* Process 0 is the idle time. One without threads has ended, and some program holds it open. */
void task_list_read(struct task_list *list, int32_t pid)
{
    list->process_count = list->thread_count = 0;
    if (!ask(list))
        return;
    for (const char *at = list->answer; at != NULL;) {
        const SYSTEM_PROCESS_INFORMATION *entry = (const SYSTEM_PROCESS_INFORMATION *)at;

        if (entry->UniqueProcessId != NULL && entry->NumberOfThreads > 0)
            add_process(list, entry);
        if (pid != 0 && (intptr_t)entry->UniqueProcessId == pid)
            add_threads(list, entry);
        at = entry->NextEntryOffset != 0 ? at + entry->NextEntryOffset : NULL;
    }
    if (pid != 0)
        read_machine(list);
}

void task_list_free(struct task_list *list)
{
    free(list->processes);
    free(list->threads);
    free(list->answer);
    *list = (struct task_list){0};
}
