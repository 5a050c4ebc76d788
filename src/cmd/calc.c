/* frametail calc: the FPS calculator. */
#include <math.h>
#include <string.h>

#include "cli/option_values.h"
#include "cmd/commands.h"
#include "output/calc/calc_report.h"
#include "output/export/json.h"
#include "output/format.h"

#define PRECISION_MAX 10

struct calc_options {
    struct calc_input input;
    const struct calc_preset *preset;
    int precision;
    bool wants_tables;
};

static const struct calc_options defaults = {.input = {NAN, NAN, NAN, NAN, NAN, NAN, false},
                                             .precision = PRECISION_USUAL};

static bool parse_preset(const struct argument *argument, struct error *error)
{
    error_set(error, "the presets are");
    for (size_t i = 0; i < CALC_PRESETS; i++) {
        if (span_equals_ignoring_case(span_of(argument->text), calc_presets[i].name)) {
            *(const struct calc_preset **)argument->target = &calc_presets[i];
            return true;
        }
        text_append(error->message, sizeof error->message, "%s %s", i > 0 ? "," : "",
                    calc_presets[i].name);
    }
    return false;
}

static bool parse_precision(const struct argument *argument, struct error *error)
{
    double decimals = 0;

    if (!quantity_read(argument->text, units_none, ZERO_ALLOWED, &decimals, error) ||
        decimals != floor(decimals) || decimals > PRECISION_MAX)
        return error_set(error, "must be a whole number from 0 to %d", PRECISION_MAX);
    *(int *)argument->target = (int)decimals;
    return true;
}

#define OWN(member) offsetof(struct calc_options, member)

static const struct option options[] = {
    {.name = "frames",
     .value = "N",
     .example = "3,600",
     .help = "how many frames",
     .parse = parse_count,
     .offset = OWN(input.frames)},
    {.name = "time",
     .value = "TIME",
     .example = "60s",
     .help = "how long they took",
     .parse = parse_seconds,
     .offset = OWN(input.time_s)},
    {.name = "low1",
     .value = "RATE",
     .example = "28ms",
     .help = "the 1% low, in ms or fps",
     .parse = parse_rate,
     .offset = OWN(input.low_1_fps)},
    {.name = "low01",
     .value = "RATE",
     .example = "23.8fps",
     .help = "the 0.1% low, in ms or fps",
     .parse = parse_rate,
     .offset = OWN(input.low_01_fps)},
    {.name = "target",
     .value = "FPS",
     .example = "60",
     .help = "the rate at which they are played back",
     .parse = parse_fps,
     .offset = OWN(input.target_fps)},
    {.name = "export",
     .help = "they were exported: compare with real time",
     .parse = parse_flag,
     .offset = OWN(input.is_export)},
    {.name = "preset",
     .value = "NAME",
     .example = "pc",
     .help = "fill in a typical run; --table lists them",
     .parse = parse_preset,
     .offset = OWN(preset)},
    {.name = "precision",
     .value = "N",
     .example = "3",
     .help = "decimals to show",
     .parse = parse_precision,
     .offset = OWN(precision)},
    {.name = "table",
     .help = "print the reference tables",
     .parse = parse_flag,
     .offset = OWN(wants_tables)},
    {0},
};

static bool has_options(const struct calc_options *own)
{
    return own->preset != NULL || own->input.is_export || !isnan(own->input.frames) ||
           !isnan(own->input.time_s) || !isnan(own->input.low_1_fps) ||
           !isnan(own->input.low_01_fps) || !isnan(own->input.target_fps);
}

static bool read_rates(const struct common_options *common, const struct calc_options *own,
                       double rates_fps[2], size_t *count, struct error *error)
{
    for (size_t i = 0; i < common->operand_count; i++) {
        if (*count == 1 && strcmp(common->operands[i], "to") == 0)
            continue;
        if (*count == 2)
            return error_set(error, "calc takes one rate or two, as in: calc 30fps 60fps");
        if (!quantity_read_rate(common->operands[i], &rates_fps[(*count)++], error)) {
            text_append(error->message, sizeof error->message, "; for example, calc 144fps");
            return error_about(error, common->operands[i]);
        }
    }
    if (own->wants_tables && (*count > 0 || has_options(own)))
        return error_set(error, "--table goes only with --precision and --json");
    return *count < 2 || !has_options(own) ||
           error_set(error, "two rates go only with --precision and --json");
}

static bool check_input(const struct calc_options *own, struct error *error)
{
    const struct calc_result result = calc_work(&own->input);

    if (!isnan(own->input.rate_fps + own->input.frames + own->input.time_s))
        return error_set(error,
                         "give only two of a rate, --frames and --time: any two give the third");
    if (isnan(result.avg_fps) && (isnan(result.playback_s) || own->input.is_export ||
                                  !isnan(own->input.low_1_fps) || !isnan(own->input.low_01_fps)))
        return error_set(error, "%s is missing; for example, --frames 3600 --time 60s",
                         isnan(own->input.frames) ? "--frames" : "--time");
    if (own->input.is_export && isnan(own->input.target_fps))
        return error_set(error, "--export needs the video's own rate; for example, --target 24");
    if (own->input.low_01_fps > own->input.low_1_fps)
        return error_set(error, "--low01 is faster than --low1, which cannot be; for example, "
                                "--low1 28ms --low01 42ms");
    return true;
}

static enum status run(const struct common_options *common, void *own_options)
{
    struct calc_options *own = own_options;
    struct page page = console_page();
    double rates_fps[2] = {NAN, NAN};
    size_t rates = 0;
    struct error error;

    if (!read_rates(common, own, rates_fps, &rates, &error))
        return command_misused(&command_calc, "%s", error.message);
    if (rates == 0 && !has_options(own) && !own->wants_tables && !common->session.json) {
        printf("Examples:\n%s", command_calc.examples);
        return STATUS_OK;
    }
    own->input.rate_fps = rates_fps[0];
    if (own->preset != NULL)
        own->input = calc_fill(own->input, &own->preset->input);
    if (!own->wants_tables && !check_input(own, &error))
        return command_misused(&command_calc, "%s", error.message);

    if (common->session.json && own->wants_tables)
        json_print(stdout, calc_report_tables_json(), JSON_INDENTED);
    else if (common->session.json && rates == 2)
        json_print(stdout, calc_report_two_rates_json(rates_fps[0], rates_fps[1]), JSON_INDENTED);
    else if (common->session.json)
        json_print(stdout, calc_report_run_json(&own->input), JSON_INDENTED);
    else if (own->wants_tables)
        calc_report_tables(&page, own->precision);
    else if (rates == 2)
        calc_report_two_rates(&page, rates_fps[0], rates_fps[1], own->precision);
    else
        calc_report_run(&page, &own->input, own->precision);
    return STATUS_OK;
}

const struct command command_calc = {
    .name = "calc",
    .synopsis = "[RATE [RATE]]",
    .summary = "do the arithmetic of frames, times and rates",
    .examples = "  frametail calc --frames 3,600 --time 60s --low1 28ms\n"
                "  frametail calc 144fps\n"
                "  frametail calc 120fps 150fps\n"
                "  frametail calc --frames 7200 --time 15m --target 24 --export\n"
                "  frametail calc --preset esports\n"
                "  frametail calc --table\n",
    .operands_are = OPERANDS_QUANTITIES,
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_json},
    .run = run,
};
