#include "core/bad_pacing.h"

/* No log gives the screen's rate, so the multiples of the cap that a screen can have are tried. */
#define REFRESH_LEAST_HZ 47
#define REFRESH_MOST_HZ 250
#define LATE_MOST_REFRESHES 3
/* A frame is on a refresh within this share of one. Scattered frames are so three times in ten. */
#define ON_REFRESH_SHARE 0.15
#define OFF_LEAST_SHARE 0.02
#define OFF_LEAST_FRAMES 10
/* Of the frames that miss the cap's time by over half a refresh. */
#define WHOLE_LEAST_SHARE 0.8
/* A frame that is off by itself changes the frame time by two refreshes. Those that come in long
 * rows change it by next to none: they are another steady rate. */
#define CHANGE_LEAST_REFRESHES 0.4

static double count_between(const struct histogram *histogram, double from_ms, double to_ms)
{
    return (double)(histogram_above(histogram, from_ms).count -
                    histogram_above(histogram, to_ms).count);
}

/* The frames that take a whole number of refreshes, from so many to so many. */
static double count_whole(const struct histogram *histogram, double refresh_ms, int first, int last)
{
    double count = 0;

    for (int refreshes = first; refreshes <= last; refreshes++)
        count += count_between(histogram, (refreshes - ON_REFRESH_SHARE) * refresh_ms,
                               (refreshes + ON_REFRESH_SHARE) * refresh_ms);
    return count;
}

struct bad_pacing bad_pacing_of(const struct histogram *histogram, const struct evidence *limit)
{
    const double frames = (double)histogram->total.count, cap_fps = limit->rate_fps;

    if (limit->verdict != VERDICT_CAPPED || !(cap_fps >= 1))
        return (struct bad_pacing){0};
    for (int due = 1; due * cap_fps <= REFRESH_MOST_HZ; due++) {
        const double refresh_ms = 1000 / (due * cap_fps);
        const double off =
            frames - count_between(histogram, (due - 0.5) * refresh_ms, (due + 0.5) * refresh_ms);

        if (due * cap_fps < REFRESH_LEAST_HZ ||
            off < MAX(OFF_LEAST_SHARE * frames, OFF_LEAST_FRAMES))
            continue;

        const double early = count_whole(histogram, refresh_ms, 1, due - 1);
        const double late = count_whole(histogram, refresh_ms, due + 1, due + LATE_MOST_REFRESHES);
        if (early + late >= WHOLE_LEAST_SHARE * off)
            return (struct bad_pacing){early / frames, late / frames, due * cap_fps};
    }
    return (struct bad_pacing){0};
}

bool bad_pacing_is_scattered(const struct bad_pacing *pacing, double variation_ms)
{
    return variation_ms * pacing->refresh_hz / 1000 >=
           CHANGE_LEAST_REFRESHES * (pacing->early_share + pacing->late_share);
}
