/* What keys and clicks do to a player: in a replay, and in the past of a live view. */
#ifndef FRAMETAIL_SESSION_CONTROLS_H
#define FRAMETAIL_SESSION_CONTROLS_H

#include <event2/event.h>

#include "sources/replay/player.h"
#include "tui/keys.h"
#include "tui/request.h"

/* Of the seeks between two ticks the first is made at once, and the rest are added up into one. */
struct seeking {
    bool has_begun, is_waiting;
    int64_t target_ns;
};

/* All but the tick need a log that has been loaded. */
struct controls {
    struct player player;
    struct event_base *base; /* for saving a range */
    struct seeking seeking;
    struct range range;
};

void controls_tick(struct controls *controls, int64_t now_ns);
/* Bring the player up to the present, before something else is done to it. */
void controls_catch_up(struct controls *controls);
void controls_finish_seeking(struct controls *controls);
void controls_act(struct controls *controls, enum action action, struct display_options display);
void controls_obey(struct controls *controls, const struct request *request,
                   struct display_options display);
/* Take away the range and the cursor. */
void controls_clear(struct controls *controls);

#endif
