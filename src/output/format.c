#include "output/format.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "os/clock.h"
#include "os/system.h"

struct short_text format_short(const char *format, ...)
{
    struct short_text word;
    va_list arguments;

    va_start(arguments, format);
    text_format_list(word.text, sizeof word.text, format, arguments);
    va_end(arguments);
    return word;
}

static double power_of_ten(int exponent)
{
    double power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* Halves go away from zero, as they do by hand, and nothing becomes "-0". */
static double rounded(double value, int decimals)
{
    const double scale = power_of_ten(decimals);

    return round(value * scale) / scale + 0.0;
}

struct short_text format_number(double value, int decimals)
{
    return isfinite(value) ? format_short("%.*f", decimals, rounded(value, decimals))
                           : (struct short_text){UNKNOWN_TEXT};
}

struct short_text format_signed(double value, int decimals)
{
    return format_short("%s%s", isfinite(value) && rounded(value, decimals) > 0 ? "+" : "",
                        format_number(value, decimals).text);
}

struct short_text format_change(double change_pct)
{
    return format_short("%s%%", format_signed(change_pct, 1).text);
}

struct short_text format_unit(double value, int decimals, const char *unit)
{
    if (!isfinite(value))
        return (struct short_text){UNKNOWN_TEXT};
    return format_short("%s%s%s", format_number(value, decimals).text, unit[0] == '%' ? "" : " ",
                        unit);
}

bool format_is_in_mib(double value, const char *unit)
{
    return value * MIB_PER_GIB < 999.5 && strcmp(unit, "GiB") == 0;
}

struct short_text format_reading(double value, enum value_kind kind)
{
    const struct value_info *info = &value_info[kind];

    if (format_is_in_mib(value, info->unit))
        return format_unit(value * MIB_PER_GIB, 0, "MiB");
    return format_unit(value, info->decimals, info->unit);
}

struct short_text format_count(uint64_t count)
{
    const struct short_text digits = format_short("%llu", (unsigned long long)count);
    const size_t length = strlen(digits.text);
    struct short_text word = {""};

    for (size_t i = 0, used = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            word.text[used++] = ',';
        word.text[used++] = digits.text[i];
    }
    return word;
}

struct short_text format_bytes(uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes / 1024;
    size_t unit = 0;

    if (size < 1)
        return format_short("%u byte%s", (unsigned)bytes, text_plural(bytes));
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1024;
    return format_unit(size, 1, units[unit]);
}

struct short_text format_fps(double fps)
{
    if (fps < 0.995)
        return format_number(fps, 2);
    return format_number(fps, fps < 9999.95 ? 1 : 0);
}

struct short_text format_ms(double ms)
{
    if (ms < 9.995)
        return format_number(ms, ms < 0.1 ? 3 : 2);
    return format_number(ms, ms < 99.95 ? 1 : 0);
}

struct short_text format_length(double ms)
{
    if (ms >= 999.5)
        return format_unit(ms / 1000, ms >= 99950 ? 0 : 1, "s");
    if (ms < 0.995)
        return format_unit(ms, 2, "ms");
    return format_unit(ms, ms < 19.95 ? 1 : 0, "ms");
}

struct short_text format_share(double share)
{
    if (share > 0 && share < 0.0005)
        return (struct short_text){"<0.1%"};
    return format_unit(100 * share, share > 0 && share < 0.0095 ? 1 : 0, "%");
}

struct short_text format_clock(double seconds, int decimals)
{
    if (!isfinite(seconds))
        return (struct short_text){UNKNOWN_TEXT};

    const double scale = power_of_ten(decimals);
    const double cut_s = floor(fmax(seconds, 0) * scale + 1e-6) / scale;
    const struct short_text last =
        format_short("%0*.*f", decimals > 0 ? decimals + 3 : 2, decimals, fmod(cut_s, 60));

    if (cut_s < 3600)
        return format_short("%.0f:%s", floor(cut_s / 60), last.text);
    return format_short("%.0f:%02.0f:%s", floor(cut_s / 3600), fmod(floor(cut_s / 60), 60),
                        last.text);
}

struct short_text format_duration(double seconds)
{
    if (seconds >= 2 * 86400)
        return format_unit(floor(seconds / 86400), 0, "days");
    if (seconds >= 120 && seconds < 3600 && fmod(seconds, 60) == 0)
        return format_unit(seconds / 60, 0, "min");
    if (seconds >= 100)
        return format_clock(seconds, 0);
    if (seconds > 0 && seconds < 0.1)
        return format_unit(1000 * seconds, 0, "ms");
    return format_unit(seconds, seconds == floor(seconds) ? 0 : 1, "s");
}

struct short_text format_date(int64_t date_s, const char *format)
{
    struct short_text date = {""};
    struct tm local;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (clock_local_date((time_t)date_s, &local))
        strftime(date.text, sizeof date.text, format, &local);
#pragma GCC diagnostic pop
    return date;
}

int character_width(uint32_t character)
{
    const int width = character < 0x300 ? 1 : system_character_width(character);

    return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
    int width = 0;

    for (struct span rest = span_of(text); rest.length > 0;)
        width += character_width(text_next(&rest));
    return width;
}

/* The length in bytes of as much of the text as fits. */
static size_t fitting_length(const char *text, int width)
{
    struct span rest = span_of(text);
    size_t length = 0;

    while (rest.length > 0 && (width -= character_width(text_next(&rest))) >= 0)
        length = (size_t)(rest.text - text);
    return length;
}

size_t text_line_length(const char *text, int width)
{
    const size_t fits = fitting_length(text, MAX(width, 2));
    size_t blank = fits;

    while (text[fits] != '\0' && blank > 0 && text[blank] != ' ')
        blank--;
    return blank > 0 ? blank : fits;
}

void text_shorten(char *out, size_t size, const char *text, int width)
{
    const int head_width = MAX(width - 2, 0) / 2;
    struct span tail = span_of(text);

    if (text_width(text) <= width) {
        text_format(out, size, "%s", text);
        return;
    }
    while (tail.length > 0 && text_width(tail.text) > width - 2 - head_width)
        text_next(&tail);
    text_format(out, size, "%.*s..%s", (int)fitting_length(text, head_width), text, tail.text);
}
