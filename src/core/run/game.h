/* Which of a log's programs is the game, which others could be, and which is presenting now. */
#ifndef FRAMETAIL_CORE_RUN_GAME_H
#define FRAMETAIL_CORE_RUN_GAME_H

#include "core/run/stream.h"

/*
 * Each function here speaks of a program by the stream that leads its run, and gives NULL for none.
 *
 * The game is the wanted program that presented longest. If one presented mostly beside another
 * that began before it, it is the busier. Compositors, launchers and the like come after all
 * others, and old logs last.
 */
const struct stream *game_of(const struct streams *streams);

/* Another program, or another copy of the game, that could be what the user meant. */
struct rival {
    const struct stream *stream;
    bool is_beside; /* so that the two cannot both be right; otherwise they are, if they agree */
};

/* `is_live` says that rows came as they were made. Returns how many there are. */
size_t game_rivals(const struct streams *streams, const struct stream *game, bool is_live,
                   struct rival rivals[STREAMS_MAX]);

/* Whether a run is long and busy enough to be a game's. */
bool game_could_be(const struct stream *stream);

/* The busiest scaler or frame generator that presented beside the game. */
const struct stream *game_scaler(const struct streams *streams, const struct stream *game);

/* Which run a live view shows. All zeros has chosen none. */
struct following {
    uint64_t run_key;
    uint64_t paused_key; /* the one that was followed until it stopped, at paused_ns */
    int64_t paused_ns;
    int64_t front_pid; /* of the window that has the keyboard; 0 if that is not known */
    bool is_live;      /* rows come as they are made, so the time of their arrival tells */
};

/* Stay with a program while it presents, and go back to it if it only stalled. */
void following_update(struct following *following, const struct streams *streams, int64_t now_ns);

#endif
