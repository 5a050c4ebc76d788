#include "core/sensors.h"

#include <math.h>

#define FULL_LOAD_PCT 90
#define SETTLING_SECONDS 5
#define THROTTLED_CLOCK_SHARE 0.95
#define THROTTLED_RISE_C 3
#define THROTTLING_READINGS                                                           \
    (1U << VALUE_GPU_BUSY_MS | 1U << VALUE_GPU_LOAD_PCT | 1U << VALUE_GPU_CLOCK_MHZ | \
     1U << VALUE_GPU_TEMP_C)
/* In the FrameView runs a load alone stands at 99% for 30 s. Three readings together stand for at
 * most 3 s there, and for 4.4 s in a MangoHud log of an idle GPU. */
#define STALE_AFTER_STILL_NS (8 * NS_PER_S)
/* A full GPU at its power limit may have nothing that moves but its temperature. */
#define FULL_STALE_AFTER_NS (STILL_MOST_S * NS_PER_S)
#define STALE_LEAST_READINGS 3
#define LOOK_EVERY_NS (200 * NS_PER_MS) /* MangoHud polls every 500 ms */

/* A bit for each sensor that reads differently in two frames. */
static uint32_t changed_sensors(const struct frame *frame, const struct frame *other)
{
    uint32_t changed = frame->known ^ other->known;

    for (enum value_kind kind = VALUE_FIRST_SENSOR; kind < VALUE_LOGGED_COUNT; kind++)
        changed |= (uint32_t)(frame->thousandths[kind] != other->thousandths[kind]) << kind;
    return changed & ~READINGS_OF_FRAME;
}

bool stillness_is_suspect(const struct stillness *stillness)
{
    return stillness->stale == 0 && stillness->have_others_moved &&
           __builtin_popcount(stillness->seen.known & GPU_SENSORS) >= STALE_LEAST_READINGS;
}

bool stillness_look(struct stillness *stillness, const struct frame *frame, int64_t start_ns,
                    int64_t end_ns)
{
    const uint32_t changed = changed_sensors(frame, &stillness->seen);

    if (changed & GPU_SENSORS)
        *stillness = (struct stillness){.since_ns = start_ns,
                                        .seen_ns = start_ns,
                                        .has_moved = (stillness->seen.known & GPU_SENSORS) != 0};
    else if (changed != 0)
        stillness->have_others_moved = true;
    /* However long a frame is, it has only one reading. */
    stillness->length_ns += MIN(end_ns - stillness->seen_ns, NS_PER_S);
    stillness->seen = *frame;
    stillness->seen_ns = end_ns;
    stillness->due_ns = end_ns + LOOK_EVERY_NS;

    const bool may_be_steady =
        stillness->has_moved && frame_value(frame, VALUE_GPU_LOAD_PCT) >= FULL_LOAD_PCT;
    if (stillness->length_ns < (may_be_steady ? FULL_STALE_AFTER_NS : STALE_AFTER_STILL_NS) ||
        !stillness_is_suspect(stillness))
        return false;
    stillness->stale = frame->known & GPU_SENSORS;
    return true;
}

/* For the rates of the trend. */
static void count_frames(struct open_second *second, const struct frame *frame)
{
#pragma GCC unroll 3
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        second->interval_sum_ns[kind] += frame->interval_ns[kind];
        second->frames[kind] += frame->interval_ns[kind] > 0;
    }
}

static void second_add(struct open_second *second, const struct frame *frame, uint32_t known,
                       int64_t step_ns)
{
    second->length_ns += step_ns;
    readings_add(&second->readings, frame, known, step_ns);
}

static struct trend_point point_of(const struct open_second *second)
{
    const struct reading_total busy = readings_total(&second->readings, VALUE_GPU_BUSY_MS);
    struct trend_point point = {.gpu_busy_pct = NAN};

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        point.fps[kind] =
            second->frames[kind] > 0
                ? (float)(second->frames[kind] / ns_to_s(second->interval_sum_ns[kind]))
                : NAN;
    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        point.values[kind] = (float)readings_mean(&second->readings, kind);
    if (busy.weight > 0 && second->length_ns > 0)
        point.gpu_busy_pct = (float)fmin(busy.thousandths / 10 / ns_to_ms(second->length_ns), 100);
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

static void close_second(struct sensors *sensors)
{
    const struct trend_point point = point_of(&sensors->open);

    sensors->points[sensors->seconds++ % TREND_SECONDS] = point;
    watch_clock(sensors, &point, sensors->open_until_ns);
    sensors->open = (struct open_second){0};
}

/* Seconds that lie wholly inside a frame show that frame. */
SELDOM_CALLED static void close_seconds_before(struct sensors *sensors,
                                               const struct timed_frame *row, uint32_t known)
{
    const int64_t inside = (row->end_ns - sensors->open_until_ns - 1) / NS_PER_S;

    close_second(sensors);
    sensors->open_until_ns += (inside + 1) * NS_PER_S;
    if (inside == 0)
        return;

    struct open_second alone = {0};
    count_frames(&alone, &row->frame);
    second_add(&alone, &row->frame, known, row->step_ns);
    for (int64_t i = 0; i < MIN(inside, TREND_SECONDS); i++)
        sensors->points[sensors->seconds++ % TREND_SECONDS] = point_of(&alone);
}

void sensors_add(struct sensors *sensors, const struct timed_frame *row)
{
    const struct frame *frame = &row->frame;
    const int64_t end_ns = row->end_ns, step_ns = row->step_ns;
    const uint32_t known = sensors->keeps_trend ? frame->known : frame->known & THROTTLING_READINGS;

    if (sensors->timeline != NULL)
        reading_timeline_add(sensors->timeline, row);
    if (!sensors->keeps_trend && !frame_has(frame, VALUE_GPU_CLOCK_MHZ))
        return;
    if (sensors->open_until_ns == 0)
        sensors->open_until_ns = end_ns + NS_PER_S;
    if (end_ns > sensors->open_until_ns)
        close_seconds_before(sensors, row, known);
    if (sensors->keeps_trend)
        count_frames(&sensors->open, frame);
    second_add(&sensors->open, frame, known, step_ns);
}

void sensors_forget(struct sensors *sensors, uint32_t kinds, int64_t since_ns)
{
    const uint64_t seconds = (uint64_t)(MAX(sensors->open_until_ns - since_ns, 0) / NS_PER_S);

    readings_forget(&sensors->open.readings, kinds);
    if (sensors->timeline != NULL)
        reading_timeline_forget(sensors->timeline, kinds, since_ns);
    for (uint64_t age = 0; age + 1 < seconds && age < MIN(sensors->seconds, TREND_SECONDS); age++)
        for (uint32_t left = kinds; left != 0; left &= left - 1)
            sensors->points[(sensors->seconds - 1 - age) % TREND_SECONDS]
                .values[__builtin_ctz(left)] = NAN;
}

const struct trend_point *sensors_point(const struct sensors *sensors, size_t age)
{
    if (age >= MIN(sensors->seconds, TREND_SECONDS))
        return NULL;
    return &sensors->points[(sensors->seconds - 1 - age) % TREND_SECONDS];
}
