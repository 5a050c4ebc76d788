#include "core/limit/hold.h"

#include <math.h>

#define STILL_SHARE 0.0002
#define ON_MARK_SHARE 0.0015
#define PAIR_SHARE 0.0004
#define MEMBER_SHARE 0.02 /* a stretch this close to a held rate belongs to it */
#define FLAT_SPREAD 0.002
#define JITTER_MOST_SPREAD 0.1
#define JITTER_FRAMES_S 4
#define LONE_SPREAD 0.05
#define STILL_LEAST_STRETCHES 3
/* A limiter that sleeps wakes a little late for every frame. */
#define OVERSLEEP_MOST_MS 0.25
#define OVERSLEEP_MOST_SHARE 0.015

/* A rate that games are often capped at. The most usual ones get more leeway. */
struct mark_rate {
    double fps;
    bool is_likely;
};

static const struct mark_rate usual_caps[] = {
    {.fps = 24},
    {.fps = 30, .is_likely = true},
    {.fps = 40},
    {.fps = 45},
    {.fps = 48},
    {.fps = 50},
    {.fps = 72},
    {.fps = 60, .is_likely = true},
    {.fps = 75},
    {.fps = 90},
    {.fps = 120, .is_likely = true},
    {.fps = 100},
    {.fps = 165},
    {.fps = 144, .is_likely = true},
    {.fps = 180},
    {.fps = 360},
    {.fps = 240, .is_likely = true},
};

static const struct hold no_hold = {GRIP_NONE, NAN};

static bool is_within(double fps, double of_fps, double share)
{
    return fabs(fps - of_fps) <= share * of_fps;
}

static bool belongs(const struct pace *pace, double fps)
{
    return is_within(pace->rate_fps, fps, MEMBER_SHARE + pace->error_share);
}

static bool is_near(double fps, double error_share, struct mark_rate mark)
{
    const double short_share = 1 - fps / mark.fps;
    const double late_share = fmin(OVERSLEEP_MOST_MS * mark.fps / 1000, OVERSLEEP_MOST_SHARE);

    if (!mark.is_likely)
        return is_within(fps, mark.fps, 0.002);
    return short_share >= -0.005 - error_share &&
           short_share <= fmax(late_share, 0.005) + error_share;
}

/* The given cap if the stretch is close to it, else the closest usual one. */
static struct mark_rate mark_for(const struct pace *pace, double cap_fps)
{
    struct mark_rate closest = usual_caps[0];

    if (cap_fps > 0 && belongs(pace, cap_fps))
        return (struct mark_rate){.fps = cap_fps, .is_likely = true};
    for (size_t i = 1; i < COUNT_OF(usual_caps); i++)
        if (fabs(usual_caps[i].fps - pace->rate_fps) < fabs(closest.fps - pace->rate_fps))
            closest = usual_caps[i];
    return closest;
}

/* Over half of the stretches are near the mark. */
static struct hold hold_near(const struct pace *paces, size_t count, struct mark_rate mark)
{
    double sum_fps = 0;
    size_t near = 0;

    for (size_t i = 0; i < count; i++) {
        const struct pace *pace = &paces[i];
        /* Some limiters make up for a long frame with short ones. */
        const double fps = fabs(pace->mean_fps - mark.fps) < fabs(pace->rate_fps - mark.fps)
                               ? pace->mean_fps
                               : pace->rate_fps;

        if (is_near(fps, pace->error_share, mark) && (count > 1 || pace->spread <= LONE_SPREAD)) {
            sum_fps += fps;
            near++;
        }
    }
    if (near * 2 <= count)
        return no_hold;
    const double fps = sum_fps / (double)near;
    if (count == 1 || !is_within(fps, mark.fps, mark.is_likely ? ON_MARK_SHARE : PAIR_SHARE))
        return (struct hold){GRIP_NEAR, fps};
    return (struct hold){mark.is_likely ? GRIP_ON_MARK : GRIP_NEAR_AND_STILL, fps};
}

/* Three quarters of the stretches have all but the same rate, whatever it is. */
static struct hold hold_still(const struct pace *paces, size_t count, const struct pace *own)
{
    for (size_t anchor = 0; count >= STILL_LEAST_STRETCHES && anchor < count; anchor++) {
        const double fps = paces[anchor].rate_fps;
        /* A limiter makes up for a late frame, so only the jitter of a stretch's ends is left. */
        const double jitter_share =
            fmin(paces[anchor].spread, JITTER_MOST_SPREAD) / (JITTER_FRAMES_S * fps);
        size_t same = 0;

        for (size_t i = 0; i < count; i++)
            same += is_within(paces[i].rate_fps, fps, fmax(jitter_share, STILL_SHARE));
        if (same * 4 >= count * 3 && belongs(own, fps))
            return (struct hold){GRIP_STILL, fps};
    }
    return no_hold;
}

/* The most stretches in a row that are right on a rate, among those around one that are near it. */
static size_t streak_on(const struct pace *paces, size_t count, size_t at, struct mark_rate mark)
{
    size_t from = at + 1, streak = 0, longest = 0;

    while (from > 0 && is_near(paces[from - 1].rate_fps, 0, mark))
        from--;
    for (size_t i = from; from <= at && i < count && is_near(paces[i].rate_fps, 0, mark); i++) {
        streak = is_within(paces[i].rate_fps, mark.fps, PAIR_SHARE) ? streak + 1 : 0;
        longest = MAX(longest, streak);
    }
    return longest;
}

/* Signs that need few stretches, and so find a cap that has just begun or is soon lifted. */
static struct hold hold_brief(const struct pace *paces, size_t count, size_t at,
                              struct mark_rate mark)
{
    const struct mark_rate whole = {.fps = round(paces[at].rate_fps)};

    if (streak_on(paces, count, at, mark) >= 2)
        return (struct hold){GRIP_STILL, mark.fps};
    if (is_within(paces[at].rate_fps, whole.fps, PAIR_SHARE) &&
        streak_on(paces, count, at, whole) >= (count == 2 ? 2U : 3U))
        return (struct hold){GRIP_STILL, whole.fps};
    return paces[at].spread <= FLAT_SPREAD ? (struct hold){GRIP_STILL, paces[at].rate_fps}
                                           : no_hold;
}

static struct hold firmer(struct hold a, struct hold b)
{
    if (MIN(a.grip, b.grip) == GRIP_NEAR && MAX(a.grip, b.grip) == GRIP_STILL)
        return (struct hold){GRIP_NEAR_AND_STILL, a.rate_fps};
    return b.grip > a.grip ? b : a;
}

struct hold hold_find(const struct pace *paces, size_t count, size_t at, double cap_fps)
{
    const struct pace *own = &paces[at];

    if (isnan(own->rate_fps))
        return no_hold;
    const struct mark_rate mark = mark_for(own, cap_fps);
    const size_t span = MIN(count, HOLD_SPAN);
    /* The span that ends with the stretch and the one that starts with it, as far as they fit. */
    const size_t starts[] = {MAX(at + 1, span) - span, MIN(at, count - span)};
    struct hold hold = no_hold;

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (belongs(own, mark.fps))
            hold = firmer(hold, hold_near(paces + starts[i], span, mark));
        hold = firmer(hold, hold_still(paces + starts[i], span, own));
    }
    return firmer(hold, hold_brief(paces, count, at, mark));
}
