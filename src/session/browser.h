/* The history behind its screen. It lasts through all the sessions that the user goes through. */
#ifndef FRAMETAIL_SESSION_BROWSER_H
#define FRAMETAIL_SESSION_BROWSER_H

#include "history/reader.h"
#include "tui/request.h"
#include "tui/screens/history.h"

struct browser {
    struct history_reader reader;
    struct history_list list;
    const char *folder; /* NULL for the launches of `run` */
    const struct log_options *options;
    int64_t revised_ns;
    bool has_news;

    /* Of the present session. */
    bool is_in_charge; /* it was started from the list, or for it, and so leaves no summary */
    bool wants_demo;   /* the user has left it for that */
    bool was_quit;     /* by the user, and not by a signal */
    size_t chosen[2];  /* the rows to replay next, or NO_ROW */
};

/* Find the runs afresh. */
void browser_list(struct browser *browser);
/* Read for a moment if the list is open. True if there is more to do. */
bool browser_tick(struct browser *browser);
/* Carry out a request if it is the history's. True if the session is to end for a replay. */
bool browser_obey(struct browser *browser, const struct request *request);
void browser_free(struct browser *browser);

#endif
