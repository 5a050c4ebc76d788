/* Noticing frame times such as "16.756" whose mark may separate decimals or thousands. */
#ifndef FRAMETAIL_SOURCES_DECODE_SEPARATOR_CHECK_H
#define FRAMETAIL_SOURCES_DECODE_SEPARATOR_CHECK_H

#include "sources/decode/row.h"

/* How large a column's usual numbers are. */
enum column_scale {
    SCALE_UNCHECKED,
    SCALE_UNITS,        /* milliseconds, seconds or rates: thousands are rare */
    SCALE_MICROSECONDS, /* thousands are usual */
    SCALE_NANOSECONDS,
    SCALE_SELF_STATED, /* another column gives the unit, so either reading comes out right */
};

/* Start with `column` and `scale` set and the rest zero. */
struct separator_check {
    int column;
    enum column_scale scale;
    char proven;          /* the decimal separator that the column itself has shown */
    char read_as_decimal; /* the mark of a number that was read so without proof */
    char read_as_group;   /* likewise */
    uint64_t whole_numbers;
    uint64_t open_numbers; /* that were read as decimals without proof */
    double largest_open;
    char example[16]; /* the last such number */
};

/* Take a row whose decimal separator is set. False, with the reason, once the column is ambiguous.
 */
bool separator_check_row(struct separator_check *check, const struct row *row, struct error *error);

#endif
