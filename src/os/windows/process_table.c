#include "os/process_table.h"

#include <windows.h>

#include <tlhelp32.h>

#include "os/proc.h"

#define NS_PER_FILETIME_STEP 100

static int64_t ns_of(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) *
           NS_PER_FILETIME_STEP;
}

/* False for a process that this user may not ask about. */
static bool read_cpu_time(struct process_row *row)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)row->pid);
    FILETIME created, exited, kernel, user;

    if (process == NULL)
        return false;
    if (GetProcessTimes(process, &created, &exited, &kernel, &user))
        row->cpu_ns = ns_of(kernel) + ns_of(user);
    CloseHandle(process);
    return true;
}

struct process_table process_table_of_all(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    struct process_table table = {0};
    size_t capacity = 0;

    if (snapshot == INVALID_HANDLE_VALUE)
        return table;
    for (BOOL is_read = Process32First(snapshot, &entry); is_read;
         is_read = Process32Next(snapshot, &entry)) {
        struct process_row row = {.pid = entry.th32ProcessID, .parent = entry.th32ParentProcessID};

        if (!read_cpu_time(&row))
            continue;
        text_format(row.name, sizeof row.name, "%s", entry.szExeFile);
        table.rows = memory_grow(table.rows, table.count, &capacity, sizeof row);
        table.rows[table.count++] = row;
    }
    CloseHandle(snapshot);
    return table;
}

void process_executable(int64_t pid, char path[PATH_SIZE])
{
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
    DWORD size = PATH_SIZE;

    if (process == NULL || !QueryFullProcessImageNameA(process, 0, path, &size))
        path[0] = '\0';
    if (process != NULL)
        CloseHandle(process);
}

/*
 * Windows has no documented way to ask the rest. Reading a game's memory for it could alarm an
 * anti-cheat, and only launches with MangoHud or Mesa depend on the answers.
 */

void process_arguments(int64_t pid, struct strings *arguments)
{
    (void)pid, (void)arguments;
}

void process_environment(int64_t pid, struct strings *variables)
{
    (void)pid, (void)variables;
}

void process_open_files(int64_t pid, struct strings *files)
{
    (void)pid, (void)files;
}

void process_listening_names(struct strings *names)
{
    (void)names;
}

int64_t process_at_other_end(int connection)
{
    (void)connection;
    return 0;
}

/* Windows has no /proc, so the probe is never opened, and each answer is "not known". */

bool proc_exists(void)
{
    return false;
}

int64_t proc_run_ns(int32_t pid)
{
    (void)pid;
    return -1;
}

bool proc_descriptor_writes(const char *path)
{
    (void)path;
    return false;
}

void proc_read_link(const char *path, char target[PATH_SIZE])
{
    (void)path;
    target[0] = '\0';
}
