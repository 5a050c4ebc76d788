/* Finding the logs that another logger writes from this same process. For the writer's thread. */
#ifndef FRAMETAIL_LAYER_TWINS_H
#define FRAMETAIL_LAYER_TWINS_H

#include <stdbool.h>

/*
 * Look for new files in the folder, and bring the markers up to date. It costs one system call
 * while the folder stays as it is, and about ten for each file that the process has open there.
 */
void twins_mark(void);
/* Whether the process has a file open there that has no marker. */
bool twins_has_unmarked(void);
/* In the child of a fork. */
void twins_forget(void);

#endif
