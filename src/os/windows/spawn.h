/* Starting a program on Windows, inside a job that holds all that it starts. */
#ifndef FRAMETAIL_OS_WINDOWS_SPAWN_H
#define FRAMETAIL_OS_WINDOWS_SPAWN_H

#include "base/lists.h"
#include "os/windows/win32.h"

struct spawn_plan {
    char *const *arguments;
    HANDLE output, errors; /* NULL drops what is written. It inherits no other handle. */
    HANDLE port;           /* a completion port that is told of the job's processes, or NULL */
    bool is_tied;          /* the job's processes end when its handle is closed */
    bool shares_console;   /* or else it has a hidden one, which Ctrl-C does not reach */
};

struct spawned {
    HANDLE job, process;
    DWORD pid;
};

/* It reads nothing. */
bool spawn(const struct spawn_plan *plan, struct spawned *spawned, struct error *error);
/* False if its first process has not ended within that time. */
bool spawned_wait(const struct spawned *spawned, DWORD wait_ms, DWORD *status);
void spawned_close(struct spawned *spawned);

/* The path of the system's cmd.exe. */
void spawn_shell_path(char path[PATH_SIZE]);

/* Put the system's last error in words. Always false. */
bool spawn_explain_failure(struct error *error);

/* Add the folders of the PATH. It is in process.c. */
void search_path_folders(struct strings *folders);

#endif
