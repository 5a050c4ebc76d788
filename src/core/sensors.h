/* Readings that ride along with frames: their trend by the second, and throttling. */
#ifndef FRAMETAIL_CORE_SENSORS_H
#define FRAMETAIL_CORE_SENSORS_H

#include "core/frame.h"
#include "core/reading_timeline.h"
#include "core/readings.h"

#define TREND_SECONDS 600

/* Means over one second; NAN where there was no reading. */
struct trend_point {
    float fps[SERIES_COUNT];
    float values[VALUE_COUNT];
    float gpu_busy_pct;
};

struct open_second {
    int64_t interval_sum_ns[SERIES_COUNT];
    uint32_t frames[SERIES_COUNT];
    int64_t length_ns;
    struct readings readings;
};

/* The GPU's clock and temperature over some seconds of full load. */
struct loaded_state {
    double clock_mhz, temp_c;
};

/* All zeros has seen nothing. */
struct sensors {
    bool keeps_trend; /* without it, the points have only what tells of throttling */
    struct open_second open;
    int64_t open_until_ns;
    uint64_t seconds;
    struct trend_point points[TREND_SECONDS];
    uint64_t loaded_seconds;
    struct loaded_state at_first, lately;
    int64_t clock_fell_ns; /* the last time that the clock was down and the heat up; 0 for never */
    struct reading_timeline *timeline; /* its stream's; NULL unless the whole run is kept */
};

void sensors_add(struct sensors *sensors, const struct timed_frame *row);

/* The last whole second for age 0, and so on back; NULL past those kept. */
const struct trend_point *sensors_point(const struct sensors *sensors, size_t age);

#endif
