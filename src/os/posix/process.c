#include "os/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"

const char *process_signal_name(int number)
{
    return strsignal(number);
}

bool process_signal_is_request(int number)
{
    return number == SIGTERM || number == SIGHUP || number == SIGINT || number == SIGPIPE;
}

void process_become(char *const *arguments, struct error *error)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(arguments[0], arguments);
    error_set(error, "%s", strerror(errno));
}

void process_shell_arguments(const char *command, struct strings *arguments)
{
    strings_add(arguments, "sh");
    strings_add(arguments, "-c");
    strings_add(arguments, command);
}

bool process_find_program(const char *name, char path[PATH_SIZE])
{
    for (const char *rest = system_variable("PATH"); *rest != '\0'; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");

        text_format(path, PATH_SIZE, "%.*s/%s", (int)MAX(length, 1), length > 0 ? rest : ".", name);
        if (access(path, X_OK) == 0 && !file_is(path, FILE_FOLDER))
            return true;
        rest += length;
    }
    path[0] = '\0';
    return false;
}

bool process_resolve_command(const char *command, char path[PATH_SIZE], struct error *error)
{
    char found[PATH_SIZE];

    if (strchr(command, '/') != NULL)
        text_format(found, sizeof found, "%s", command);
    else if (!process_find_program(command, found))
        return error_set(error, "%s", strerror(ENOENT));
    if (realpath(found, path) == NULL || access(path, X_OK) != 0)
        return error_set(error, "%s", strerror(errno));
    return !file_is(path, FILE_FOLDER) || error_set(error, "%s", strerror(EISDIR));
}

void process_detach(int kept_fd)
{
    struct strings open_fds = {0};

    directory_list("/dev/fd", &open_fds);
    for (size_t i = 0; i < open_fds.count; i++) {
        const int fd = (int)strtol(text_base_name(open_fds.items[i]), NULL, 10);

        if (fd != kept_fd)
            close(fd);
    }
    strings_free(&open_fds);
    setsid();
}

bool process_run_apart(void (*work)(const void *context, int64_t owner), const void *context,
                       size_t context_size)
{
    const pid_t self = getpid();
    const pid_t child = fork();
    int status = 0;

    (void)context_size;
    if (child < 0)
        return false;
    if (child > 0) {
        waitpid(child, &status, 0);
        errno = EAGAIN;
        return status == 0;
    }

    /* A grandchild, so that a game finds no child that it did not start. */
    const pid_t grandchild = fork();
    if (grandchild == 0) {
        process_detach(-1);
        work(context, self);
    }
    _exit(grandchild < 0);
}

bool process_is_alive(int64_t pid)
{
    return kill((pid_t)pid, 0) == 0;
}
