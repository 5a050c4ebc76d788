/* The names of this machine's processes, for the rows that PresentMon could not name. Without an
 * administrator's rights it cannot open the compositor, nor a game that an anti-cheat guards. */
#ifndef FRAMETAIL_SOURCES_LOCAL_NAMES_H
#define FRAMETAIL_SOURCES_LOCAL_NAMES_H

#include "core/frame.h"

#define LOCAL_NAMES_KEPT 32

/* All zeros knows none. */
struct local_names {
    struct local_name {
        int64_t pid, asked_ns;
        char name[NAME_SIZE];
    } items[LOCAL_NAMES_KEPT];
    struct stream_id filled;
    bool has_looked, runs_presentmon;
};

/* Empty if it is not known. A process keeps its name after it has ended, since its rows come late.
 */
const char *local_name_of(struct local_names *names, int64_t pid, int64_t now_ns);
/* Whether a row's name is a stand-in, or has lost its letters on the way through a pipe. */
bool local_name_is_needed(const char *name);
/* A piped stream with its name, if it lacks one and PresentMon runs on this machine; else the same
 * stream. It holds until the next call. */
const struct stream_id *local_names_fill(struct local_names *names, const struct stream_id *id);
/* Windows soon gives a PID to another process, so its name must be the same too. */
bool local_process_runs(int64_t pid, const char *name);

#endif
