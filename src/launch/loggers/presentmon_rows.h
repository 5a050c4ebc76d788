/* Choosing which of PresentMon's rows go into a launch's log. */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_ROWS_H
#define FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_ROWS_H

#include "base/text.h"

/*
 * Keep the game's rows, those of scalers, and each line that is not plainly another program's row,
 * such as the header. Whole lines are moved to the front, and the length of those kept is returned.
 */
size_t presentmon_rows_keep(char *lines, size_t length,
                            bool (*is_of_game)(const void *context, int64_t pid),
                            const void *context);

#endif
