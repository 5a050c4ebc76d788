#include "calc/estimate.h"

#include <math.h>

#include "base/text.h"

#define PIXELS_1080P (1920.0 * 1080)
#define PIXELS_1440P (2560.0 * 1440)
#define PIXELS_4K (3840.0 * 2160)
#define RATIO_LEAST 0.25
#define RATIO_MOST 4
#define MARGIN 0.13
#define SPECULATIVE_MARGIN 0.20
#define PLANNING_LOW_SHARE 0.78
#define PLANNING_LOW_LEAST_SHARE 0.3

/* What each GB of missing memory costs. */
struct shortage {
    const char *what;
    double cost, least_factor, low_cost;
};
static const struct shortage video_shortage = {"video memory", 0.055, 0.68, 0.018};
static const struct shortage system_shortage = {"system memory", 0.025, 0.72, 0.012};

/* These are planning assumptions, and none is a measurement. */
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

static double given_or(double value, double otherwise)
{
    return value > 0 ? value : otherwise;
}

static struct estimate_step *add_step(struct estimate *estimate, const char *what, double factor,
                                      double fps)
{
    ASSERT(estimate->step_count < COUNT_OF(estimate->steps));

    struct estimate_step *step = &estimate->steps[estimate->step_count++];
    *step = (struct estimate_step){.factor = factor, .fps = fps};
    text_format(step->what, sizeof step->what, "%s", what);
    return step;
}

/* Multiply the running figure, and show it. */
static void scale(struct estimate *estimate, const char *what, const char *detail, double factor)
{
    estimate->midpoint_fps *= factor;
    struct estimate_step *step = add_step(estimate, what, factor, estimate->midpoint_fps);
    if (detail != NULL)
        text_append(step->what, sizeof step->what, " %s", detail);
}

static void scale_by_choice(struct estimate *estimate, const char *what, struct choice choice)
{
    if (choice.text != NULL)
        scale(estimate, what, choice.text, choice.value);
}

static double clamped_ratio(struct estimate *estimate, const char *option, double given)
{
    const double ratio = fmin(fmax(given_or(given, 1), RATIO_LEAST), RATIO_MOST);

    if (given > 0 && ratio != given)
        messages_add(&estimate->warnings, "ratio-held",
                     "%s %g was held to %g: so distant a machine is no guide.", option, given,
                     ratio);
    return ratio;
}

static void scale_by_hardware(struct estimate *estimate, const struct plan *plan, double cpu,
                              double gpu)
{
    const double pixels = given_or(plan->resolution.pixels,
                                   given_or(plan->reference_resolution.pixels, PIXELS_1080P));
    const struct factor *usual = factor_find(FACTOR_PROFILE, "balanced");
    const double profile =
        plan->profile.text != NULL || usual == NULL ? plan->profile.value : usual->value;
    const double weight =
        known_or(plan->cpu_weight, profile * factor_between(FACTOR_WEIGHT_SCALE, pixels));
    char working[80];

    estimate->cpu_weight = weight;
    estimate->hardware_factor = pow(cpu, weight) * pow(gpu, 1 - weight);
    text_format(working, sizeof working, "CPU %.4g^%.3g x GPU %.4g^%.3g", cpu, weight, gpu,
                1 - weight);
    if (plan->cpu_ratio > 0 || plan->gpu_ratio > 0)
        scale(estimate, "hardware:", working, estimate->hardware_factor);
}

static void scale_by_graphics(struct estimate *estimate, const struct plan *plan)
{
    const struct choice to = plan->resolution, from = plan->reference_resolution;

    if (to.pixels > 0 && plan->pixel_scaling)
        scale(estimate, "pixel count of", to.text, given_or(from.pixels, PIXELS_1080P) / to.pixels);
    else if (to.text != NULL)
        scale(estimate, "resolution", to.text, to.value / given_or(from.value, 1));
    if (plan->quality.text != NULL)
        scale(estimate, "quality", plan->quality.text,
              plan->quality.value / given_or(plan->reference_quality.value, 1));
    scale_by_choice(estimate, "upscaling", plan->upscaling);
    scale_by_choice(estimate, "anti-aliasing", plan->aa);
    for (size_t i = 0; i < plan->factors.count; i++)
        scale(estimate, "other setting", NULL, plan->factors.values[i]);
}

/* Returns what the shortage takes off the planning low's share. */
static double scale_by_shortage(struct estimate *estimate, const struct shortage *kind,
                                double short_gb)
{
    char detail[40];

    if (short_gb <= 0)
        return 0;
    text_format(detail, sizeof detail, "%g GB short", short_gb);
    scale(estimate, kind->what, detail, fmax(1 - kind->cost * short_gb, kind->least_factor));
    messages_add(&estimate->warnings, "memory-short",
                 "With %s %s, expect stutter that the average does not show.", kind->what, detail);
    return kind->low_cost * short_gb;
}

/* Returns the planning low as a share of the midpoint. */
static double scale_by_memory(struct estimate *estimate, const struct plan *plan)
{
    double low_share = PLANNING_LOW_SHARE;

    low_share -= scale_by_shortage(estimate, &video_shortage, plan->vram_need_gb - plan->vram_gb);
    low_share -= scale_by_shortage(estimate, &system_shortage, plan->ram_need_gb - plan->ram_gb);
    scale_by_choice(estimate, "memory speed", plan->memory_speed);
    scale_by_choice(estimate, "storage", plan->storage);
    return fmax(low_share, PLANNING_LOW_LEAST_SHARE);
}

static void apply_ceiling(struct estimate *estimate, const char *what, enum verdict limit,
                          double ceiling_fps)
{
    if (!(ceiling_fps > 0))
        return;
    add_step(estimate, what, NAN, ceiling_fps);
    if (!(estimate->midpoint_fps <= ceiling_fps)) {
        estimate->midpoint_fps = ceiling_fps;
        estimate->limit = limit;
    }
}

static void note_generation(struct estimate *estimate, const struct snapshot *log,
                            const char *option)
{
    if (log->generated)
        messages_add(&estimate->warnings, "generated-frames",
                     "The %s log has generated frames; its %s rate is used.", option,
                     series_names[log->basis]);
    else if (log->warnings[WARNING_UNEVEN_PRESENTS])
        messages_add(&estimate->warnings, "generated-frames",
                     "The %s log may have generated frames that it does not mark; if so, its rate "
                     "is not a rendered rate.",
                     option);
}

/* Scale the GPU's ceiling and the CPU's apart. Only the one that was reached is known exactly. */
static void work_from_limit(struct estimate *estimate, const struct plan *plan,
                            const struct snapshot *from, double cpu, double gpu)
{
    const struct evidence *evidence = &from->run.evidence;
    const double rate_fps = snapshot_total(from)->avg_fps;
    const bool knows_cpu = evidence->verdict == VERDICT_CPU || evidence->verdict == VERDICT_MIXED;
    const bool knows_gpu = !isnan(evidence->gpu_ceiling_fps);

    if (knows_gpu) {
        estimate->midpoint_fps =
            evidence->verdict == VERDICT_GPU ? rate_fps : fmax(evidence->gpu_ceiling_fps, rate_fps);
        estimate->limit = VERDICT_GPU;
        add_step(estimate, "GPU ceiling in the log", NAN, estimate->midpoint_fps);
        if (plan->gpu_ratio > 0)
            scale(estimate, "GPU", NULL, gpu);
        scale_by_graphics(estimate, plan);
    }
    if (knows_cpu && !knows_gpu)
        estimate->midpoint_fps = NAN;
    if (knows_cpu)
        apply_ceiling(estimate, "CPU ceiling: the log's rate x --cpu", VERDICT_CPU, rate_fps * cpu);
    /* Without the GPU's figure, the log's cap is all that there is to go by. */
    if (!knows_gpu && !knows_cpu) {
        estimate->midpoint_fps = given_or(plan->cap_fps, evidence->rate_fps);
        estimate->limit = VERDICT_CAPPED;
    }
    estimate->is_upper_bound = !knows_gpu || (!knows_cpu && plan->cpu_ceiling_fps == 0);
    if (!estimate->is_upper_bound)
        return;

    const char *unknown = "CPU's";
    if (!knows_gpu)
        unknown = knows_cpu ? "GPU's" : "GPU's or the CPU's";
    messages_add(
        &estimate->warnings, "upper-bound",
        "The log never reached the %s ceiling, so that is unknown and the answer is an upper "
        "bound.",
        unknown);
}

static enum prospect prospect_of(const struct estimate *estimate, double uncapped_fps,
                                 double cap_fps)
{
    if (isnan(estimate->target_fps))
        return PROSPECT_NONE;
    if (estimate->target_fps > uncapped_fps * (1 + estimate->margin) ||
        estimate->target_fps > cap_fps * 1.005)
        return PROSPECT_UNLIKELY;
    return estimate->target_fps <= uncapped_fps * (1 - estimate->margin) ? PROSPECT_LIKELY
                                                                         : PROSPECT_BORDERLINE;
}

void estimate_work(struct estimate *estimate, const struct plan *plan, const struct snapshot *from)
{
    const enum verdict measured_limit = from != NULL ? from->run.evidence.verdict : VERDICT_UNKNOWN;
    const double start_fps =
        from != NULL ? snapshot_total(from)->avg_fps : given_or(plan->reference_fps, NAN);
    const double cap_fps = given_or(
        plan->cap_fps, measured_limit == VERDICT_CAPPED ? from->run.evidence.rate_fps : NAN);

    *estimate = (struct estimate){
        .hardware_factor = NAN,
        .cpu_weight = NAN,
        .midpoint_fps = start_fps,
        .margin = plan->speculative ? SPECULATIVE_MARGIN : MARGIN,
        .is_upscaled = plan->upscaling.text != NULL && plan->upscaling.value != 1,
        .framegen = given_or(plan->framegen, NAN),
        .starts_generated = from != NULL && from->warnings[WARNING_UNEVEN_PRESENTS],
        .target_fps = given_or(plan->target_fps, NAN),
    };
    const double cpu = clamped_ratio(estimate, "--cpu", plan->cpu_ratio);
    const double gpu = clamped_ratio(estimate, "--gpu", plan->gpu_ratio);

    if (!isnan(start_fps))
        add_step(estimate, from != NULL ? "measured in the log" : "reference", NAN, start_fps);
    if (from != NULL)
        note_generation(estimate, from, "--from");
    if (measured_limit != VERDICT_UNKNOWN) {
        work_from_limit(estimate, plan, from, cpu, gpu);
    } else if (!isnan(start_fps)) {
        scale_by_hardware(estimate, plan, cpu, gpu);
        scale_by_graphics(estimate, plan);
        if (from != NULL)
            messages_add(&estimate->warnings, "limit-unknown",
                         "The log does not show what limited it, so its rate is only used as the "
                         "reference.");
    }
    const double low_share =
        isnan(start_fps) ? PLANNING_LOW_SHARE : scale_by_memory(estimate, plan);

    apply_ceiling(estimate, "CPU ceiling", VERDICT_CPU, plan->cpu_ceiling_fps);
    apply_ceiling(estimate, "GPU ceiling", VERDICT_GPU, plan->gpu_ceiling_fps);
    estimate->prospect = prospect_of(estimate, known_or(estimate->midpoint_fps, cap_fps), cap_fps);
    apply_ceiling(estimate, plan->cap_fps > 0 ? "frame cap" : "frame cap in the log",
                  VERDICT_CAPPED, cap_fps);
    estimate->range_fps[0] = estimate->midpoint_fps * (1 - estimate->margin);
    estimate->range_fps[1] = fmin(estimate->midpoint_fps * (1 + estimate->margin), cap_fps);
    estimate->planning_low_fps = estimate->midpoint_fps * low_share;
}

struct estimate_check estimate_check(struct estimate *estimate, const struct snapshot *log)
{
    const bool counts_generated =
        log->generated ? log->basis != SERIES_RENDERED : log->warnings[WARNING_UNEVEN_PRESENTS];
    struct estimate_check check = {
        .measured_fps = snapshot_total(log)->avg_fps,
        .frames = series_names[log->basis],
        .against_displayed = counts_generated && !isnan(estimate->framegen),
    };

    note_generation(estimate, log, "--check");
    if (counts_generated != (estimate->starts_generated || !isnan(estimate->framegen)) &&
        (!log->generated || counts_generated))
        messages_add(&estimate->warnings, "different-frame-generation",
                     "Only the %s seems to include frame generation, so the two rates may not be "
                     "comparable.",
                     counts_generated ? "--check log" : "estimate");

    const double times = check.against_displayed ? estimate->framegen : 1;
    const double nearest_fps = fmin(fmax(check.measured_fps, estimate->range_fps[0] * times),
                                    estimate->range_fps[1] * times);
    check.outside_pct = 100 * (check.measured_fps / nearest_fps - 1);
    /* A limiter's average lands a hair to either side of its cap. */
    if (estimate->limit == VERDICT_CAPPED && check.outside_pct > 0 && check.outside_pct < 0.5)
        check.outside_pct = 0;
    return check;
}
