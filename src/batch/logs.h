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
    struct strings *lost_runs; /* gets a file for each run that a bench failed to make */
};

/* Add a file or a launch, or else a folder's logs in the order of their names and its launches,
 * oldest first. The name may be @N. */
bool logs_find(struct strings *paths, const char *name, struct log_search search,
               struct error *error);

/* The same, with the folders inside a folder too. */
bool logs_find_below(struct strings *paths, const char *name, struct log_search search,
                     struct error *error);

#endif
