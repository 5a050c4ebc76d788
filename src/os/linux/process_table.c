/* All that asks Linux about processes and the processor. */
#include "os/process_table.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "os/directory.h"
#include "os/proc.h"
#include "os/process.h"
#include "os/system.h"

bool proc_exists(void)
{
    return true;
}

int64_t proc_run_ns(int32_t pid)
{
    /* What clock_getcpuclockid gives, without its system call to check that the process exists. */
    const clockid_t clock = (clockid_t)(~(uint32_t)pid << 3 | 2);
    struct timespec time;

    return clock_gettime(clock, &time) == 0 ? time.tv_sec * NS_PER_S + time.tv_nsec : -1;
}

bool proc_descriptor_writes(const char *path)
{
    struct stat link;

    return lstat(path, &link) == 0 && (link.st_mode & S_IWUSR) != 0;
}

void proc_read_link(const char *path, char target[PATH_SIZE])
{
    const ssize_t length = readlink(path, target, PATH_SIZE - 1);

    target[MAX(length, 0)] = '\0';
}

/* Add each piece of a file, as a separator divides them. */
static void read_pieces(const char *path, char separator, struct strings *pieces)
{
    FILE *file = fopen(path, "re");
    char *piece = NULL;
    size_t size = 0;

    if (file == NULL)
        return;
    for (ssize_t length; (length = getdelim(&piece, &size, separator, file)) > 0;) {
        if (piece[length - 1] == separator)
            piece[length - 1] = '\0';
        strings_add(pieces, piece);
    }
    free(piece);
    fclose(file);
}

static void read_entry(int64_t pid, const char *name, struct strings *pieces)
{
    char path[64];

    text_format(path, sizeof path, "/proc/%" PRId64 "/%s", pid, name);
    read_pieces(path, '\0', pieces);
}

struct process_table process_table_of_all(void)
{
    const struct proc_ids pids = proc_list("/proc");
    struct process_table table = {.rows = memory_new(pids.count, sizeof *table.rows)};
    struct task_stat stat;

    for (size_t i = 0; i < pids.count; i++) {
        struct process_row *row = &table.rows[table.count];
        struct proc_text text;

        if (!proc_parse_stat(proc_read_path(&text, "/proc/%" PRId32 "/stat", pids.items[i]), &stat))
            continue;
        *row = (struct process_row){.pid = pids.items[i],
                                    .parent = stat.parent,
                                    .cpu_ns = stat.cpu_ticks * (NS_PER_S / sysconf(_SC_CLK_TCK))};
        text_format(row->name, sizeof row->name, "%s", stat.name);
        table.count++;
    }
    free(pids.items);
    return table;
}

void process_executable(int64_t pid, char path[PATH_SIZE])
{
    char link[64];

    text_format(link, sizeof link, "/proc/%" PRId64 "/exe", pid);
    proc_read_link(link, path);
}

void process_arguments(int64_t pid, struct strings *arguments)
{
    read_entry(pid, "cmdline", arguments);
}

void process_environment(int64_t pid, struct strings *variables)
{
    read_entry(pid, "environ", variables);
}

void process_open_files(int64_t pid, struct strings *files)
{
    struct strings links = {0};
    char path[PATH_SIZE];

    text_format(path, sizeof path, "/proc/%" PRId64 "/fd", pid);
    directory_list(path, &links);
    for (size_t i = 0; i < links.count; i++) {
        proc_read_link(links.items[i], path);
        if (path[0] == '/')
            strings_add(files, path);
    }
    strings_free(&links);
}

/* A listener has the flags 00010000, and a name that has no file is shown after an "@". */
void process_listening_names(struct strings *names)
{
    struct strings lines = {0};

    read_pieces("/proc/net/unix", '\n', &lines);
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = strstr(lines.items[i], " @");

        if (name != NULL && strstr(lines.items[i], " 00010000 ") != NULL)
            strings_add(names, name + 2);
    }
    strings_free(&lines);
}

int64_t process_at_other_end(int connection)
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

void system_cpu(char *out, size_t size)
{
    struct proc_text text;

    text_clean(out, size, proc_parse_line(proc_read_path(&text, "/proc/cpuinfo"), "model name\t:"));
}

int process_follow(int64_t pid)
{
    return (int)syscall(SYS_pidfd_open, (pid_t)pid, 0);
}

bool process_followed_runs(int fd, int64_t pid)
{
    struct task_stat stat;

    if (fd >= 0)
        return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) <= 0;
    /* One that has ended is listed for as long as its parent does not ask after it. */
    return proc_read_process((int32_t)pid, &stat) && (stat.state != 'Z' || stat.threads > 1);
}

/* The kernel's struct pidfd_info and PIDFD_GET_INFO, which older headers lack. The request does not
 * fit the int that musl's ioctl takes. */
struct process_info {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t wait_status;
};

#define GET_PROCESS_INFO _IOWR(0xFF, 11, struct process_info)
#define PROCESS_INFO_EXIT (1U << 3)

/* -1 if it is not known. It is the last field of "stat" while a process has not been waited for. */
static int64_t wait_status_of(int fd, int64_t pid)
{
    struct process_info info = {.mask = PROCESS_INFO_EXIT};
    struct proc_text text;
    struct task_stat stat;
    const struct span rest = proc_read_path(&text, "/proc/%" PRId64 "/stat", pid);

    if (!proc_parse_stat(rest, &stat))
        return syscall(SYS_ioctl, fd, GET_PROCESS_INFO, &info) == 0 &&
                       (info.mask & PROCESS_INFO_EXIT) != 0
                   ? info.wait_status
                   : -1;
    if ((stat.state != 'Z' && stat.state != 'X') || stat.threads > 1)
        return -1;

    struct span last = span_after(
        rest, (size_t)((const char *)memrchr(rest.text, ' ', rest.length) - rest.text) + 1);
    return proc_take_number(&last);
}

bool process_followed_end(int fd, int64_t pid, struct process_end *end)
{
    const int status = (int)wait_status_of(fd, pid);

    *end = (struct process_end){.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                                .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                                .is_first = true};
    return status >= 0;
}
