/* trace_update_group and trace_is_frame_of are in process_group.c. */
#include "os/trace.h"

#include <stdlib.h>

#include "base/text.h"
#include "os/system.h"
#include "os/windows/descriptor.h"
#include "os/windows/spawn.h"

#include <sddl.h>
#include <shellapi.h>

#define PIPE_BYTES (1 << 20) /* a second's rows come at once */

bool system_has_event_tracing(void)
{
    return true;
}

static bool is_in_group(WELL_KNOWN_SID_TYPE group)
{
    BYTE id[SECURITY_MAX_SID_SIZE];
    DWORD size = sizeof id;
    BOOL is_member = FALSE;

    return CreateWellKnownSid(group, NULL, id, &size) &&
           CheckTokenMembership(NULL, id, &is_member) && is_member;
}

bool trace_is_allowed(void)
{
    return is_in_group(WinBuiltinAdministratorsSid) || is_in_group(WinBuiltinPerfLoggingUsersSid);
}

void trace_user_id(char *out, size_t size)
{
    struct {
        TOKEN_USER user;
        BYTE id[SECURITY_MAX_SID_SIZE];
    } answer;
    HANDLE token = NULL;
    DWORD length = 0;
    char *text = NULL;

    out[0] = '\0';
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return;
    if (GetTokenInformation(token, TokenUser, &answer, sizeof answer, &length) &&
        ConvertSidToStringSidA(answer.user.User.Sid, &text))
        text_format(out, size, "%s", text);
    LocalFree(text);
    CloseHandle(token);
}

/* The C library's steady clock is this counter too. */
int64_t trace_counter_ns(int64_t ticks)
{
    LARGE_INTEGER rate;

    QueryPerformanceFrequency(&rate);
    return (int64_t)MIN((double)ticks / (double)rate.QuadPart * NS_PER_S, 0x1p62);
}

bool trace_claim_name(const char *name)
{
    char global[MAX_PATH];

    text_format(global, sizeof global, "Global\\%s-trace", name);

    HANDLE claim = CreateMutexA(NULL, FALSE, global);
    if (claim == NULL || GetLastError() != ERROR_ALREADY_EXISTS)
        return claim != NULL;
    CloseHandle(claim);
    return false;
}

/* Where no window is in front, Wine gives the desktop's. */
int64_t trace_front_process(void)
{
    HWND window = GetForegroundWindow();
    DWORD pid = 0;

    if (window != GetDesktopWindow())
        GetWindowThreadProcessId(window, &pid);
    return pid;
}

void trace_search_folders(struct strings *folders)
{
    char own[PATH_SIZE];

    process_executable(GetCurrentProcessId(), own);
    system_take_path(own);
    own[text_base_name(own) - own] = '\0';
    strings_add(folders, own);
    search_path_folders(folders);
    for (size_t i = 0; i < folders->count; i++)
        system_take_path(folders->items[i]);
}

/* The answer is "PE", with the version of Windows above it if the program has windows. */
bool trace_is_console_program(const char *path)
{
    char native[PATH_SIZE] = "";

    GetFullPathNameA(path, sizeof native, native, NULL);
    return SHGetFileInfoA(native, 0, NULL, 0, SHGFI_EXETYPE) == IMAGE_NT_SIGNATURE;
}

/* Returns the end to read from, or -1. */
static int open_pipe(HANDLE *writing_end)
{
    HANDLE reading_end = NULL;

    return CreatePipe(&reading_end, writing_end, NULL, PIPE_BYTES)
               ? descriptor_of_handle(reading_end)
               : -1;
}

bool tracer_start(struct tracer *tracer, char *const *arguments, struct error *error)
{
    struct spawn_plan plan = {.arguments = arguments, .is_tied = true};

    tracer->output = open_pipe(&plan.output);
    tracer->errors = open_pipe(&plan.errors);
    tracer->process = memory_new(1, sizeof *tracer->process);

    const bool has_started = tracer->output >= 0 && tracer->errors >= 0
                                 ? spawn(&plan, tracer->process, error)
                                 : spawn_explain_failure(error);
    CloseHandle(plan.output);
    CloseHandle(plan.errors);
    if (!has_started)
        tracer_close(tracer);
    return has_started;
}

bool tracer_wait(const struct tracer *tracer, int wait_ms, int *exit_status)
{
    DWORD status = 0;
    const bool has_ended = spawned_wait(tracer->process, (DWORD)wait_ms, &status);

    *exit_status = (int)status;
    return has_ended;
}

void tracer_kill(const struct tracer *tracer)
{
    TerminateJobObject(tracer->process->job, STATUS_CONTROL_C_EXIT);
}

void tracer_close(struct tracer *tracer)
{
    spawned_close(tracer->process);
    free(tracer->process);
    file_close(tracer->output);
    file_close(tracer->errors);
    *tracer = (struct tracer){0};
}
