#include "os/clock.h"

#include <stdlib.h>

#include "base/text.h"

static int64_t read_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t clock_now_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

int64_t clock_thread_ns(void)
{
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

void clock_sleep(int64_t length_ns)
{
    nanosleep(&(struct timespec){.tv_sec = length_ns / NS_PER_S, .tv_nsec = length_ns % NS_PER_S},
              NULL);
}

time_t clock_date_before(int64_t age_ns)
{
    return (time_t)((read_ns(CLOCK_REALTIME) - age_ns + NS_PER_S / 2) / NS_PER_S);
}

int64_t clock_at_date_ns(int64_t date_ns)
{
    const int64_t today_ns = read_ns(CLOCK_REALTIME);

    return clock_now_ns() - (today_ns - MIN(date_ns, today_ns + NS_PER_S));
}

bool clock_local_date(time_t date, struct tm *local)
{
    return localtime_r(&date, local) != NULL;
}

int64_t clock_date_of_wall(int64_t wall_s)
{
    struct tm wall;

    if (gmtime_r(&(time_t){(time_t)wall_s}, &wall) == NULL)
        return 0;
    wall.tm_isdst = -1;

    const time_t date = mktime(&wall);
    return MAX(date, 0);
}

/* On Windows, strftime gives a zone's name for "%z". */
void clock_write_now(char *out, size_t size)
{
    const time_t now = clock_date_before(0);
    struct tm local, universal;

    if (!clock_local_date(now, &local) || gmtime_r(&now, &universal) == NULL ||
        strftime(out, size, "%Y-%m-%dT%H:%M:%S", &local) == 0) {
        out[0] = '\0';
        return;
    }
    const int days = local.tm_year != universal.tm_year ? local.tm_year - universal.tm_year
                                                        : local.tm_yday - universal.tm_yday;
    const int minutes =
        (days * 24 + local.tm_hour - universal.tm_hour) * 60 + local.tm_min - universal.tm_min;
    text_append(out, size, "%c%02d%02d", minutes < 0 ? '-' : '+', abs(minutes) / 60,
                abs(minutes) % 60);
}
