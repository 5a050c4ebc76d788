/* Why the last game was started without logging, kept outside the state folder for `doctor`. */
#ifndef FRAMETAIL_LAUNCH_UNLOGGED_H
#define FRAMETAIL_LAUNCH_UNLOGGED_H

#include "base/base.h"

struct unlogged_launch {
    int64_t date_s; /* since 1970; 0 if there is no such launch */
    char reason[sizeof(struct error)];
};

void unlogged_remember(const struct error *reason);
/* A later launch has been logged. */
void unlogged_forget(void);
struct unlogged_launch unlogged_recall(void);

#endif
