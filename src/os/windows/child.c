/* Windows cannot copy a process, so work is done in this one, with its output led elsewhere. */
#include "os/child.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

#include "os/events.h"
#include "os/file.h"
#include "os/process.h"
#include "os/windows/descriptor.h"
#include "os/windows/spawn.h"

#define LOOK_EVERY_MS 50

static atomic_bool is_stop_asked;

static BOOL WINAPI note_stop(DWORD event)
{
    (void)event;
    is_stop_asked = true;
    return FALSE;
}

static void ignore_stop(void *context, enum stop_request request)
{
    (void)context, (void)request;
}

/* The handler sees a request first, and passes it on to the work's own loop or else to this one. */
struct listening {
    struct event_base *base;
    struct stop_watch *watch;
};

static struct listening start_listening(void)
{
    struct listening listening = {.base = events_new_base()};

    if (listening.base != NULL)
        listening.watch = events_watch_stop(listening.base, ignore_stop, NULL);
    SetConsoleCtrlHandler(note_stop, TRUE);
    return listening;
}

/* Whether a stop was asked for. */
static bool stop_listening(struct listening listening)
{
    SetConsoleCtrlHandler(note_stop, FALSE);
    if (listening.base != NULL) {
        events_unwatch_stop(listening.watch);
        event_base_free(listening.base);
    }
    return is_stop_asked;
}

struct child_end child_run(int (*work)(const void *context), const void *context,
                           const char *error_path)
{
    const int nothing = _open("NUL", _O_WRONLY | _O_BINARY | _O_NOINHERIT);
    const int errors = _open(error_path, _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY | _O_NOINHERIT,
                             _S_IREAD | _S_IWRITE);
    const int kept_output = _dup(STANDARD_OUTPUT), kept_errors = _dup(STANDARD_ERROR);
    const int opened[] = {nothing, errors, kept_output, kept_errors};
    const struct listening listening = start_listening();
    struct child_end end = {0};

    fflush(NULL);
    if (nothing >= 0 && errors >= 0 && kept_output >= 0 && kept_errors >= 0) {
        descriptor_release(STANDARD_OUTPUT);
        _dup2(nothing, STANDARD_OUTPUT);
        _dup2(errors, STANDARD_ERROR);
        end.has_succeeded = work(context) == 0;
        fflush(NULL);
        descriptor_release(STANDARD_OUTPUT);
        _dup2(kept_output, STANDARD_OUTPUT);
        _dup2(kept_errors, STANDARD_ERROR);
    }
    for (size_t i = 0; i < COUNT_OF(opened); i++)
        if (opened[i] >= 0)
            _close(opened[i]);
    end.was_stopped = stop_listening(listening);
    return end;
}

struct child_end child_run_shell(const char *command)
{
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    struct strings words = {0};
    struct spawned shell;
    struct error error;
    DWORD status = 1;

    process_shell_arguments(command, &words);

    char **arguments = strings_as_arguments(&words);
    const struct listening listening = start_listening();
    fflush(NULL);
    if (spawn(
            &(struct spawn_plan){
                .arguments = arguments, .output = errors, .errors = errors, .shares_console = true},
            &shell, &error)) {
        while (!spawned_wait(&shell, LOOK_EVERY_MS, &status))
            if (is_stop_asked)
                TerminateJobObject(shell.job, STATUS_CONTROL_C_EXIT);
        spawned_close(&shell);
    } else {
        fprintf(stderr, "frametail: %s: %s\n", arguments[0], error.message);
    }
    strings_free(&words);
    return (struct child_end){.has_succeeded = status == 0,
                              .was_stopped = stop_listening(listening)};
}
