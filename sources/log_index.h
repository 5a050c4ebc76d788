/* The logs in a few folders, newest first, kept up to date at little cost. */
#ifndef FRAMETAIL_SOURCES_LOG_INDEX_H
#define FRAMETAIL_SOURCES_LOG_INDEX_H

#include "base/base.h"

#define LOG_INDEX_ROOTS_MAX 12
#define LOG_INDEX_RUN_FOLDERS 4 /* only the latest of `run`'s folders are looked into */

struct log_index_root {
    char *path;
    bool mangohud_names_only; /* and launches: a home folder is full of other things */
    int64_t changed_ns;
};

struct log_index_entry {
    uint64_t key; /* of the path and the inode */
    char *path;
    int64_t written_ns; /* on the calendar */
    int64_t size_bytes;
    int64_t first_bytes;   /* its size at the first scan; 0 if it came later */
    int64_t handled_bytes; /* its size when it was last read or passed over; first_bytes before */
    bool is_run_folder;
    bool is_packed; /* and so finished: while it grows, it only repeats another log */
};

/* All zeros is an empty index. */
struct log_index {
    struct log_index_root roots[LOG_INDEX_ROOTS_MAX + LOG_INDEX_RUN_FOLDERS];
    size_t own_roots, root_count; /* the run folders come after those that were given */
    struct log_index_entry *entries;
    size_t count, capacity;
    bool was_scanned;
    int64_t not_before_ns; /* scans are spaced by what they cost */
    int64_t recheck_ns;
    int64_t full_scan_ns;
};

void log_index_add_root(struct log_index *logs, const char *path, bool mangohud_names_only);

/*
 * Rescan if a folder has changed. Known files are looked at again only rarely, or when
 * `is_urgent`, which also waits for nothing. Returns whether the entries are new.
 */
bool log_index_update(struct log_index *logs, bool is_urgent);

/*
 * Look again at the few entries that are likeliest to grow: the newest, and apart from them the
 * newest of those dated ahead. Returns whether any has a size that has not been handled.
 */
bool log_index_refresh_newest(struct log_index *logs);

void log_index_free(struct log_index *logs);

#endif
