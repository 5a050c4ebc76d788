#include "os/windows/spawn.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/process.h"

#define BLANKS_AND_QUOTE " \t\n\v\""
#define SHELL_SPECIALS " \t&|<>^(),;="
#define SHELL_START " /d /v:off /s /c \""

enum { STANDARD_HANDLES = 3 };

/* Windows gives a program one line of text, which the program splits into arguments itself. */
struct command_line {
    char program[PATH_SIZE]; /* to start: for a batch file it is cmd.exe */
    char *text;              /* the caller frees it */
};

void spawn_shell_path(char path[PATH_SIZE])
{
    path[GetSystemDirectoryA(path, PATH_SIZE)] = '\0';
    text_append(path, PATH_SIZE, "\\cmd.exe");
}

/* Backslashes are literal except before a quote, where each pair stands for one. */
static char *put_word(char *out, const char *word, const char *specials)
{
    const bool is_quoted = word[0] == '\0' || strpbrk(word, specials) != NULL;
    size_t backslashes = 0;

    if (is_quoted)
        *out++ = '"';
    for (;; word++) {
        size_t escapes = *word == '\0' && is_quoted ? backslashes : 0;

        if (*word == '"')
            escapes = backslashes + 1;
        memset(out, '\\', escapes);
        out += escapes;
        if (*word == '\0')
            break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *out++ = *word;
    }
    if (is_quoted)
        *out++ = '"';
    return out;
}

static char *put_text(char *out, const char *text)
{
    while (*text != '\0')
        *out++ = *text++;
    return out;
}

/* cmd.exe has no way to quote these. It would run part of one, or put a variable in its place. */
static bool suits_batch_file(char *const *arguments, struct error *error)
{
    size_t percent_signs = 0;

    for (; *arguments != NULL; arguments++) {
        for (const char *at = *arguments; *at != '\0'; at++)
            percent_signs += *at == '%';
        if (strpbrk(*arguments, "\"\r\n") != NULL || percent_signs > 1)
            return error_set(error, "a batch file's arguments cannot hold a quote, a line break "
                                    "or two percent signs");
    }
    return true;
}

static bool is_shell_command(const char *program, char *const *arguments, size_t index)
{
    return span_ends_with(span_of(program), "\\cmd.exe") && index >= 2 &&
           arguments[index + 1] == NULL &&
           span_equals_ignoring_case(span_of(arguments[index - 2]), "/s") &&
           span_equals_ignoring_case(span_of(arguments[index - 1]), "/c");
}

/*
 * The line from which a program gets exactly these arguments, which end with NULL. What follows
 * "/s /c" for cmd.exe is a command in its own language, and is left as it is.
 */
static bool make_command_line(struct command_line *line, const char *program,
                              char *const *arguments, struct error *error)
{
    const bool is_batch =
        span_ends_with(span_of(program), ".bat") || span_ends_with(span_of(program), ".cmd");
    size_t size = 4 * PATH_SIZE + sizeof SHELL_START;

    if (is_batch && !suits_batch_file(arguments, error))
        return false;
    for (size_t i = 0; arguments[i] != NULL; i++)
        size += 2 * strlen(arguments[i]) + sizeof " \"\"";
    if (is_batch)
        spawn_shell_path(line->program);
    else
        text_format(line->program, sizeof line->program, "%s", program);
    line->text = memory_new(size, 1);

    char *out = put_word(line->text, line->program, BLANKS_AND_QUOTE);
    if (is_batch)
        out = put_word(put_text(out, SHELL_START), program, SHELL_SPECIALS);
    for (size_t i = 0; arguments[i] != NULL; i++) {
        *out++ = ' ';
        if (is_shell_command(program, arguments, i))
            out = put_text(put_text(put_text(out, "\""), arguments[i]), "\"");
        else
            out = put_word(out, arguments[i], is_batch ? SHELL_SPECIALS : BLANKS_AND_QUOTE);
    }
    put_text(out, is_batch ? "\"" : "");
    return true;
}

bool spawn_explain_failure(struct error *error)
{
    const DWORD code = GetLastError();
    char text[400];
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  code, 0, text, sizeof text, NULL);

    while (length > 0 && strchr(". \r\n", text[length - 1]) != NULL)
        length--;
    /* The system's words for this one have a gap for the file's name. */
    if (code == ERROR_BAD_EXE_FORMAT)
        return error_set(error, "not a Windows program");
    return length > 0 ? error_set(error, "%.*s", (int)length, text)
                      : error_set(error, "Windows error %lu", code);
}

/* A program that asks to leave the job would fail to start if that were not allowed. */
static HANDLE make_job(const struct spawn_plan *plan)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_BREAKAWAY_OK |
            (plan->is_tied ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0)};
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT port = {.CompletionPort = plan->port};
    HANDLE job = CreateJobObjectA(NULL, NULL);

    if (job != NULL)
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    if (job != NULL && plan->port != NULL)
        SetInformationJobObject(job, JobObjectAssociateCompletionPortInformation, &port,
                                sizeof port);
    return job;
}

static HANDLE inheritable_copy(HANDLE handle)
{
    HANDLE copy = NULL;

    if (handle == NULL)
        return CreateFileA("NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                           &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE},
                           OPEN_EXISTING, 0, NULL);
    DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE,
                    DUPLICATE_SAME_ACCESS);
    return copy;
}

static bool create_suspended(const struct spawn_plan *plan, const struct command_line *line,
                             PROCESS_INFORMATION *process, struct error *error)
{
    HANDLE handles[STANDARD_HANDLES] = {inheritable_copy(NULL), inheritable_copy(plan->output),
                                        inheritable_copy(plan->errors)};
    STARTUPINFOEXA startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = handles[0],
                                              .hStdOutput = handles[1],
                                              .hStdError = handles[2]}};
    SIZE_T size = 0;

    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    startup.lpAttributeList = memory_new(size, 1);
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              handles, sizeof handles, NULL, NULL);

    const bool is_created = CreateProcessA(line->program, line->text, NULL, NULL, TRUE,
                                           CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT |
                                               (plan->shares_console ? 0 : CREATE_NO_WINDOW),
                                           NULL, NULL, &startup.StartupInfo, process) ||
                            spawn_explain_failure(error);
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(startup.lpAttributeList);
    for (size_t i = 0; i < STANDARD_HANDLES; i++)
        CloseHandle(handles[i]);
    return is_created;
}

bool spawn(const struct spawn_plan *plan, struct spawned *spawned, struct error *error)
{
    struct command_line line;
    PROCESS_INFORMATION process;
    char program[PATH_SIZE];

    *spawned = (struct spawned){0};
    if (!process_resolve_command(plan->arguments[0], program, error) ||
        !make_command_line(&line, program, plan->arguments + 1, error))
        return false;

    const bool is_created = create_suspended(plan, &line, &process, error);
    free(line.text);
    if (!is_created)
        return false;
    *spawned = (struct spawned){make_job(plan), process.hProcess, process.dwProcessId};

    /* It joins the job before it can start anything. */
    const bool has_joined =
        (spawned->job != NULL && AssignProcessToJobObject(spawned->job, spawned->process)) ||
        spawn_explain_failure(error);
    if (has_joined) {
        ResumeThread(process.hThread);
    } else {
        TerminateProcess(spawned->process, 1);
        spawned_close(spawned);
    }
    CloseHandle(process.hThread);
    return has_joined;
}

bool spawned_wait(const struct spawned *spawned, DWORD wait_ms, DWORD *status)
{
    return WaitForSingleObject(spawned->process, wait_ms) == WAIT_OBJECT_0 &&
           GetExitCodeProcess(spawned->process, status);
}

void spawned_close(struct spawned *spawned)
{
    if (spawned->job != NULL)
        CloseHandle(spawned->job);
    if (spawned->process != NULL)
        CloseHandle(spawned->process);
    *spawned = (struct spawned){0};
}
