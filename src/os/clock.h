/* The clock that live sources and the event loop go by, and the calendar. */
#ifndef FRAMETAIL_OS_CLOCK_H
#define FRAMETAIL_OS_CLOCK_H

#include <time.h>

#include "base/base.h"

/* Monotonic. */
int64_t clock_now_ns(void);
/* The time that this thread has run. */
int64_t clock_thread_ns(void);
void clock_sleep(int64_t length_ns);
/* The date on the calendar so long ago. */
time_t clock_date_before(int64_t age_ns);
/* What clock_now_ns read at a moment on the calendar, such as a file's date. */
int64_t clock_at_date_ns(int64_t date_ns);
/* A date in the local time zone. False if it cannot be written as one. */
bool clock_local_date(time_t date, struct tm *local);
/* The date at which a clock in the local time zone read so many seconds since 1970; else 0. */
int64_t clock_date_of_wall(int64_t wall_s);

/* The present moment as ISO 8601 has it, with the local time zone; empty if there is none. */
void clock_write_now(char *out, size_t size);

#endif
