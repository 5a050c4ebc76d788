/* A launch's journal: its notes, causes, loads and marks, each tied to a row of one of its logs. */
#ifndef FRAMETAIL_SOURCES_JOURNAL_H
#define FRAMETAIL_SOURCES_JOURNAL_H

#include "core/metadata.h"
#include "sources/decode/decoder.h"

/* How far a log has been read. The check tells it from other logs, and from one that it replaced.
 */
struct journal_place {
    uint64_t row;
    uint32_t check;
};

/* Follows one log's frames, and gives back what the journal held for each. */
struct journal_reader;

/* With `must_be_closed`, a launch that was begun and not closed gets a doubt. */
struct journal_reader *journal_reader_open(const char *folder, const char *log_path,
                                           bool must_be_closed);
/* Call it after each frame has been passed on. The events that follow the frame go to the sink. */
void journal_reader_add(struct journal_reader *reader, const struct stream_id *id,
                        const struct frame *frame, const struct sink *sink);
/* Before the first frame: look out for causes that another process adds, if the launch is open. */
void journal_reader_follow(struct journal_reader *reader, const char *folder);
/* Pass on the causes that have been added for the frames so far. */
void journal_reader_catch_up(struct journal_reader *reader, const char *origin,
                             const struct sink *sink);
bool journal_reader_is_following(const struct journal_reader *reader);
void journal_reader_stop_following(struct journal_reader *reader);
struct journal_place journal_reader_place(const struct journal_reader *reader);
void journal_reader_close(struct journal_reader *reader);

/* A descriptor to add to it, or -1. Any number of processes may have one. */
int journal_open(const char *folder);
/* Add one line in one write, so that it is never mixed with another process's. */
bool journal_add(int fd, struct journal_place place, const struct log_event *event);
/* Begin it with the launch's notes. After a failure, errno says why. */
bool journal_begin(const char *folder, const struct metadata *notes);
/* Say that the launch has ended, and that all is stored. */
void journal_close(const char *folder);
/* Take that back, since more frames have come. */
void journal_reopen(const char *folder);
/* Whether the launch has begun, and has not been closed. */
bool journal_is_open(const char *folder);
/* A launch's helper closes it a moment after the game has ended. Give it that moment. */
void journal_await_closing(const char *folder);
/* Pass on the --skip and --until that the launch was made with, if it had any. */
void journal_send_limits(const char *folder, struct sink sink);

/* A decoder that is ready for the lines of events, as a recording has them. */
struct decoder *journal_new_decoder(struct sink sink);

#endif
