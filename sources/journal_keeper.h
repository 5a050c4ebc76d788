/* For a live source: gives back what the journals of its launches hold, and adds to them. */
#ifndef FRAMETAIL_SOURCES_JOURNAL_KEEPER_H
#define FRAMETAIL_SOURCES_JOURNAL_KEEPER_H

#include "sources/source.h"

struct journal_keeper;

/* What was kept earlier goes to the sink, as the frames that it belongs to come by. With
 * `follows_causes`, so do the causes that another process keeps from now on. */
struct journal_keeper *journal_keeper_new(struct sink sink, bool follows_causes);
/* Show it every frame of the source, old or new, after the frame has been passed on. */
void journal_keeper_add_frame(struct journal_keeper *keeper, const struct source *source,
                              const struct stream_id *id, const struct frame *frame);
/* Keep a mark, cause or load, if it is of a launch's log. Only one process at a time keeps the
 * causes and loads of a launch. False for a cause that is to be dropped, since the other process's
 * holds. */
bool journal_keeper_add_event(struct journal_keeper *keeper, const struct log_event *event);
/* The folder of the launch that a log belongs to, or NULL. */
const char *journal_keeper_launch_of(const struct journal_keeper *keeper, const char *origin);
/* Keep a mark of such a log, and say whether it was written. */
bool journal_keeper_add_mark(struct journal_keeper *keeper, const struct log_event *mark);
/* Call it after the source was read. */
void journal_keeper_catch_up(struct journal_keeper *keeper);
/* Close the files of a launch that has ended, so that it can be removed. */
void journal_keeper_leave(struct journal_keeper *keeper, const char *folder);
/* Whether another process probes the game of the latest frame, and its causes are passed on. */
bool journal_keeper_is_given_causes(const struct journal_keeper *keeper);

void journal_keeper_free(struct journal_keeper *keeper);

#endif
