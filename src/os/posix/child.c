#include "os/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/process.h"

static bool redirect(const char *error_path)
{
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const int errors = error_path != NULL
                           ? open(error_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                           : STDERR_FILENO;

    return nothing >= 0 && errors >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
           dup2(error_path != NULL ? nothing : errors, STDOUT_FILENO) >= 0 &&
           dup2(errors, STDERR_FILENO) >= 0;
}

struct child_end child_run(int (*work)(const void *context), const void *context,
                           const char *error_path)
{
    static const int awaited_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    struct child_end end = {0};
    struct sigaction hang_up;
    sigset_t awaited, before;
    int status = 1;

    sigemptyset(&awaited);
    for (size_t i = 0; i < COUNT_OF(awaited_signals); i++)
        sigaddset(&awaited, awaited_signals[i]);
    /* As under nohup. */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler == SIG_IGN)
        sigdelset(&awaited, SIGHUP);
    fflush(NULL);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    const pid_t child = fork();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        _exit(redirect(error_path) ? work(context) : 1);
    }
    while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
        const int number = sigwaitinfo(&awaited, NULL);

        if (number > 0 && number != SIGCHLD) {
            end.was_stopped = true;
            kill(child, SIGTERM);
        }
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    end.has_succeeded = status == 0;
    return end;
}

static int become_shell(const void *command)
{
    struct strings arguments = {0};
    struct error error;

    process_shell_arguments(command, &arguments);
    process_become(strings_as_arguments(&arguments), &error);
    fprintf(stderr, "frametail: %s: %s\n", arguments.items[0], error.message);
    strings_free(&arguments);
    return 1;
}

struct child_end child_run_shell(const char *command)
{
    return child_run(become_shell, command, NULL);
}
