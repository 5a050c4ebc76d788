/* Finding a game that has no log of its own. It needs /proc. */
#ifndef FRAMETAIL_SOURCES_PROBE_GAME_SEARCH_H
#define FRAMETAIL_SOURCES_PROBE_GAME_SEARCH_H

#include "core/frame.h"

/* All zeros is a search that has not begun. */
struct game_search {
    struct seen_process *seen; /* at the last look, in ascending order */
    size_t count;
    int64_t looked_ns;
    int32_t pid; /* of the game that was found, or 0 */
    char name[NAME_SIZE];
};

/* Call it often. It looks every few seconds, and needs two looks to find a game. */
void game_search_tick(struct game_search *search, bool (*may_be_game)(int32_t pid), int64_t now_ns);
/* Forget all that it has seen. */
void game_search_stop(struct game_search *search);

#endif
