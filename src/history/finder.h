/* Finding the runs of a history: the launches of `run`, or the logs under a folder. */
#ifndef FRAMETAIL_HISTORY_FINDER_H
#define FRAMETAIL_HISTORY_FINDER_H

#include "core/history.h"
#include "history/launches.h"
#include "sources/loader.h"

struct history_finder {
    struct history *history;
    const char *folder;
    struct column_choice column;
    struct past_launches launches; /* of `run` */
    struct strings unvisited;      /* the next is the last */
};

/* Start a history. Without a folder it lists the launches at once. The folder must outlive it. */
void history_finder_open(struct history_finder *finder, struct history *history, const char *folder,
                         struct column_choice column);
/* Go on through the folder for a while. The history is listed once all of it is seen. */
void history_finder_work(struct history_finder *finder, int64_t until_ns);
/* It may be all zeros. */
void history_finder_close(struct history_finder *finder);

#endif
