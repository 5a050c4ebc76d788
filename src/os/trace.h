/*
 * What running PresentMon needs of the system. It traces every program's frames, which only Windows
 * allows; elsewhere each function here gives its negative answer.
 */
#ifndef FRAMETAIL_OS_TRACE_H
#define FRAMETAIL_OS_TRACE_H

#include "os/process.h"

bool system_has_event_tracing(void);
/* Whether this process runs as an administrator, or in the Performance Log Users group. */
bool trace_is_allowed(void);
/* This user's security identifier, as text; empty if it is not known. */
void trace_user_id(char *out, size_t size);
/* Hold a name until this process ends. False if another process on the machine holds it. */
bool trace_claim_name(const char *name);

/* A reading of the counter by which frames are stamped, as a time of clock_now_ns; 0 if unknown. */
int64_t trace_counter_ns(int64_t ticks);
/* The process whose window has the keyboard; 0 if that is not known. */
int64_t trace_front_process(void);
/* Learn of the processes that have joined a group. It costs a system call. Any thread may ask. */
void trace_update_group(const struct process_group *group);
/* Whether a process that presented a frame before that update is or was of the group. */
bool trace_is_frame_of(const struct process_group *group, int64_t pid);

/* Add the folders to look in for a tracing program: this program's own, then those of the PATH. */
void trace_search_folders(struct strings *folders);
bool trace_is_console_program(const char *path);

/* A console program with no window. It ends with this process at the latest. */
struct tracer {
    int output, errors; /* pipes to read from */
    struct spawned *process;
};

bool tracer_start(struct tracer *tracer, char *const *arguments, struct error *error);
/* False if it has not ended within that time. */
bool tracer_wait(const struct tracer *tracer, int wait_ms, int *exit_status);
/* End it by force, which closes its ends of the pipes. */
void tracer_kill(const struct tracer *tracer);
void tracer_close(struct tracer *tracer);

#endif
