/* The text of the files in /proc. Any bytes may come, since a process chooses its own name. */
#ifndef FRAMETAIL_SOURCES_PROBE_PROC_TEXT_H
#define FRAMETAIL_SOURCES_PROBE_PROC_TEXT_H

#include "base/text.h"
#include "core/cause/probe_sample.h"

#define PROC_TEXT_SIZE 1024

struct proc_text {
    char bytes[PROC_TEXT_SIZE];
    size_t length; /* 0 if it could not be read */
};

/* Read a file that is kept open, or one by a path that is given as for printf. */
struct span proc_read(struct proc_text *text, int fd);
struct span proc_read_path(struct proc_text *text, const char *format, ...) PRINTF_LIKE(2, 3);
int proc_open(const char *format, ...) PRINTF_LIKE(1, 2);

struct schedstat {
    int64_t run_ns, wait_ns, times_scheduled;
};

struct task_stat {
    char name[TASK_NAME_SIZE];
    char state;
    int64_t major_faults, threads, start_ticks;
};

bool proc_parse_schedstat(struct span text, struct schedstat *counts);
bool proc_parse_stat(struct span text, struct task_stat *stat);
/* False if the process is hidden or has ended, even if its parent has yet to learn of that. */
bool proc_read_process(const char *root, int32_t pid, struct task_stat *stat);
/* The number after the first "KEY" that starts a word, such as "syscw:" or "total="; -1 if none. */
int64_t proc_parse_field(struct span text, const char *key);
/* From a thread's state and its wchan. */
enum thread_rest proc_parse_rest(char state, struct span wchan);
/* The number that a folder in /proc is named by; 0 for any other name. */
int32_t proc_parse_id(const char *name);

#endif
