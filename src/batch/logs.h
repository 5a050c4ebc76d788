/* Finding the recorded logs that a command line names. */
#ifndef FRAMETAIL_BATCH_LOGS_H
#define FRAMETAIL_BATCH_LOGS_H

#include "base/lists.h"
#include "sources/loader.h"

struct log_search {
    struct column_choice column;
    /* A launch without frames is then listed, and fails to be read. Otherwise it is named and left
     * out. */
    bool is_for_gate;
    struct strings *lacks; /* gets each file that shows that a bench lacks runs */
    size_t least_depth;    /* so many levels of folders are searched whatever they hold */
};

/*
 * Add a file or a launch; the name may be @N. A folder that holds logs or launches stands for those
 * alone: the logs in the order of their names, and then the launches, oldest first. One that holds
 * none stands for the folders in it. What is passed over is named on standard error.
 */
bool logs_find(struct strings *paths, const char *name, struct log_search search,
               struct error *error);
/* A file that is empty or cannot be opened may be a log that went wrong, and counts as one. */
bool logs_proves_to_be_log(const char *path, struct column_choice column);

#endif
