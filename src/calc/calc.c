#include "calc/calc.h"

#include <math.h>

const struct smoothness_band smoothness_bands[SMOOTHNESS_BANDS] = {
    {90, "very smooth", "very smooth"}, {75, "smooth", "smooth"},
    {65, "acceptable", "acceptable"},   {50, "noticeable hitching", "hitching"},
    {0, "uneven pacing", "uneven"},
};

const struct calc_preset calc_presets[CALC_PRESETS] = {
    {"film", "cinema", {1440, 60, NAN, NAN, NAN, NAN, false}},
    {"console", "quality mode", {1800, 60, NAN, 22, 15, NAN, false}},
    {"pc", "standard PC play", {3600, 60, NAN, 55, 48, NAN, false}},
    {"stutter", "poor pacing", {3600, 60, NAN, 36, 24, NAN, false}},
    {"vr", "headsets", {5400, 60, NAN, NAN, NAN, NAN, false}},
    {"high-refresh", "fast displays", {7200, 60, NAN, 96, 72, NAN, false}},
    {"esports", "shooters", {8640, 60, NAN, 110, 82, NAN, false}},
    {"competitive", "tournaments", {14400, 60, NAN, 180, 140, NAN, false}},
    {"export-1080p", "video export", {3600, 120, NAN, NAN, NAN, 30, true}},
    {"export-4k", "heavy export", {7200, 900, NAN, NAN, NAN, 24, true}},
    {"timelapse", "stills to video", {1800, 72, NAN, NAN, NAN, 24, true}},
};

struct calc_input calc_fill(struct calc_input input, const struct calc_input *preset)
{
    /* A rate stands in for the frames, unless those are given too. */
    if (isnan(input.rate_fps))
        input.frames = known_or(input.frames, preset->frames);
    if (isnan(input.rate_fps) || isnan(input.frames))
        input.time_s = known_or(input.time_s, preset->time_s);
    input.low_1_fps = known_or(input.low_1_fps, preset->low_1_fps);
    input.low_01_fps = known_or(input.low_01_fps, preset->low_01_fps);
    input.target_fps = known_or(input.target_fps, preset->target_fps);
    input.is_export |= preset->is_export;
    return input;
}

struct calc_result calc_work(const struct calc_input *input)
{
    const double avg_fps = known_or(input->rate_fps, input->frames / input->time_s);
    const double frames = known_or(input->frames, avg_fps * input->time_s);

    return (struct calc_result){
        .frames = frames,
        .time_s = known_or(input->time_s, frames / avg_fps),
        .avg_fps = avg_fps,
        .avg_ms = calc_invert(avg_fps),
        .low_ratio_pct = 100 * input->low_1_fps / avg_fps,
        .playback_s = frames / input->target_fps,
        .realtime_factor = input->is_export ? avg_fps / input->target_fps : NAN,
    };
}

const struct smoothness_band *smoothness_band(double pct)
{
    for (size_t i = 0; i < SMOOTHNESS_BANDS; i++)
        if (round(pct) >= smoothness_bands[i].from_pct)
            return &smoothness_bands[i];
    return NULL;
}
