#include "os/process_table.h"

#include <windows.h>

#include "os/proc.h"
#include "os/process.h"
#include "os/task_list.h"

struct process_table process_table_of_all(void)
{
    struct task_list list = {0};

    task_list_read(&list, 0);

    const struct process_table table = {memory_new(list.process_count, sizeof *table.rows),
                                        list.process_count};
    for (size_t i = 0; i < table.count; i++) {
        const struct listed_process *process = &list.processes[i];

        table.rows[i] = (struct process_row){
            .pid = process->pid, .parent = process->parent, .cpu_ns = process->run_ns};
        text_format(table.rows[i].name, sizeof table.rows[i].name, "%s", process->name);
    }
    task_list_free(&list);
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

/* Windows has no /proc, so each answer is "not known". */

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

/* Here a launch has no helper. */
int process_follow(int64_t pid)
{
    (void)pid;
    return -1;
}

bool process_followed_runs(int fd, int64_t pid)
{
    (void)fd, (void)pid;
    return false;
}

bool process_followed_end(int fd, int64_t pid, struct process_end *end)
{
    (void)fd, (void)pid, (void)end;
    return false;
}
