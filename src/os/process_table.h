/* What the system tells of the processes that are running. */
#ifndef FRAMETAIL_OS_PROCESS_TABLE_H
#define FRAMETAIL_OS_PROCESS_TABLE_H

#include "base/lists.h"

struct process_row {
    int64_t pid, parent;
    int64_t cpu_ns; /* used so far, with that of the children that it has waited for */
    char name[128];
};

/* The caller frees the rows. */
struct process_table {
    struct process_row *rows;
    size_t count;
};

struct process_table process_table_of_all(void);

/* The file that a process runs; empty if that is not known. */
void process_executable(int64_t pid, char path[PATH_SIZE]);
/* Add a process's arguments, or the NAME=VALUE texts that it was started with. */
void process_arguments(int64_t pid, struct strings *arguments);
void process_environment(int64_t pid, struct strings *variables);
/* Add the paths of the files that it has open. */
void process_open_files(int64_t pid, struct strings *files);

/* Add the names under which programs on this machine listen, as socket_send_locally takes them. */
void process_listening_names(struct strings *names);
/* The process that listens at the other end of such a connection; 0 if that is not known. */
int64_t process_at_other_end(int connection);

#endif
