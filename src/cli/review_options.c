/* The options of the commands that compare runs or builds. */
#include "cli/common_options.h"
#include "cli/option_values.h"

static bool find_slot(struct percentiles *chosen, enum metric metric, size_t *slot,
                      struct error *error)
{
    return metric_find_slot(chosen, metric, slot) ||
           error_set(error, "there can be %d percentiles", PERCENTILES_MAX);
}

static bool parse_metric(const struct argument *argument, struct error *error)
{
    struct common_options *common = argument->target;
    enum metric metric = METRIC_AVG_FPS;
    size_t slot = 0;

    if (!metric_of_key(span_of(argument->text), &metric) || !metric_row(metric)->is_compared)
        return metric_keys_refuse("no such choice; give", true, error);
    if (!find_slot(&common->session.log.measure.percentiles, metric, &slot, error))
        return false;
    common->review.terms.gates[slot] = true;
    return true;
}

static bool parse_percentile(const struct argument *argument, struct error *error)
{
    enum metric metric = METRIC_AVG_FPS;
    double percent = 0;
    size_t slot = 0;

    return quantity_read(argument->text, units_percent, ZERO_REFUSED, &percent, error) &&
           (metric_of_percentile(percent, &metric) ||
            error_set(error, "must be under 100, with three decimals at most")) &&
           find_slot(argument->target, metric, &slot, error);
}

static bool parse_name(const struct argument *argument, struct error *error)
{
    strings_add(argument->target, argument->text);
    return argument->text[0] != '\0' || error_set(error, "must not be empty");
}

const struct option options_percentile[] = {
    {.name = "percentile",
     .value = "N",
     .example = "95",
     .help = "add this percentile of frame time; may repeat",
     .parse = parse_percentile,
     .offset = COMMON(session.log.measure.percentiles)},
    {0},
};

const struct option options_review[] = {
    {.name = "baseline",
     .value = "NAME",
     .example = "stock",
     .help = "what the others are compared with (the first)",
     .parse = parse_text,
     .offset = COMMON(review.baseline)},
    {.name = "name",
     .value = "NAME",
     .example = "stock",
     .help = "what to call the next configuration; may repeat",
     .parse = parse_name,
     .offset = COMMON(review.names)},
    {.name = "tolerance",
     .value = "PERCENT",
     .example = "1%",
     .help = "a difference within this is none (1%)",
     .parse = parse_percent,
     .offset = COMMON(review.terms.tolerance_pct)},
    {.name = "generated",
     .value = "PATTERN",
     .example = "*FG*",
     .help = "these generate frames, no others; may repeat",
     .parse = parse_name,
     .offset = COMMON(review.generated)},
    {0},
};

const struct option options_filter[] = {
    {.name = "only",
     .value = "PATTERN",
     .example = "DLSS*",
     .help = "keep only what has such a name; may repeat",
     .parse = parse_name,
     .offset = COMMON(review.filter.only)},
    {.name = "exclude",
     .value = "PATTERN",
     .example = "Quarry",
     .help = "leave out what has such a name; may repeat",
     .parse = parse_name,
     .offset = COMMON(review.filter.excluded)},
    {0},
};

const struct option options_regression[] = {
    {.name = "fail-if-worse",
     .value = "PERCENT",
     .example = "3%",
     .help = "exit 1 if any is worse by more than this",
     .parse = parse_percent,
     .offset = COMMON(review.terms.allowed_pct),
     .role = ROLE_REQUIREMENT},
    {.name = "metric",
     .value = "KEY",
     .example = "low_1",
     .help = "what that gate is on; may repeat (avg_fps)",
     .parse = parse_metric},
    {.name = "svg",
     .value = "FILE",
     .example = "bars.svg",
     .help = "also write the first chart alone",
     .parse = parse_text,
     .offset = COMMON(svg_path),
     .is_path = true},
    {0},
};
