/*
 * A running PresentMon. A thread copies its rows into a launch's folder, so it never waits for
 * whatever shows them.
 */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_H
#define FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_H

#include "base/text.h"
#include "launch/loggers/logger.h"
#include "os/process.h"

/* How much later than their frames the rows may come: Windows hands them over once a second. */
#define CAPTURE_DELAY_NS (1500 * NS_PER_MS)

struct capture;

/* The install must outlive it. NULL on failure. */
struct capture *capture_start(const struct logger_install *install, const char *folder,
                              struct error *error);
/* Begin to copy the rows of a game, or with NULL those of every program. */
void capture_copy(struct capture *capture, const struct process_group *game);
/* False once PresentMon has ended by itself or the log cannot be written. */
bool capture_is_well(struct capture *capture, struct error *error);
/* End the trace, and copy its last rows. False if it may have lost frames or is still running. */
bool capture_stop(struct capture *capture, struct error *error);
/* It must have been stopped. */
void capture_free(struct capture *capture);

/*
 * Keep the game's rows, those of scalers, and each line that is not plainly another program's row,
 * such as the header. Whole lines are moved to the front, and the length of those kept is returned.
 */
size_t presentmon_rows_keep(char *lines, size_t length,
                            bool (*is_of_game)(const void *context, int64_t pid),
                            const void *context);

#endif
