#include "sources/decode/separator_check.h"

#include <math.h>

/* A column of fractions has hardly so many whole numbers before one proves its separator. */
#define WHOLE_NUMBERS_TO_DOUBT 3
#define PLAUSIBLE_LEAST_US 125 /* 8,000 FPS */

/* The point or comma of a number that can be read both ways, or NUL. */
static char open_mark_of(struct span number)
{
    const bool has_shape = number.length >= strlen("0.000") && number.length <= strlen("000.000");
    const char mark = has_shape ? number.text[number.length - 4] : '\0';

    if ((mark != '.' && mark != ',') || isnan(number_parse(number, '.')) ||
        isnan(number_parse(number, ',')) || number_proven_separator(number) != SEPARATOR_UNKNOWN)
        return '\0';
    return mark;
}

static bool is_whole(struct span number)
{
    for (size_t i = 0; i < number.length; i++)
        if (!is_digit(number.text[i]))
            return false;
    return number.length > 0;
}

/* Whether the mark may be taken for a decimal separator, as the row would have it. */
static bool suits_decimals(const struct separator_check *check, struct span number, char mark,
                           bool is_files_mark)
{
    if (check->proven == mark)
        return true;
    if (check->scale == SCALE_MICROSECONDS)
        return is_files_mark && number_parse(number, mark) >= PLAUSIBLE_LEAST_US;
    return check->scale != SCALE_NANOSECONDS;
}

/* False if this number alone shows the ambiguity. */
static bool take_number(struct separator_check *check, const struct row *row, struct span number)
{
    const char mark = open_mark_of(number);

    if (mark == '\0') {
        if (is_whole(number))
            check->whole_numbers++;
        else if (check->proven == SEPARATOR_UNKNOWN)
            check->proven = number_proven_separator(number);
        return true;
    }
    text_clean(check->example, sizeof check->example, number);
    if (row->decimal_separator != SEPARATOR_UNKNOWN && row->decimal_separator != mark) {
        check->read_as_group = mark;
        return check->scale != SCALE_UNITS || check->whole_numbers > 0 ||
               check->proven == row->decimal_separator;
    }

    const bool is_files_mark =
        row->decimal_separator == mark || (mark == '.' && row->separator == ',');
    if (!is_files_mark) {
        check->read_as_decimal = mark;
        check->open_numbers++;
        check->largest_open = fmax(check->largest_open, number_parse(number, mark));
    }
    return suits_decimals(check, number, mark, is_files_mark);
}

/* Whether later numbers speak against the way in which earlier ones were read. */
static bool is_contradicted(const struct separator_check *check, const struct row *row,
                            struct span number)
{
    if (check->read_as_group != '\0' && check->read_as_group == check->proven)
        return true;
    if (check->read_as_decimal == '\0' || check->scale == SCALE_SELF_STATED)
        return false;
    if (row->decimal_separator != SEPARATOR_UNKNOWN)
        return row->decimal_separator != check->read_as_decimal;
    if (check->whole_numbers < WHOLE_NUMBERS_TO_DOUBT)
        return false;
    /* Outside a spreadsheet's CSV a point is decimal, unless that makes a few odd frames so short
     * among whole ones that they could be stalls. */
    return check->read_as_decimal != '.' || (row->separator == ';' && row->count > 1) ||
           (is_whole(number) && check->whole_numbers > 2 * check->open_numbers &&
            2 * check->largest_open < number_parse(number, '.'));
}

SELDOM_CALLED static bool is_unambiguous(struct separator_check *check, const struct row *row)
{
    struct span number = span_trim(row_cell(row, check->column));

    if (span_ends_with(number, "ms"))
        number = span_trim((struct span){number.text, number.length - strlen("ms")});
    return take_number(check, row, number) && !is_contradicted(check, row, number);
}

bool separator_check_row(struct separator_check *check, const struct row *row, struct error *error)
{
    const bool is_bare = row->separator == ',' && !row->has_quotes;

    if (check->scale == SCALE_UNCHECKED || (is_bare && check->scale == SCALE_SELF_STATED))
        return true;
    /* Most logs are such. Their numbers have no decimal comma, and say no more than whole ones. */
    if (is_bare && check->scale == SCALE_UNITS) {
        check->whole_numbers++;
        if (check->read_as_decimal == '\0' || check->whole_numbers < WHOLE_NUMBERS_TO_DOUBT)
            return true;
    } else if (is_unambiguous(check, row)) {
        return true;
    }
    return error_set(error,
                     "ambiguous number: the %s in \"%s\" could separate decimals or thousands; "
                     "write the frame times without thousands separators, and with other than "
                     "three decimals",
                     strchr(check->example, '.') != NULL ? "point" : "comma", check->example);
}
