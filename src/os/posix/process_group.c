/* A started program's keeper process, and this program's side of the connection to it. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/process.h"

#define GRACE_NS (3 * NS_PER_S)
#define GRACE_STEP_NS (20 * NS_PER_MS)

struct process_keeper {
    pid_t pid;
    int connection;
};

/* The keeper's first message. Each later one is a struct process_end. */
struct start_report {
    pid_t pid;
    int fault;
};

static struct start_report spawn(char *const *arguments, const char *output_path)
{
    struct start_report report = {0};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t defaults, none;

    sigemptyset(&none);
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path,
                                     O_WRONLY | O_CREAT | O_APPEND, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    report.fault =
        posix_spawnp(&report.pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return report;
}

/* Tell of each child that has ended. False once there are no children left. */
static bool report_ends(int connection, pid_t first)
{
    for (;;) {
        siginfo_t child = {0};

        /* It is left unreaped at first, so that its process group can still be asked for. */
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0)
            return false;
        if (child.si_pid == 0)
            return true;

        struct process_end end;
        memset(&end, 0, sizeof end);
        *(child.si_code == CLD_EXITED ? &end.exit_status : &end.signal) = child.si_status;
        end.is_first = child.si_pid == first;
        end.is_detached = getpgid(child.si_pid) != first;
        waitpid(child.si_pid, NULL, 0);
        send(connection, &end, sizeof end, MSG_NOSIGNAL);
    }
}

/* Rows that are found move to the front, where each in turn is looked at as a parent. */
static struct process_table descendants_of(int64_t ancestor)
{
    struct process_table table = process_table_of_all();
    size_t found = 0;

    for (size_t next = 0; next <= found && table.count > 0; next++) {
        const int64_t parent = next == 0 ? ancestor : table.rows[next - 1].pid;

        for (size_t i = found; i < table.count; i++) {
            const struct process_row row = table.rows[i];

            if (row.parent == parent) {
                table.rows[i] = table.rows[found];
                table.rows[found++] = row;
            }
        }
    }
    table.count = found;
    return table;
}

static void signal_descendants(int number)
{
    struct process_table table = descendants_of(getpid());

    for (size_t i = 0; i < table.count; i++) {
        kill((pid_t)table.rows[i].pid, number);
        kill((pid_t)table.rows[i].pid, SIGCONT);
    }
    free(table.rows);
}

/* Force is repeated, since a process may start another just before it is killed. */
static void end_descendants(void)
{
    const int64_t asked_ns = clock_now_ns();

    signal_descendants(SIGTERM);
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        const int64_t waited_ns = clock_now_ns() - asked_ns;

        if (waited_ns > 2 * GRACE_NS)
            return;
        if (ended > 0)
            continue;
        if (waited_ns > GRACE_NS)
            signal_descendants(SIGKILL);
        clock_sleep(GRACE_STEP_NS);
    }
}

static void wake_up(int number)
{
    (void)number;
}

/* The keeper. A byte from its parent asks it to end the programs. It takes no signal but SIGCHLD.
 */
static void keep(int connection, char *const *arguments, const char *output_path, bool is_tied)
{
    sigset_t blocked;
    char request = 0;

    sigfillset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    sigdelset(&blocked, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake_up}, NULL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    const struct start_report report = spawn(arguments, output_path);
    process_detach(connection);
    send(connection, &report, sizeof report, MSG_NOSIGNAL);
    while (report_ends(connection, report.pid)) {
        if (ppoll(&(struct pollfd){connection, POLLIN, 0}, 1, NULL, &blocked) <= 0)
            continue;
        if (recv(connection, &request, 1, 0) == 1 || is_tied)
            end_descendants();
        return;
    }
}

bool process_group_start(struct process_group *group, char *const *arguments,
                         const char *output_path, bool is_tied, struct error *error)
{
    struct start_report report = {.fault = ECHILD};
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(error, "%s", strerror(errno));

    const pid_t keeper = fork();
    if (keeper == 0) {
        keep(ends[1], arguments, output_path, is_tied);
        _exit(0);
    }
    if (keeper < 0)
        report.fault = errno;
    close(ends[1]);
    while (recv(ends[0], &report, sizeof report, 0) < 0 && errno == EINTR)
        continue;
    *group =
        (struct process_group){.pid = report.pid, .keeper = memory_new(1, sizeof *group->keeper)};
    *group->keeper = (struct process_keeper){keeper, ends[0]};
    if (report.fault == 0)
        return true;
    process_group_close(group);
    return error_set(error, "%s", strerror(report.fault));
}

static bool receive_end(struct process_group *group, struct process_end *end, int flags)
{
    const ssize_t got = recv(group->keeper->connection, end, sizeof *end, flags);

    group->is_over |= got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
    return got > 0;
}

bool process_group_next_end(struct process_group *group, struct process_end *end)
{
    return receive_end(group, end, MSG_DONTWAIT);
}

bool process_group_has_only_detached(const struct process_group *group)
{
    return kill(-(pid_t)group->pid, 0) != 0 && errno == ESRCH;
}

struct process_table process_group_table(const struct process_group *group)
{
    return descendants_of(group->keeper->pid);
}

void process_group_end(struct process_group *group)
{
    struct process_end end;

    send(group->keeper->connection, "", 1, MSG_NOSIGNAL);
    while (!group->is_over)
        receive_end(group, &end, 0);
}

void process_group_close(struct process_group *group)
{
    close(group->keeper->connection);
    if (group->keeper->pid > 0)
        waitpid(group->keeper->pid, NULL, 0);
    free(group->keeper);
    group->keeper = NULL;
}
