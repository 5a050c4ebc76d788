/* `point` is the decimal separator, which may be a comma. */
#include "sources/decode/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ZEROS UINT64_C(0x3030303030303030)

static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
static const uint64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/* Eight characters as digit values, the first in the lowest byte. */
static uint64_t load_digits(const char *text)
{
    uint64_t word;

    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word ^ ZEROS;
}

/* The top bit of each byte that is no digit. */
static uint64_t other_than_digits(uint64_t word)
{
    return (word | (word + UINT64_C(0x7676767676767676))) & UINT64_C(0x8080808080808080);
}

/* Join neighbours into pairs, the pairs into fours, and the fours into one number. */
static uint64_t value_of_digits(uint64_t word)
{
    word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
    return (word * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* The last one to eight characters of a text that has eight readable ones up to its end. */
static uint64_t load_last_digits(const char *end, size_t count)
{
    return load_digits(end - 8) & ~UINT64_C(0) << 8 * (8 - count);
}

/* One to eight digits with at most one point among them, loaded by load_last_digits; else NAN. */
static inline double parse_short(const char *end, size_t length, char point)
{
    uint64_t word = load_last_digits(end, length);
    const uint64_t other = other_than_digits(word);

    if (other == 0)
        return (double)(int64_t)value_of_digits(word);

    const size_t point_at = (size_t)__builtin_ctzll(other) / 8;
    if ((other & (other - 1)) != 0 || (end - 8)[point_at] != point || point_at == 7)
        return NAN;
    /* The digits before the point move up into its place. */
    word = (word & (other - 1) >> 7) << 8 | (word & -(other << 1));
    return (double)(int64_t)value_of_digits(word) / scales[7 - point_at];
}

/* Nine or more characters: up to 16 digits, or up to 7 before the point and 16 after it; else NAN.
 */
static inline double parse_long(const char *text, size_t length, char point)
{
    const char *end = text + length;
    const uint64_t head = load_digits(text), other = other_than_digits(head);
    const size_t head_digits = other != 0 ? (size_t)__builtin_ctzll(other) / 8 : 8;
    const size_t rest = length - head_digits - (other != 0);

    if (other != 0 && (head_digits == 0 || text[head_digits] != point))
        return NAN;

    const uint64_t whole = value_of_digits(head << 8 * (8 - head_digits));
    if (rest <= 8) {
        const uint64_t tail = load_last_digits(end, rest);
        const double digits = (double)(int64_t)(whole * powers[rest] + value_of_digits(tail));

        if (other_than_digits(tail) != 0)
            return NAN;
        return other != 0 ? digits / scales[rest] : digits;
    }

    const uint64_t decimals = load_digits(end - rest);
    if (other == 0 || rest > 16 ||
        (other_than_digits(decimals) | other_than_digits(load_digits(end - 8))) != 0)
        return NAN;
    return (double)(int64_t)(whole * powers[8] + value_of_digits(decimals)) / scales[8];
}

/* The form "-123.456", a character at a time; else NAN. Decimals past the eighth are only checked.
 */
static double parse_plain(struct span text, char point)
{
    const char *end = text.text + text.length;
    const bool negative = text.text[0] == '-';
    const char *first = text.text + negative;
    const char *at = first;
    uint64_t whole = 0, fraction = 0;
    size_t decimals = 0;

    for (; at < end && is_digit(*at); at++)
        whole = whole * 10 + (uint64_t)(*at - '0');

    const ptrdiff_t whole_digits = at - first;
    if (whole_digits == 0 || whole_digits > 18 || (at < end && *at++ != point) || end - at > 16)
        return NAN;
    for (; at < end; at++) {
        if (!is_digit(*at))
            return NAN;
        if (decimals < 8) {
            fraction = fraction * 10 + (uint64_t)(*at - '0');
            decimals++;
        }
    }

    const double size = whole_digits <= 10
                            ? (double)(whole * powers[decimals] + fraction) / scales[decimals]
                            : (double)whole + (double)fraction / scales[decimals];
    return negative ? 0 - size : size;
}

static bool is_group_of_three(struct span rest)
{
    return rest.length >= 3 && is_digit(rest.text[0]) && is_digit(rest.text[1]) &&
           is_digit(rest.text[2]) && (rest.length == 3 || !is_digit(rest.text[3]));
}

/* 0x92 is the curly apostrophe in a file that Windows saved in its own encoding. */
static bool is_group_separator(uint32_t c)
{
    return c == '.' || c == ',' || c == ' ' || c == '\'' || c == 0xA0 || c == 0x202F ||
           c == 0x2019 || c == 0x92;
}

/* Rewrite any other form as C spells it. strtod reads that, as LC_NUMERIC is never set. */
static double parse_any(struct span text, char point)
{
    char plain[80];
    size_t used = 0;
    size_t group = 0;
    bool past_point = false;

    while (text.length > 0) {
        uint32_t c = text_next_or_byte(&text);
        if (c >= 0xFF01 && c <= 0xFF5E) /* full-width forms */
            c -= 0xFEE0;
        if (c == 0x2212)
            c = '-';
        if (c == (uint32_t)point) {
            c = '.';
            past_point = true;
        } else if (is_group_separator(c)) {
            if (past_point || group == 0 || group > 3 || (used == 1 && plain[0] == '0') ||
                !is_group_of_three(text))
                return NAN;
            group = 0;
            continue;
        }
        if (c > 0x7F || c == 0 || strchr("0123456789.+-eE", (int)c) == NULL ||
            used == sizeof plain - 1)
            return NAN;
        group += is_digit((char)c);
        plain[used++] = (char)c;
    }
    plain[used] = '\0';
    char *end = NULL;
    const double value = strtod(plain, &end);
    return used > 0 && *end == '\0' && isfinite(value) ? value : NAN;
}

static char last_point_or_comma(struct span text)
{
    for (size_t i = text.length; i-- > 0;)
        if (text.text[i] == '.' || text.text[i] == ',')
            return text.text[i];
    return '.';
}

static double parse_trimmed(struct span text, char point)
{
    text = span_trim(text);
    if (text.length == 0)
        return NAN;
    if (point == SEPARATOR_UNKNOWN)
        point = last_point_or_comma(text);

    const double plain = parse_plain(text, point);
    return isnan(plain) ? parse_any(text, point) : plain;
}

SELDOM_CALLED static double parse_unusual(struct span text, char point)
{
    const double plain = parse_plain(text, point);
    const double value = isnan(plain) ? parse_trimmed(text, point) : plain;

    /* A spreadsheet takes a column with "NA" in it for text, and leaves its decimal points. */
    return isnan(value) && point == ',' && memchr(text.text, ',', text.length) == NULL
               ? parse_trimmed(text, '.')
               : value;
}

static inline double parse_size(struct span text, char point, size_t readable_before)
{
    if (text.length > 8)
        return parse_long(text.text, text.length, point);
    return readable_before + text.length >= 8
               ? parse_short(text.text + text.length, text.length, point)
               : NAN;
}

SELDOM_CALLED static double parse_other(struct span text, char point, size_t readable_before)
{
    const double size = text.length > 1 && text.text[0] == '-'
                            ? parse_size(span_after(text, 1), point, readable_before + 1)
                            : NAN;

    return isnan(size) ? parse_unusual(text, point) : 0 - size;
}

double number_parse_present(struct span text, char decimal_separator, size_t readable_before)
{
    const double value = parse_size(text, decimal_separator, readable_before);

    return isnan(value) ? parse_other(text, decimal_separator, readable_before) : value;
}

bool number_is_missing(struct span text)
{
    text = span_trim(text);
    return text.length == 0 || span_equals_ignoring_case(text, "NA") ||
           span_equals_ignoring_case(text, "N/A") || span_equals_ignoring_case(text, "-") ||
           span_equals_ignoring_case(text, "NaN") || span_equals_ignoring_case(text, "#N/A") ||
           span_equals_ignoring_case(text, "null");
}

char number_proven_separator(struct span text)
{
    const bool as_point = !isnan(parse_trimmed(text, '.'));
    const bool as_comma = !isnan(parse_trimmed(text, ','));

    if (as_point == as_comma || number_is_grouped(text))
        return SEPARATOR_UNKNOWN;
    return as_point ? '.' : ',';
}

bool number_is_grouped(struct span text)
{
    size_t points = 0, commas = 0;

    for (size_t i = 0; i < text.length; i++) {
        points += text.text[i] == '.';
        commas += text.text[i] == ',';
    }
    return points + commas >= 2 && points * commas == 0 &&
           !isnan(parse_trimmed(text, points > 0 ? ',' : '.'));
}

bool number_parse_address(struct span text, uint64_t *address)
{
    text = span_trim(text);
    if (!span_starts_with(text, "0x")) {
        const double value = number_parse(text, SEPARATOR_UNKNOWN);
        *address = value >= 0 && value < 0x1p63 ? (uint64_t)value : 0;
        return value >= 0;
    }
    *address = 0;
    for (size_t i = 2; i < text.length; i++) {
        const char c = to_lower(text.text[i]);
        if (!is_digit(c) && (c < 'a' || c > 'f'))
            return false;
        *address = *address << 4 | (uint64_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    return text.length > 2 && text.length <= 18;
}
