/* Readings that ride along with frames: their trend by the second, throttling, and stale ones. */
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

#define GPU_SENSORS                                                                  \
    (1U << VALUE_GPU_LOAD_PCT | 1U << VALUE_GPU_TEMP_C | 1U << VALUE_GPU_CLOCK_MHZ | \
     1U << VALUE_VRAM_CLOCK_MHZ | 1U << VALUE_GPU_POWER_W | 1U << VALUE_VRAM_USED_GIB)

/* By then, readings that stand still while others move are stale. */
#define STILL_MOST_S 60

/* A logger that stops polling the GPU repeats its last readings, as a hidden mangoapp does. All
 * zeros has seen nothing. */
struct stillness {
    struct frame seen; /* at the last look */
    int64_t seen_ns, due_ns;
    int64_t since_ns; /* the start of the first row that was seen with its GPU readings */
    int64_t length_ns;
    bool has_moved;         /* the readings were different before that */
    bool have_others_moved; /* meanwhile, which shows that the logger was polling */
    uint32_t stale;         /* a bit for each reading that is not to be believed */
};

/* Look at a row as it was logged, once `due_ns` has come. True if it shows that the readings since
 * `since_ns` were stale. */
bool stillness_look(struct stillness *stillness, const struct frame *frame, int64_t start_ns,
                    int64_t end_ns);
/* Whether the readings since `since_ns` may yet prove stale. */
bool stillness_is_suspect(const struct stillness *stillness);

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
/* Take back the readings with these bits, from a moment on. */
void sensors_forget(struct sensors *sensors, uint32_t kinds, int64_t since_ns);

/* The last whole second for age 0, and so on back; NULL past those kept. */
const struct trend_point *sensors_point(const struct sensors *sensors, size_t age);

#endif
