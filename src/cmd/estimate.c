/* frametail estimate: a planning range for a build. */
#include <math.h>
#include <string.h>

#include "batch/log_reading.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "history/launches.h"
#include "output/calc/calc_report.h"
#include "output/export/json.h"
#include "sources/decode/numbers.h"

#define FACTOR_LEAST 0.05
#define FACTOR_MOST 4
#define SIDE_LEAST_PIXELS 100
#define SIDE_MOST_PIXELS 32768
#define MEMORY_LEAST_MTS 800
#define MEMORY_MOST_MTS 20000

struct estimate_options {
    struct plan plan;
    const char *from_path, *check_path;
};

static const struct estimate_options defaults = {.plan = {.cpu_weight = NAN}};

static bool read_factor(const char *text, double *factor, struct error *error)
{
    return quantity_read(text, units_multiple, ZERO_REFUSED, factor, error) &&
           ((*factor >= FACTOR_LEAST && *factor <= FACTOR_MOST) ||
            error_set(error, "as a factor it must be from %g to %d", FACTOR_LEAST, FACTOR_MOST));
}

static bool read_named(enum factor_group group, const char *text, struct choice *choice,
                       struct error *error)
{
    const struct factor *factor = factor_find(group, text);

    *choice =
        (struct choice){text, factor != NULL ? factor->value : 0, factor != NULL ? factor->at : 0};
    if (factor != NULL)
        return true;
    if (strchr("0123456789.-+", text[0]) != NULL)
        return read_factor(text, &choice->value, error);
    error_set(error, "give a number, or one of");
    while ((factor = factor_next(group, factor)) != NULL)
        text_append(error->message, sizeof error->message, " %s", factor->name);
    return false;
}

static bool is_side(double pixels)
{
    return pixels >= SIDE_LEAST_PIXELS && pixels <= SIDE_MOST_PIXELS;
}

static bool parse_resolution(const struct argument *argument, struct error *error)
{
    const size_t digits = strspn(argument->text, "0123456789");
    const double first = number_parse((struct span){argument->text, digits}, '.');
    const struct span rest = span_trim(span_of(argument->text + digits));
    const size_t times = span_starts_with(rest, "×")
                             ? strlen("×")
                             : span_starts_with(rest, "x") || span_starts_with(rest, "*");
    double second = NAN;

    if (times > 0)
        second = number_parse((struct span){rest.text + times, rest.length - times}, '.');
    else if (span_equals_ignoring_case(rest, "p"))
        second = first * 16 / 9;
    if (is_side(first) && is_side(second)) {
        *(struct choice *)argument->target =
            (struct choice){argument->text, factor_for_pixels(first * second), first * second};
        return true;
    }
    return read_named(FACTOR_RESOLUTION, argument->text, argument->target, error) ||
           error_set(error,
                     "give 1080p, 1440p, 4k, a size such as 3440x1440, or a factor such as 0.8");
}

static bool parse_quality(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_QUALITY, argument->text, argument->target, error);
}

static bool parse_upscaling(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_UPSCALING, argument->text, argument->target, error);
}

static bool parse_aa(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_AA, argument->text, argument->target, error);
}

static bool parse_storage(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_STORAGE, argument->text, argument->target, error);
}

static bool parse_memory_speed(const struct argument *argument, struct error *error)
{
    static const struct unit units[] = {{"", 1}, {"MT/s", 1}, {"MHz", 1}, {0}};
    struct choice *choice = argument->target;
    double speed_mts = 0;

    choice->text = argument->text;
    if (quantity_read(argument->text, units, ZERO_REFUSED, &speed_mts, error) &&
        speed_mts >= MEMORY_LEAST_MTS && speed_mts <= MEMORY_MOST_MTS) {
        choice->value = factor_between(FACTOR_MEMORY_SPEED, speed_mts);
        return true;
    }
    return read_factor(argument->text, &choice->value, error) ||
           error_set(error, "give %d to %d MT/s, or a factor such as 1.02", MEMORY_LEAST_MTS,
                     MEMORY_MOST_MTS);
}

static bool parse_profile(const struct argument *argument, struct error *error)
{
    const struct choice *choice = argument->target;

    return read_named(FACTOR_PROFILE, argument->text, argument->target, error) &&
           (choice->value <= 1 || error_set(error, "as a weight it must be at most 1"));
}

static bool parse_factor(const struct argument *argument, struct error *error)
{
    struct plan_factors *factors = argument->target;

    if (factors->count == PLAN_FACTORS_MAX)
        return error_set(error, "it can be given %d times", PLAN_FACTORS_MAX);
    return read_factor(argument->text, &factors->values[factors->count++], error);
}

static bool parse_ratio(const struct argument *argument, struct error *error)
{
    const char *slash = strchr(argument->text, '/');

    if (slash == NULL)
        return parse_multiple(argument, error);

    const double own =
        number_parse((struct span){argument->text, (size_t)(slash - argument->text)}, '.');
    const double reference = number_parse(span_of(slash + 1), '.');
    *(double *)argument->target = own / reference;
    return (own > 0 && isnormal(own / reference) && reference > 0) ||
           error_set(error, "INDEX/REFERENCE needs two numbers above zero");
}

static bool parse_weight(const struct argument *argument, struct error *error)
{
    double *weight = argument->target;

    return quantity_read(argument->text, units_multiple, ZERO_ALLOWED, weight, error) &&
           (*weight <= 1 || error_set(error, "must be from 0 to 1, or from 0%% to 100%%"));
}

static bool parse_framegen(const struct argument *argument, struct error *error)
{
    const double *times = argument->target;

    return parse_multiple(argument, error) &&
           ((*times >= 1 && *times <= 8) ||
            error_set(error, "must be from 1 to 8 displayed frames for each rendered one"));
}

#define OWN(member) offsetof(struct estimate_options, member)

static const struct option options[] = {
    {.name = "reference",
     .value = "FPS",
     .example = "150",
     .help = "a measured result to start from",
     .parse = parse_fps,
     .offset = OWN(plan.reference_fps)},
    {.name = "from",
     .value = "FILE",
     .example = "run.csv",
     .help = "start from a log, and from its limit",
     .parse = parse_text,
     .offset = OWN(from_path),
     .is_path = true},
    {.name = "reference-resolution",
     .value = "SIZE",
     .example = "1440p",
     .help = "the reference's resolution (1080p)",
     .parse = parse_resolution,
     .offset = OWN(plan.reference_resolution)},
    {.name = "reference-quality",
     .value = "NAME",
     .example = "ultra",
     .help = "the reference's preset (high)",
     .parse = parse_quality,
     .offset = OWN(plan.reference_quality)},
    {.name = "cpu",
     .value = "RATIO",
     .example = "0.9",
     .help = "CPU speed over the reference's",
     .parse = parse_ratio,
     .offset = OWN(plan.cpu_ratio)},
    {.name = "gpu",
     .value = "RATIO",
     .example = "1.05",
     .help = "GPU speed over the reference's",
     .parse = parse_ratio,
     .offset = OWN(plan.gpu_ratio)},
    {.name = "profile",
     .value = "NAME",
     .example = "competitive",
     .help = "competitive, balanced or graphical",
     .parse = parse_profile,
     .offset = OWN(plan.profile)},
    {.name = "cpu-weight",
     .value = "W",
     .example = "0.55",
     .help = "the CPU's weight, in place of a profile",
     .parse = parse_weight,
     .offset = OWN(plan.cpu_weight)},
    {.name = "resolution",
     .value = "SIZE",
     .example = "2560x1440",
     .help = "1080p, 1440p, 4k or WxH",
     .parse = parse_resolution,
     .offset = OWN(plan.resolution)},
    {.name = "pixel-scaling",
     .help = "divide by the pixel ratio: the pessimistic case",
     .parse = parse_flag,
     .offset = OWN(plan.pixel_scaling)},
    {.name = "quality",
     .value = "NAME",
     .example = "ultra",
     .help = "low, medium, high, ultra, rt, rt-ultra, rt-extreme",
     .parse = parse_quality,
     .offset = OWN(plan.quality)},
    {.name = "upscaling",
     .value = "NAME",
     .example = "quality",
     .help = "quality, balanced or performance",
     .parse = parse_upscaling,
     .offset = OWN(plan.upscaling)},
    {.name = "aa",
     .value = "NAME",
     .example = "taa",
     .help = "off, fxaa, smaa, taa, msaa2, msaa4 or msaa8",
     .parse = parse_aa,
     .offset = OWN(plan.aa)},
    {.name = "factor",
     .value = "X",
     .example = "1.12",
     .help = "any other setting; may repeat",
     .parse = parse_factor,
     .offset = OWN(plan.factors)},
    {.name = "vram",
     .value = "GB",
     .example = "8",
     .help = "video memory",
     .parse = parse_gigabytes,
     .offset = OWN(plan.vram_gb)},
    {.name = "vram-need",
     .value = "GB",
     .example = "10",
     .help = "video memory that the game needs",
     .parse = parse_gigabytes,
     .offset = OWN(plan.vram_need_gb)},
    {.name = "ram",
     .value = "GB",
     .example = "16",
     .help = "system memory",
     .parse = parse_gigabytes,
     .offset = OWN(plan.ram_gb)},
    {.name = "ram-need",
     .value = "GB",
     .example = "32",
     .help = "system memory that the game needs",
     .parse = parse_gigabytes,
     .offset = OWN(plan.ram_need_gb)},
    {.name = "memory-speed",
     .value = "MT/S",
     .example = "3200",
     .help = "the speed of system memory",
     .parse = parse_memory_speed,
     .offset = OWN(plan.memory_speed)},
    {.name = "storage",
     .value = "NAME",
     .example = "ssd",
     .help = "nvme, ssd or hdd",
     .parse = parse_storage,
     .offset = OWN(plan.storage)},
    {.name = "cpu-ceiling",
     .value = "FPS",
     .example = "215",
     .help = "the most that the CPU allows",
     .parse = parse_fps,
     .offset = OWN(plan.cpu_ceiling_fps)},
    {.name = "gpu-ceiling",
     .value = "FPS",
     .example = "310",
     .help = "the most that the GPU allows",
     .parse = parse_fps,
     .offset = OWN(plan.gpu_ceiling_fps)},
    {.name = "cap",
     .value = "FPS",
     .example = "300",
     .help = "a frame cap",
     .parse = parse_fps,
     .offset = OWN(plan.cap_fps)},
    {.name = "framegen",
     .value = "N",
     .example = "2",
     .help = "add a displayed figure, N times the rendered",
     .parse = parse_framegen,
     .offset = OWN(plan.framegen)},
    {.name = "speculative",
     .help = "widen the range from 13% to 20% either way",
     .parse = parse_flag,
     .offset = OWN(plan.speculative)},
    {.name = "target",
     .value = "FPS",
     .example = "144",
     .help = "say whether this rate is likely",
     .parse = parse_fps,
     .offset = OWN(plan.target_fps)},
    {.name = "check",
     .value = "FILE",
     .example = "run.csv",
     .help = "say whether a log falls within the range",
     .parse = parse_text,
     .offset = OWN(check_path),
     .is_path = true},
    {0},
};

/* Whether anything was given that only makes sense with a figure to multiply. */
static bool has_factors(const struct estimate_options *own)
{
    const struct choice *const choices[] = {
        &own->plan.resolution,       &own->plan.quality,
        &own->plan.upscaling,        &own->plan.aa,
        &own->plan.memory_speed,     &own->plan.storage,
        &own->plan.profile,          &own->plan.reference_resolution,
        &own->plan.reference_quality};

    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i]->text != NULL)
            return true;
    return own->plan.cpu_ratio + own->plan.gpu_ratio + own->plan.vram_gb + own->plan.ram_gb > 0 ||
           own->plan.factors.count > 0 || !isnan(own->plan.cpu_weight);
}

static bool has_start(const struct estimate_options *own)
{
    return own->plan.reference_fps > 0 || own->from_path != NULL;
}

static bool has_ceiling(const struct estimate_options *own)
{
    return own->plan.cpu_ceiling_fps + own->plan.gpu_ceiling_fps + own->plan.cap_fps > 0;
}

static bool check_usage(const struct common_options *common, const struct estimate_options *own,
                        struct error *error)
{
    if (common->operand_count > 0)
        return error_set(error, "\"%s\" belongs to no option; for example, --reference 150",
                         common->operands[0]);
    if (own->plan.reference_fps > 0 && own->from_path != NULL)
        return error_set(error, "give --reference or --from, but not both");
    if (!has_start(own) && (has_factors(own) || !has_ceiling(own)))
        return error_set(error,
                         "--reference is missing; for example, --reference 150, or --from run.csv");
    if ((own->plan.vram_gb > 0) != (own->plan.vram_need_gb > 0))
        return error_set(
            error, "--vram and --vram-need go together; for example, --vram 8 --vram-need 10");
    if ((own->plan.ram_gb > 0) != (own->plan.ram_need_gb > 0))
        return error_set(error,
                         "--ram and --ram-need go together; for example, --ram 16 --ram-need 32");
    if (own->plan.pixel_scaling &&
        (own->plan.resolution.pixels == 0 || (own->plan.reference_resolution.text != NULL &&
                                              own->plan.reference_resolution.pixels == 0)))
        return error_set(
            error, "--pixel-scaling needs sizes, not factors; for example, --resolution 2560x1440");
    return true;
}

/* A log's settings are the reference, so they must be known before they can be changed. */
static bool take_reference(const struct snapshot *log, const char *name, value_parser *parse,
                           const struct choice *wanted, struct choice *reference,
                           struct error *error)
{
    const char *noted = snapshot_note(log, name);

    if (noted == NULL && parse == parse_quality)
        noted = snapshot_note(log, "preset");
    if (wanted->text == NULL || reference->text != NULL ||
        (noted != NULL && parse(&(struct argument){.text = noted, .target = reference}, error)))
        return true;
    return error_set(error,
                     "--%s needs --reference-%s, since the log does not record its own; for "
                     "example, --reference-%s %s",
                     name, name, name, parse == parse_quality ? "high" : "1080p");
}

static enum status work(const struct common_options *common, struct estimate_options *own,
                        const struct snapshot *from, const struct snapshot *checked)
{
    struct page page = console_page();
    struct estimate estimate;
    struct estimate_check check;
    struct error error;

    if (from != NULL &&
        !(take_reference(from, "resolution", parse_resolution, &own->plan.resolution,
                         &own->plan.reference_resolution, &error) &&
          take_reference(from, "quality", parse_quality, &own->plan.quality,
                         &own->plan.reference_quality, &error)))
        return command_misused(&command_estimate, "%s", error.message);
    estimate_work(&estimate, &own->plan, from);
    if (checked != NULL)
        check = estimate_check(&estimate, checked);
    if (common->session.json)
        json_print(stdout, calc_report_estimate_json(&estimate, checked != NULL ? &check : NULL),
                   JSON_INDENTED);
    else
        calc_report_estimate(&page, &estimate, checked != NULL ? &check : NULL);
    messages_free(&estimate.warnings);
    return STATUS_OK;
}

/* The name may be NULL. */
static bool read_log(const struct common_options *common, const char *name,
                     struct loaded_runs *runs, struct error *error)
{
    char path[PATH_SIZE];

    return name == NULL || (launches_resolve(name, path, error) &&
                            log_read(path, &common->session.log, runs, error) == LOAD_DONE);
}

static enum status run(const struct common_options *common, void *own_options)
{
    struct estimate_options *own = own_options;
    struct loaded_runs from = {0}, checked = {0};
    enum status status = STATUS_OK;
    struct error error;

    if (!has_start(own) && !has_ceiling(own) && !has_factors(own) && own->check_path == NULL &&
        own->plan.target_fps == 0 && common->operand_count == 0 && !common->session.json) {
        printf("Examples:\n%s", command_estimate.examples);
        return STATUS_OK;
    }
    if (!check_usage(common, own, &error))
        return command_misused(&command_estimate, "%s", error.message);
    if (!read_log(common, own->from_path, &from, &error) ||
        !read_log(common, own->check_path, &checked, &error))
        status = complain_unusable(&error);
    else
        status = work(common, own, from.count > 0 ? &from.items[0].snapshot : NULL,
                      checked.count > 0 ? &checked.items[0].snapshot : NULL);
    loaded_runs_free(&from);
    loaded_runs_free(&checked);
    return status;
}

const struct command command_estimate = {
    .name = "estimate",
    .synopsis = "",
    .summary = "give a planning range for a build or a change of settings",
    .examples = "  frametail estimate --reference 150 --gpu 1.05 --resolution 1440p --target 120\n"
                "  frametail estimate --reference 82 --vram 8 --vram-need 10\n"
                "  frametail estimate --cpu-ceiling 215 --gpu-ceiling 310 --cap 300\n"
                "  frametail estimate --from run.csv --gpu 1.5\n"
                "  frametail estimate --reference 120 --quality ultra --check run.csv\n",
    .operands_are = OPERANDS_QUANTITIES,
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_estimate_logs, options_column, options_json},
    .run = run,
};
