/*
 * Staying out of the way of a game that fills the machine. Any work then takes a core from it, and
 * lengthens one frame by all of that work. So the work is cut into pieces that fall into different
 * frames.
 *
 * Priorities and a short time slice do not help: they count only among the tasks of one session or
 * control group, and none of them ends a piece that has begun. They would also pass to a game that
 * is started later.
 */
#ifndef FRAMETAIL_OS_GIVING_WAY_H
#define FRAMETAIL_OS_GIVING_WAY_H

#include "base/base.h"

/* Say how busy all cores together are beside a game on this machine; NAN without one. */
void giving_way_set_load(double load_pct);
bool giving_way_is_on(void);
/* Work that the user waits for is not cut. */
void giving_way_set_hurried(bool user_waits);
/* A place where the main thread's work may be cut. It sleeps if the piece is long enough. */
void give_way(void);

#endif
