#include "calc/factors.h"

#include <math.h>

#include "base/text.h"

#define PIXELS_1440P (2560.0 * 1440)
#define PIXELS_4K (3840.0 * 2160)

static const struct factor factors[] = {
    {FACTOR_RESOLUTION, "1080p", 1, PIXELS_1080P},
    {FACTOR_RESOLUTION, "1440p", 0.76, PIXELS_1440P},
    {FACTOR_RESOLUTION, "4k", 0.44, PIXELS_4K},
    {FACTOR_QUALITY, "low", 1.34, 0},
    {FACTOR_QUALITY, "medium", 1.16, 0},
    {FACTOR_QUALITY, "high", 1, 0},
    {FACTOR_QUALITY, "ultra", 0.88, 0},
    {FACTOR_QUALITY, "rt", 0.68, 0},
    {FACTOR_QUALITY, "rt-ultra", 0.56, 0},
    {FACTOR_QUALITY, "rt-extreme", 0.46, 0},
    {FACTOR_UPSCALING, "quality", 1.18, 0},
    {FACTOR_UPSCALING, "balanced", 1.28, 0},
    {FACTOR_UPSCALING, "performance", 1.42, 0},
    {FACTOR_AA, "off", 1.03, 0},
    {FACTOR_AA, "fxaa", 1, 0},
    {FACTOR_AA, "smaa", 0.98, 0},
    {FACTOR_AA, "taa", 0.96, 0},
    {FACTOR_AA, "msaa2", 0.94, 0},
    {FACTOR_AA, "msaa4", 0.88, 0},
    {FACTOR_AA, "msaa8", 0.78, 0},
    {FACTOR_MEMORY_SPEED, NULL, 0.97, 2666},
    {FACTOR_MEMORY_SPEED, NULL, 1.03, 6000},
    {FACTOR_STORAGE, "nvme", 1, 0},
    {FACTOR_STORAGE, "ssd", 0.995, 0},
    {FACTOR_STORAGE, "hdd", 0.98, 0},
    /* The CPU's weight, and how it fades as the resolution rises. */
    {FACTOR_PROFILE, "competitive", 0.55, 0},
    {FACTOR_PROFILE, "balanced", 0.40, 0},
    {FACTOR_PROFILE, "graphical", 0.25, 0},
    {FACTOR_WEIGHT_SCALE, NULL, 1, PIXELS_1080P},
    {FACTOR_WEIGHT_SCALE, NULL, 0.78, PIXELS_1440P},
    {FACTOR_WEIGHT_SCALE, NULL, 0.55, PIXELS_4K},
};

const struct factor *factor_next(enum factor_group group, const struct factor *factor)
{
    for (factor = factor == NULL ? factors : factor + 1; factor < factors + COUNT_OF(factors);
         factor++)
        if (factor->group == group)
            return factor;
    return NULL;
}

const struct factor *factor_find(enum factor_group group, const char *name)
{
    const struct factor *factor = factor_next(group, NULL);

    while (factor != NULL &&
           (factor->name == NULL || !span_equals_ignoring_case(span_of(name), factor->name)))
        factor = factor_next(group, factor);
    return factor;
}

/* The first of the two neighbouring points that lie around `at`, or nearest to it. */
static const struct factor *segment(enum factor_group group, double at)
{
    size_t low = 0;

    while (low + 2 < COUNT_OF(factors) &&
           (factors[low].group != group ||
            (factors[low + 2].group == group && factors[low + 1].at < at)))
        low++;
    return &factors[low];
}

double factor_between(enum factor_group group, double at)
{
    const struct factor *ends = segment(group, at);
    const double along = (at - ends[0].at) / (ends[1].at - ends[0].at);

    return ends[0].value + (ends[1].value - ends[0].value) * fmin(fmax(along, 0), 1);
}

double factor_for_pixels(double pixels)
{
    const struct factor *ends = segment(FACTOR_RESOLUTION, pixels);
    const double power = log(ends[1].value / ends[0].value) / log(ends[1].at / ends[0].at);

    if (pixels >= ends[0].at && pixels <= ends[1].at)
        return factor_between(FACTOR_RESOLUTION, pixels);
    return ends[0].value * pow(pixels / ends[0].at, power);
}
