/*
 * A sink that passes on a game's frames and events with nothing private in them. Each text that a
 * log can hold has a rule here for what may stay. The rest is left out, or gets a stand-in.
 */
#ifndef FRAMETAIL_SINKS_ANONYMISER_H
#define FRAMETAIL_SINKS_ANONYMISER_H

#include "base/lists.h"
#include "core/snapshot.h"
#include "sources/replay/buffer.h"

/* The code of a sentence that lists free text which stays, for the user to read. */
#define REMOVAL_KEPT "kept"

struct anonymiser;

/* For the game of a snapshot of the buffer. Both must outlive it. The path is the log's. */
struct anonymiser *anonymiser_new(const struct replay_buffer *log, const struct snapshot *game,
                                  const char *path, struct sink out);

/* Send the game's notes, before all else. Those with a key in the list count as known ones.
 * With `follows_picture`, the sink passes on each resolution and present mode that the log gives,
 * in place of one note for the frames that count. */
void anonymiser_send_notes(struct anonymiser *anonymiser, const struct strings *kept_keys,
                           bool follows_picture);

/* It passes over other notes, and events that no recording stores. */
struct sink anonymiser_sink(struct anonymiser *anonymiser);

/* Add a sentence for each kind of thing that was removed, and free it. */
void anonymiser_finish(struct anonymiser *anonymiser, struct messages *removals);

#endif
