#include "core/sensors.h"

#include <math.h>
#include <stdlib.h>

#define FULL_LOAD_PCT 90
#define SETTLING_SECONDS 5
#define THROTTLED_CLOCK_SHARE 0.95
#define THROTTLED_RISE_C 3

static void second_add(struct open_second *second, const struct frame *frame, uint32_t known,
                       int64_t step_ns)
{
#pragma GCC unroll 3
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        second->interval_sum_ns[kind] += frame->interval_ns[kind];
        second->frames[kind] += frame->interval_ns[kind] > 0;
    }
    second->length_ns += step_ns;
    for (; known != 0; known &= known - 1) {
        const int kind = __builtin_ctz(known);
        const int32_t size = abs(frame->thousandths[kind]);
        struct reading_sum *sum = &second->readings[kind];
        sum->thousandths += size;
        sum->count++;
        sum->most = MAX(sum->most, size);
    }
}

static struct trend_point point_of(const struct open_second *second)
{
    const struct reading_sum *busy = &second->readings[VALUE_GPU_BUSY_MS];
    struct trend_point point = {.gpu_busy_pct = NAN};

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        point.fps[kind] =
            second->frames[kind] > 0
                ? (float)(second->frames[kind] / ns_to_s(second->interval_sum_ns[kind]))
                : NAN;
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++) {
        const struct reading_sum *sum = &second->readings[kind];
        point.values[kind] =
            sum->count > 0 ? (float)((double)sum->thousandths / 1000 / sum->count) : NAN;
    }
    if (busy->count > 0 && second->length_ns > 0)
        point.gpu_busy_pct =
            (float)fmin((double)busy->thousandths / 10 / ns_to_ms(second->length_ns), 100);
    return point;
}

/* Compare the latest seconds of full load with the first ones. */
static void watch_clock(struct sensors *sensors, const struct trend_point *point, int64_t end_ns)
{
    const double clock_mhz = point->values[VALUE_GPU_CLOCK_MHZ];
    const double temp_c = point->values[VALUE_GPU_TEMP_C];

    if (!(fmaxf(point->gpu_busy_pct, point->values[VALUE_GPU_LOAD_PCT]) >= FULL_LOAD_PCT) ||
        isnan(clock_mhz + temp_c))
        return;
    sensors->loaded_seconds++;
    const double weight = 1 / (double)MIN(sensors->loaded_seconds, SETTLING_SECONDS);
    sensors->lately.clock_mhz += (clock_mhz - sensors->lately.clock_mhz) * weight;
    sensors->lately.temp_c += (temp_c - sensors->lately.temp_c) * weight;
    if (sensors->loaded_seconds <= SETTLING_SECONDS)
        sensors->at_first = sensors->lately;
    if (sensors->lately.clock_mhz < THROTTLED_CLOCK_SHARE * sensors->at_first.clock_mhz &&
        sensors->lately.temp_c >= sensors->at_first.temp_c + THROTTLED_RISE_C)
        sensors->clock_fell_ns = end_ns;
}

SELDOM_CALLED static void close_second(struct sensors *sensors)
{
    const struct trend_point point = point_of(&sensors->open);

    sensors->points[sensors->seconds++ % TREND_SECONDS] = point;
    watch_clock(sensors, &point, sensors->open_until_ns);
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++) {
        struct reading_total *total = &sensors->totals[kind];
        total->thousandths += (double)sensors->open.readings[kind].thousandths;
        total->count += sensors->open.readings[kind].count;
        total->most = MAX(total->most, sensors->open.readings[kind].most);
    }
    sensors->open = (struct open_second){0};
}

void sensors_add(struct sensors *sensors, const struct frame *frame, uint32_t known, int64_t end_ns,
                 int64_t step_ns)
{
    if (sensors->timeline != NULL)
        reading_timeline_add(sensors->timeline, frame, known, end_ns);
    if (sensors->open_until_ns == 0)
        sensors->open_until_ns = end_ns + NS_PER_S;
    if (end_ns > sensors->open_until_ns) {
        /* Seconds that lie wholly inside this frame show this frame. */
        const int64_t inside = (end_ns - sensors->open_until_ns - 1) / NS_PER_S;
        struct open_second alone = {0};
        close_second(sensors);
        second_add(&alone, frame, known, step_ns);
        for (int64_t i = 0; i < MIN(inside, TREND_SECONDS); i++)
            sensors->points[sensors->seconds++ % TREND_SECONDS] = point_of(&alone);
        sensors->open_until_ns += (inside + 1) * NS_PER_S;
    }
    second_add(&sensors->open, frame, known, step_ns);
}

double sensors_mean(const struct sensors *sensors, enum value_kind kind)
{
    const struct reading_sum *open = &sensors->open.readings[kind];
    const uint64_t count = sensors->totals[kind].count + open->count;

    return count > 0 ? (sensors->totals[kind].thousandths + (double)open->thousandths) / 1000 /
                           (double)count
                     : NAN;
}

double sensors_max(const struct sensors *sensors, enum value_kind kind)
{
    const struct reading_sum *open = &sensors->open.readings[kind];

    return sensors->totals[kind].count + open->count > 0
               ? MAX(sensors->totals[kind].most, open->most) / 1000.0
               : NAN;
}

const struct trend_point *sensors_point(const struct sensors *sensors, size_t age)
{
    if (age >= MIN(sensors->seconds, TREND_SECONDS))
        return NULL;
    return &sensors->points[(sensors->seconds - 1 - age) % TREND_SECONDS];
}
