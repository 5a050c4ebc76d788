/* Frames cannot be traced from outside here, so a logger is loaded into the game. */
#include "os/trace.h"

bool system_has_event_tracing(void)
{
    return false;
}

bool trace_is_allowed(void)
{
    return false;
}

void trace_user_id(char *out, size_t size)
{
    (void)size;
    out[0] = '\0';
}

int64_t trace_counter_ns(int64_t ticks)
{
    (void)ticks;
    return 0;
}

bool trace_claim_name(const char *name)
{
    (void)name;
    return false;
}

int64_t trace_front_process(void)
{
    return 0;
}

void trace_update_group(const struct process_group *group)
{
    (void)group;
}

bool trace_is_frame_of(const struct process_group *group, int64_t pid)
{
    (void)group, (void)pid;
    return false;
}

void trace_search_folders(struct strings *folders)
{
    (void)folders;
}

bool trace_is_console_program(const char *path)
{
    (void)path;
    return false;
}

bool tracer_start(struct tracer *tracer, char *const *arguments, struct error *error)
{
    (void)tracer, (void)arguments;
    return error_set(error, "it runs only on Windows");
}

bool tracer_wait(const struct tracer *tracer, int wait_ms, int *exit_status)
{
    (void)tracer, (void)wait_ms;
    *exit_status = 0;
    return false;
}

void tracer_kill(const struct tracer *tracer)
{
    (void)tracer;
}

void tracer_close(struct tracer *tracer)
{
    (void)tracer;
}
