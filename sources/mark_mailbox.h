/*
 * The file through which "frametail mark" reaches every process of this user that follows a game.
 *
 * Lines are only appended. A request is answered or withdrawn under the file's lock, so it is never
 * both, and of the processes that follow one launch only the first stores the mark.
 * Each of Steam's sandboxes has such a file of its own, and a request from outside goes to all.
 */
#ifndef FRAMETAIL_SOURCES_MARK_MAILBOX_H
#define FRAMETAIL_SOURCES_MARK_MAILBOX_H

#include "core/cause/load.h"
#include "sources/journal_keeper.h"

/* Ask for a mark, and wait until a process has made it. The state folder must be there. */
bool mark_mailbox_ask(const char *state_folder, const char *name, char game[NAME_SIZE],
                      struct error *error);

/* What a process knows of the game that it follows. */
struct followed_game {
    const struct stream_id *id; /* NULL for none */
    int64_t silent_ns;          /* since its latest frame */
    enum game_state state;      /* as the probe saw it after that frame */
};

/* One process's side of it. Each function takes NULL, for a process that makes no marks. */
struct mark_inbox;

/* Only later requests count. Marks go to the sink, and into the keeper's journals. */
struct mark_inbox *mark_inbox_open(const char *state_folder, struct journal_keeper *keeper,
                                   struct sink sink);
/* Call it before the source is read, so that a mark follows all frames that came before it. */
void mark_inbox_read(struct mark_inbox *inbox);
/* Call it after that, unless the source is still giving old frames. */
void mark_inbox_answer(struct mark_inbox *inbox, struct followed_game game);
/* Whether an event from the source or a journal is a mark that has been passed on already. */
bool mark_inbox_is_repeat(struct mark_inbox *inbox, const struct log_event *event);
void mark_inbox_close(struct mark_inbox *inbox);

#endif
