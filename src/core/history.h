/* Past launches and logs, each with the few figures that a list of them shows. */
#ifndef FRAMETAIL_CORE_HISTORY_H
#define FRAMETAIL_CORE_HISTORY_H

#include "core/snapshot.h"

#define HISTORY_SLICES 60

enum history_state { HISTORY_UNREAD, HISTORY_READING, HISTORY_READ, HISTORY_UNREADABLE };

enum date_source {
    DATE_OF_NAME,
    DATE_OF_FILE,   /* the name has no date, so this is when it was last written */
    DATE_OF_LAUNCH, /* as the launch has stored it */
};

/* The figures are valid once it is read. Unknown is NAN. */
struct history_row {
    char *path;
    char *name;      /* the path under the listed folder, made safe to show */
    char *reason;    /* why it is unreadable, likewise; else NULL */
    unsigned number; /* the N of @N; 0 for what is not among the launches of `run` */
    bool is_launch, is_removed, is_protected;
    int64_t date_s;  /* since 1970 */
    int64_t place_s; /* what it is ordered by: the date, unless a clock went back before it */
    enum date_source date_source;
    char process[NAME_SIZE];
    enum history_state state;
    double read_share;

    double duration_s, avg_fps, low_1_fps, hitches, max_ms;
    bool is_sampled;
    enum verdict limit;
    float worst_ms[HISTORY_SLICES]; /* the longest frame in each equal part of the run */
    uint64_t hitch_slices;          /* a bit for each of those in which a hitch begins */
};

/* All zeros is an empty one. A row keeps its place, even when it is removed. */
struct history {
    struct history_row *rows;
    size_t count, capacity;
    char *folder;     /* made safe to show; NULL for the launches of `run` */
    bool is_listed;   /* every row has been found */
    int64_t listed_s; /* when that began, since 1970 */
};

/* Add an unread row. The pointer is valid until the next is added. */
struct history_row *history_add(struct history *history, const char *path, const char *name);
/* The snapshot must have frames. */
void history_row_measure(struct history_row *row, const struct snapshot *snapshot);
/* Make it unread again. */
void history_row_forget(struct history_row *row);
void history_row_refuse(struct history_row *row, const char *reason);
/* The launches before it each move up by one. */
void history_remove(struct history *history, size_t index);
void history_free(struct history *history);

/* The process, or else the last part of the name. */
const char *history_row_game(const struct history_row *row);

#endif
