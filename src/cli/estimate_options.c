#include "cli/estimate_options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "calc/factors.h"
#include "sources/decode/numbers.h"

#define FACTOR_LEAST 0.05
#define FACTOR_MOST 4
#define SIDE_LEAST_PIXELS 100
#define SIDE_MOST_PIXELS 32768
#define MEMORY_LEAST_MTS 800
#define MEMORY_MOST_MTS 20000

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

bool parse_resolution(const struct argument *argument, struct error *error)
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

bool parse_quality(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_QUALITY, argument->text, argument->target, error);
}

bool parse_upscaling(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_UPSCALING, argument->text, argument->target, error);
}

bool parse_aa(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_AA, argument->text, argument->target, error);
}

bool parse_storage(const struct argument *argument, struct error *error)
{
    return read_named(FACTOR_STORAGE, argument->text, argument->target, error);
}

bool parse_memory_speed(const struct argument *argument, struct error *error)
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

bool parse_profile(const struct argument *argument, struct error *error)
{
    const struct choice *choice = argument->target;

    return read_named(FACTOR_PROFILE, argument->text, argument->target, error) &&
           (choice->value <= 1 || error_set(error, "as a weight it must be at most 1"));
}

bool parse_factor(const struct argument *argument, struct error *error)
{
    struct plan_factors *factors = argument->target;

    if (factors->count == PLAN_FACTORS_MAX)
        return error_set(error, "it can be given %d times", PLAN_FACTORS_MAX);
    return read_factor(argument->text, &factors->values[factors->count++], error);
}

bool parse_ratio(const struct argument *argument, struct error *error)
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

bool parse_weight(const struct argument *argument, struct error *error)
{
    double *weight = argument->target;

    return quantity_read(argument->text, units_multiple, ZERO_ALLOWED, weight, error) &&
           (*weight <= 1 || error_set(error, "must be from 0 to 1, or from 0%% to 100%%"));
}

bool parse_framegen(const struct argument *argument, struct error *error)
{
    const double *times = argument->target;

    return parse_multiple(argument, error) &&
           ((*times >= 1 && *times <= 8) ||
            error_set(error, "must be from 1 to 8 displayed frames for each rendered one"));
}
