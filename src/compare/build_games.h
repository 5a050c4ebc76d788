/* Which runs of a build are repeats of one test, and which belong to series of their own. */
#ifndef FRAMETAIL_COMPARE_BUILD_GAMES_H
#define FRAMETAIL_COMPARE_BUILD_GAMES_H

#include "compare/builds.h"

/*
 * Give each run its game. Runs of different programs are different games. So are runs of one
 * program whose paths differ in the same names from build to build, unless those names differ only
 * in numbers and the runs are about as fast.
 */
void build_games_name(struct builds *builds);

#endif
