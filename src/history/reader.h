/* Fills in a history a little at a time: first it finds the runs, and then it reads them. */
#ifndef FRAMETAIL_HISTORY_READER_H
#define FRAMETAIL_HISTORY_READER_H

#include "history/finder.h"
#include "history/log_figures.h"
#include "os/thread.h"

/* More logs are open than threads read, so that a huge one does not hold up the rows beside it. */
#define HISTORY_SPARE_READINGS 3

struct history_reading {
    size_t row;
    struct log_figures log;
    bool is_in_use;
    bool is_taken; /* by a thread */
};

struct history_reader {
    struct history history;
    struct history_finder finder;
    struct log_options options;
    struct history_reading readings[THREADS_MAX + HISTORY_SPARE_READINGS];
    size_t turn;
    size_t first_unread; /* no row before this one is unread */
};

/* Without a folder it lists the launches of `run`. The folder must outlive it. */
void history_reader_open(struct history_reader *reader, const char *folder,
                         const struct log_options *options);

struct history_work {
    const size_t *wanted; /* rows to read before any other */
    size_t wanted_count;
    int64_t until_ns;
    bool uses_all_cores;
};

/* Find runs, or once all are found, read them. False when nothing was left to do.
 * No thread is running when it returns. */
bool history_reader_work(struct history_reader *reader, struct history_work work);
/* Have a row read again. */
void history_reader_forget(struct history_reader *reader, size_t row);
/* Delete a launch's logs. False if there is more to say than that it is gone. */
bool history_reader_delete(struct history_reader *reader, size_t row, struct error *error);
/* It may be all zeros. */
void history_reader_close(struct history_reader *reader);

#endif
