/* A running PresentMon. A thread hands its rows to whatever stores them, so it never waits for
 * whatever shows them. */
#ifndef FRAMETAIL_LAUNCH_CAPTURE_CAPTURE_H
#define FRAMETAIL_LAUNCH_CAPTURE_CAPTURE_H

#include "base/text.h"
#include "core/sink.h"
#include "launch/loggers/logger.h"

/* How much later than their frames the rows may come: Windows hands them over once a second. */
#define CAPTURE_DELAY_NS (1500 * NS_PER_MS)

/* That thread calls it with whole lines, and with none after a quiet second, until it fails. */
struct row_keeper {
    void *context;
    bool (*keep)(void *context, struct span lines, struct error *error);
};

/* All zeros has not been started. */
struct capture {
    struct running_capture *running; /* NULL once it has been stopped */
    int64_t front_pid;
    bool has_failed, is_doubtful;
    struct error failure; /* PresentMon has ended by itself, or the rows cannot be kept */
    struct error doubt;   /* at the stop: it may have lost frames, or is still running */
};

/* The install must outlive it. */
bool capture_start(struct capture *capture, const struct logger_install *install,
                   struct error *error);
/* Hand the rows to a keeper, if that has not begun, and see whether all is well. The sink is told
 * which window is in front. */
void capture_tick(struct capture *capture, struct row_keeper keeper, const struct sink *sink);
/* End the trace, and hand on its last rows. It does nothing to one that is not running. */
void capture_stop(struct capture *capture);

#endif
