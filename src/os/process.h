/* Other programs. Errors give only the cause. */
#ifndef FRAMETAIL_OS_PROCESS_H
#define FRAMETAIL_OS_PROCESS_H

#include "os/process_table.h"

/* How a process ended. */
struct process_end {
    int exit_status;
    int signal;       /* what killed it, or 0; on Windows, the status of a crash */
    bool is_first;    /* it is the one that was started */
    bool is_detached; /* it had left the first one's process group */
};

/*
 * A program and all that it starts, apart from this one's terminal so that they can outlive it.
 * Their keeper is a parent process that adopts orphans in whatever session, or on Windows a job.
 */
struct process_group {
    int64_t pid;
    struct process_keeper *keeper;
    bool is_over; /* all have ended, and process_group_next_end has told of each */
};

/*
 * Start one with its output going to a file. If it `is_tied`, it is ended when this process goes,
 * even by SIGKILL.
 */
bool process_group_start(struct process_group *group, char *const *arguments,
                         const char *output_path, bool is_tied, struct error *error);
/* Take the next end of the first process or of an adopted one. False if there is none yet. */
bool process_group_next_end(struct process_group *group, struct process_end *end);
/* Whether the first process and all others in its process group have gone. */
bool process_group_has_only_detached(const struct process_group *group);
/* Those that are running. */
struct process_table process_group_table(const struct process_group *group);
/* End all of them: by asking, and after a few seconds by force. */
void process_group_end(struct process_group *group);
/* Stop following it. */
void process_group_close(struct process_group *group);

/* A signal in words. */
const char *process_signal_name(int number);
/* Whether a signal is one by which programs ask one another to end. */
bool process_signal_is_request(int number);

/* Go on as another program. It returns only on failure. */
void process_become(char *const *arguments, struct error *error);
/* Add the arguments that have the system's shell run a command. */
void process_shell_arguments(const char *command, struct strings *arguments);
/* Look for a program on the PATH. */
bool process_find_program(const char *name, char path[PATH_SIZE]);
/* The file that starting a command would run, with links followed. */
bool process_resolve_command(const char *command, char path[PATH_SIZE], struct error *error);
/*
 * Run a function in the background, even after process_become. `owner` is this process's PID.
 * It is a copy of this process, or on Windows a thread that has a copy of the context alone.
 * False, with errno, if it could not be started.
 */
bool process_run_apart(void (*work)(const void *context, int64_t owner), const void *context,
                       size_t context_size);
bool process_is_alive(int64_t pid);
/* In a POSIX copy of this process: close every descriptor but one, or all for -1, and leave the
 * terminal's session. */
void process_detach(int kept_fd);

/* A descriptor with which to learn how a process ends that is no child of this one; else -1. */
int process_follow(int64_t pid);
bool process_followed_runs(int fd, int64_t pid);
/* False unless it has ended. Before Linux 6.15 that is known only until its parent has asked. */
bool process_followed_end(int fd, int64_t pid, struct process_end *end);

#endif
