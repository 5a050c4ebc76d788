/*
 * Linux's /proc and /sys. Any bytes may come, since a process chooses its own name. Paths are given
 * as for printf.
 */
#ifndef FRAMETAIL_OS_PROC_H
#define FRAMETAIL_OS_PROC_H

#include "base/text.h"

#define PROC_NAME_SIZE 32

struct proc_text {
    char bytes[4096];
};

/* The start of a file that is kept open, or of one by its path; empty if it cannot be read. */
struct span proc_read(struct proc_text *text, int fd);
struct span proc_read_path(struct proc_text *text, const char *format, ...) PRINTF_LIKE(2, 3);
int proc_open(const char *format, ...) PRINTF_LIKE(1, 2);

/* The caller frees the items. */
struct proc_ids {
    int32_t *items;
    size_t count, capacity;
};

/* The processes, threads or descriptors in a folder, in ascending order. */
struct proc_ids proc_list(const char *format, ...) PRINTF_LIKE(1, 2);

struct schedstat {
    int64_t run_ns, wait_ns, times_scheduled;
};

struct task_stat {
    char name[PROC_NAME_SIZE];
    char state;
    int64_t parent, major_faults, threads, start_ticks;
    int64_t cpu_ticks; /* with those of the children that it has waited for */
};

bool proc_parse_schedstat(struct span text, struct schedstat *counts);
bool proc_parse_stat(struct span text, struct task_stat *stat);
/* Whether the text of "syscall", for a thread that is in select or in poll, is that of select. */
bool proc_parse_is_select(struct span text);
/* False if the process is hidden or has ended, even if its parent has yet to learn of that. */
bool proc_read_process(int32_t pid, struct task_stat *stat);
/* Whether a process has mapped a file with one of these in its path. The list ends with NULL. */
bool proc_maps_any(int32_t pid, const char *const *parts);
/* The processes that have the socket open which listens under an abstract name. */
struct proc_ids proc_list_listeners(const char *name);
/* Take a word from the front, and give its value; -1 unless it starts with a digit. */
int64_t proc_take_number(struct span *rest);
/* The number after the first "KEY" that starts a word, such as "syscw:" or "total="; -1 if none. */
int64_t proc_parse_field(struct span text, const char *key);
/* The rest of the line that starts with a key; empty if there is none. */
struct span proc_parse_line(struct span text, const char *key);
/* The number that a folder in /proc is named by; 0 for any other name. */
int32_t proc_parse_id(const char *name);

/* Each system has its own of the rest, in process_table.c. */

bool proc_exists(void);
/* The time that all of a process's threads have run; -1 if it cannot be had. */
int64_t proc_run_ns(int32_t pid);
/* Whether an entry of /proc/PID/fd is open for writing. */
bool proc_descriptor_writes(const char *path);
/* Where a link leads; empty if it cannot be read. */
void proc_read_link(const char *path, char target[PATH_SIZE]);

#endif
