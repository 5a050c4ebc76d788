#include "core/run/samples.h"

#include <math.h>

/* MangoHud 0.6.8 writes whole microseconds, so under a limiter two samples can be equal. At ten
 * samples a second, this is one false freeze in three hours. */
#define MOST_CHANCE 1e-5
#define LEAST_CHANGES 3
#define LEAST_REPEATS 2
/* So many that are still not improbable come from a log whose frames all take the same time. */
#define MOST_REPEATS 20
#define UNFINISHED_LEAST_NS (250 * NS_PER_MS)
#define MEAN_OF_SAMPLES 16

/* How many frames of the repeated length the held rows could be. */
static uint64_t frames_held(const struct repeats *repeats)
{
    return MIN(repeats->held_rows, (uint64_t)(repeats->held.step_ns / repeats->interval_ns));
}

/* A freeze that was missed would pass for chance, and so hide later ones. But where values repeat
 * by chance they also come back, and a freeze does not bring that about. */
static bool is_improbable(const struct repeats *repeats)
{
    const uint64_t chances = MIN(repeats->chances, MOST_REPEATS * repeats->returns);
    const double chance = (double)(chances + 1) / (double)(chances + repeats->changes + 1);

    return repeats->changes >= LEAST_CHANGES && frames_held(repeats) >= LEAST_REPEATS &&
           pow(chance, (double)frames_held(repeats)) < MOST_CHANCE;
}

static void pass_on_as_samples(struct repeats *repeats, frame_taker *take, void *context)
{
    const struct timed_frame held = repeats->held;
    const int64_t count = (int64_t)frames_held(repeats);
    struct timed_frame row = held;

    row.end_ns -= held.step_ns;
    for (int64_t left = count; left > 0; left--) {
        row.step_ns = (held.end_ns - row.end_ns) / left;
        row.end_ns += row.step_ns;
        take(context, &row);
    }
    repeats->chances += (uint64_t)count;
    repeats->held_rows = 0;
}

/* It ended some time after the last repeat. */
static void pass_on_as_freeze(struct repeats *repeats, int64_t more_ns, frame_taker *take,
                              void *context)
{
    struct timed_frame row = repeats->held;

    row.end_ns += more_ns;
    row.step_ns += more_ns;
    row.frame.interval_ns[SERIES_PRESENTED] =
        MIN(MAX(row.step_ns, INTERVAL_MIN_NS), INTERVAL_MAX_NS);
    take(context, &row);
    repeats->held_rows = 0;
}

static void hold(struct repeats *repeats, const struct timed_frame *row, frame_taker *take,
                 void *context)
{
    const int64_t before_ns = repeats->held_rows++ > 0 ? repeats->held.step_ns : 0;

    repeats->held = *row;
    repeats->held.step_ns += before_ns;
    if (frames_held(repeats) >= MOST_REPEATS && !is_improbable(repeats))
        pass_on_as_samples(repeats, take, context);
}

SELDOM_CALLED void repeats_add(struct repeats *repeats, const struct timed_frame *row,
                               frame_taker *take, void *context)
{
    const int64_t interval_ns = row->frame.interval_ns[SERIES_PRESENTED];
    struct timed_frame passed = *row;

    ASSERT(interval_ns > 0);
    if (interval_ns == repeats->interval_ns) {
        hold(repeats, row, take, context);
        return;
    }
    if (repeats->held_rows > 0 && 10 * interval_ns >= 9 * repeats->held.step_ns) {
        /* The repeats were written while this very frame was drawn. */
        passed.step_ns += repeats->held.step_ns;
        repeats->held_rows = 0;
    } else if (repeats->held_rows > 0 && (frames_held(repeats) == 0 || is_improbable(repeats))) {
        pass_on_as_freeze(repeats, row->step_ns / 2, take, context);
        passed.step_ns -= row->step_ns / 2;
    } else if (repeats->held_rows > 0) {
        pass_on_as_samples(repeats, take, context);
    }
    repeats->changes += repeats->interval_ns > 0;
    repeats->returns += interval_ns == repeats->before_ns;
    repeats->before_ns = repeats->interval_ns;
    repeats->interval_ns = interval_ns;
    take(context, &passed);
}

void repeats_release(struct repeats *repeats, frame_taker *take, void *context)
{
    if (repeats->held_rows > 0 && frames_held(repeats) > 0 && !is_improbable(repeats))
        pass_on_as_samples(repeats, take, context);
}

SELDOM_CALLED void repeats_finish(struct repeats *repeats, frame_taker *take, void *context)
{
    if (repeats->held_rows == 0)
        return;
    if (frames_held(repeats) == 0 ? repeats->held.step_ns >= UNFINISHED_LEAST_NS
                                  : is_improbable(repeats))
        pass_on_as_freeze(repeats, 0, take, context);
    else
        pass_on_as_samples(repeats, take, context);
}

double sample_sums_frames(const struct sample_sums *sums)
{
    if (sums->open_count == 0)
        return sums->frames;
    return sums->frames +
           (double)sums->open_count * (double)sums->open_steps_ns / (double)sums->open_intervals_ns;
}

/* One sample is a poor measure of the rate around it, so the mean of several is taken. */
void sample_sums_extend(struct sample_sums *sums, const struct sample_sums *more)
{
    sums->frames += more->frames;
    sums->open_count += more->open_count;
    sums->open_intervals_ns += more->open_intervals_ns;
    sums->open_steps_ns += more->open_steps_ns;
    if (sums->open_count >= MEAN_OF_SAMPLES)
        *sums = (struct sample_sums){.frames = sample_sums_frames(sums)};
}

void sample_sums_add(struct sample_sums *sums, int64_t interval_ns, int64_t step_ns)
{
    if (10 * interval_ns >= 9 * step_ns)
        sums->frames += (double)step_ns / (double)interval_ns;
    else
        sample_sums_extend(sums, &(struct sample_sums){0, 1, interval_ns, step_ns});
}
