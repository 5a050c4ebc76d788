/* What a dashboard that looks for games tells someone who has none on show. */
#ifndef FRAMETAIL_SESSION_GUIDANCE_H
#define FRAMETAIL_SESSION_GUIDANCE_H

#include "core/input_status.h"
#include "output/format.h"
#include "sources/probe/game_search.h"

/* All zeros has nothing to say yet. */
struct guidance {
    bool has_diagnosis;
    struct strings loggers;
    struct sentence next_step, unlogged_game;
    struct game_search search;
};

/* Find out which loggers are ready, if that has not been done. */
void guidance_diagnose(struct guidance *guidance);
/* While `is_idle`, look for a game that has no log. */
void guidance_search(struct guidance *guidance, bool is_idle, int64_t now_ns);
void guidance_put(const struct guidance *guidance, struct input_status *status);
void guidance_free(struct guidance *guidance);

#endif
