/*
 * A running PresentMon. A thread copies its rows into a launch's folder, so it never waits for
 * whatever shows them.
 */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_CAPTURE_H
#define FRAMETAIL_LAUNCH_LOGGERS_CAPTURE_H

#include "launch/loggers/presentmon_install.h"
#include "os/process.h"

/* How much later than their frames the rows may come: Windows hands them over once a second. */
#define CAPTURE_DELAY_NS (1500 * NS_PER_MS)

struct capture;

/* The install must outlive it. NULL on failure. */
struct capture *capture_start(const struct presentmon_install *install, const char *folder,
                              struct error *error);
/* Begin to copy the rows of a game, or with NULL those of every program. */
void capture_copy(struct capture *capture, const struct process_group *game);
/* False once PresentMon has ended by itself or the log cannot be written. */
bool capture_is_well(struct capture *capture, struct error *error);
/* End the trace, and copy its last rows. False if it may have lost frames or is still running. */
bool capture_stop(struct capture *capture, struct error *error);
/* It must have been stopped. */
void capture_free(struct capture *capture);

#endif
