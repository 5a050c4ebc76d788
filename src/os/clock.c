#include "os/clock.h"

int64_t clock_now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return timespec_ns(now);
}

time_t clock_date_before(int64_t age_ns)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (time_t)((timespec_ns(now) - age_ns + NS_PER_S / 2) / NS_PER_S);
}

int64_t clock_at_date_ns(struct timespec date)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    date.tv_sec = MIN(date.tv_sec, now.tv_sec + 1);
    return clock_now_ns() - (timespec_ns(now) - timespec_ns(date));
}
