/* The FPS calculator's arithmetic, and its presets. */
#ifndef FRAMETAIL_CALC_CALC_H
#define FRAMETAIL_CALC_CALC_H

#include "base/base.h"

/* What is known of a run. The rest is NAN. */
struct calc_input {
    double frames, time_s;
    double rate_fps; /* given in place of one of those */
    double low_1_fps, low_01_fps;
    double target_fps;
    bool is_export;
};

/* What does not follow from the input is NAN. */
struct calc_result {
    double frames, time_s;
    double avg_fps, avg_ms;
    double low_ratio_pct;
    double playback_s, realtime_factor;
};

struct calc_preset {
    const char *name;
    const char *use;
    struct calc_input input;
};

#define CALC_PRESETS 11
extern const struct calc_preset calc_presets[CALC_PRESETS];

/* Take from a preset whatever the input leaves open. */
struct calc_input calc_fill(struct calc_input input, const struct calc_input *preset);
struct calc_result calc_work(const struct calc_input *input);

/* The calculator has no frames to go by, so it grades the 1% low as a share of the average. */
#define SMOOTHNESS_BANDS 5

/* Best first. */
extern const struct smoothness_band {
    int from_pct;
    const char *name, *short_name;
} smoothness_bands[SMOOTHNESS_BANDS];

/* The band of the rounded percentage; NULL for NAN. */
const struct smoothness_band *smoothness_band(double pct);

/* Frames a second to milliseconds a frame, and back. */
static inline double calc_invert(double value)
{
    return 1000 / value;
}
static inline double calc_time_saved_ms(double from_fps, double to_fps)
{
    return calc_invert(from_fps) - calc_invert(to_fps);
}

#endif
