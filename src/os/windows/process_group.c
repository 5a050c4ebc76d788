/* A started program's job object. A process counts as detached until it has presented a frame. */
#include "os/process.h"

#include <stdlib.h>

#include "os/clock.h"
#include "os/trace.h"
#include "os/windows/spawn.h"

#define GRACE_NS (3 * NS_PER_S)
#define GRACE_STEP_NS (20 * NS_PER_MS)
/* Programs give small statuses to exit(), of either sign. Any other is an exception's code. */
#define EXIT_STATUS_MOST 0xFFFF

/* Its handle stays open to the end, so that no other process gets its PID. */
struct member {
    DWORD pid;
    HANDLE process; /* NULL if it is protected */
    bool has_presented, is_reported;
};

struct process_keeper {
    struct spawned first;
    HANDLE port;
    SRWLOCK lock; /* of the members */
    struct member *members;
    size_t count, capacity;
};

static struct member *find_member(const struct process_keeper *keeper, int64_t pid)
{
    for (size_t i = 0; i < keeper->count; i++)
        if (keeper->members[i].pid == pid)
            return &keeper->members[i];
    return NULL;
}

/* One that has gone already is left out, since its PID may be another's by now. */
static void add_member(struct process_keeper *keeper, DWORD pid)
{
    HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    BOOL is_in_job = process != NULL || GetLastError() == ERROR_ACCESS_DENIED;

    if (process != NULL && pid != keeper->first.pid)
        IsProcessInJob(process, keeper->first.job, &is_in_job);
    if (is_in_job) {
        keeper->members =
            memory_grow(keeper->members, keeper->count, &keeper->capacity, sizeof(struct member));
        keeper->members[keeper->count++] = (struct member){.pid = pid, .process = process};
    } else if (process != NULL) {
        CloseHandle(process);
    }
}

/* Take the lock, and bring the members up to date. */
static void lock_members(struct process_keeper *keeper)
{
    DWORD message = 0;
    ULONG_PTR key = 0;
    OVERLAPPED *pid = NULL;

    AcquireSRWLockExclusive(&keeper->lock);
    while (GetQueuedCompletionStatus(keeper->port, &message, &key, &pid, 0))
        if (message == JOB_OBJECT_MSG_NEW_PROCESS && find_member(keeper, (intptr_t)pid) == NULL)
            add_member(keeper, (DWORD)(uintptr_t)pid);
}

static void unlock_members(struct process_keeper *keeper)
{
    ReleaseSRWLockExclusive(&keeper->lock);
}

static bool has_ended(const struct member *member)
{
    return member->process != NULL ? WaitForSingleObject(member->process, 0) == WAIT_OBJECT_0
                                   : !process_is_alive(member->pid);
}

static bool is_empty(const struct process_keeper *keeper)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION account = {0};

    QueryInformationJobObject(keeper->first.job, JobObjectBasicAccountingInformation, &account,
                              sizeof account, NULL);
    return account.ActiveProcesses == 0;
}

bool process_group_start(struct process_group *group, char *const *arguments,
                         const char *output_path, bool is_tied, struct error *error)
{
    HANDLE output = CreateFileA(output_path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);

    if (output == INVALID_HANDLE_VALUE)
        return spawn_explain_failure(error);

    struct process_keeper *keeper = memory_new(1, sizeof *keeper);
    keeper->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 0);

    const bool has_started = keeper->port != NULL
                                 ? spawn(&(struct spawn_plan){.arguments = arguments,
                                                              .output = output,
                                                              .errors = output,
                                                              .port = keeper->port,
                                                              .is_tied = is_tied},
                                         &keeper->first, error)
                                 : spawn_explain_failure(error);
    CloseHandle(output);
    *group = (struct process_group){.pid = keeper->first.pid, .keeper = keeper};
    if (has_started)
        add_member(keeper, keeper->first.pid);
    else
        process_group_close(group);
    return has_started;
}

static HANDLE handle_of(const struct process_keeper *keeper, const struct member *member)
{
    return member->pid == keeper->first.pid ? keeper->first.process : member->process;
}

static struct process_end end_of(const struct process_keeper *keeper, const struct member *member)
{
    const bool is_first = member->pid == keeper->first.pid;
    struct process_end end = {.is_first = is_first,
                              .is_detached = !is_first && !member->has_presented};
    DWORD status = 0;

    GetExitCodeProcess(handle_of(keeper, member), &status);
    if ((int)status >= -EXIT_STATUS_MOST && (int)status <= EXIT_STATUS_MOST)
        end.exit_status = (int)status;
    else
        end.signal = (int)status;
    return end;
}

static uint64_t exit_time(const struct process_keeper *keeper, const struct member *member)
{
    FILETIME created, exited = {0}, kernel, user;

    GetProcessTimes(handle_of(keeper, member), &created, &exited, &kernel, &user);
    return (uint64_t)exited.dwHighDateTime << 32 | exited.dwLowDateTime;
}

/* Ends are told in their order, or a launcher's clean exit would seem to precede its game's crash.
 */
bool process_group_next_end(struct process_group *group, struct process_end *end)
{
    struct process_keeper *keeper = group->keeper;
    struct member *earliest = NULL;
    bool is_over = is_empty(keeper);

    lock_members(keeper);
    for (size_t i = 0; i < keeper->count; i++) {
        struct member *member = &keeper->members[i];

        if (member->is_reported || handle_of(keeper, member) == NULL)
            continue;
        is_over = false;
        if (has_ended(member) &&
            (earliest == NULL || exit_time(keeper, member) <= exit_time(keeper, earliest)))
            earliest = member;
    }
    if (earliest != NULL) {
        earliest->is_reported = true;
        *end = end_of(keeper, earliest);
    }
    unlock_members(keeper);
    group->is_over = is_over;
    return earliest != NULL;
}

void trace_update_group(const struct process_group *group)
{
    lock_members(group->keeper);
    unlock_members(group->keeper);
}

bool trace_is_frame_of(const struct process_group *group, int64_t pid)
{
    AcquireSRWLockExclusive(&group->keeper->lock);

    struct member *member = find_member(group->keeper, pid);
    if (member != NULL)
        member->has_presented = true;
    unlock_members(group->keeper);
    return member != NULL;
}

bool process_group_has_only_detached(const struct process_group *group)
{
    bool has_only_detached = true;

    lock_members(group->keeper);
    for (size_t i = 0; i < group->keeper->count; i++) {
        const struct member *member = &group->keeper->members[i];

        if ((member->pid == group->pid || member->has_presented) && !has_ended(member))
            has_only_detached = false;
    }
    unlock_members(group->keeper);
    return has_only_detached;
}

struct process_table process_group_table(const struct process_group *group)
{
    struct process_table table = process_table_of_all();
    size_t kept = 0;

    lock_members(group->keeper);
    for (size_t i = 0; i < table.count; i++)
        if (find_member(group->keeper, table.rows[i].pid) != NULL)
            table.rows[kept++] = table.rows[i];
    unlock_members(group->keeper);
    table.count = kept;
    return table;
}

struct closing {
    const struct process_keeper *keeper;
    bool has_asked;
};

static BOOL CALLBACK ask_to_close(HWND window, LPARAM context)
{
    struct closing *closing = (struct closing *)context; /* NOLINT(performance-no-int-to-ptr) */
    DWORD pid = 0;

    GetWindowThreadProcessId(window, &pid);
    if (IsWindowVisible(window) && find_member(closing->keeper, pid) != NULL)
        closing->has_asked |= PostMessageA(window, WM_CLOSE, 0, 0) != 0;
    return TRUE;
}

static void wait_until_empty(const struct process_keeper *keeper)
{
    const int64_t deadline_ns = clock_now_ns() + GRACE_NS;

    while (!is_empty(keeper) && clock_now_ns() < deadline_ns)
        clock_sleep(GRACE_STEP_NS);
}

/* A program can only be asked through its windows. */
void process_group_end(struct process_group *group)
{
    struct closing closing = {.keeper = group->keeper};

    lock_members(group->keeper);
    if (!is_empty(group->keeper))
        EnumWindows(ask_to_close, (LPARAM)&closing);
    unlock_members(group->keeper);
    if (closing.has_asked)
        wait_until_empty(group->keeper);
    TerminateJobObject(group->keeper->first.job, STATUS_CONTROL_C_EXIT);
    wait_until_empty(group->keeper);
    group->is_over = true;
}

void process_group_close(struct process_group *group)
{
    struct process_keeper *keeper = group->keeper;

    for (size_t i = 0; i < keeper->count; i++)
        if (keeper->members[i].process != NULL)
            CloseHandle(keeper->members[i].process);
    spawned_close(&keeper->first);
    if (keeper->port != NULL)
        CloseHandle(keeper->port);
    free(keeper->members);
    free(keeper);
    group->keeper = NULL;
}
