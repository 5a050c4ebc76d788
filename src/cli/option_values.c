#include "cli/option_values.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "core/metric.h"
#include "sources/decode/numbers.h"

#define QUANTITY_LEAST 1e-6
#define QUANTITY_MOST 1e9
#define BARE_BYTES_LEAST 1e6 /* a smaller size without a unit may be meant as megabytes */

const struct unit units_none[] = {{"", 1}, {0}};
const struct unit units_fps[] = {{"", 1}, {"fps", 1}, {"hz", 1}, {0}};
const struct unit units_ms[] = {{"", 1}, {"ms", 1}, {"s", 1000}, {0}};
const struct unit units_percent[] = {{"", 1}, {"%", 1}, {0}};
const struct unit units_time[] = {
    {"", 1},         {"ms", 1e-3}, {"s", 1},       {"sec", 1},      {"second", 1}, {"seconds", 1},
    {"m", 60},       {"min", 60},  {"minute", 60}, {"minutes", 60}, {"h", 3600},   {"hour", 3600},
    {"hours", 3600}, {0},
};
const struct unit units_multiple[] = {{"", 1}, {"x", 1}, {"×", 1}, {"%", 0.01}, {0}};
const struct unit units_gigabytes[] = {{"", 1},         {"g", 1},         {"gb", 1}, {"gib", 1},
                                       {"mb", 0x1p-10}, {"mib", 0x1p-10}, {0}};
static const struct unit units_count[] = {{"", 1}, {"frames", 1}, {"runs", 1}, {0}};

static const struct unit *unit_named(const struct unit *units, struct span name)
{
    while (units->name != NULL && !span_equals_ignoring_case(name, units->name))
        units++;
    return units->name != NULL ? units : NULL;
}

static bool read_any_size(const char *text, const struct unit *units, enum zero zero, double *value,
                          struct error *error)
{
    const struct span number = {text, strspn(text, "0123456789.,+-eE' ")};
    const struct unit *unit = unit_named(units, span_trim(span_of(text + number.length)));
    const bool has_comma = memchr(text, ',', number.length) != NULL;

    if (units == units_time && strchr(text, ':') != NULL) {
        *value = clock_text_seconds(text);
        if (isnan(*value))
            return error_set(error, "not a time such as 1:11.8 or 1:02:03");
        return *value > 0 || zero == ZERO_ALLOWED || error_set(error, "must be above zero");
    }
    *value = number_parse(number, '.');
    /* Only counts and times run to thousands, so elsewhere "16,667" could as well be a fraction. */
    if (has_comma && (isnan(*value) || (units != units_count && units != units_time)))
        return error_set(error, "the comma is ambiguous; mark decimals with a point");
    if (isnan(*value))
        return error_set(error, "not a number");
    if (unit == NULL)
        return error_set(error, "\"%s\" is not a unit that fits here", text + number.length);
    if (*value < 0 || (*value == 0 && zero == ZERO_REFUSED))
        return error_set(error,
                         zero == ZERO_REFUSED ? "must be above zero" : "must not be negative");
    *value = fabs(*value) * unit->scale;
    return true;
}

bool quantity_read(const char *text, const struct unit *units, enum zero zero, double *value,
                   struct error *error)
{
    if (!read_any_size(text, units, zero, value, error))
        return false;
    return *value == 0 || (*value >= QUANTITY_LEAST && *value <= QUANTITY_MOST) ||
           error_set(error, "out of range");
}

bool quantity_is_unit(const char *word)
{
    static const struct unit *const all[] = {units_fps, units_time, units_multiple, units_gigabytes,
                                             units_count};

    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (word[0] != '\0' && unit_named(all[i], span_of(word)) != NULL)
            return true;
    return span_equals_ignoring_case(span_of(word), "MT/s") ||
           span_equals_ignoring_case(span_of(word), "MHz");
}

bool quantity_read_rate(const char *text, double *fps, struct error *error)
{
    const bool is_time = span_ends_with(span_of(text), "ms");

    if (!quantity_read(text, is_time ? units_ms : units_fps, ZERO_REFUSED, fps, error))
        return false;
    if (is_digit(text[strlen(text) - 1]))
        return error_set(error, "ambiguous: write %sfps for a rate, or %sms for a frame time", text,
                         text);
    *fps = is_time ? 1000 / *fps : *fps;
    return true;
}

bool parse_flag(const struct argument *argument, struct error *error)
{
    (void)error;
    *(bool *)argument->target = true;
    return true;
}

bool parse_flag_off(const struct argument *argument, struct error *error)
{
    (void)error;
    *(bool *)argument->target = false;
    return true;
}

bool parse_text(const struct argument *argument, struct error *error)
{
    (void)error;
    *(const char **)argument->target = argument->text;
    return true;
}

bool parse_choice(const struct argument *argument, struct error *error)
{
    const struct option *option = argument->option;

    for (unsigned value = 0; value < option->choice_count; value++) {
        if (option->choice_name(value) != NULL &&
            span_equals_ignoring_case(span_of(argument->text), option->choice_name(value))) {
            *(unsigned *)argument->target = value;
            return true;
        }
    }
    return error_set(error, "no such choice");
}

static bool read_ns(const char *text, enum zero zero, int64_t *ns, struct error *error)
{
    double seconds = 0;

    if (!quantity_read(text, units_time, zero, &seconds, error))
        return false;
    *ns = round_to_int64(seconds * NS_PER_S);
    return true;
}

bool parse_time_ns(const struct argument *argument, struct error *error)
{
    return read_ns(argument->text, ZERO_REFUSED, argument->target, error);
}

bool parse_offset_ns(const struct argument *argument, struct error *error)
{
    return read_ns(argument->text, ZERO_ALLOWED, argument->target, error);
}

bool parse_bytes(const struct argument *argument, struct error *error)
{
    static const struct unit units[] = {
        {"", 1},         {"b", 1},       {"k", 0x1p10},   {"kb", 0x1p10},
        {"kib", 0x1p10}, {"m", 0x1p20},  {"mb", 0x1p20},  {"mib", 0x1p20},
        {"g", 0x1p30},   {"gb", 0x1p30}, {"gib", 0x1p30}, {0},
    };
    double bytes = 0;

    if (!read_any_size(argument->text, units, ZERO_ALLOWED, &bytes, error))
        return false;
    if (bytes > 0 && bytes < BARE_BYTES_LEAST && strpbrk(argument->text, "bBkKmMgG") == NULL)
        return error_set(error, "a size needs a unit, such as M or G");
    *(uint64_t *)argument->target = (uint64_t)fmin(bytes, 0x1p62);
    return true;
}

bool parse_seconds(const struct argument *argument, struct error *error)
{
    return quantity_read(argument->text, units_time, ZERO_REFUSED, argument->target, error);
}

bool parse_count(const struct argument *argument, struct error *error)
{
    double *count = argument->target;
    const char *point = strchr(argument->text, '.');

    if (!quantity_read(argument->text, units_count, ZERO_REFUSED, count, error))
        return false;
    if (point != NULL && strspn(point + 1, "0123456789") == 3)
        return error_set(error, "the point is ambiguous; write a whole number without one");
    return *count == floor(*count) || error_set(error, "must be a whole number");
}

bool parse_fps(const struct argument *argument, struct error *error)
{
    return quantity_read(argument->text, units_fps, ZERO_REFUSED, argument->target, error);
}

bool parse_spread_fps(const struct argument *argument, struct error *error)
{
    return quantity_read(argument->text, units_fps, ZERO_ALLOWED, argument->target, error);
}

bool parse_rate(const struct argument *argument, struct error *error)
{
    return quantity_read_rate(argument->text, argument->target, error);
}

bool parse_multiple(const struct argument *argument, struct error *error)
{
    return quantity_read(argument->text, units_multiple, ZERO_REFUSED, argument->target, error);
}

bool parse_gigabytes(const struct argument *argument, struct error *error)
{
    return quantity_read(argument->text, units_gigabytes, ZERO_REFUSED, argument->target, error);
}

bool parse_percent(const struct argument *argument, struct error *error)
{
    double *pct = argument->target;

    if (!quantity_read(argument->text, units_percent, ZERO_ALLOWED, pct, error))
        return false;
    if (*pct > 0 && *pct < 1 && strchr(argument->text, '%') == NULL)
        return error_set(error, "ambiguous: write %g%% or %g%%", *pct, 100 * *pct);
    return *pct <= 100 || error_set(error, "must be at most 100%%");
}

bool metric_keys_refuse(const char *words, bool only_compared, struct error *error)
{
    error_set(error, "%s", words);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_info[metric].is_compared || !only_compared)
            text_append(error->message, sizeof error->message, " %s,", metric_info[metric].key);
    text_append(error->message, sizeof error->message, " or a percentile such as p95_ms");
    return false;
}
