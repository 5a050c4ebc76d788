/* PresentMon's console program. */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_H
#define FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_H

#include "base/text.h"
#include "launch/loggers/logger.h"
#include "os/trace.h"

#define PRESENTMON_LOG_NAME "presentmon-frames.csv"

enum presentmon_job { PRESENTMON_TRACE, PRESENTMON_END_TRACE };

bool presentmon_start(struct tracer *tracer, const struct logger_install *install,
                      const char *session, enum presentmon_job job, struct error *error);
/* Add what it has said to a text, waiting at most so long for each piece. The excess is dropped. */
void presentmon_read_messages(const struct tracer *tracer, int wait_ms, char *text, size_t size);
/* How this user gets the right to trace frames. */
struct error presentmon_rights_advice(void);

#endif
