/* What a screen asks of a player or of the history, beyond the action of one key. */
#ifndef FRAMETAIL_TUI_REQUEST_H
#define FRAMETAIL_TUI_REQUEST_H

#include "base/base.h"

enum request_kind {
    REQUEST_NONE,
    REQUEST_GO_TO,     /* from_ns */
    REQUEST_CURSOR,    /* on the longest frame that ends from from_ns to to_ns */
    REQUEST_RANGE,     /* select from_ns to to_ns */
    REQUEST_SAVE,      /* the range, in the file called text */
    REQUEST_NAME_MARK, /* call the last mark text */
    REQUEST_SHIFT,     /* draw the second log later by from_ns */
};

enum history_task {
    TASK_NONE,
    TASK_LIST,    /* look for the runs again */
    TASK_REPLAY,  /* rows[0], with rows[1] over it unless that is NO_ROW */
    TASK_PROTECT, /* rows[0], or lift its protection */
    TASK_DELETE,  /* rows[0] */
};

/* Moments are on the time axis of the stream that is shown. */
struct request {
    enum request_kind kind;
    int64_t from_ns, to_ns;
    const char *text; /* valid until the next key */
    enum history_task task;
    size_t rows[2];
};

#endif
