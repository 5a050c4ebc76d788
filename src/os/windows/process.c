#include "os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/system.h"
#include "os/windows/spawn.h"

/* What stands for a signal here is the status with which the system ended a process. */
const char *process_signal_name(int number)
{
    static char name[32];

    text_format(name, sizeof name, "status 0x%08X", (unsigned)number);
    return name;
}

bool process_signal_is_request(int number)
{
    return (DWORD)number == STATUS_CONTROL_C_EXIT;
}

/* No process can take another's place, so this one waits and passes the status on. */
void process_become(char *const *arguments, struct error *error)
{
    struct spawned program;
    DWORD status = 0;

    if (!spawn(&(struct spawn_plan){.arguments = arguments,
                                    .output = GetStdHandle(STD_OUTPUT_HANDLE),
                                    .errors = GetStdHandle(STD_ERROR_HANDLE),
                                    .shares_console = true},
               &program, error))
        return;
    spawned_wait(&program, INFINITE, &status);
    exit((int)status);
}

void process_shell_arguments(const char *command, struct strings *arguments)
{
    char shell[PATH_SIZE];

    spawn_shell_path(shell);
    strings_add(arguments, shell);
    strings_add(arguments, "/d");
    strings_add(arguments, "/v:off");
    strings_add(arguments, "/s");
    strings_add(arguments, "/c");
    strings_add(arguments, command);
}

struct background_work {
    void (*work)(const void *context, int64_t owner);
    void *context;
};

static DWORD WINAPI work_in_background(void *argument)
{
    struct background_work *background = argument;

    background->work(background->context, GetCurrentProcessId());
    free(background->context);
    free(background);
    return 0;
}

bool process_run_apart(void (*work)(const void *context, int64_t owner), const void *context,
                       size_t context_size)
{
    struct background_work *background = memory_new(1, sizeof *background);

    *background = (struct background_work){work, memory_copy(context, 1, context_size)};

    HANDLE thread = CreateThread(NULL, 0, work_in_background, background, 0, NULL);
    if (thread != NULL) {
        CloseHandle(thread);
        return true;
    }
    free(background->context);
    free(background);
    errno = EAGAIN;
    return false;
}

bool process_is_alive(int64_t pid)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)pid);

    if (process == NULL)
        return GetLastError() == ERROR_ACCESS_DENIED;

    const bool is_alive = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return is_alive;
}

/* The whole path of a file with this name, or with a program's ending added to it. */
static bool complete(const char *start, char path[PATH_SIZE])
{
    static const char *const endings[] = {".exe", ".com", ".bat", ".cmd", ""};
    const size_t first = span_ends_with(span_of(start), ".exe") ? COUNT_OF(endings) - 1 : 0;
    char name[PATH_SIZE];

    for (size_t i = first; i < COUNT_OF(endings); i++) {
        text_format(name, sizeof name, "%s%s", start, endings[i]);

        /* A missing file has every attribute. */
        if ((GetFileAttributesA(name) & FILE_ATTRIBUTE_DIRECTORY) != 0)
            continue;

        const DWORD length = GetFullPathNameA(name, PATH_SIZE, path, NULL);
        if (length > 0 && length < PATH_SIZE)
            return true;
    }
    path[0] = '\0';
    return false;
}

void search_path_folders(struct strings *folders)
{
    char folder[PATH_SIZE];

    for (const char *rest = system_variable("PATH"); *rest != '\0'; rest += *rest == ';') {
        const bool is_quoted = *rest == '"';
        const size_t length = strcspn(rest + is_quoted, is_quoted ? "\"" : ";");

        text_format(folder, sizeof folder, "%.*s", (int)length, rest + is_quoted);
        if (length > 0)
            strings_add(folders, folder);
        rest += length + is_quoted;
        rest += strcspn(rest, ";");
    }
}

bool process_find_program(const char *name, char path[PATH_SIZE])
{
    struct strings folders = {0};
    char start[PATH_SIZE];

    path[0] = '\0';
    search_path_folders(&folders);
    for (size_t i = 0; i < folders.count && path[0] == '\0'; i++) {
        text_format(start, sizeof start, "%s\\%s", folders.items[i], name);
        complete(start, path);
    }
    strings_free(&folders);
    return path[0] != '\0';
}

/* As in cmd.exe, the current folder comes before the PATH. */
bool process_resolve_command(const char *command, char path[PATH_SIZE], struct error *error)
{
    if (complete(command, path) ||
        (strpbrk(command, "/\\:") == NULL && process_find_program(command, path)))
        return true;
    return error_set(
        error, "%s",
        strerror(GetFileAttributesA(command) == INVALID_FILE_ATTRIBUTES ? ENOENT : EISDIR));
}
