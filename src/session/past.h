/* Going back in a live view, while frames are still counted. */
#ifndef FRAMETAIL_SESSION_PAST_H
#define FRAMETAIL_SESSION_PAST_H

#include <event2/event.h>

#include "core/input_status.h"
#include "tui/keys.h"
#include "tui/request.h"

struct past;

/* The live monitor must not have had a frame. */
struct past *past_new(struct monitor *live, struct event_base *base);
/* It must get all that the live monitor gets. */
struct sink past_sink(struct past *past);
/* Forget everything, as the live monitor just has. */
void past_reset(struct past *past);
void past_tick(struct past *past, int64_t now_ns);

/* Either of these may leave the live view, or return to it. */
void past_act(struct past *past, enum action action, struct display_options display);
void past_obey(struct past *past, const struct request *request, struct display_options display);

/* The monitor that is to be shown: the live one, or one that is at an earlier moment. */
struct monitor *past_shown(const struct past *past);
/* NULL while the view is live. */
const struct playback *past_playback(const struct past *past);
/* A monitor that lists every hitch that can be gone back to. */
const struct monitor *past_whole(const struct past *past);
void past_free(struct past *past);

#endif
